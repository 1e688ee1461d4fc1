/* Forwards calls to mpish, and runs what it asks for meanwhile. */

static pthread_mutex_t calling = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static int exchanging;        /* the holder of that is in the middle of a message */
static pthread_t main_thread; /* the one that started MPI */

static long nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

/* Yields the processor for a short while, unless that has lately cost a whole time slice. */
static void spin(void)
{
    static int calm;
    if (calm) {
        calm--;
        return;
    }
    for (uint32_t i = box->spins; i && box->turn != RANKS_TURN && !calm; i--) {
        if (take_parcel()) i = box->spins;
        long before = nanoseconds();
        sched_yield();
        if (nanoseconds() - before > LONG_YIELD) calm = CALM_TURNS;
    }
}

static void await_answer(void)
{
    spin();
    box->rank_asleep = 1;
    while (box->turn != RANKS_TURN) {
        take_parcel();
        start_copier_if_wanted();
        char rings[64];
        ssize_t n = recv(bell, rings, sizeof rings, 0);
        if (n == 0 || (n < 0 && errno != EINTR)) { /* mpish has ended the run */
            fflush(stdout);
            _exit(1);
        }
    }
    box->rank_asleep = 0;
}

static void copy_news(void)
{
    if (box->state.initialized && !state.initialized) main_thread = pthread_self();
    state = box->state;
    nwatched = box->nwatched;
    memcpy(watched, box->watched, nwatched * sizeof *watched);
    word lo = -1, hi = 0;
    for (word i = 0; i < nwatched; i++) {
        if (watched[i].lo < lo) lo = watched[i].lo;
        if (watched[i].hi > hi) hi = watched[i].hi;
    }
    watched_lo = lo;
    watched_hi = hi;
    if (observed) mark_watched();
}

/* Saves those that a function must preserve, from which mpish can unwind to the program's. */
static inline __attribute__((always_inline)) void save_registers(struct registers *r)
{
#ifdef __x86_64__
    __asm__ volatile("mov %%rbx, 24(%1); mov %%rbp, 48(%1); mov %%rsp, 56(%1); mov %%r12, 96(%1);"
                     "mov %%r13, 104(%1); mov %%r14, 112(%1); mov %%r15, 120(%1); lea 0(%%rip), %0"
                     : "=&a"(r->pc) : "c"(r->values) : "memory");
    r->known = 0xf0c8;
#else
    __asm__ volatile("stp x19, x20, [%1, 152]; stp x21, x22, [%1, 168]; stp x23, x24, [%1, 184];"
                     "stp x25, x26, [%1, 200]; stp x27, x28, [%1, 216]; mov %0, sp; str x29, [%1, 232];"
                     "stp x30, %0, [%1, 240]; adr %0, ."
                     : "=&r"(r->pc) : "r"(r->values) : "memory");
    r->known = 0xfff80000;
#endif
}

static void hand_over(void)
{
    box->turn = RUNTIMES_TURN;
    if (box->runtime_asleep) send(bell, "", 1, MSG_NOSIGNAL);
    await_answer();
}

/* Sends what is in the mailbox, after all the records so far, and waits for the answer. */
static void exchange(word op)
{
    static struct batch batch;
    exchanging = 1;
    if (op != OP_LINE) save_registers(&box->registers);
    if (op != OP_CALL) box->ncopies = 0;
    box->alone = is_alone();
    clear_suspects();
    take_records(&batch);
    for (word i = 0; i < batch.n; i++)
        if (is_mask(&batch.at[i])) trim_mask(&batch.at[i]);
    word sent = 0;
    do {
        word n = batch.n - sent < MAX_RECORDS ? batch.n - sent : MAX_RECORDS;
        if (n) memcpy(box->records, batch.at + sent, n * sizeof *batch.at);
        sent += n;
        box->nrecords = n;
        box->op = sent < batch.n ? OP_RECORDS : op;
        hand_over();
        while (answer_query()) hand_over();
        if (box->nwrites) box->ncopies = 0;
        make_writes(op == OP_CALL ? box->caller.sp : HERE.sp);
    } while (sent < batch.n);
    if (batch.n && lock_records()) {
        for (word i = 0; i < batch.n; i++)
            if (is_mask(&batch.at[i])) release_mask(&batch.at[i]);
        unlock_records();
    }
    batch.n = 0;
    copy_news();
    exchanging = 0;
}

