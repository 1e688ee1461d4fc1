/* What else -fsanitize=thread makes the compiler call, and the copies that the linker's --wrap sends here. */

void __tsan_read_range(void *p, size_t n) { touch(RECORD_LOAD, CALLER, p, n); }
void __tsan_write_range(void *p, size_t n) { touch(RECORD_STORE, CALLER, p, n); }

void __tsan_init(void)
{
    observed = 1;
    mark_watched();
}

/* Some of these are called by headers that see the sanitizer. */
#define IGNORED(name) void __tsan_##name(void) {}
IGNORED(vptr_update) IGNORED(vptr_read) IGNORED(acquire) IGNORED(release)
IGNORED(ignore_thread_begin) IGNORED(ignore_thread_end) IGNORED(mutex_create) IGNORED(mutex_destroy)
IGNORED(mutex_pre_lock) IGNORED(mutex_post_lock) IGNORED(mutex_pre_unlock) IGNORED(mutex_post_unlock)
IGNORED(mutex_pre_signal) IGNORED(mutex_post_signal) IGNORED(mutex_pre_divert) IGNORED(mutex_post_divert)

#define COPY(name, function, ...) \
    void *name(void *to, const void *from, size_t n, ##__VA_ARGS__) \
    { \
        touch(RECORD_LOAD, CALLER, from, n); \
        touch(RECORD_STORE, CALLER, to, n); \
        return function; \
    }
#define FILL(name, function, ...) \
    void *name(void *to, int byte, size_t n, ##__VA_ARGS__) \
    { \
        touch(RECORD_STORE, CALLER, to, n); \
        return function; \
    }
#define CHECKED(name, ...) __builtin___##name##_chk(__VA_ARGS__, room)
COPY(__wrap_memcpy, memmove(to, from, n))
COPY(__wrap_memmove, memmove(to, from, n))
COPY(__tsan_memcpy, memmove(to, from, n))
COPY(__tsan_memmove, memmove(to, from, n))
COPY(__wrap___memcpy_chk, CHECKED(memmove, to, from, n), size_t room)
COPY(__wrap___memmove_chk, CHECKED(memmove, to, from, n), size_t room)
FILL(__wrap_memset, memset(to, byte, n))
FILL(__tsan_memset, memset(to, byte, n))
FILL(__wrap___memset_chk, CHECKED(memset, to, byte, n), size_t room)

/* Atomics are all made of compare-and-swap, which needs no other library at any size. */
#ifdef __x86_64__
#define ATOMIC __attribute__((target("cx16")))
#else
#define ATOMIC
#endif
typedef unsigned __int128 uint128_t;

static inline void synchronises(const volatile void *p)
{
    if (is_watched(RECORD_STORE, (word)p, (word)p + 1)) box->atomics = 1;
}

#define UPDATE(n, name, result) \
    ATOMIC uint##n##_t __tsan_atomic##n##_##name(volatile uint##n##_t *p, uint##n##_t v, int order) \
    { \
        synchronises(p); \
        for (;;) { \
            uint##n##_t old = *p; \
            if (__sync_bool_compare_and_swap(p, old, result)) return old; \
        } \
    }
#define SWAP(n, name) \
    int __tsan_atomic##n##_compare_exchange_##name(volatile uint##n##_t *p, uint##n##_t *old, uint##n##_t v) \
    { \
        uint##n##_t expected = *old, found = __tsan_atomic##n##_compare_exchange_val(p, expected, v); \
        if (found != expected) *old = found; \
        return found == expected; \
    }
#define ATOMICS(n, load) \
    ATOMIC uint##n##_t __tsan_atomic##n##_load(volatile uint##n##_t *p, int order) \
    { \
        synchronises(p); \
        return load; \
    } \
    ATOMIC uint##n##_t __tsan_atomic##n##_compare_exchange_val( \
        volatile uint##n##_t *p, uint##n##_t old, uint##n##_t v) \
    { \
        synchronises(p); \
        return __sync_val_compare_and_swap(p, old, v); \
    } \
    UPDATE(n, store, v) UPDATE(n, exchange, v) UPDATE(n, fetch_add, old + v) UPDATE(n, fetch_sub, old - v) \
    UPDATE(n, fetch_and, old & v) UPDATE(n, fetch_or, old | v) UPDATE(n, fetch_xor, old ^ v) \
    UPDATE(n, fetch_nand, ~(old & v)) SWAP(n, strong) SWAP(n, weak)
#define PLAIN_LOAD __atomic_load_n(p, __ATOMIC_SEQ_CST)
ATOMICS(8, PLAIN_LOAD) ATOMICS(16, PLAIN_LOAD) ATOMICS(32, PLAIN_LOAD) ATOMICS(64, PLAIN_LOAD)
ATOMICS(128, __sync_val_compare_and_swap(p, 0, 0))

void __tsan_atomic_thread_fence(int order) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void __tsan_atomic_signal_fence(int order) {}
