/* How the table of calls looks to the recorder. recorder.go writes it. */
#include <stdint.h>

typedef intptr_t word;

struct parameter {
    enum __attribute__((packed)) {
        ADDRESS, NUMBER, WEIGHT, HANDLE, BUFFER, TEXT, STATUS, VALUE, EXTRA, COPY_FN, DELETE_FN, HANDLER_FN, OTHER_FN
    } kind;
    enum __attribute__((packed)) { UNSEEN, IN, OUT, INOUT } way;
    enum __attribute__((packed)) {
        ONE, BY_PARAMETER, TRIPLES, SUM, LAST, PEERS, ROOTS_PEERS, LOCAL, DIMS, SOURCES, DESTINATIONS, COMPLETED,
        CONTENTS
    } length;
    signed char of, size, sort; /* the parameter that has its length; a number's bytes; a handle's sort */
    char unless_in_place;
};

struct call {
    const char *name, *symbol;
    enum __attribute__((packed)) { PLAIN, STARTS_MPI, ABORTS, SPLITS, REORDERS, CANCELS, GENERALIZES } habit;
    char fortran, harmless; /* that is, it changes nothing */
    signed char count, comm, root, source, flag;
    struct parameter parameters[MAX_PARAMETERS];
    void *real;
};

struct caller { word pc, sp, fp; };
#define CALLERS_REGISTERS \
    (struct caller){(word)__builtin_return_address(0), (word)__builtin_dwarf_cfa(), *(word *)__builtin_frame_address(0)}

__attribute__((visibility("hidden"))) word intercept(struct call *call, word *args, struct caller caller);
