/* Finds mpish. The descriptors come through a socket, since a wrapper may reuse or close those that it inherits. */

static char channel_name[64];
static int channel_rank, has_lines;
static long mailbox_offset, clock_epoch;

static void after_fork(void)
{
    forked = 1;
    watched_hi = 0;
}

__attribute__((constructor)) static void begin(void)
{
    const char *where = getenv("MPISH_CHANNEL");
    if (where)
        sscanf(where, "%63s %d %ld %ld %d", channel_name, &channel_rank, &mailbox_offset, &clock_epoch, &has_lines);
    setvbuf(stdout, 0, _IOLBF, 0);
}

static int has_mpi(const char *object)
{
    void *scope = dlopen(object, RTLD_LAZY | RTLD_NOLOAD);
    return scope && dlsym(scope, "mpish_choose");
}

/* Reports whether the program or its libraries have asked for MPI. A module that is being loaded later is not yet
   in the global scope, and a preloaded tool is in any program. */
static int is_linked(void)
{
    Dl_info allocator, library;
    if (!has_mpi(0) || !dladdr(dlsym(RTLD_DEFAULT, "malloc"), &allocator) || !dladdr(is_linked, &library)) return 0;
    if (allocator.dli_fbase == library.dli_fbase) return 1;
    char *preloaded = strdupa(getenv("LD_PRELOAD") ?: "");
    for (char *object; (object = strsep(&preloaded, " :"));)
        if (*object && has_mpi(object)) return 0;
    return 1;
}

/* After `mpish env`, a program that is started by itself becomes a world of one rank. */
static void run_alone(char **argv)
{
    const char *mpish = getenv("MPISH_ALONE");
    char self[4096] = "";
    if (!mpish || !argv || !is_linked()) return;
    if (readlink("/proc/self/exe", self, sizeof self - 1) < 0) return;
    int argc = 0;
    while (argv[argc]) argc++;
    char *command[argc + 5];
    memcpy(command, (const char *[]){mpish, "run", "-n", "1", self}, 5 * sizeof *command);
    memcpy(command + 5, argv + 1, argc * sizeof *command);
    execv(mpish, command);
}

void mpish_choose(const struct abi *chosen, char **argv)
{
    if (!*channel_name) run_alone(argv);
    if (abi && abi->number != chosen->number) {
        fprintf(stderr, "%s has parts that were built for %s, and others for %s; one process cannot have both\n",
                program_invocation_name, abi->name, chosen->name);
        _exit(2);
    }
    abi = chosen;
}

/* Leaves the place of a crash where mpish will look for it. */
static void crashed(int signal)
{
    enum { FAULTING_FRAME = 2 }; /* its address is not one to return to */
    void *pcs[MAX_FRAMES];
    if (!forked) {
        box->ncrash = backtrace(pcs, MAX_FRAMES);
        for (word i = 0; i < box->ncrash; i++) box->crash[i] = (word)pcs[i] + (i == FAULTING_FRAME);
    }
    raise(signal);
}

static void catch_crashes(void)
{
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction old, ours = {.sa_handler = crashed, .sa_flags = SA_RESETHAND | SA_NODEFER};
        if (!sigaction(signals[i], 0, &old) && old.sa_handler == SIG_DFL) sigaction(signals[i], &ours, 0);
    }
}

/* Moves a descriptor away from the numbers that programs pick for their own. */
static int out_of_the_way(int fd)
{
    int high = fcntl(fd, F_DUPFD_CLOEXEC, 200);
    if (high < 0) return fd;
    close(fd);
    return high;
}

static int receive_descriptors(void)
{
    struct sockaddr_un address = {AF_UNIX};
    strcpy(address.sun_path + 1, channel_name); /* in the abstract namespace */
    socklen_t length = offsetof(struct sockaddr_un, sun_path) + 1 + strlen(channel_name);
    int fds[2];
    union { struct cmsghdr header; char room[CMSG_SPACE(sizeof fds)]; } control = {0};
    struct msghdr message = {
        .msg_iov = &(struct iovec){&(char){0}, 1}, .msg_iovlen = 1,
        .msg_control = &control, .msg_controllen = sizeof control,
    };
    int door = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (!TEMP_FAILURE_RETRY(connect(door, (struct sockaddr *)&address, length))) {
        send(door, &channel_rank, sizeof channel_rank, MSG_NOSIGNAL);
        TEMP_FAILURE_RETRY(recvmsg(door, &message, MSG_CMSG_CLOEXEC));
    }
    close(door);
    if (control.header.cmsg_len != CMSG_LEN(sizeof fds)) return 0;
    memcpy(fds, CMSG_DATA(&control.header), sizeof fds);
    bell = out_of_the_way(fds[0]);
    shared_fd = out_of_the_way(fds[1]);
    return 1;
}

static void open_channel(void)
{
    if (!*channel_name || !abi || !receive_descriptors()) return;
    struct mailbox *mapped = mmap(0, sizeof *box, PROT_READ | PROT_WRITE, MAP_SHARED, shared_fd, mailbox_offset);
    parcel = mmap(0, sizeof *parcel, PROT_READ | PROT_WRITE, MAP_SHARED, shared_fd, 0);
    if (mapped == MAP_FAILED || parcel == MAP_FAILED) return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    pthread_atfork(0, 0, after_fork);
    mapped->pid = getpid();
    mapped->abi = abi->number;
    mapped->symbols = (word)abi->symbols;
    mapped->observed = observed;
    box = mapped;
    if (observed) catch_crashes();
    if (box->debugging) catch_traps();
}

/* Returns only if this process is a rank. */
static void need_channel(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_channel);
    if (box && !forked) return;
    const char *name = program_invocation_name;
    if (forked)
        fprintf(stderr, "%s makes an MPI call in a child that a rank has forked\n", name);
    else if (*channel_name)
        fprintf(stderr, "%s cannot reach mpish, or another process is rank %d already\n", name, channel_rank);
    else
        fprintf(stderr, "%s has its MPI from mpish, so start it with: mpish run %s\n", name, name);
    fflush(0);
    _exit(2);
}
