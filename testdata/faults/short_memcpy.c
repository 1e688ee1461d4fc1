// ranks: 2
// An optimiser would like to expand this copy in line.
#include <mpi.h>
#include <string.h>
int main(void) {
  int rank;
  MPI_Init(0, 0);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int *cells, ones[16] = {1};
  MPI_Win win;
  MPI_Win_allocate(64 * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &cells, &win);
  MPI_Win_fence(0, win);
  if (rank == 0) MPI_Put(ones, 16, MPI_INT, 1, 0, 16, MPI_INT, win);
  if (rank == 1) memcpy(cells, ones, 48); // FAULT race
  MPI_Win_fence(0, win);
  MPI_Win_free(&win);
  MPI_Finalize();
}
