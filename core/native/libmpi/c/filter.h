/* What a program's own copy of the hooks shares with the library. */
#include <stdint.h>

/* For loads and for stores, how many watched ranges may have an address. Nearly all accesses end here. */
enum { FILTER_SHIFT = 10, FILTER_SIZE = 1 << 20 };
extern unsigned char mpish_filter[2][FILTER_SIZE];

/* The masks that are open, by place and chunk, with linear probing. Each is for the bytes from lo up to hi.
   Its bit for an address is in bytes[address / 8]. See masks.c. */
enum { CHUNK_SHIFT = 16, MASK_SLOT_BITS = 16, MASK_SLOTS = 1 << MASK_SLOT_BITS };
struct mask { uint64_t key, lo, hi; unsigned char *bytes; };
extern struct mask mpish_masks[MASK_SLOTS];

static inline uint64_t key_of(void *pc, uint64_t is_store) { return 2 * (uint64_t)pc + is_store; }

static inline struct mask *home_of(uint64_t key, uint64_t addr)
{
    return &mpish_masks[(key + (addr >> CHUNK_SHIFT << 32)) * 0x9e3779b97f4a7c15 >> (64 - MASK_SLOT_BITS)];
}

/* glibc has had this since 2.32. */
extern char __libc_single_threaded __attribute__((weak));
static inline int is_alone(void) { return &__libc_single_threaded && __libc_single_threaded; }

void mpish_access(uint64_t addr, uint64_t size, uint64_t is_store, void *pc);