static void *map_window(word size, word offset, word align)
{
    char *at = 0;
    if (align > (word)getpagesize()) { /* find room that has such an address in it */
        char *room = mmap(0, size + align, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (room == MAP_FAILED) return room;
        at = room + -(word)room % align;
        munmap(room, at - room);
        munmap(at + size, room + align - at);
    }
    shared_windows++;
    return mmap(at, size, PROT_READ | PROT_WRITE, MAP_SHARED | (at ? MAP_FIXED : 0), shared_fd, offset);
}

/* Does one thing that mpish asks for, and leaves the results in the mailbox. */
static void obey(void)
{
    word *a = box->args, result = 0;
    switch (box->op) {
    case OP_COPY: copy_attribute(a); return;
    case OP_DELETE: result = delete_attribute(a); break;
    case OP_HANDLE: handle_error(a); break;
    case OP_REDUCE: reduce(a); break;
    case OP_QUERY: case OP_RELEASE: case OP_CANCEL: result = serve_request(box->op, a); break;
    case OP_ALLOC: result = (word)allocate(a[0], a[1]); break;
    case OP_FREE: release((void *)a[0]); break;
    case OP_MAP: result = (word)map_window(a[0], a[1], a[2]); break;
    case OP_UNMAP: shared_windows--; munmap((void *)a[0], a[1]); break;
    }
    answer(a, result, 0, 0, 0);
}

/* A callback may be left by an exception or a longjmp. Each marks the stack, so that the next call can tell. */
static PER_THREAD int ncallbacks;
static volatile word *marks[MAX_NESTING];

static word converse(word op);

static void abandon_callback(word op)
{
    ncallbacks--;
    converse(op);
    pthread_mutex_unlock(&calling); /* for the call that ran it */
}

static void end_abandoned_callbacks(void *frame)
{
    while (ncallbacks) {
        volatile word *mark = marks[ncallbacks - 1];
        if (frame < (void *)mark && *mark == ~(word)mark) return;
        abandon_callback(OP_JUMP);
    }
}

/* An exception is noticed at once, while the call's OUT arguments still exist. Only a program that
   can throw has the unwinder that this needs, so the library does not ask for it. */
__asm__(".weak __gcc_personality_v0\n.weak _Unwind_Resume");

static void end_thrown_callback(int *depth)
{
    if (!*depth) return;
    while (ncallbacks > *depth) abandon_callback(OP_JUMP);
    abandon_callback(OP_THROW);
}

static void obey_until_thrown(void)
{
    __attribute__((cleanup(end_thrown_callback))) int depth = ncallbacks;
    obey();
    depth = 0;
}

/* Does what mpish asks until it has the result. */
static word converse(word op)
{
    int saved = errno;
    volatile word mark = ~(word)&mark;
    for (exchange(op); box->op != OP_DONE; exchange(OP_RETURN)) {
        int outer = ncallbacks++;
        marks[outer] = &mark;
        obey_until_thrown();
        if (ncallbacks > outer + 1) { /* it has caught what a callback of its own call threw */
            word results[MAX_ARGS];
            memcpy(results, box->args, sizeof results);
            while (ncallbacks > outer + 1) abandon_callback(OP_JUMP);
            memcpy(box->args, results, sizeof results);
        }
        ncallbacks = outer;
    }
    errno = saved;
    return box->args[0];
}

static int off_main_thread(void) { return state.initialized && !pthread_equal(main_thread, pthread_self()); }

/* Waits for the mailbox, and lets mpish know if that is because another thread is in a call. */
static void begin_call(void)
{
    if (!pthread_mutex_trylock(&calling)) return;
    box->callers++;
    pthread_mutex_lock(&calling);
    box->callers--;
}

/* An array section is described in its stub's frame, starting with the address of its first element. */
static word address_in(word argument, struct caller caller)
{
    word description = argument ^ IS_SECTION;
    return description > (word)&description && description < caller.sp ? *(word *)description : argument;
}

__attribute__((noinline)) word mpish_forward(word call, const word *args, word size, struct caller caller)
{
    if (querying) return MPI_ERR_OTHER;
    int saved = errno;
    need_channel();
    end_abandoned_callbacks((void *)caller.sp);
    word top = stack_top();
    errno = saved;
    begin_call();
    exchanging = 1;
    describe_python_stack();
    box->stack = box->ncopies = 0;
    if (lock_records()) {
        for (word i = 0; i < size / sizeof *args; i++) reveal(address_in(args[i], caller));
        box->stack = send_stack(stack_at((struct place){caller.pc, caller.sp}, DEEP));
        offer_copies(args, size / sizeof *args, caller.sp);
        unlock_records();
    }
    box->call = call;
    memcpy(box->args, args, size);
    box->caller = caller;
    box->stack_top = top;
    box->off_main_thread = off_main_thread();
    word result = converse(OP_CALL);
    pthread_mutex_unlock(&calling);
    return result;
}

#define FORWARD(call, ...) \
    mpish_forward(call, (word[]){__VA_ARGS__}, sizeof((word[]){__VA_ARGS__}), CALLERS_REGISTERS)

static void send_records(void)
{
    /* Otherwise they go with another thread's next message, or this is a signal handler in the middle of a call. */
    if (!box || forked || pthread_mutex_trylock(&calling)) return;
    if (!exchanging) converse(OP_RECORDS);
    pthread_mutex_unlock(&calling);
}

__attribute__((destructor)) static void end(void)
{
    if (pending.n) send_records();
}
