/* Records a call around the library's own function. */

static int guessed_rank;

static void in_child(void) { stopped = 1; }

__attribute__((constructor)) static void read_settings(void)
{
    const char *text = getenv("MPISH_RECORD");
    long most;
    int at = 0;
    if (!text || sscanf(text, "%d %lu %ld %d %d %n", &channel, &channel_identity, &most, &replaces, &guessed_rank,
                        &at) < 5)
        return (void)(stopped = 1);
    snprintf(folder, sizeof folder, "%s", text + at);
    limit = most;
    is_first_thread = 1;
}

/* Finds a library of MPI's that is not the one which the recorder is linked to. */
static int find_other_library(struct dl_phdr_info *module, size_t size, void *first)
{
    const char *name = strrchr(module->dlpi_name, '/'), **known = first;
    if (!name || (strncmp(name, "/libmpi.so", 10) && strncmp(name, "/libmpich.so", 12) &&
                  strncmp(name, "/libmpi_abi.so", 14)))
        return 0;
    if (!*known) return *known = module->dlpi_name, 0;
    fprintf(stderr, "mpish: the recorder was built for %s, and the program uses %s; "
            "set MPISH_MPICC to the mpicc of that\n", *known, module->dlpi_name);
    _exit(2);
}

static void start_recording(void)
{
    const char *first = 0;
    dl_iterate_phdr(find_other_library, &first);
    pthread_atfork(0, 0, in_child);
    find_python();
    open_file(guessed_rank);
    if (stopped) return;
    tell_path();
    write_constants();
}

static void learn_rank(const struct call *c, const word *args)
{
    int rank, size;
    if (c->count == 0 || c->parameters[c->count - 1].kind != HANDLE) {
        PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
        PMPI_Comm_size(MPI_COMM_WORLD, &size);
    } else {
#if MPI_VERSION >= 4
        MPI_Group world;
        if (PMPI_Group_from_session_pset(*(MPI_Session *)args[c->count - 1], "mpi://WORLD", &world)) return;
        PMPI_Group_rank(world, &rank);
        PMPI_Group_size(world, &size);
        PMPI_Group_free(&world);
#endif
    }
    name_file(rank, size);
    if (!stopped) tell_path();
}

/* A Fortran library that a module has loaded for itself is found only through that. */
static void *find_real(const struct call *c, struct caller caller)
{
    Dl_info module;
    void *real = dlsym(RTLD_NEXT, c->symbol), *handle;
    if (!real && dladdr((void *)caller.pc, &module) && (handle = dlopen(module.dli_fname, RTLD_LAZY | RTLD_NOLOAD)))
        real = dlsym(handle, c->symbol);
    if (real) return real;
    fprintf(stderr, "mpish: the library has no %s\n", c->symbol);
    _exit(127);
}

static inline word invoke(const struct call *c, const word *a)
{
    typedef word any(word, word, word, word, word, word, word, word, word, word, word, word, word, word);
    return ((any *)c->real)(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13]);
}

/* Reports whether a call is to be recorded, and if so takes the file for this thread. */
static int admit(const struct call *c)
{
    if (depth) return depth < MAX_DEPTH && (!in_library() || c->habit == ABORTS);
    for (int holder = 0; !atomic_compare_exchange_weak(&taken, &holder, BY_CALL); holder = 0) {
        if (holder != BY_CALL) continue;
        if (!c->harmless) stop(STOP_CONCURRENT, "one thread calls %s while another is in MPI", c->name);
        return 0;
    }
    return 1;
}

/* A place is asked about again for its first few buffers, and for each function that it passes. */
static void look_at_arguments(struct slot *s, const struct call *c, const word *args, struct caller caller)
{
    enum { MOST_QUESTIONS = 8 };
    uint64_t buffers = 0;
    for (int i = 0; i < c->count; i++)
        if (c->parameters[i].kind == BUFFER && c->parameters[i].way == IN) buffers = 31 * buffers + args[i];
    int is_new = buffers != (uint64_t)s->buffers && s->questions < MOST_QUESTIONS && !s->python;
    s->buffers = buffers;
    if (!s->questions || is_new || c->parameters[0].kind >= COPY_FN) annotate(s, c, args, caller);
    for (int i = 0; i < c->count && !c->fortran; i++)
        if ((c->parameters[i].kind == BUFFER || c->parameters[i].kind == VALUE) && c->parameters[i].way == IN)
            tell_of_block(args[i]);
}

static struct slot *begin_call(const struct call *c, const word *args, struct caller caller)
{
    if (!header) start_recording();
    if (!stopped) catch_up_with_heap();
    struct slot *s = stopped ? 0 : slot_for(c, caller);
    if (!s) return 0;
    look_at_arguments(s, c, args, caller);
    for (int i = 0; i < c->count; i++) add_argument(c, i, args);
    write_words(s->number, &s->last[0]);
    activations[depth++] = (struct activation){s, caller.sp};
    return s;
}

static void end_call(struct slot *s, const struct call *c, const word *args, int code)
{
    int class = code;
    if (code) PMPI_Error_class(code, &class);
    if (c->habit == STARTS_MPI && !code && !header->size && !stopped) learn_rank(c, args);
    add(class);
    for (int i = 0; i < c->count; i++) add_result(c, i, args, class);
    write_words(s->number + 1, &s->last[1]);
}

word intercept(struct call *c, word *given, struct caller caller)
{
    if (!c->real) c->real = find_real(c, caller);
    if (querying || stopped) return invoke(c, given);
    unwind_to(caller.sp);
    if (!admit(c)) return invoke(c, given);
    int saved = errno, code;
    word converted[MAX_ARGS], made, *args = c->fortran ? converted : given;
    querying = 1;
    if (c->fortran) from_references(c, given, args, &made);
    struct slot *s = begin_call(c, args, caller);
    MPI_Status *lent = s ? lend_statuses(c, args) : 0;
    if (s) wrap_callbacks(c, given);
    querying = 0;
    errno = saved;
    word result = code = invoke(c, given);
    saved = errno;
    querying = 1;
    if (c->fortran) code = given[c->count] ? *(MPI_Fint *)given[c->count] : 0;
    for (int i = 0; c->fortran && !code && i < c->count; i++)
        if (c->parameters[i].way == OUT) made = from_fortran(c->parameters[i].sort, *(MPI_Fint *)given[i]);
    if (s) unwind_to(caller.sp - 1);
    if (s && !stopped) end_call(s, c, args, code);
    if (lent) free(lent);
    if (s) depth--;
    if (!depth) atomic_store_explicit(&taken, 0, memory_order_release);
    querying = 0;
    errno = saved;
    return result;
}
