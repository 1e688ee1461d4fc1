/* What the library shares with its fronts: the small libraries that programs know by MPI's names. */
#include <stdint.h>

typedef uint64_t word;

struct caller { word pc, sp, fp; };
#define CALLERS_REGISTERS \
    (struct caller){(word)__builtin_return_address(0), (word)__builtin_dwarf_cfa(), *(word *)__builtin_frame_address(0)}

/* Makes a call. Its number may have IN_FORTRAN added. */
word mpish_forward(word call, const word *args, word size, struct caller caller);

/* A constant that is an address. One that is a handle has a sort and a Fortran index. */
struct symbol { const void *address; int sort, index; };

struct abi {
    const char *name;
    word number, status_size, comm_world, nsymbols;
    const struct symbol *symbols;
};

/* Says that a front has been loaded into the program that has these arguments. */
void mpish_choose(const struct abi *abi, char **argv);

/* A callback's address has how it is to be called in its top byte. */
static inline word styled(const void *function, word style)
{
    return function ? (word)function | style << STYLE_SHIFT : 0;
}
