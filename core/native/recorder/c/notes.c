/* Finds a call's slot, and has `mpish record`, which has started this process, say what is known of the place.
   recording_linux.go is the other end. That takes a moment the first time, and nothing afterwards. */

static int channel = -1;
static unsigned long channel_identity;

static int move_all(int sending, void *data, word size)
{
    while (size > 0 && channel >= 0) {
        word n = sending ? send(channel, data, size, MSG_NOSIGNAL) : recv(channel, data, size, 0);
        if (n > 0) data += n, size -= n;
        else if (n == 0 || errno != EINTR) channel = -1;
    }
    return channel >= 0;
}

/* The program may have closed the descriptor, and have another file there now. */
static int has_channel(void)
{
    struct stat about;
    if (channel >= 0 && (fstat(channel, &about) || about.st_ino != channel_identity)) channel = -1;
    return channel >= 0;
}

static int send_text(const char *text, word size) { return move_all(1, &size, 8) && move_all(1, (void *)text, size); }

struct question { word topic, pid, slot, outer, fortran; struct caller caller; word top, args[MAX_ARGS], frames; };

static void tell_path(void)
{
    struct question q = {TOPIC_FILE, getpid()};
    if (has_channel() && move_all(1, &q, sizeof q)) send_text(path, strlen(path));
}

/* Takes the answer, after any questions to Python. */
static void take_note(void)
{
    word head[2];
    while (move_all(0, head, sizeof head)) {
        char *text = malloc(head[1] + 1);
        if (!text) channel = -1;
        if (!move_all(0, text, head[1])) return free(text);
        if (head[0] == TOPIC_CALL) {
            if (head[1]) write_text(TEXT_ANNOTATION, text, head[1]);
            return free(text);
        }
        memcpy(box->text, text, box->ntext = head[1] < MAX_TEXT ? head[1] : 0);
        free(text);
        ask_python();
        send_text(box->text, box->ntext);
    }
}

static void annotate(struct slot *s, const struct call *c, const word *args, struct caller caller)
{
    struct stack *stack = s->stack ? stack_numbered(s->stack) : 0;
    struct question q = {TOPIC_CALL, getpid(), s->number, s->outer, c && c->fortran, caller, stack_top()};
    word pcs[DEEP] = {caller.pc};
    for (q.frames = !stack; stack && q.frames < stack->depth; q.frames++) pcs[q.frames] = stack->frames[q.frames].pc;
    if (c) memcpy(q.args, args, sizeof q.args);
    const char *name = c ? c->name : "";
    s->questions++;
    if (has_channel() && move_all(1, &q, sizeof q) && move_all(1, pcs, q.frames * sizeof *pcs) &&
        send_text(name, strlen(name)) && send_text(box->text, box->ntext))
        take_note();
}

/* Without a call, it is the place of an act. Without a stack pointer, that has only one frame. */
static struct slot *slot_for(const struct call *c, struct caller caller)
{
    enum { HASHES = 1 << 12 };
    static struct slot *hashes[HASHES];
    static word slots;
    word stack = caller.sp ? stack_at((struct place){caller.pc, caller.sp}, DEEP) : 0;
    word outer = c && depth ? activations[depth - 1].slot->number : 0;
    box->ntext = 0;
    if (c && py.thread) describe_python_stack();
    box->text[box->ntext] = 0;
    word python = box->ntext ? atol(box->text) : 0;
    struct slot **first = &hashes[(stack + caller.pc + 31 * python) % HASHES], *s;
    for (s = *first; s; s = s->next)
        if (s->stack == stack && s->call == (word)c && s->python == python && s->pc == caller.pc && s->outer == outer)
            return s;
    if (!(s = malloc(sizeof *s))) return stop(STOP_NO_SPACE, "there is no memory"), (void *)0;
    *s = (struct slot){*first, (word)c, stack, caller.pc, python, outer, FIRST_SLOT + 2 * slots++};
    char name[100];
    write_text(TEXT_DEFINITION, name, sprintf(name, "%s%s", c ? c->name : "", c && c->fortran ? FORTRAN_MARK : ""));
    return *first = s;
}
