// ranks: 2
// This loop depends on the cell, but does not wait for it.
#include <mpi.h>
int main(void) {
  int rank;
  MPI_Init(0, 0);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int *cells, ones[16] = {1};
  MPI_Win win;
  MPI_Win_allocate(64 * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &cells, &win);
  cells[0] = 50;
  MPI_Win_fence(0, win);
  if (rank == 0) MPI_Put(ones, 16, MPI_INT, 1, 0, 16, MPI_INT, win);
  for (int i = 0; rank == 1 && i < *(volatile int *)cells; i++) continue; // FAULT race
  MPI_Win_fence(0, win);
  MPI_Win_free(&win);
  MPI_Finalize();
}
