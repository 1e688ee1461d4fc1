/* What only the debugger uses: stops at lines, and questions that leave the program as it is. */

static void pass_line(void)
{
    box->stack = 0;
    box->stack_top = stack_top();
    box->off_main_thread = off_main_thread();
    converse(OP_LINE);
}

/* python.py calls this before a line that mpish wants to hear of. */
void mpish_python_line(void)
{
    if (forked || querying) return;
    pthread_mutex_lock(&calling);
    exchanging = 1;
    describe_python_stack();
    box->registers.pc = 0;
    pass_line();
    pthread_mutex_unlock(&calling);
}

/* Copies the registers at a trap, and returns where the context keeps the program counter. */
static word *registers_at_trap(ucontext_t *context, struct registers *r)
{
#ifdef __x86_64__
    static const int order[] = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP, REG_RSP,
                                REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
    for (int i = 0; i < 16; i++) r->values[i] = context->uc_mcontext.gregs[order[i]];
    r->known = 0xffff;
    r->pc = context->uc_mcontext.gregs[REG_RIP] - 1;
    return (word *)&context->uc_mcontext.gregs[REG_RIP];
#else
    memcpy(r->values, context->uc_mcontext.regs, 31 * sizeof(word));
    r->values[31] = context->uc_mcontext.sp;
    r->known = 0xffffffff;
    r->pc = context->uc_mcontext.pc;
    return (word *)&context->uc_mcontext.pc;
#endif
}

/* mpish plants traps in the program's code. It takes one away before it lets the program go on from there. */
static void trapped(int number, siginfo_t *info, void *context)
{
    struct registers r;
    word *pc = registers_at_trap(context, &r), page = getpagesize();
    if (forked) { /* the code comes back from its file */
        madvise((void *)(r.pc - r.pc % page), page, MADV_DONTNEED);
        *pc = r.pc;
        return;
    }
    pthread_mutex_lock(&calling);
    exchanging = 1;
    box->ntext = 0;
    box->registers = r;
    pass_line();
    int programs_own = box->args[0];
    pthread_mutex_unlock(&calling);
    *pc = r.pc;
    if (programs_own) signal(SIGTRAP, SIG_DFL);
}

static void catch_traps(void)
{
    struct sigaction action = {.sa_sigaction = trapped, .sa_flags = SA_SIGINFO | SA_NODEFER | SA_RESTART};
    sigaction(SIGTRAP, &action, 0);
}

#ifndef SYS_close_range
#define SYS_close_range 436
#endif

/* Returns the id of a copy of this process that does nothing. It is a sibling, so that the program never sees it. */
static long freeze_copy(void)
{
    long pid = syscall(SYS_clone, CLONE_PARENT | SIGCHLD, 0, 0, 0, 0);
    if (pid) return pid;
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (syscall(SYS_close_range, 0, ~0u, 0))
        for (int fd = 0; fd < 1024; fd++) syscall(SYS_close, fd);
    for (;;) syscall(SYS_ppoll, 0, 0, 0, 0, 0);
}

/* Reports whether mpish has only asked a question, and then leaves the answer in the mailbox. */
static int answer_query(void)
{
    if (box->op == OP_PYTHON) ask_python();
    if (box->op == OP_FREEZE) box->frozen = freeze_copy();
    return box->op == OP_PYTHON || box->op == OP_FREEZE;
}
