/* Once a place in the code has made a few records, its accesses only set bits: one for each byte of a chunk.
   So each costs the same, whatever their pattern. A mask has one record, which is filled in when that is sent. */

enum { CHUNK = 1 << CHUNK_SHIFT, MASK_WORDS = CHUNK / 64, MAX_MASKS = MASK_SLOTS / 2 };

struct mask mpish_masks[MASK_SLOTS];
static uint16_t open_masks[MAX_MASKS];
static word nopen_masks;
static word *spare_bits; /* a list, through their first words */

/* Returns the mask that has an access, or the empty slot for one. */
static struct mask *find_mask(word key, word addr, word size)
{
    struct mask *m = home_of(key, addr);
    while (m->key && (m->key != key || addr < m->lo || addr + size > m->hi))
        m = &mpish_masks[(m - mpish_masks + 1) % MASK_SLOTS];
    return m;
}

static word *take_bits(void)
{
    enum { AT_ONCE = 32 };
    static word *fresh, nfresh;
    word *bits = spare_bits;
    if (bits) {
        spare_bits = (word *)bits[0];
        bits[0] = 0;
        return bits;
    }
    if (!nfresh) {
        fresh = resize_table(0, 0, AT_ONCE * MASK_WORDS * sizeof(word));
        nfresh = AT_ONCE;
    }
    return fresh + --nfresh * MASK_WORDS;
}

/* Fills an empty slot, for the part of a watched range that is in an address's chunk. */
static void open_mask(struct mask *m, void *pc, word is_store, word stack, word addr, const struct watch *range)
{
    word lo = addr - addr % CHUNK, hi = lo + CHUNK, *bits = take_bits();
    unsigned char *bytes = (unsigned char *)((word)bits - lo / 8);
    if (range->lo > lo) lo = range->lo;
    if (range->hi < hi) hi = range->hi;
    *m = (struct mask){key_of(pc, is_store), lo, hi, bytes};
    open_masks[nopen_masks++] = m - mpish_masks;
    pending_masks++;
    struct record *r = append_record(is_store ? RECORD_STORES : RECORD_LOADS, pc, lo, hi - lo);
    r->stack = stack;
    r->before = (word)bits;
}

static void set_bits(struct mask *m, word addr, word size)
{
    for (word at = addr, end = addr + size; at < end; at += 64 - at % 64) {
        word bits = end - at < 64 ? ((word)1 << (end - at)) - 1 : -1;
        ((word *)m->bytes)[at / 64] |= bits << at % 64;
    }
}

static void close_masks(void)
{
    while (nopen_masks) mpish_masks[open_masks[--nopen_masks]].key = 0;
}

static int is_mask(const struct record *r) { return r->kind == RECORD_LOADS || r->kind == RECORD_STORES; }

/* Narrows a mask's record to its first and last byte. Its value is where the words of those are. */
static void trim_mask(struct record *r)
{
    word *bits = (word *)r->before, chunk = r->addr - r->addr % CHUNK;
    word first = r->addr % CHUNK / 64, last = (r->addr + r->size - 1) % CHUNK / 64;
    while (!bits[first]) first++;
    while (!bits[last]) last--;
    r->addr = chunk + 64 * first + __builtin_ctzl(bits[first]);
    r->size = chunk + 64 * (last + 1) - __builtin_clzl(bits[last]) - r->addr;
    r->value = (word)(bits + first);
}

static void release_mask(const struct record *r)
{
    word *bits = (word *)r->before;
    memset((void *)r->value, 0, ((r->addr % 64 + r->size + 63) / 64) * sizeof(word));
    bits[0] = (word)spare_bits;
    spare_bits = bits;
}
