/* If the process is Python, python.py runs inside it and answers for its frames. */

static const char python_source[] =
#include "python.h"
    ;

static struct {
    void *(*thread)(void), *(*new_dict)(void), *(*run)(const char *, int, void *, void *, void *);
    void *(*named_item)(void *, const char *), *(*item)(void *, void *), *(*call)(void *, const char *, ...);
    void *(*new_bytes)(const void *, ssize_t), *(*frame)(void), *(*caller)(void *), *(*code)(void *);
    int (*take_lock)(void), (*bytes)(void *, char **, ssize_t *), (*set_item)(void *, void *, void *);
    int (*place)(void *), (*disable_collector)(void), (*enable_collector)(void);
    void (*give_lock)(int), (*drop)(void *), (*fetch_error)(void **, void **, void **);
    void (*restore_error)(void *, void *, void *);
    void *globals, *answer; /* of python.py, and its function */
    void *numbers;          /* of the stacks that it has described, by their keys */
} py;

static void find_python(void)
{
    py.caller = dlsym(RTLD_DEFAULT, "PyFrame_GetBack");
    if (!py.caller) return;
    py.new_dict = dlsym(RTLD_DEFAULT, "PyDict_New");
    py.run = dlsym(RTLD_DEFAULT, "PyRun_StringFlags");
    py.named_item = dlsym(RTLD_DEFAULT, "PyDict_GetItemString");
    py.item = dlsym(RTLD_DEFAULT, "PyDict_GetItem");
    py.set_item = dlsym(RTLD_DEFAULT, "PyDict_SetItem");
    py.call = dlsym(RTLD_DEFAULT, "PyObject_CallFunction");
    py.new_bytes = dlsym(RTLD_DEFAULT, "PyBytes_FromStringAndSize");
    py.bytes = dlsym(RTLD_DEFAULT, "PyBytes_AsStringAndSize");
    py.frame = dlsym(RTLD_DEFAULT, "PyEval_GetFrame");
    py.code = dlsym(RTLD_DEFAULT, "PyFrame_GetCode");
    py.place = dlsym(RTLD_DEFAULT, "PyFrame_GetLasti"); /* since Python 3.11 */
    if (!py.place) py.place = dlsym(RTLD_DEFAULT, "PyFrame_GetLineNumber");
    py.disable_collector = dlsym(RTLD_DEFAULT, "PyGC_Disable"); /* since 3.10; before, a walk allocates nothing */
    py.enable_collector = dlsym(RTLD_DEFAULT, "PyGC_Enable");
    py.take_lock = dlsym(RTLD_DEFAULT, "PyGILState_Ensure");
    py.give_lock = dlsym(RTLD_DEFAULT, "PyGILState_Release");
    py.drop = dlsym(RTLD_DEFAULT, "Py_DecRef");
    py.fetch_error = dlsym(RTLD_DEFAULT, "PyErr_Fetch");
    py.restore_error = dlsym(RTLD_DEFAULT, "PyErr_Restore");
    py.thread = dlsym(RTLD_DEFAULT, "PyGILState_GetThisThreadState");
}

static void start_python(void)
{
    enum { FILE_INPUT = 257 };
    if (py.globals) return;
    py.globals = py.new_dict();
    py.numbers = py.new_dict();
    py.drop(py.run(python_source, FILE_INPUT, py.globals, py.globals, 0));
    py.answer = py.named_item(py.globals, "answer");
}

/* Does work in the interpreter, and leaves its state as it was. It does nothing if this thread runs no Python. */
static void within_python(void (*work)(void))
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_python);
    box->text[box->ntext] = 0;
    box->ntext = 0;
    if (!py.thread || !py.thread()) return;
    int saved = errno, lock = py.take_lock();
    int collects = py.disable_collector && py.disable_collector();
    void *error[3];
    querying = 1;
    py.fetch_error(&error[0], &error[1], &error[2]);
    start_python();
    if (py.answer) work();
    py.restore_error(error[0], error[1], error[2]);
    querying = 0;
    if (collects) py.enable_collector();
    py.give_lock(lock);
    errno = saved;
}

static void put_in_mailbox(void *bytes)
{
    char *text;
    ssize_t length;
    if (!bytes || py.bytes(bytes, &text, &length)) return;
    box->ntext = length < MAX_TEXT ? length : MAX_TEXT - 1;
    memcpy(box->text, text, box->ntext);
    box->text[box->ntext] = 0;
}

static void answer_question(void)
{
    void *reply = py.call(py.answer, "(y)", box->text);
    put_in_mailbox(reply);
    py.drop(reply);
}

/* Replaces the text in the mailbox by python.py's answer to it. */
static void ask_python(void) { within_python(answer_question); }

/* Returns bytes that tell this stack from any other, as far as python.py's description goes. */
static void *python_stack_key(void)
{
    enum { FRAMES = 1000, TEST_NAME = 1000 };
    static word key[2 * FRAMES + TEST_NAME / sizeof(word)];
    void *collecting = py.named_item(py.globals, "collecting");
    word n = 0;
    for (void *frame = py.frame(), *caller; frame; frame = caller) {
        void *code = py.code(frame);
        key[n++] = (word)code;
        key[n++] = 2 * py.place(frame) + (frame == collecting);
        caller = n < 2 * FRAMES ? py.caller(frame) : 0;
        py.drop(code); /* the running frames keep both alive */
        py.drop(caller);
    }
    const char *test = getenv("PYTEST_CURRENT_TEST");
    size_t length = test ? strnlen(test, TEST_NAME) : 0;
    if (test) memcpy(key + n, test, length);
    return py.new_bytes(key, n * sizeof *key + length);
}

static void number_python_stack(void)
{
    void *key = python_stack_key();
    if (!key) return;
    put_in_mailbox(py.item(py.numbers, key));
    if (!box->ntext) {
        answer_question();
        size_t digits = strspn(box->text, "0123456789");
        void *number = digits ? py.new_bytes(box->text, digits) : 0;
        if (number) py.set_item(py.numbers, key, number);
        py.drop(number);
    }
    py.drop(key);
}

/* Leaves the stack's number in the mailbox, and its description if it is new. Every call does, so it is quick. */
static void describe_python_stack(void)
{
    box->ntext = 0;
    within_python(number_python_stack);
}
