/* What the program does between its calls gathers here, where any thread may add to it, until the next message. */

struct batch { struct record *at; word n, room; };

static struct batch pending;
enum { MANY = 2 * MAX_RECORDS };    /* so many records are worth a message of their own */
static word send_at = 2 * MANY;
static word stretch = 1;            /* grows whenever later accesses may not be added to earlier records */
static word pending_masks;          /* which do not count as many */

/* The records of repeated loads, whose last value has yet to be read. */
enum { MAX_SPINNING = 8 };
static word spinning[MAX_SPINNING], nspinning;

static atomic_flag recording = ATOMIC_FLAG_INIT;
static PER_THREAD int has_records;

/* These let other threads in for a while. To its own thread the lock stays taken. */
static inline void share_records(void) { atomic_flag_clear_explicit(&recording, memory_order_release); }

static inline void regain_records(void)
{
    if (is_alone()) return;
    while (atomic_flag_test_and_set_explicit(&recording, memory_order_acquire)) sched_yield();
}

/* Fails in a forked child, and in a signal handler that has interrupted the holder. */
static inline int lock_records(void)
{
    if (forked || has_records) return 0;
    has_records = 1;
    regain_records();
    return 1;
}

static inline void unlock_records(void)
{
    share_records();
    has_records = 0;
}

/* Memory for the library's own tables, which are changed from inside malloc and free. */
static void *resize_table(void *old, size_t old_size, size_t size)
{
    void *table = old ? mremap(old, old_size, size, MREMAP_MAYMOVE)
                      : mmap(0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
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
    pending.at[pending.n] = (struct record){kind, (word)pc, 0, addr, size, 1};
    return &pending.at[pending.n++];
}

static word value_at(word addr, word size)
{
    word value = 0;
    if (size == 8) return *(volatile uint64_t *)addr;
    if (size == 4) return *(volatile uint32_t *)addr;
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
    stretch++;
    close_masks();
    return r;
}

/* Unlocks the records, and sends them if they are many. While another thread is in a call they only grow. */
static void finish_recording(void)
{
    enum { MASKS_PER_RECORD = 8 };
    word weight = pending.n - pending_masks + pending_masks / MASKS_PER_RECORD;
    int many = weight >= send_at;
    if (many) send_at = 2 * weight;
    unlock_records();
    if (many) send_records();
}

/* Exchanges the records for an empty batch. */
static void take_records(struct batch *empty)
{
    if (!lock_records()) return;
    settle_loads();
    struct batch taken = pending;
    pending = *empty;
    *empty = taken;
    stretch++;
    close_masks();
    pending_masks = 0;
    send_at = 2 * MANY;
    unlock_records();
}
