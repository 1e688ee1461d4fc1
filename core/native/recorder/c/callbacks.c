/* Stands between the library and the program's callbacks. What is called from inside MPI in any other way is
   the library's own business, and is not recorded. */

/* Closes what an exception or a jump has left, given a stack pointer that is outside it. */
static void unwind_to(word sp)
{
    for (; depth && activations[depth - 1].sp <= sp; depth--) {
        write_fixed(SLOT_ABANDONED);
        if (depth == 1) taken = 0;
    }
}

/* Returns the depth of the callback, or 0 if it is not recorded. */
static int begin_callback(int kind, int sort, word object, word keyval, word deleted, void *sp)
{
    if (!in_library() || querying || stopped || depth == MAX_DEPTH) return 0;
    querying = 1;
    add(kind);
    add(kind <= REQUEST_DELETE ? number_of(sort, object) : 0);
    add(kind <= REQUEST_DELETE ? number_of(SORT_KEYVAL, keyval) : 0);
    write_fixed(SLOT_CALLBACK_BEGINS);
    activations[depth] = (struct activation){activations[depth - 1].slot, (word)sp, deleted, 1};
    querying = 0;
    return ++depth;
}

static void end_callback(int own_depth, int code, word value, int keep, int is_integer)
{
    if (!own_depth || depth < own_depth) return;
    querying = 1;
    unwind_to(activations[own_depth - 1].sp - 1);
    if (keep && !is_integer) tell_of_block(value);
    add(code);
    add(value);
    add(keep);
    add(is_integer);
    write_fixed(SLOT_CALLBACK_ENDS);
    querying = 0;
    depth--;
}

/* It lasts as long as the process, since nothing here knows when a keyval ends. Its index is the extra state. */
static struct keyval { int (*copy)(), (*delete)(), sort, narrow; word extra; } *keyvals;
enum { KEYVALS = 1 << 22 };

#define BEGIN(...) begin_callback(__VA_ARGS__, __builtin_dwarf_cfa())

static int copy_in_c(word object, int keyval, word index, void *in, void **out, int *flag)
{
    struct keyval *k = &keyvals[index];
    int at = BEGIN(REQUEST_COPY, k->sort, object, keyval, 0);
    int code = ((int (*)(word, int, word, void *, void **, int *))k->copy)(object, keyval, k->extra, in, out, flag);
    int keep = !code && *flag;
    end_callback(at, code, keep ? (word)*out : 0, keep, 0);
    return code;
}

static int delete_in_c(word object, int keyval, word value, word index)
{
    struct keyval *k = &keyvals[index];
    int at = BEGIN(REQUEST_DELETE, k->sort, object, keyval, value);
    int code = ((int (*)(word, int, word, word))k->delete)(object, keyval, value, k->extra);
    end_callback(at, code, 0, 0, 0);
    return code;
}

typedef void fortran_copy(MPI_Fint *, MPI_Fint *, void *, void *, void *, MPI_Fint *, MPI_Fint *);
typedef void fortran_delete(MPI_Fint *, MPI_Fint *, void *, void *, MPI_Fint *);

static void copy_in_fortran(MPI_Fint *object, MPI_Fint *keyval, void *index, void *in, void *out, MPI_Fint *flag,
                            MPI_Fint *code)
{
    struct keyval *k = &keyvals[*(int *)index];
    int at = BEGIN(REQUEST_COPY, k->sort, from_fortran(k->sort, *object), *keyval, 0);
    ((fortran_copy *)k->copy)(object, keyval, &k->extra, in, out, flag, code);
    int keep = !*code && *flag;
    end_callback(at, *code, !keep ? 0 : k->narrow ? *(int *)out : *(word *)out, keep, 1);
}

static void delete_in_fortran(MPI_Fint *object, MPI_Fint *keyval, void *value, void *index, MPI_Fint *code)
{
    struct keyval *k = &keyvals[*(int *)index];
    int at = BEGIN(REQUEST_DELETE, k->sort, from_fortran(k->sort, *object), *keyval, 0);
    ((fortran_delete *)k->delete)(object, keyval, value, &k->extra, code);
    end_callback(at, *code, 0, 0, 1);
}

