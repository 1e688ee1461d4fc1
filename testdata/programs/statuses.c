// ranks: 1
// Which parts of a status a call writes, and its flag when it fails.
#include <mpi.h>
#include <stdio.h>
int main(void) {
  int rank;
  MPI_Init(0, 0);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int flag, pair[2] = {0}, one;
  MPI_Status status = {.MPI_TAG = 66, .MPI_ERROR = 55};
  MPI_Request request;
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Irecv(&one, 1, MPI_INT, 0, 3, MPI_COMM_WORLD, &request);
  MPI_Test(&request, &flag, &status);
  MPI_Iprobe(0, 4, MPI_COMM_WORLD, &flag, &status);
  printf("unfinished: %d %d\n", flag, status.MPI_TAG);
  MPI_Send(pair, 2, MPI_INT, 0, 3, MPI_COMM_WORLD);
  int failed = 0;
  while (!flag) failed = MPI_Test(&request, &flag, &status);
  printf("truncated: %d %d %d\n", !!failed, flag, status.MPI_TAG);
  status.MPI_ERROR = 55;
  MPI_Wait(&request, &status);
  printf("null: %d %d\n", status.MPI_TAG == MPI_ANY_TAG, status.MPI_ERROR);
  MPI_Finalize();
}
