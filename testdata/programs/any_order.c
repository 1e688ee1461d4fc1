// ranks: 4
// Each rank dawdles for as many milliseconds as its argument says, and then all race for one receiver.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int rank, size, word = 0;
    MPI_Status status;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (rank + 1 < argc) usleep(1000 * atoi(argv[rank + 1]));
    printf("rank %d is awake\n", rank);
    if (rank > 0) MPI_Send(&word, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    for (int i = 1; rank == 0 && i < size; i++) {
        MPI_Recv(&word, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &status);
        printf("from %d\n", status.MPI_SOURCE);
    }
    return MPI_Finalize();
}
