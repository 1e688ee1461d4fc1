/* The program's heap. The linker's --wrap sends its own calls here. Any code at all may free or move one of those
   blocks, so free and realloc are also replaced for the whole process. */

struct block {
    word addr, serial;
    int freed;
    int private; /* a thread that makes no MPI calls has freed it before mpish heard of it, so mpish never will */
};

/* A hash table by address, with linear probing. It shares the records' lock. */
static struct block *blocks;
static word nblocks, block_slots;
static word births, births_sent; /* the serial numbers of the newest block, and of the newest that mpish knows */

static word home_slot(word addr) { return (addr >> 4) * 0x9e3779b97f4a7c15 >> 32 & (block_slots - 1); }
static word next_slot(word slot) { return (slot + 1) & (block_slots - 1); }

/* Returns the block at an address, or the empty slot for it. */
static struct block *slot_for(word addr)
{
    word slot = home_slot(addr);
    while (blocks[slot].addr && blocks[slot].addr != addr) slot = next_slot(slot);
    return &blocks[slot];
}

static struct block *find_block(void *p)
{
    struct block *b = nblocks ? slot_for((word)p) : 0;
    return b && b->addr ? b : 0;
}

static void grow_blocks(void)
{
    struct block *old = blocks;
    word slots = block_slots;
    block_slots = slots ? 2 * slots : 2048;
    blocks = resize_table(0, 0, block_slots * sizeof *blocks);
    for (word i = 0; i < slots; i++)
        if (old[i].addr) *slot_for(old[i].addr) = old[i];
    if (old) munmap(old, slots * sizeof *old);
}

static struct block *add_block(void *p)
{
    if (2 * nblocks >= block_slots) grow_blocks();
    struct block *b = slot_for((word)p);
    nblocks += !b->addr;
    *b = (struct block){(word)p, ++births};
    return b;
}

static void remove_block(struct block *b)
{
    if (b->serial > births_sent) stale_blocks++;
    else if (!b->private) append_barrier(RECORD_RECYCLE, 0, b->addr, 0);
    /* Later entries move up, so that no search stops short of them. */
    word hole = b - blocks, mask = block_slots - 1;
    for (word slot = next_slot(hole); blocks[slot].addr; slot = next_slot(slot)) {
        if (((slot - home_slot(blocks[slot].addr)) & mask) < ((slot - hole) & mask)) continue;
        blocks[hole] = blocks[slot];
        hole = slot;
    }
    blocks[hole].addr = 0;
    nblocks--;
}

static void note_blocks_sent(void) { births_sent = births; }

/* Is the record about a block that has come and gone, unseen by mpish? */
static int is_stale(const struct record *r)
{
    if ((r->kind != RECORD_MALLOC && r->kind != RECORD_FREE) || r->value <= births_sent) return 0;
    struct block *b = find_block((void *)r->addr);
    return !b || b->serial != r->value || b->private;
}

static void *allocated(void *pc, void *p, size_t size)
{
    if (!p || !*channel_name || !lock_records()) return p;
    word serial = add_block(p)->serial;
    append_barrier(RECORD_MALLOC, pc, (word)p, size)->value = serial;
    finish_recording();
    return p;
}

/* Notes that a block's address is about to become anything's. It refuses a block that has been freed already. */
static int give_up(void *pc, void *p)
{
    if (!p || !nblocks || !lock_records()) return 1;
    settle_loads();
    struct block *b = find_block(p);
    int again = b && b->freed;
    if (again) append_barrier(RECORD_REFREE, pc, (word)p, 0);
    else if (b) remove_block(b);
    unlock_records();
    if (again) send_records();
    return !again;
}

static void (*next_free)(void *);
static void *(*next_realloc)(void *, size_t);

__attribute__((constructor)) static void find_allocator(void)
{
    static PER_THREAD int finding; /* dlsym may free */
    if (finding) return;
    finding = 1;
    next_realloc = dlsym(RTLD_NEXT, "realloc");
    next_free = dlsym(RTLD_NEXT, "free");
    finding = 0;
}

void free(void *p)
{
    if (!next_free) find_allocator();
    if (next_free && give_up(CALLER, p)) next_free(p);
}

/* Stands in for realloc on a block that has been freed, and is still kept. */
static void *copy_of_freed(void *old, size_t size)
{
    size_t had = malloc_usable_size(old);
    void *p = malloc(size);
    return p ? memcpy(p, old, had < size ? had : size) : 0;
}

void *realloc(void *old, size_t size)
{
    if (!next_realloc) find_allocator();
    return give_up(CALLER, old) ? next_realloc(old, size) : copy_of_freed(old, size);
}

static void *reallocated(void *pc, void *old, size_t size)
{
    return allocated(pc, give_up(pc, old) ? realloc(old, size) : copy_of_freed(old, size), size);
}

void *__wrap_malloc(size_t size) { return allocated(CALLER, malloc(size), size); }
void *__wrap_calloc(size_t n, size_t size) { return allocated(CALLER, calloc(n, size), n * size); }
char *__wrap_strdup(const char *s) { return allocated(CALLER, strdup(s), strlen(s) + 1); }
void *__wrap_realloc(void *old, size_t size) { return reallocated(CALLER, old, size); }

void *__wrap_reallocarray(void *old, size_t n, size_t each)
{
    size_t size;
    if (!__builtin_mul_overflow(n, each, &size)) return reallocated(CALLER, old, size);
    errno = ENOMEM;
    return 0;
}

/* Keeps a freed block for a while, so that a second free is seen and does no harm. It returns a block to let go. */
static void *quarantine(void *p)
{
    enum { KEPT = 512, LARGE = 1 << 18 };
    static void *kept[KEPT];
    static unsigned next;
    if (malloc_usable_size(p) >= LARGE) return p;
    void *oldest = kept[next % KEPT];
    kept[next++ % KEPT] = p;
    return oldest;
}

void __wrap_free(void *p)
{
    if (!p || !*channel_name || !lock_records()) return free(p);
    struct block *b = find_block(p);
    if (b && b->freed) {
        unlock_records();
        give_up(CALLER, p);
        return;
    }
    if (!b) b = add_block(p);
    b->freed = 1;
    b->private = b->serial > births_sent && state.initialized && !makes_calls;
    if (b->private) stale_blocks++;
    else append_barrier(RECORD_FREE, CALLER, (word)p, 0)->value = b->serial;
    void *old = quarantine(p);
    if (old) remove_block(find_block(old));
    finish_recording();
    free(old);
}
