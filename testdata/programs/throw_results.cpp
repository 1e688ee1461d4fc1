// ranks: 1. A call whose error handler throws has still completed its request, and filled in its status.
#include <cstdio>
#include <mpi.h>

static void raise(MPI_Comm *, int *code, ...) { throw *code; }

int main()
{
    int two[2] = {1, 2}, one;
    MPI_Errhandler handler;
    MPI_Request send, receive;
    MPI_Status status = {};
    MPI_Init(0, 0);
    MPI_Comm_create_errhandler(raise, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    MPI_Errhandler_free(&handler);
    MPI_Isend(two, 2, MPI_INT, 0, 7, MPI_COMM_WORLD, &send);
    MPI_Irecv(&one, 1, MPI_INT, 0, MPI_ANY_TAG, MPI_COMM_WORLD, &receive);
    try {
        MPI_Wait(&receive, &status);
    } catch (int) {
        std::printf("null %d, tag %d\n", receive == MPI_REQUEST_NULL, status.MPI_TAG);
    }
    MPI_Wait(&send, MPI_STATUS_IGNORE);
    MPI_Finalize();
}
