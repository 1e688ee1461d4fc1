/* Moves small pieces of memory through the mailbox. See copies.go. Only memory that is sure to be writable is taken. */

static int find_data(struct dl_phdr_info *program, size_t size, void *unused)
{
    word read_only_until = 0;
    for (const ElfW(Phdr) *p = program->dlpi_phdr; p < program->dlpi_phdr + program->dlpi_phnum; p++) {
        word lo = program->dlpi_addr + p->p_vaddr;
        if (p->p_type == PT_GNU_RELRO) read_only_until = lo + p->p_memsz;
        if (p->p_type != PT_LOAD || !(p->p_flags & PF_W)) continue;
        data_lo = lo;
        data_hi = lo + p->p_memsz;
    }
    if (data_lo < read_only_until) data_lo = read_only_until;
    return 1; /* the program comes first */
}

__attribute__((constructor)) static void find_programs_data(void) { dl_iterate_phdr(find_data, 0); }

/* Returns where the writable memory at an address ends, or 0. The caller has the records' lock. */
static word writable_until(word addr, word sp)
{
    if (stack_lo <= sp && sp <= addr && addr < stack_hi) return stack_hi;
    if (data_lo <= addr && addr < data_hi) return data_hi;
    struct block *b = frees_unseen ? 0 : block_around(addr);
    return b && !b->freed ? b->addr + b->size : 0;
}

/* AddressSanitizer's memcpy would object to the bytes after a variable. */
static void copy_unchecked(char *to, const char *from, word size)
{
    typedef volatile word unaligned __attribute__((aligned(1)));
    word i = 0;
    for (; i + 8 <= size; i += 8) *(unaligned *)(to + i) = *(unaligned *)(from + i);
    for (; i < size; i++) to[i] = ((volatile char *)from)[i];
}

static word ncopies, copied_bytes;
static struct run copies[MAX_COPIES];

/* Copies some bytes, as far as their page goes, since the next may be a guard. The stack has none. */
static void offer_copy(word addr, word size, word sp)
{
    enum { PAGE = 4096 };
    word end = addr < PAGE ? 0 : writable_until(addr, sp);
    if (end != stack_hi && end > addr - addr % PAGE + PAGE) end = addr - addr % PAGE + PAGE;
    if (end <= addr || ncopies == MAX_COPIES) return;
    if (size > end - addr) size = end - addr;
    for (word i = 0; i < ncopies; i++)
        if (copies[i].addr <= addr && addr + size <= copies[i].addr + copies[i].size) return;
    if (size > COPIED_BYTES - copied_bytes) return;
    copy_unchecked(box->copied + copied_bytes, (void *)addr, size);
    copies[ncopies] = box->copies[ncopies] = (struct run){addr, size};
    ncopies++;
    copied_bytes += size;
}

/* Comes with each call. The caller has the records' lock. */
static void offer_copies(const word *args, word nargs, word sp)
{
    enum { OF_ARGUMENT = 64, OF_RANGE = 1024 };
    ncopies = copied_bytes = 0;
    for (word i = 0; i < nargs; i++) offer_copy(args[i], OF_ARGUMENT, sp);
    for (word i = 0; i < nwatched; i++)
        if (watched[i].hi - watched[i].lo <= OF_RANGE) offer_copy(watched[i].lo, watched[i].hi - watched[i].lo, sp);
    box->ncopies = ncopies;
}

/* Comes with each answer. It leaves out memory that has gone meanwhile: the library's own frames may be there. */
static void make_writes(word sp)
{
    if (!box->nwrites) return;
    int locked = lock_records();
    char *data = box->written;
    for (word i = 0; i < box->nwrites; i++) {
        struct run run = box->writes[i];
        if (!locked || writable_until(run.addr, sp) >= run.addr + run.size) memcpy((void *)run.addr, data, run.size);
        data += run.size;
    }
    if (locked) unlock_records();
    box->nwrites = 0;
}
