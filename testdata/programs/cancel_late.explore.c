// ranks: 2
// The message may arrive before the cancel.
#include <mpi.h>
#include <assert.h>
int main(void) {
  int rank;
  MPI_Init(0, 0);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int value = 0, cancelled;
  MPI_Request request;
  MPI_Status status;
  for (int i = 0; i < 5 && rank == 1; i++) MPI_Barrier(MPI_COMM_SELF);
  if (rank == 1) MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  if (rank == 0) {
    MPI_Irecv(&value, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, &status);
    MPI_Test_cancelled(&status, &cancelled);
    assert(cancelled); // FAULT
    if (cancelled) MPI_Recv(&value, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &status);
  }
  MPI_Finalize();
}
