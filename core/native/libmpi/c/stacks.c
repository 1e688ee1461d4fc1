/* Gives each stack a number. Unwinding is slow, so a stack is remembered with the places of its return addresses:
   if the same call is made with the same stack pointer and those are unchanged, it is the same stack. */

enum { SHALLOW = 24, DEEP = 128 }; /* the frames that are wanted: of a block or an access, and of a call */

struct frame { word pc, *slot, saved; };

struct stack {
    struct place place;
    uint32_t next; /* with the same hash */
    uint16_t wanted, depth, sent;
    struct frame frames[];
};

/* Stacks are never forgotten, and a number is a place here. Once it is full, a new stack has only its first frame. */
enum { STACK_WORDS = 1 << 23, STACK_HASHES = 1 << 12 };
static word *stack_words, stack_words_used = 1;
static uint32_t stack_hashes[STACK_HASHES];

static struct stack *stack_numbered(word number) { return (struct stack *)(stack_words + number); }

static int is_current(const struct stack *s, struct place at, word wanted)
{
    if (s->place.pc != at.pc || s->place.sp != at.sp || s->wanted != wanted) return 0;
    for (word i = 0; i < s->depth; i++)
        if (s->frames[i].slot && *s->frames[i].slot != s->frames[i].saved) return 0;
    return 1;
}

static word recall_stack(uint32_t *first, struct place at, word wanted)
{
    for (uint32_t *link = first; *link; link = &stack_numbered(*link)->next) {
        word number = *link;
        struct stack *s = stack_numbered(number);
        if (!is_current(s, at, wanted)) continue;
        *link = s->next;
        s->next = *first;
        return *first = number;
    }
    return 0;
}

/* The compiler's unwinder, which is loaded so that a program in C need not link to it. */
static __typeof(_Unwind_Backtrace) *walk_frames;
static __typeof(_Unwind_GetIP) *frame_pc;
static __typeof(_Unwind_GetCFA) *frame_sp;

static void load_unwinder(void)
{
    void *library = dlopen("libgcc_s.so.1", RTLD_NOW);
    if (!library) return;
    frame_pc = dlsym(library, "_Unwind_GetIP");
    frame_sp = dlsym(library, "_Unwind_GetCFA");
    walk_frames = dlsym(library, "_Unwind_Backtrace");
}

struct walk {
    word first_pc, callee_sp, wanted, depth;
    struct frame frames[DEEP];
};

/* Finds where a callee's frame, from lo up to hi, keeps its return address. */
static word *slot_of(word pc, word *lo, word *hi)
{
#ifdef __x86_64__
    return hi[-1] == pc ? hi - 1 : 0;
#else
    const word unsigned_bits = ((word)1 << 48) - 1;
    for (word *slot = lo; lo && slot < hi; slot++)
        if ((*slot & unsigned_bits) == pc) return slot;
    return 0;
#endif
}

static _Unwind_Reason_Code take_frame(struct _Unwind_Context *context, void *state)
{
    struct walk *w = state;
    word pc = frame_pc(context), sp = frame_sp(context);
    if (pc && (w->depth || pc == w->first_pc)) {
        word *slot = slot_of(pc, (word *)w->callee_sp, (word *)sp);
        w->frames[w->depth++] = (struct frame){pc, slot, slot ? *slot : 0};
    }
    w->callee_sp = sp;
    return w->depth < w->wanted ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static word learn_stack(uint32_t *first, struct place at, word wanted)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct walk w;
    w.first_pc = at.pc;
    w.wanted = wanted;
    w.callee_sp = w.depth = 0;
    int saved = errno;
    share_records(); /* the unwinder may wait for a thread that is waiting for them */
    pthread_once(&once, load_unwinder);
    if (walk_frames) walk_frames(take_frame, &w);
    regain_records();
    errno = saved;
    word number = stack_words_used, size = sizeof(struct stack) + w.depth * sizeof *w.frames;
    if (!w.depth || number + size / sizeof(word) > STACK_WORDS) return 0;
    if (!stack_words) stack_words = resize_table(0, 0, STACK_WORDS * sizeof(word));
    stack_words_used += size / sizeof(word);
    *stack_numbered(number) = (struct stack){at, *first, wanted, w.depth};
    memcpy(stack_numbered(number)->frames, w.frames, w.depth * sizeof *w.frames);
    return *first = number;
}

/* Returns the number of the current stack, or 0. The caller has the records' lock. Recursion may have
   endless stacks to allocate from, so after a while only a few of the new shallow ones are learnt. */
static word stack_at(struct place at, word wanted)
{
    enum { FREE_MISSES = 4096, RARELY = 256 };
    static word misses;
    uint32_t *first = &stack_hashes[(at.pc ^ at.sp >> 4) % STACK_HASHES];
    word number = recall_stack(first, at, wanted);
    if (number || (wanted == SHALLOW && ++misses > FREE_MISSES && misses % RARELY)) return number;
    return learn_stack(first, at, wanted);
}

static PER_THREAD word stack_lo, stack_hi;

static word stack_top(void)
{
    pthread_attr_t attributes;
    void *stack;
    size_t size;
    if (!stack_hi && !pthread_getattr_np(pthread_self(), &attributes)) {
        if (!pthread_attr_getstack(&attributes, &stack, &size)) stack_hi = (stack_lo = (word)stack) + size;
        pthread_attr_destroy(&attributes);
    }
    return stack_hi;
}
