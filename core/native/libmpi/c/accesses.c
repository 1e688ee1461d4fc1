/* Records the loads and stores of memory that MPI is using, a loop at a time where it can. */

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

static __attribute__((noinline)) void record_access(word kind, void *pc, word addr, word size)
{
    if (!lock_records()) return;
    if (kind == RECORD_STORE) settle_loads();
    uint32_t *last = &last_at_pc[((word)pc ^ (word)pc >> 8) % 256];
    int open = *last >= open_from && *last < pending.n && pending.at[*last].pc == (word)pc;
    if (!open || !add_to(&pending.at[*last], kind, addr, size)) {
        word stack = send_stack(stack_at((struct place){(word)pc, HERE.sp}, SHALLOW));
        *last = pending.n;
        struct record *r = append_record(kind, pc, addr, size);
        r->stack = stack;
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
