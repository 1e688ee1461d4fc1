/* Writes the rank's file, whose format is in docs/recording.md. It is mapped, and one store commits each record,
   so it is whole however the process ends. Its room is reserved first, so a full disk is an error and no signal. */

struct header {
    char magic[16];
    uint32_t version;
    int32_t rank, size;
    uint32_t flags;
    _Atomic uint64_t commit;
    uint32_t stop, end, code;
};

static struct header *header;
static int file = -1, replaces;
static char folder[4000], path[4096];
static word length = HEADER_SIZE, limit, window_start, window_end;
static unsigned char *window, *cursor;
static uint32_t checksum;

static void stop(int why, const char *format, ...)
{
    char text[4400];
    if (atomic_exchange(&stopped, 1)) return;
    if (header) header->stop = why;
    va_list facts;
    va_start(facts, format);
    vsnprintf(text, sizeof text, format, facts);
    va_end(facts);
    fprintf(stderr, "mpish: rank %d's recording ends, and the program goes on: %s\n", header ? header->rank : 0, text);
}

static void *map(word start, word end)
{
    int failure = posix_fallocate(file, start, end - start);
    void *at = failure ? MAP_FAILED : mmap(0, end - start, PROT_READ | PROT_WRITE, MAP_SHARED, file, start);
    if (at == MAP_FAILED) stop(STOP_NO_SPACE, "%s: %s", path, strerror(failure ? failure : errno));
    return at == MAP_FAILED ? 0 : at;
}

static int move_window(word size)
{
    enum { LEAST = 1 << 16, MOST = 1 << 20 };
    word start = length - length % getpagesize(), end = length + size + (length < MOST ? LEAST : MOST);
    if (length + size > limit) stop(STOP_AT_LIMIT, "it has reached its limit of %ld bytes", (long)limit);
    if (stopped) return 0;
    if (window) munmap(window, window_end - window_start);
    window_start = start;
    window_end = end < limit ? end : limit;
    return (window = map(window_start, window_end)) != 0;
}

/* Makes room for a record of at most so many bytes. */
static int reserve(word size)
{
    if (stopped || (length + size > window_end && !move_window(size))) return 0;
    cursor = window + (length - window_start);
    return 1;
}

static void commit(void)
{
    for (unsigned char *byte = window + (length - window_start); byte < cursor; byte++)
        checksum = checksum * SUM_FACTOR + *byte;
    length = cursor - window + window_start;
    uint64_t both = (uint64_t)length << SUM_BITS | checksum % (1 << SUM_BITS);
    atomic_store_explicit(&header->commit, both, memory_order_release);
}

static void put_number(uint64_t n)
{
    for (; n >= 0x80; n >>= 7) *cursor++ = n | 0x80;
    *cursor++ = n;
}

static void put_signed(word n) { put_number((uint64_t)n << 1 ^ (uint64_t)(n >> 63)); }

static void write_text(int sort, const char *text, word size)
{
    if (!reserve(size + 20)) return;
    put_number(sort << FORM_BITS | FORM_TEXT);
    put_number(size);
    cursor = mempcpy(cursor, text, size);
    commit();
}

/* The record that is being gathered. */
static word *words, nwords, room_for_words;

static void grow_words(void)
{
    word *more = realloc(words, (2 * room_for_words + 256) * sizeof *words);
    if (!more) stop(STOP_NO_SPACE, "there is no memory");
    if (!more) nwords = 0;
    if (more) words = more, room_for_words = 2 * room_for_words + 256;
}

static inline void add(word w)
{
    if (nwords == room_for_words) grow_words();
    if (nwords < room_for_words) words[nwords++] = w;
}

static void put_changes(word slot, struct last *last)
{
    word at = -1;
    for (word i = 0; i < nwords; i++) {
        if (words[i] == last->words[i]) continue;
        if (at < 0) put_number(slot << FORM_BITS | FORM_CHANGED);
        put_number(i - at);
        put_signed((uint64_t)words[i] - last->words[i]);
        last->words[at = i] = words[i];
    }
    put_number(at < 0 ? slot << FORM_BITS | FORM_SAME : 0);
}

static void write_words(word slot, struct last *last)
{
    if (!reserve(15 * nwords + 20)) {
    } else if (last->length == nwords) {
        put_changes(slot, last);
        commit();
    } else if ((last->words = realloc(last->words, (nwords + 1) * sizeof *words))) {
        put_number(slot << FORM_BITS | FORM_WHOLE);
        put_number(last->length = nwords);
        for (word i = 0; i < nwords; i++) put_signed(last->words[i] = words[i]);
        commit();
    } else {
        stop(STOP_NO_SPACE, "there is no memory");
    }
    nwords = 0;
}

static void write_fixed(word slot)
{
    static struct last last[FIRST_SLOT];
    write_words(slot, &last[slot]);
}

/* Until MPI has started, the rank is the launcher's word, and the file has a name of its own. */
static void open_file(int rank)
{
    struct rlimit allowed;
    if (!getrlimit(RLIMIT_FSIZE, &allowed) && allowed.rlim_cur < (rlim_t)limit) limit = allowed.rlim_cur;
    snprintf(path, sizeof path, "%s/early-XXXXXX" SUFFIX, folder);
    if (limit < HEADER_SIZE) return stop(STOP_AT_LIMIT, "its limit is %ld bytes", (long)limit);
    file = mkostemps(path, strlen(SUFFIX), O_CLOEXEC);
    if (file < 0) return stop(STOP_NO_SPACE, "%s: %s", folder, strerror(errno));
    if (!(header = map(0, HEADER_SIZE))) return (void)unlink(path);
    *header = (struct header){MAGIC, VERSION, rank, 0, 0, (uint64_t)HEADER_SIZE << SUM_BITS};
}

static void name_file(int rank, int size)
{
    char own[sizeof path];
    snprintf(own, sizeof own, "%s/%d" SUFFIX, folder, rank);
    header->rank = rank;
    if (!replaces && !access(own, F_OK)) {
        stop(STOP_NO_SPACE, "%s exists; --force replaces it", own);
        return (void)unlink(path);
    }
    header->size = size;
    if (!rename(path, own)) strcpy(path, own);
}