/* Returns what a function is among the arguments. */
static word describe_function(void *f)
{
    void *null[] = {
        0, MPI_COMM_NULL_COPY_FN, MPI_TYPE_NULL_COPY_FN, MPI_WIN_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN,
        MPI_TYPE_NULL_DELETE_FN, MPI_WIN_NULL_DELETE_FN,
    };
    for (size_t i = 0; i < sizeof null / sizeof *null; i++)
        if (f == null[i]) return NO_FUNCTION;
    return f == MPI_COMM_DUP_FN || f == MPI_TYPE_DUP_FN || f == MPI_WIN_DUP_FN ? DUP_FUNCTION : (word)f;
}

/* The call's arguments are the two functions, the keyval and the extra state. */
static void wrap_keyval(const struct call *c, word *args)
{
    static word count, passed;
    if (!keyvals) keyvals = resize_table(0, 0, KEYVALS * sizeof *keyvals);
    if (!keyvals || count == KEYVALS) return stop(STOP_AT_LIMIT, "it has made too many keyvals");
    int narrow = c->parameters[3].size == sizeof(int);
    word extra = !c->fortran ? args[3] : narrow ? *(int *)args[3] : *(word *)args[3];
    keyvals[count] = (struct keyval){(void *)args[0], (void *)args[1], c->parameters[0].sort, narrow, extra};
    if (describe_function((void *)args[0]) == args[0] && args[0])
        args[0] = c->fortran ? (word)copy_in_fortran : (word)copy_in_c;
    if (describe_function((void *)args[1]) == args[1] && args[1])
        args[1] = c->fortran ? (word)delete_in_fortran : (word)delete_in_c;
    passed = count++;
    args[3] = c->fortran ? (word)&passed : passed;
}

/* An error handler has no extra state, so each has a function here. Those past the last go unseen. */
enum { HANDLERS = 8 };
static void (*handlers[HANDLERS])(void *, void *, word, word);
#define HANDLER(n) \
    static void handle_##n(void *object, void *code, word more, word yet_more) \
    { \
        int at = BEGIN(REQUEST_HANDLE, 0, 0, 0, 0); \
        handlers[n](object, code, more, yet_more); \
        end_callback(at, 0, 0, 0, 0); \
    }
HANDLER(0) HANDLER(1) HANDLER(2) HANDLER(3) HANDLER(4) HANDLER(5) HANDLER(6) HANDLER(7)

static word wrap_handler(word function)
{
    void *own[HANDLERS] = {handle_0, handle_1, handle_2, handle_3, handle_4, handle_5, handle_6, handle_7};
    for (int i = 0; function && i < HANDLERS; i++) {
        if (!handlers[i]) handlers[i] = (void *)function;
        if ((word)handlers[i] == function) return (word)own[i];
    }
    return function;
}

struct generalized { int (*functions[3])(word, word); word extra; };

static int run_generalized(int kind, struct generalized *g, word argument)
{
    int at = BEGIN(kind, 0, 0, 0, 0), code = g->functions[kind - REQUEST_QUERY](g->extra, argument);
    end_callback(at, code, 0, 0, 0);
    if (kind == REQUEST_FREE) free(g);
    return code;
}

static int query_generalized(void *g, word status) { return run_generalized(REQUEST_QUERY, g, status); }
static int free_generalized(void *g) { return run_generalized(REQUEST_FREE, g, 0); }
static int cancel_generalized(void *g, word complete) { return run_generalized(REQUEST_CANCEL, g, complete); }

static void wrap_callbacks(const struct call *c, word *args)
{
    struct generalized *g;
    if (c->parameters[0].kind == COPY_FN) wrap_keyval(c, args);
    if (c->parameters[0].kind == HANDLER_FN) args[0] = wrap_handler(args[0]);
    if (c->habit != GENERALIZES || c->fortran || !args[0] || !args[1] || !args[2] || !(g = malloc(sizeof *g))) return;
    memcpy(g, args, sizeof *g);
    memcpy(args, (void *[]){query_generalized, free_generalized, cancel_generalized, g}, sizeof *g);
}
