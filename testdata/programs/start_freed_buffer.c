/* ranks: 1. A persistent request outlives its buffer. */
#include <mpi.h>
#include <stdlib.h>

int main(void)
{
    int value = 1, *buffer = malloc(sizeof *buffer);
    MPI_Request request;
    MPI_Init(0, 0);
    MPI_Recv_init(buffer, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
    free(buffer);
    MPI_Start(&request); // FAULT use-after-free
    MPI_Send(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);
    MPI_Finalize();
}
