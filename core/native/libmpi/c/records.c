/* What the program does between its calls gathers here, where any thread may add to it, until the next message. */

struct batch { struct record *at; word n, room; };

static struct batch pending;
enum { MANY = 2 * MAX_RECORDS };    /* so many records are worth a message of their own */
static word send_at = 2 * MANY;
static word open_from;             /* the first that later accesses may still be added to */
static word stale_blocks;          /* have come and gone since the last message */
static uint32_t last_at_pc[256];

/* The records of repeated loads, whose last value has yet to be read. */
enum { MAX_SPINNING = 8 };
static word spinning[MAX_SPINNING], nspinning;

static atomic_flag recording = ATOMIC_FLAG_INIT;
static PER_THREAD int has_records;

/* Fails in a forked child, and in a signal handler that has interrupted the holder. */
static int lock_records(void)
{
    if (forked || has_records) return 0;
    has_records = 1;
    while (atomic_flag_test_and_set_explicit(&recording, memory_order_acquire)) sched_yield();
    return 1;
}

static void unlock_records(void)
{
    atomic_flag_clear_explicit(&recording, memory_order_release);
    has_records = 0;
}

/* Memory for the library's own tables, which are changed from inside malloc and free. */
static void *resize_table(void *old, size_t old_size, size_t size)
{
    void *table = old ? mremap(old, old_size, size, MREMAP_MAYMOVE)
                      : mmap(0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (table == MAP_FAILED) {
        dprintf(STDERR_FILENO, "%s: no memory is left for what mpish records\n", program_invocation_name);
        _exit(2);
    }
    return table;
}

static struct record *append_record(word kind, void *pc, word addr, word size)
{
    if (pending.n == pending.room) {
        word room = pending.room ? 2 * pending.room : MANY;
        pending.at = resize_table(pending.at, pending.room * sizeof *pending.at, room * sizeof *pending.at);
        pending.room = room;
    }
    pending.at[pending.n] = (struct record){kind, (word)pc, addr, size, 1};
    return &pending.at[pending.n++];
}

static word value_at(word addr, word size)
{
    word value = 0;
    for (word i = 0; i < size; i++) value |= (word)((volatile unsigned char *)addr)[i] << 8 * i;
    return value;
}

/* A hook comes before its load, so the value that ended a loop may be newer than the one that the hook saw. */
static void settle_loads(void)
{
    while (nspinning) {
        struct record *r = &pending.at[spinning[--nspinning]];
        word value = value_at(r->addr, r->size);
        if (value != r->value) {
            r->before = r->value;
            r->value = value;
        }
    }
}

/* Adds a record that no access moves back past. */
static struct record *append_barrier(word kind, void *pc, word addr, word size)
{
    settle_loads();
    struct record *r = append_record(kind, pc, addr, size);
    open_from = pending.n;
    return r;
}

static void drop_stale_records(void)
{
    if (!stale_blocks) return;
    settle_loads();
    word kept = 0;
    for (word i = 0; i < pending.n; i++)
        if (!is_stale(&pending.at[i])) pending.at[kept++] = pending.at[i];
    pending.n = open_from = kept;
    stale_blocks = 0;
}

/* Unlocks the records, and sends them if they are many. While another thread is in a call they only grow. */
static void finish_recording(void)
{
    int many = 0;
    if (pending.n >= send_at) {
        drop_stale_records();
        many = pending.n >= MANY;
        send_at = 2 * (many ? pending.n : MANY);
    }
    unlock_records();
    if (many) send_records();
}

/* Exchanges the records for an empty batch. */
static void take_records(struct batch *empty)
{
    if (!lock_records()) return;
    settle_loads();
    drop_stale_records();
    note_blocks_sent();
    struct batch taken = pending;
    pending = *empty;
    *empty = taken;
    open_from = 0;
    send_at = 2 * MANY;
    unlock_records();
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

static int add_to(struct record *r, word kind, word addr, word size)
{
    if (kind == RECORD_LOAD && r->kind != RECORD_STORE && reload(r, addr, size)) return 1;
    return r->kind == kind && extend(r, addr, size);
}

static void record_access(word kind, void *pc, word addr, word size)
{
    if (!lock_records()) return;
    if (kind == RECORD_STORE) settle_loads();
    uint32_t *last = &last_at_pc[((word)pc ^ (word)pc >> 8) % 256];
    int open = *last >= open_from && *last < pending.n && pending.at[*last].pc == (word)pc;
    if (!open || !add_to(&pending.at[*last], kind, addr, size)) {
        *last = pending.n;
        struct record *r = append_record(kind, pc, addr, size);
        if (kind == RECORD_LOAD && size <= sizeof(word)) r->value = value_at(addr, size);
    }
    finish_recording();
}

static inline int is_watched(word kind, word lo, word hi)
{
    if (lo >= watched_hi || hi <= watched_lo || lo == hi) return 0;
    for (word i = 0; i < nwatched; i++)
        if (lo < watched[i].hi && hi > watched[i].lo && (kind == RECORD_STORE || watched[i].loads)) return 1;
    return 0;
}

static inline void touch(word kind, void *pc, const volatile void *p, word size)
{
    if (is_watched(kind, (word)p, (word)p + size)) record_access(kind, pc, (word)p, size);
}
