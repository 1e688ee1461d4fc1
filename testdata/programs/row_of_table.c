// ranks: 2
#include <mpi.h>
#include <stdlib.h>

int main(void)
{
    MPI_Init(NULL, NULL);
    float **rows = malloc(2 * sizeof *rows);
    for (int i = 0; i < 2; i++) rows[i] = calloc(4, sizeof **rows);
    MPI_Bcast(rows[1], 4, MPI_INT, 0, MPI_COMM_WORLD); // FAULT type-mismatch
    return MPI_Finalize();
}
