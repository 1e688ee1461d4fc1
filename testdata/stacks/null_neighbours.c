// ranks: 2
// The block of a neighbour that is MPI_PROC_NULL belongs to the program.
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int size = 2, periodic = 0, rank, out[2] = {1, 2}, ghosts[2], ones[2] = {1, 1}, zeros[2] = {0, 0}, only;
    MPI_Comm line;
    MPI_Request request;
    MPI_Init(&argc, &argv);
    MPI_Cart_create(MPI_COMM_WORLD, 1, &size, &periodic, 0, &line);
    MPI_Comm_rank(line, &rank);
    MPI_Ineighbor_alltoall(out, 1, MPI_INT, ghosts, 1, MPI_INT, line, &request);
    ghosts[rank] = -1;
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Neighbor_allgatherv(&rank, 1, MPI_INT, &only, ones, zeros, MPI_INT, line);
    printf("%d %d %d\n", ghosts[0], ghosts[1], only);
    MPI_Comm_free(&line);
    return MPI_Finalize();
}
