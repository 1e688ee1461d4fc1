/* If the process is Python, python.py runs inside it and answers for its frames. */

static const char python_source[] =
#include "python.h"
    ;

static struct {
    void *(*thread)(void), *(*new_dict)(void), *(*run)(const char *, int, void *, void *, void *);
    void *(*item)(void *, const char *), *(*call)(void *, const char *, ...);
    int (*take_lock)(void), (*bytes)(void *, char **, ssize_t *);
    void (*give_lock)(int), (*drop)(void *), (*fetch_error)(void **, void **, void **);
    void (*restore_error)(void *, void *, void *);
    void *answer; /* the function in python.py */
} py;

static void find_python(void)
{
    void *thread = dlsym(RTLD_DEFAULT, "PyGILState_GetThisThreadState");
    if (!thread) return;
    py.new_dict = dlsym(RTLD_DEFAULT, "PyDict_New");
    py.run = dlsym(RTLD_DEFAULT, "PyRun_StringFlags");
    py.item = dlsym(RTLD_DEFAULT, "PyDict_GetItemString");
    py.call = dlsym(RTLD_DEFAULT, "PyObject_CallFunction");
    py.take_lock = dlsym(RTLD_DEFAULT, "PyGILState_Ensure");
    py.bytes = dlsym(RTLD_DEFAULT, "PyBytes_AsStringAndSize");
    py.give_lock = dlsym(RTLD_DEFAULT, "PyGILState_Release");
    py.drop = dlsym(RTLD_DEFAULT, "Py_DecRef");
    py.fetch_error = dlsym(RTLD_DEFAULT, "PyErr_Fetch");
    py.restore_error = dlsym(RTLD_DEFAULT, "PyErr_Restore");
    py.thread = thread;
}

static void start_python(void)
{
    enum { FILE_INPUT = 257 };
    static int started;
    if (started++) return;
    void *globals = py.new_dict();
    py.drop(py.run(python_source, FILE_INPUT, globals, globals, 0));
    py.answer = py.item(globals, "answer");
}

/* Replaces the text in the mailbox by python.py's answer to it. That is empty if this thread runs no Python. */
static void ask_python(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_python);
    box->text[box->ntext] = 0;
    box->ntext = 0;
    if (!py.thread || !py.thread()) return;
    int saved = errno, lock = py.take_lock();
    void *error[3];
    char *text;
    ssize_t length;
    querying = 1;
    py.fetch_error(&error[0], &error[1], &error[2]);
    start_python();
    void *reply = py.answer ? py.call(py.answer, "(y)", box->text) : 0;
    if (reply && !py.bytes(reply, &text, &length)) {
        box->ntext = length < MAX_TEXT ? length : MAX_TEXT - 1;
        memcpy(box->text, text, box->ntext);
    }
    py.drop(reply);
    py.restore_error(error[0], error[1], error[2]);
    querying = 0;
    py.give_lock(lock);
    errno = saved;
}

static void describe_python_stack(void)
{
    box->ntext = 0;
    ask_python();
}
