/* Comes before each source file that GCC compiles for mpish. GCC expands these copies in line, after it has placed
   the hooks for loads and stores, so they are made calls. */
#ifndef __ASSEMBLER__
#pragma GCC system_header
#ifdef __cplusplus
extern "C" {
#endif
void *__wrap_memcpy(void *, const void *, __SIZE_TYPE__) __attribute__((__nothrow__, __visibility__("default")));
void *__wrap_memmove(void *, const void *, __SIZE_TYPE__) __attribute__((__nothrow__, __visibility__("default")));
void *__wrap_memset(void *, int, __SIZE_TYPE__) __attribute__((__nothrow__, __visibility__("default")));
#ifdef __cplusplus
}
#endif
#define __builtin_memcpy(...) __wrap_memcpy(__VA_ARGS__)
#define __builtin_memmove(...) __wrap_memmove(__VA_ARGS__)
#define __builtin_memset(...) __wrap_memset(__VA_ARGS__)
#define __builtin___memcpy_chk(to, from, n, room) __wrap_memcpy(to, from, n)
#define __builtin___memmove_chk(to, from, n, room) __wrap_memmove(to, from, n)
#define __builtin___memset_chk(to, byte, n, room) __wrap_memset(to, byte, n)
#endif
