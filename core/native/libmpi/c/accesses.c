/* Records the loads and stores of memory that MPI is using, a loop at a time where it can. */

/* Makes sure that mpish will know a stack by its number, and returns that. */
static word send_stack(word number)
{
    struct stack *s = number ? stack_numbered(number) : 0;
    if (!s || s->sent) return number;
    s->sent = 1;
    for (word i = 0; i < s->depth; i++) append_record(RECORD_FRAME, (void *)s->frames[i].pc, 0, 0)->stack = number;
    return number;
}

/* Adds a load or store to a record, if it lies beside its bytes or goes on with its even steps. */
static int extend(struct record *r, word addr, word size)
{
    if (r->count == 1 && addr + size >= r->addr && addr <= r->addr + r->size) {
        word hi = addr + size > r->addr + r->size ? addr + size : r->addr + r->size;
        if (addr < r->addr) r->addr = addr;
        r->size = hi - r->addr;
        return 1;
    }
    if (size != r->size || size > MAX_STEP || r->count == MAX_STEP) return 0;
    if (r->count == 1 && addr - r->addr + MAX_STEP <= 2 * MAX_STEP) r->stride = addr - r->addr;
    if (addr == r->addr + r->count * r->stride) r->count++;
    return addr == r->addr + (r->count - 1) * r->stride;
}

/* Notes a load of the same few bytes as the last one at its place, with the last two values. */
static int reload(struct record *r, word addr, word size)
{
    if (r->addr != addr || r->size != size || r->count != 1 || size > sizeof(word)) return 0;
    word index = r - pending.at, i = 0;
    while (i < nspinning && spinning[i] != index) i++;
    if (i == nspinning && i < MAX_SPINNING) spinning[nspinning++] = index;
    r->kind = RECORD_RELOAD;
    r->before = r->value;
    r->value = value_at(addr, size);
    return 1;
}

/* What is known of a place in the code, in the present stretch. */
struct site { word key, stretch, last, heat, stack; };

enum { SITES = 1 << 12, NEW_RECORD_HEAT = 8, HOT = 40, NEAR_STRIDE = 1024 };

static struct site *site_of(word key)
{
    enum { PROBES = 8 };
    static struct site sites[SITES + PROBES];
    struct site *s = &sites[(key * 0x9e3779b97f4a7c15 >> 32) % SITES];
    for (int i = 1; i < PROBES && s->stretch == stretch && s->key != key; i++) s++;
    if (s->stretch != stretch || s->key != key) *s = (struct site){key, stretch};
    return s;
}

static word nsuspects;

/* Lets mpish see, before the next message, a load that the rank may be spinning on. */
static void suspect(void *pc, word reloads)
{
    box->suspects[nsuspects++ % MAX_SUSPECTS] = (struct suspect){(word)pc, reloads};
}

static void clear_suspects(void)
{
    if (nsuspects) memset(box->suspects, 0, sizeof box->suspects);
    nsuspects = 0;
}

/* Reports whether an access fits the last record of its site. */
static int add_to_last(struct site *s, word kind, word addr, word size)
{
    enum { SUSPICIOUS = 1 << 10 };
    static word reloads;
    struct record *r = &pending.at[s->last];
    if (kind == RECORD_LOAD && reload(r, addr, size)) {
        if (++reloads % SUSPICIOUS == 0) suspect((void *)r->pc, 1);
        return 1;
    }
    if (r->kind != kind || !extend(r, addr, size)) return 0;
    s->heat += r->stride + NEAR_STRIDE <= 2 * NEAR_STRIDE;
    return 1;
}

static int add_to_mask(struct site *s, void *pc, word is_store, word addr, word size, const struct watch *range)
{
    if (addr < range->lo || addr + size > range->hi || addr % CHUNK + size > CHUNK) return 0;
    struct mask *m = find_mask(s->key, addr, size);
    if (!m->key && nopen_masks == MAX_MASKS) return 0;
    if (!m->key && !is_store) suspect(pc, 0);
    if (!m->key) open_mask(m, pc, is_store, s->stack, addr, range);
    set_bits(m, addr, size);
    return 1;
}

static void add_record(word kind, void *pc, word addr, word size)
{
    word stack = send_stack(stack_at((struct place){(word)pc, HERE.sp}, SHALLOW));
    struct site *s = site_of(key_of(pc, kind == RECORD_STORE)); /* other threads may have come between */
    s->last = pending.n;
    s->heat += NEW_RECORD_HEAT;
    s->stack = stack;
    struct record *r = append_record(kind, pc, addr, size);
    r->stack = stack;
    if (kind == RECORD_LOAD && size <= sizeof(word)) r->value = value_at(addr, size);
}

static __attribute__((noinline)) void record_access(word kind, void *pc, word addr, word size, struct watch range)
{
    if (!lock_records()) return;
    word is_store = kind == RECORD_STORE;
    if (is_store) settle_loads();
    struct site *s = site_of(key_of(pc, is_store));
    int masked = s->heat > HOT && add_to_mask(s, pc, is_store, addr, size, &range);
    if (!masked && !(s->heat && add_to_last(s, kind, addr, size))) add_record(kind, pc, addr, size);
    finish_recording();
}

/* Returns a range that asks for an access, or null. */
static inline struct watch *is_watched(word kind, word lo, word hi)
{
    if (lo >= watched_hi || hi <= watched_lo || lo == hi) return 0;
    for (struct watch *w = watched; w < watched + nwatched; w++)
        if (lo < w->hi && hi > w->lo && (kind == RECORD_STORE || w->loads)) return w;
    return 0;
}

static __attribute__((noinline)) void touch(word kind, void *pc, const volatile void *p, word size)
{
    struct watch *range = is_watched(kind, (word)p, (word)p + size);
    if (range) record_access(kind, pc, (word)p, size, *range);
}

void mpish_access(word addr, word size, word is_store, void *pc)
{
    touch(is_store ? RECORD_STORE : RECORD_LOAD, pc, (void *)addr, size);
}

unsigned char mpish_filter[2][FILTER_SIZE];

static void count_in_filter(const struct watch *w, int delta)
{
    enum { WIDEST = 16 }; /* an access that starts before the range may reach it */
    word first = (w->lo - WIDEST) >> FILTER_SHIFT, n = (w->hi >> FILTER_SHIFT) - first + 1;
    for (word i = 0; i < n && i < FILTER_SIZE; i++) {
        mpish_filter[1][(first + i) % FILTER_SIZE] += delta;
        if (w->loads) mpish_filter[0][(first + i) % FILTER_SIZE] += delta;
    }
}

static int has_watch(const struct watch *list, word n, const struct watch *w)
{
    for (word i = 0; i < n; i++)
        if (list[i].lo == w->lo && list[i].hi == w->hi && list[i].loads == w->loads) return 1;
    return 0;
}

/* Brings the filter up to date. It adds first, since other threads may be looking. */
static void mark_watched(void)
{
    static struct watch marked[MAX_WATCHED];
    static word nmarked;
    for (word i = 0; i < nwatched; i++)
        if (!has_watch(marked, nmarked, &watched[i]) && !has_watch(watched, i, &watched[i]))
            count_in_filter(&watched[i], 1);
    for (word i = 0; i < nmarked; i++)
        if (!has_watch(watched, nwatched, &marked[i]) && !has_watch(marked, i, &marked[i]))
            count_in_filter(&marked[i], -1);
    nmarked = nwatched;
    memcpy(marked, watched, nwatched * sizeof *watched);
}
