/* Gives each handle a small number, which is the same on all ranks for a predefined one. */

static struct numbered { word handle; int sort, number; } *numbered;
static word room_for_handles, nhandles;

static struct numbered *place_of_handle(int sort, word handle)
{
    for (uint64_t i = ((uint64_t)handle + sort) * 0x9e3779b97f4a7c15 >> 32;; i++) {
        struct numbered *n = &numbered[i & (room_for_handles - 1)];
        if (!n->number || (n->handle == handle && n->sort == sort)) return n;
    }
}

static int grow_handles(void)
{
    struct numbered *old = numbered, *fresh = calloc(room_for_handles ? 2 * room_for_handles : 512, sizeof *old);
    if (!fresh) return stop(STOP_NO_SPACE, "there is no memory"), 0;
    word count = room_for_handles;
    numbered = fresh;
    room_for_handles = count ? 2 * count : 512;
    for (word i = 0; i < count; i++)
        if (old[i].number) *place_of_handle(old[i].sort, old[i].handle) = old[i];
    free(old);
    return 1;
}

static int size_of_handle(int sort)
{
    return sort == SORT_KEYVAL ? sizeof(int) : sort == SORT_FILE ? sizeof(MPI_File) : sizeof(MPI_Comm);
}

static word number_of(int sort, word handle)
{
    if (2 * nhandles >= room_for_handles && !grow_handles()) return 0;
    if (size_of_handle(sort) == sizeof(int)) handle = (int)handle;
    struct numbered *n = place_of_handle(sort, handle);
    if (!n->number) *n = (struct numbered){handle, sort, ++nhandles};
    return n->number;
}

static word from_fortran(int sort, MPI_Fint index)
{
    switch (sort) {
    case SORT_COMM: return (word)MPI_Comm_f2c(index);
    case SORT_TYPE: return (word)MPI_Type_f2c(index);
    case SORT_WIN: return (word)MPI_Win_f2c(index);
    case SORT_OP: return (word)MPI_Op_f2c(index);
    case SORT_ERRHANDLER: return (word)MPI_Errhandler_f2c(index);
    case SORT_REQUEST: return (word)MPI_Request_f2c(index);
    }
    return index;
}

enum { UNWEIGHTED = 1 }; /* its address may differ between ranks */

static void write_constants(void)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out) return stop(STOP_NO_SPACE, "there is no memory");
#if defined(OPEN_MPI)
    fputs(LIBRARY_NAME "openmpi=1", out);
#elif defined(MPICH_VERSION)
    fputs(LIBRARY_NAME "mpich=1", out);
#endif
    fprintf(out, " " REQUEST_SIZE "=%d MPI_UNWEIGHTED=%d", (int)sizeof(MPI_Request), UNWEIGHTED);
#define CONSTANT(name) fprintf(out, " " #name "=%ld", (long)(name));
#define PREDEFINED(name, sort) fprintf(out, " " #name "=%ld", (long)number_of(sort, (word)(name)));
#include "constants.h"
    fclose(out);
    write_text(TEXT_CONSTANTS, text, size);
    free(text);
}
