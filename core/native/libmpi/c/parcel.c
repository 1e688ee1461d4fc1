/* Moves runs of this process's memory for mpish. See parcel.go. */

static PER_THREAD sigjmp_buf *escape;

/* A fault of another thread repeats, until its own handler is back. */
static void parcel_fault(int signal)
{
    if (escape) siglongjmp(*escape, 1);
}

static void move_runs(void)
{
    char *data = parcel->data;
    for (word i = 0; i < parcel->nruns; i++) {
        struct iovec run = parcel->runs[i];
        if (parcel->write) memcpy(run.iov_base, data, run.iov_len);
        else memcpy(data, run.iov_base, run.iov_len);
        data += run.iov_len;
    }
}

/* Moves the runs of a parcel, if one is offered to a rank that waits in a call. */
static int take_parcel(void)
{
    uint32_t offered = PARCEL_OFFERED;
    if (box->parcel != offered || !atomic_compare_exchange_strong(&box->parcel, &offered, PARCEL_TAKEN)) return 0;
    struct sigaction segv, bus, ours = {.sa_handler = parcel_fault, .sa_flags = SA_NODEFER | SA_ONSTACK};
    sigaction(SIGSEGV, &ours, &segv);
    sigaction(SIGBUS, &ours, &bus);
    sigset_t faults, mask;
    sigemptyset(&faults);
    sigaddset(&faults, SIGSEGV);
    sigaddset(&faults, SIGBUS);
    pthread_sigmask(SIG_UNBLOCK, &faults, &mask);
    sigjmp_buf here;
    volatile uint32_t outcome = PARCEL_NONE;
    if (!sigsetjmp(here, 0)) {
        escape = &here;
        move_runs();
        outcome = PARCEL_MOVED;
    }
    escape = 0;
    pthread_sigmask(SIG_SETMASK, &mask, 0);
    sigaction(SIGSEGV, &segv, 0);
    sigaction(SIGBUS, &bus, 0);
    box->parcel = outcome;
    return 1;
}

/* Does the same through the shared file, which makes a bad address an error and not a signal. */
static int move_runs_safely(void)
{
    enum { AT_ONCE = 1024 };
    off_t at = offsetof(struct parcel, data);
    for (word first = 0; first < parcel->nruns; first += AT_ONCE) {
        int n = parcel->nruns - first < AT_ONCE ? parcel->nruns - first : AT_ONCE;
        struct iovec *runs = parcel->runs + first;
        ssize_t size = 0;
        for (int i = 0; i < n; i++) size += runs[i].iov_len;
        ssize_t moved = parcel->write ? preadv(shared_fd, runs, n, at) : pwritev(shared_fd, runs, n, at);
        if (moved != size) return 0;
        at += size;
    }
    return 1;
}

/* Where the kernel keeps mpish out of this process, a thread moves every parcel, whatever the program is doing. */
static void *copier(void *unused)
{
    for (;;) {
        uint32_t now = box->parcel;
        if (now != PARCEL_ORDERED) {
            syscall(SYS_futex, &box->parcel, FUTEX_WAIT, now, 0);
            continue;
        }
        box->parcel = move_runs_safely() ? PARCEL_MOVED : PARCEL_NONE;
        syscall(SYS_futex, &box->parcel, FUTEX_WAKE, 1);
    }
}

static void start_copier_if_wanted(void)
{
    if (box->copier != COPIER_WANTED) return;
    sigset_t all, mask;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &mask);
    box->copier = pthread_create(&thread, 0, copier, 0) ? COPIER_FAILED : COPIER_RUNNING;
    pthread_sigmask(SIG_SETMASK, &mask, 0);
}
