/* Replaces malloc and its kin for the whole process. mpish hears of a block only once MPI is given an address in it. */

static struct {
    void *(*malloc)(size_t), *(*calloc)(size_t, size_t), *(*realloc)(void *, size_t), *(*memalign)(size_t, size_t);
    void (*free)(void *);
} next;

static int saw_free, frees_unseen; /* the program has a free of its own, so no block can be followed */

/* Reports whether the allocator is known. It is not while dlsym allocates, and dlsym can do without. */
static __attribute__((noinline)) int find_allocator(void)
{
    static PER_THREAD int finding;
    if (finding) return 0;
    finding = 1;
    /* If only another library has asked for this one, it comes after libc, and replaces nothing. */
    void *scope = dlsym(RTLD_NEXT, "free") ? RTLD_NEXT : RTLD_DEFAULT;
    next.malloc = dlsym(scope, "malloc");
    next.calloc = dlsym(scope, "calloc");
    next.realloc = dlsym(scope, "realloc");
    next.memalign = dlsym(scope, "memalign");
    next.free = dlsym(scope, "free");
    finding = 0;
    return 1;
}

static inline int have_allocator(void) { return next.free || find_allocator(); }

static inline struct origin origin_of(struct place at, int with_stack)
{
    word stack = with_stack ? stack_at(at, SHALLOW) : 0;
    return (struct origin){stack ? stack : at.pc, stack != 0};
}

static void record_heap(word kind, struct origin from, word addr, word size)
{
    word stack = from.is_stack ? send_stack(from.pc) : 0;
    append_barrier(kind, stack ? 0 : (void *)(word)from.pc, addr, size)->stack = stack;
}

/* Tells mpish of the block that an address is in, unless it knows. The caller has the records' lock. */
static void reveal(word addr)
{
    struct block *b = block_around(addr);
    if (!b || b->known || frees_unseen) return;
    b->known = 1;
    record_heap(RECORD_MALLOC, b->made, b->addr, b->size);
    if (b->freed) record_heap(RECORD_FREE, b->ended, b->addr, 0);
}

static void *allocated(struct place at, void *p, size_t size)
{
    int fits = (word)p % GRAIN == 0 && !((word)p >> ADDRESS_BITS);
    if (!p || !fits || !*channel_name || frees_unseen || !lock_records()) return p;
    add_plain_block((word)p, size, origin_of(at, observed || has_lines));
    unlock_records();
    return p;
}

/* Keeps a freed block for a while, so that a second free or a late use is seen and does no harm.
   It returns a block to let go, or null. */
static struct block *quarantine(struct block *b)
{
    enum { KEPT = 512, KEPT_HUGE = 8, HUGE = 1 << 18 };
    static word kept[KEPT], kept_huge[KEPT_HUGE], n, nhuge;
    if (b->size >= HUGE && !is_watched(RECORD_STORE, b->addr, b->addr + b->size)) return b;
    word *place = b->size < HUGE ? &kept[n++ % KEPT] : &kept_huge[nhuge++ % KEPT_HUGE];
    struct block *oldest = *place ? block_at(*place) : 0;
    *place = b->addr;
    return oldest && oldest->freed ? oldest : 0;
}

/* Notes the end of a block, and returns the memory that the allocator is to have back now, or null. */
static void *ended(struct place at, void *p)
{
    if ((word)p % GRAIN || !lock_records()) return p;
    settle_loads();
    if (!observed && drop_plain_block((word)p)) {
        unlock_records();
        return p;
    }
    struct block *b = block_at((word)p);
    int again = b && b->freed;
    if (b && (observed || b->known)) {
        struct origin here = origin_of(at, 1);
        b = block_at((word)p); /* other threads may have moved it meanwhile */
        if (again) reveal(b->addr);
        if (b->known) record_heap(again ? RECORD_REFREE : RECORD_FREE, here, b->addr, 0);
        b->freed = 1;
        b->ended = again ? b->ended : here;
        b = again ? 0 : quarantine(b);
        p = b ? (void *)b->addr : 0;
    }
    if (b) remove_block(b);
    finish_recording();
    if (again) send_records();
    return p;
}

void free(void *p)
{
    if (!saw_free) saw_free = 1;
    if (p && have_allocator()) next.free(ended(HERE, p));
}

void *malloc(size_t size) { return have_allocator() ? allocated(HERE, next.malloc(size), size) : 0; }

void *calloc(size_t n, size_t size) { return have_allocator() ? allocated(HERE, next.calloc(n, size), n * size) : 0; }

void *memalign(size_t align, size_t size)
{
    return have_allocator() ? allocated(HERE, next.memalign(align, size), size) : 0;
}

void *aligned_alloc(size_t align, size_t size) __attribute__((alias("memalign")));

int posix_memalign(void **result, size_t align, size_t size)
{
    if (align < sizeof(void *) || align & (align - 1)) return EINVAL;
    void *p = have_allocator() ? allocated(HERE, next.memalign(align, size), size) : 0;
    if (p) *result = p;
    return p ? 0 : ENOMEM;
}

/* Forgets a block that may be resized in place, and returns it. One that is freed or in use stays, and has to move. */
static struct block take_for_resizing(void *p, int *must_move)
{
    struct block was = {0};
    if (!p || !lock_records()) return was;
    settle_loads();
    struct block *b = block_at((word)p);
    if (b) was = *b;
    *must_move = b && (b->freed || (b->known && is_watched(RECORD_STORE, b->addr, b->addr + b->size)));
    if (b && !*must_move) remove_block(b);
    unlock_records();
    return was;
}

void *realloc(void *old, size_t size)
{
    if (!have_allocator()) return 0;
    int must_move = 0;
    struct block was = take_for_resizing(old, &must_move);
    void *p = must_move ? next.malloc(size) : next.realloc(old, size);
    if (p && must_move) {
        memcpy(p, old, was.size < size ? was.size : size);
        next.free(ended(HERE, old));
    }
    if (!p && size && was.addr && !must_move) allocated(HERE, old, was.size);
    return allocated(HERE, p, size);
}

__attribute__((constructor)) static void check_own_free(void)
{
    void (*volatile programs_free)(void *) = free;
    void *p = malloc(1);
    saw_free = 0;
    programs_free(p);
    frees_unseen = !saw_free;
}

void __lsan_ignore_object(const void *) __attribute__((weak));

/* LeakSanitizer would miss the pointer to a block that only mpish's own process keeps. */
static void *kept_by_mpish(void *p)
{
    if (p && __lsan_ignore_object) __lsan_ignore_object(p);
    return p;
}

/* Memory that mpish asks for. It knows of that already. */
static void *allocate(word size, word align)
{
    if (!have_allocator()) return 0;
    void *p = align <= sizeof(max_align_t) / 2 ? next.calloc(1, size + 1) : next.memalign(align, size + 1);
    if (p && align > sizeof(max_align_t) / 2) memset(p, 0, size);
    if (p && lock_records()) {
        add_block((struct block){(word)p, size, .known = 1});
        unlock_records();
    }
    return kept_by_mpish(p);
}

static void release(void *p)
{
    if (!lock_records()) return;
    struct block *b = block_at((word)p);
    if (b) {
        b->known = 0;
        remove_block(b);
    }
    unlock_records();
    next.free(p);
}
