// ranks: 2
// A test may fail again and again.
#include <mpi.h>
#include <assert.h>
int main(void) {
  int rank;
  MPI_Init(0, 0);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int value, flag = 0;
  MPI_Request request;
  if (rank == 0) MPI_Isend(&rank, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
  else MPI_Irecv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
  MPI_Barrier(MPI_COMM_WORLD);
  for (int i = 0; i < 3 && !flag; i++) MPI_Test(&request, &flag, MPI_STATUS_IGNORE);
  assert(flag); // FAULT
  MPI_Finalize();
}
