/* What -fsanitize=thread makes the compiler call most. Each program has a copy of its own, which it calls directly. */
#ifdef MAX_ARGS
#define HOOK void
#else
#include "filter.h"
#define HOOK __attribute__((weak, visibility("hidden"), aligned(64))) void
#endif

static inline __attribute__((always_inline)) void filter(uint64_t addr, uint64_t size, uint64_t is_store, void *pc)
{
    if (__builtin_expect(!mpish_filter[is_store][addr >> FILTER_SHIFT & (FILTER_SIZE - 1)], 1)) return;
    uint64_t key = key_of(pc, is_store), misalignment = addr % (size < 8 ? size : 8);
    struct mask *m = home_of(key, addr);
    int inside = m->key == key && m->lo <= addr && addr + size <= m->hi;
    if (__builtin_expect(!inside || misalignment || !is_alone(), 0))
        mpish_access(addr, size, is_store, pc);
    else if (size < 8)
        m->bytes[addr / 8] |= ((1 << size) - 1) << addr % 8;
    else
        m->bytes[addr / 8] = m->bytes[(addr + size - 8) / 8] = 0xff;
}

#define FILTERED(name, size, is_store) \
    HOOK __tsan_##name##size(uint64_t addr) { filter(addr, size, is_store, __builtin_return_address(0)); }
#define HOOKS(size) \
    FILTERED(read, size, 0) FILTERED(write, size, 1) \
    FILTERED(unaligned_read, size, 0) FILTERED(unaligned_write, size, 1)
HOOKS(1) HOOKS(2) HOOKS(4) HOOKS(8) HOOKS(16)

HOOK __tsan_func_entry(void) {}
HOOK __tsan_func_exit(void) {}
