/* Finds a heap block by any address inside it. It shares the records' lock.
   Most blocks are small and never of interest, and have only a tag in shadow memory. The others are in a table. */

struct origin { word pc : 56, is_stack : 1; }; /* of a block or its end: an address, or the number of a stack */

struct block {
    word addr;
    word size : 56, known : 1, freed : 1; /* mpish knows it; it is in quarantine */
    struct origin made, ended;
};

/* By address, with linear probing. */
static struct block *blocks;
static word nblocks, block_slots;

static word home_slot(word addr) { return (addr >> 4) * 0x9e3779b97f4a7c15 >> 32 & (block_slots - 1); }
static word next_slot(word slot) { return (slot + 1) & (block_slots - 1); }

/* Returns the block at an address, or the empty slot for it. */
static struct block *slot_for(word addr)
{
    word slot = home_slot(addr);
    while (blocks[slot].addr && blocks[slot].addr != addr) slot = next_slot(slot);
    return &blocks[slot];
}

static void grow_blocks(void)
{
    struct block *old = blocks;
    word slots = block_slots;
    block_slots = slots ? 2 * slots : 1024;
    blocks = resize_table(0, 0, block_slots * sizeof *blocks);
    for (word i = 0; i < slots; i++)
        if (old[i].addr) *slot_for(old[i].addr) = old[i];
    if (old) munmap(old, slots * sizeof *old);
}

/* Where small blocks start: a tag for every 16 bytes, in a map for each gigabyte that has any. */
enum { LARGE = 1 << 14, GRAIN = 16, GIGA_BITS = 30, ADDRESS_BITS = 48, ORIGINS = 1 << 16 };
struct tag { uint32_t used : 1, in_table : 1, size : 14, origin : 16; };
static struct tag *tag_maps[(word)1 << (ADDRESS_BITS - GIGA_BITS)];

static inline struct tag *tag_at(word addr)
{
    struct tag *map = tag_maps[addr >> GIGA_BITS];
    return map ? &map[addr % (1 << GIGA_BITS) / GRAIN] : 0;
}

static inline struct tag *make_tag(word addr)
{
    struct tag **map = &tag_maps[addr >> GIGA_BITS];
    if (!*map) *map = resize_table(0, 0, (1 << GIGA_BITS) / GRAIN * sizeof **map);
    return tag_at(addr);
}

/* A tag has the number of its origin. Once they are too many, a new one gets 0, which is an unknown place. */
static struct origin origins[ORIGINS];

static inline word number_origin(struct origin o)
{
    static word count;
    word n = o.pc * 0x9e3779b97f4a7c15 >> 48;
    for (; !n || origins[n].pc; n = (n + 1) % ORIGINS)
        if (n && origins[n].pc == o.pc && origins[n].is_stack == o.is_stack) return n;
    if (count == ORIGINS / 2) return 0;
    count++;
    origins[n] = o;
    return n;
}

/* Where large blocks start, in order. */
static word *large_starts, nlarge, large_room;

static word large_up_to(word addr)
{
    word lo = 0, hi = nlarge;
    while (lo < hi) {
        word middle = (lo + hi) / 2;
        if (large_starts[middle] <= addr) lo = middle + 1;
        else hi = middle;
    }
    return lo;
}

static void mark_start(const struct block *b)
{
    if (b->size < LARGE) {
        *make_tag(b->addr) = (struct tag){.used = 1, .in_table = 1};
        return;
    }
    if (nlarge == large_room) {
        word room = large_room ? 2 * large_room : 512;
        large_starts = resize_table(large_starts, large_room * sizeof(word), room * sizeof(word));
        large_room = room;
    }
    word i = large_up_to(b->addr);
    memmove(large_starts + i + 1, large_starts + i, (nlarge++ - i) * sizeof(word));
    large_starts[i] = b->addr;
}

static void unmark_start(const struct block *b)
{
    if (b->size < LARGE) {
        *tag_at(b->addr) = (struct tag){0};
        return;
    }
    word i = large_up_to(b->addr);
    memmove(large_starts + i - 1, large_starts + i, (nlarge-- - i) * sizeof(word));
}

static void remove_block(struct block *b)
{
    if (b->known) append_barrier(RECORD_RECYCLE, 0, b->addr, 0);
    unmark_start(b);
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

static void add_block(struct block fresh)
{
    if (2 * nblocks >= block_slots) grow_blocks();
    struct block *b = slot_for(fresh.addr);
    if (b->addr) { /* it was freed out of sight */
        remove_block(b);
        b = slot_for(fresh.addr);
    }
    *b = fresh;
    nblocks++;
    mark_start(b);
}

/* Notes a new block as cheaply as it can. */
static inline void add_plain_block(word addr, word size, struct origin made)
{
    struct tag *t = size < LARGE ? make_tag(addr) : 0;
    if (!t || t->in_table) add_block((struct block){addr, size, .made = made});
    else *t = (struct tag){1, 0, size, number_origin(made)};
}

/* Forgets a block that has only a tag, and reports whether there was one. */
static inline int drop_plain_block(word addr)
{
    struct tag *t = addr >> ADDRESS_BITS ? 0 : tag_at(addr);
    if (!t || !t->used || t->in_table) return 0;
    *t = (struct tag){0};
    return 1;
}

/* Returns the block that starts at an address, or null. From then on it is in the table. */
static struct block *block_at(word addr)
{
    struct tag *t = addr % GRAIN || addr >> ADDRESS_BITS ? 0 : tag_at(addr);
    if (t && t->used && !t->in_table) add_block((struct block){addr, t->size, .made = origins[t->origin]});
    struct block *b = nblocks ? slot_for(addr) : 0;
    return b && b->addr ? b : 0;
}

static struct block *if_holding(word start, word addr)
{
    struct block *b = block_at(start);
    return b && (addr == start || addr < start + b->size) ? b : 0;
}

/* Returns the block that an address is in, or null. Any word at all may be asked about. */
static struct block *block_around(word addr)
{
    if (addr < LARGE || addr >> ADDRESS_BITS || (data_lo <= addr && addr < data_hi)) return 0;
    word i = large_up_to(addr);
    struct block *large = i ? if_holding(large_starts[i - 1], addr) : 0;
    for (word at = addr - addr % GRAIN; !large && addr - at < LARGE && tag_at(at); at -= GRAIN)
        if (tag_at(at)->used) return if_holding(at, addr);
    return large;
}
