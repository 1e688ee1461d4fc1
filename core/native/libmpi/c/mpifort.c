/* What MPICH's own Fortran bindings, libmpifort, need beyond the standard's calls. */

static struct proxies *settable_proxies(word number)
{
    if (!proxies) proxies = resize_table(0, 0, PROXIES * sizeof *proxies);
    return &proxies[number % PROXIES];
}

void mpish_MPII_Keyval_set_proxy(unsigned keyval, void *copy, void *delete)
{
    settable_proxies(keyval)->copy = copy;
    settable_proxies(keyval)->delete = delete;
}

void mpish_MPII_Grequest_set_lang_f77(unsigned request) { settable_proxies(request)->request_in_fortran = 1; }

/* It lasts as long as the process, since nothing here knows when its object ends. */
static word enclose(void *function, word state)
{
    struct closure *c = have_allocator() ? kept_by_mpish(next.malloc(sizeof *c)) : 0;
    if (c) *c = (struct closure){function, state};
    return styled(c, STYLE_CLOSURE);
}

int mpish_MPIX_Op_create_x(void *function, void *destructor, word commute, word state, word op)
{
    return FORWARD(CALL_MPI_Op_create, enclose(function, state), commute, op);
}

#define ERRHANDLERS(sort) \
    int mpish_MPIX_##sort##_create_errhandler_x(void *function, void *destructor, word state, word handler) \
    { \
        return FORWARD(CALL_MPI_##sort##_create_errhandler, enclose(function, state), handler); \
    }
ERRHANDLERS(Comm) ERRHANDLERS(Win) ERRHANDLERS(File) ERRHANDLERS(Session)

/* In MPICH's mpif.h, each predefined keyval is one more than in C. */
static word keyval_in_c(unsigned keyval) { return keyval >> 26 == 0x64000000 >> 26 ? (keyval - 1) | 1 : keyval; }

#define ATTRIBUTES(sort) \
    int mpish_MPII_##sort##_set_attr(word object, word keyval, word value, int is_integer) \
    { \
        return FORWARD(CALL_MPI_##sort##_set_attr | (is_integer ? IN_FORTRAN : 0), object, keyval, value); \
    } \
    int mpish_MPII_##sort##_get_attr(word object, word keyval, word value, word flag, int is_integer) \
    { \
        keyval = keyval_in_c(keyval); \
        return FORWARD(CALL_MPI_##sort##_get_attr | (is_integer ? IN_FORTRAN : 0), object, keyval, value, flag); \
    }
ATTRIBUTES(Comm) ATTRIBUTES(Type) ATTRIBUTES(Win)
