/* Runs callbacks in the manner of their language. Each function takes the mailbox's arguments, as
   replay.Request lists them after the callback's address, and leaves a replay.Outcome in their place. */

#define STYLE(callback) ((callback) >> STYLE_SHIFT)
#define CALL(type, callback) ((type)((callback) & (((word)1 << STYLE_SHIFT) - 1)))

/* What MPICH's Fortran bindings give for a callback of theirs. */
struct closure { void (*function)(word, word, word, word, word); word state; };

/* What they say of a keyval or a request after they have made it, by the low bits of its number. */
static struct proxies {
    int (*copy)(word function, int object, int keyval, word extra, int, word in, word *out, int *flag);
    int (*delete)(word function, int object, int keyval, int, word value, word extra);
    int request_in_fortran;
} *proxies;
enum { PROXIES = 1 << 24 };

static struct proxies proxies_of(word number) { return proxies ? proxies[number % PROXIES] : (struct proxies){0}; }

/* Handles and integers are passed as words, of which a little-endian callee reads what it needs. */
typedef int c_function(word, word, word, word, word *, int *);
typedef void fortran_copy(word *, word *, word *, word *, word *, int *, int *);
typedef void fortran_delete(word *, word *, word *, word *, int *);

static void answer(word *a, word result, word value, word keep, word is_integer)
{
    memcpy(a, (word[]){result, value, keep, is_integer}, 4 * sizeof *a);
}

/* C sees an integer of Fortran's through a pointer. */
static void copy_attribute(word *a)
{
    word callback = a[0], object = a[1], keyval = a[2], extra = a[3], in = a[4], out = 0;
    int flag = 0, code = 0, is_integer = 1;
    if (proxies_of(keyval).copy) {
        code = proxies_of(keyval).copy(callback, object, keyval, extra, 0, in, &out, &flag);
    } else if (STYLE(callback)) {
        CALL(fortran_copy *, callback)(&object, &keyval, &extra, &in, &out, &flag, &code);
        if (STYLE(callback) == STYLE_FORTRAN_INT) out = (int)out;
    } else {
        code = CALL(c_function *, callback)(object, keyval, extra, a[5] ? (word)&in : in, &out, &flag);
        is_integer = out == (word)&in;
        if (is_integer) out = in;
    }
    if (out && !is_integer && lock_records()) {
        reveal(out);
        unlock_records();
    }
    answer(a, code, out, flag, is_integer);
}

static int delete_attribute(word *a)
{
    word callback = a[0], object = a[1], keyval = a[2], value = a[3], extra = a[4];
    int code = 0;
    if (proxies_of(keyval).delete) return proxies_of(keyval).delete(callback, object, keyval, 0, value, extra);
    if (!STYLE(callback)) return CALL(c_function *, callback)(object, keyval, a[5] ? (word)&value : value, extra, 0, 0);
    CALL(fortran_delete *, callback)(&object, &keyval, &value, &extra, &code);
    return code;
}

static void handle_error(word *a)
{
    word callback = a[0], object = a[1], code = a[2];
    struct closure *c = CALL(struct closure *, callback);
    if (STYLE(callback) == STYLE_CLOSURE) c->function(object, code, c->state, 0, 0);
    else CALL(void (*)(word *, word *, ...), callback)(&object, &code, NULL);
}

static void reduce(word *a)
{
    word callback = a[0], type = a[1], count = a[2], in = a[3], inout = a[4];
    struct closure *c = CALL(struct closure *, callback);
    if (STYLE(callback) == STYLE_CLOSURE) c->function(in, inout, count, type, c->state);
    else CALL(void (*)(word, word, word *, word *), callback)(in, inout, &count, &type);
}

/* The status of a query is in the last arguments. */
static int serve_request(word op, word *a)
{
    word callback = a[0], extra = a[2], complete = a[3], status[STATUS_WORDS];
    memcpy(status, a + MAX_ARGS - STATUS_WORDS, sizeof status);
    int code = 0;
    if (!STYLE(callback) && !proxies_of(a[1]).request_in_fortran)
        code = CALL(c_function *, callback)(extra, op == OP_QUERY ? (word)status : complete, 0, 0, 0, 0);
    else if (op == OP_RELEASE)
        CALL(void (*)(word, int *), callback)(extra, &code);
    else
        CALL(void (*)(word, word *, int *), callback)(extra, op == OP_QUERY ? status : &complete, &code);
    memcpy(a + MAX_ARGS - STATUS_WORDS, status, sizeof status);
    return code;
}
