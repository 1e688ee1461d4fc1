/* Remembers recent blocks, so that one which becomes a buffer or an attribute can be followed to its end. */

enum { BLOCKS = 1 << 12 };
static struct block {
    void *_Atomic at;
    word size, pc;
    _Atomic enum { UNTOLD, TOLD, FREED, FREED_ELSEWHERE } state;
} blocks[BLOCKS];
static _Atomic int freed_elsewhere;
static PER_THREAD int is_first_thread;

static struct block *block_at(void *at) { return &blocks[((uintptr_t)at >> 4 ^ (uintptr_t)at >> 16) % BLOCKS]; }

static void write_act(int kind, struct caller caller, void *at, word size)
{
    struct slot *s = slot_for(0, caller);
    if (!s) return;
    if (!s->questions) annotate(s, 0, 0, caller);
    word fields[] = {kind, s->number, (word)at, size, 0, 0, 0, 0, 0};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) add(fields[i]);
    write_fixed(SLOT_ACT);
}

static void tell_of_block(word address)
{
    struct block *b = block_at((void *)address);
    if (!address || b->at != (void *)address || b->state != UNTOLD) return;
    b->state = TOLD;
    write_act(ACT_MALLOC, (struct caller){b->pc}, b->at, b->size);
}

/* Tells of the frees that could not be written when they happened. */
static void catch_up_with_heap(void)
{
    if (!atomic_load_explicit(&freed_elsewhere, memory_order_relaxed)) return;
    freed_elsewhere = 0;
    for (struct block *b = blocks; b < blocks + BLOCKS; b++) {
        if (b->state != FREED_ELSEWHERE) continue;
        write_act(ACT_RECYCLE, (struct caller){b->pc}, b->at, 0);
        b->state = FREED;
    }
}

static void *remember(void *at, word size, void *pc)
{
    struct block *b = block_at(at);
    if (!is_first_thread || querying || in_library() || b->state == TOLD || b->state == FREED_ELSEWHERE) return at;
    atomic_store_explicit(&b->at, at, memory_order_relaxed);
    atomic_store_explicit(&b->state, UNTOLD, memory_order_relaxed);
    b->size = size;
    b->pc = (word)pc;
    return at;
}

/* Memory may have been given out again unseen. So a second free counts only if it is that of an attribute's value. */
static void forget(void *at, struct caller caller)
{
    struct block *b = block_at(at);
    if (!at || b->at != at) return;
    if (b->state == UNTOLD) return atomic_store_explicit(&b->at, 0, memory_order_relaxed);
    int again = b->state == FREED && depth && activations[depth - 1].deleted == (word)at, nobody = 0;
    if (b->state != TOLD && !again) return;
    if (querying || in_library() || (!depth && !atomic_compare_exchange_strong(&taken, &nobody, BY_HEAP))) {
        b->state = FREED_ELSEWHERE;
        freed_elsewhere = 1;
        return;
    }
    int saved = errno;
    querying = 1;
    b->state = FREED;
    if (!stopped) write_act(again ? ACT_FREE_AGAIN : ACT_FREE, caller, at, 0);
    if (!stopped && !depth) write_act(ACT_RECYCLE, caller, at, 0);
    querying = 0;
    errno = saved;
    if (!depth) taken = 0;
}

static struct {
    void *(*malloc)(size_t), *(*calloc)(size_t, size_t), *(*realloc)(void *, size_t), (*free)(void *);
} next;

/* It is false while dlsym itself asks for memory, which that can do without. */
static int have_allocator(void)
{
    static PER_THREAD int looking;
    if (next.free || looking) return next.free != 0;
    looking = 1;
    next.malloc = dlsym(RTLD_NEXT, "malloc");
    next.calloc = dlsym(RTLD_NEXT, "calloc");
    next.realloc = dlsym(RTLD_NEXT, "realloc");
    next.free = dlsym(RTLD_NEXT, "free");
    return 1;
}

void *malloc(size_t size)
{
    return have_allocator() ? remember(next.malloc(size), size, __builtin_return_address(0)) : 0;
}

void *calloc(size_t count, size_t size)
{
    return have_allocator() ? remember(next.calloc(count, size), count * size, __builtin_return_address(0)) : 0;
}

void *realloc(void *old, size_t size)
{
    if (!have_allocator()) return 0;
    forget(old, CALLERS_REGISTERS);
    return remember(next.realloc(old, size), size, __builtin_return_address(0));
}

void free(void *at)
{
    if (!have_allocator()) return;
    forget(at, CALLERS_REGISTERS);
    next.free(at);
}
