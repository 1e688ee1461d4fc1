/* A table of all heap blocks, which finds one by any address inside it. It shares the records' lock. */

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

static struct block *block_at(word addr)
{
    struct block *b = nblocks ? slot_for(addr) : 0;
    return b && b->addr ? b : 0;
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

/* Where small blocks start: a bit for every 8 bytes, in a map for each gigabyte that has any. */
enum { LARGE = 1 << 14, GIGA_BITS = 30, ADDRESS_BITS = 48, BYTES_PER_WORD = 8 * 64 };
static word *start_maps[(word)1 << (ADDRESS_BITS - GIGA_BITS)];

static word *starts_near(word addr)
{
    word *map = start_maps[addr >> GIGA_BITS];
    return map ? &map[addr % (1 << GIGA_BITS) / BYTES_PER_WORD] : 0;
}

static word start_bit(word addr) { return (word)1 << addr / 8 % 64; }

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
        word **map = &start_maps[b->addr >> GIGA_BITS];
        if (!*map) *map = resize_table(0, 0, (1 << GIGA_BITS) / BYTES_PER_WORD * sizeof(word));
        *starts_near(b->addr) |= start_bit(b->addr);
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
        *starts_near(b->addr) &= ~start_bit(b->addr);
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

static struct block *if_holding(word start, word addr)
{
    struct block *b = block_at(start);
    return b && (addr == start || addr < start + b->size) ? b : 0;
}

/* Returns the block that an address is in, or null. Any word at all may be asked about. */
static struct block *block_around(word addr)
{
    if (addr < LARGE || addr >> ADDRESS_BITS) return 0;
    word i = large_up_to(addr), below = 2 * start_bit(addr) - 1;
    struct block *large = i ? if_holding(large_starts[i - 1], addr) : 0;
    for (word at = addr; !large && addr - at <= LARGE && starts_near(at); at -= BYTES_PER_WORD, below = -1) {
        word starts = *starts_near(at) & below;
        if (starts) return if_holding(at - at % BYTES_PER_WORD + 8 * (63 - __builtin_clzl(starts)), addr);
    }
    return large;
}
