// ranks: 2
// The program has its own malloc and free, and libc's calloc.
#include <mpi.h>
#include <stdlib.h>

void *__libc_malloc(size_t), __libc_free(void *);
__attribute__((no_sanitize_thread)) void *malloc(size_t size) { return __libc_malloc(size); }
__attribute__((no_sanitize_thread)) void free(void *p) { __libc_free(p); }

int main(void)
{
    MPI_Init(NULL, NULL);
    free(calloc(1, 16));
    char *longer = malloc(24);
    MPI_Bcast(longer, 24, MPI_CHAR, 0, MPI_COMM_WORLD);
    free(longer);
    return MPI_Finalize();
}
