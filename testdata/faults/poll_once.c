// ranks: 2
// The flag is there at the first load.
#include <mpi.h>
int main(void) {
  int rank;
  MPI_Init(0, 0);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int *cells, one = 1, data = 42;
  MPI_Win win;
  MPI_Win_allocate(2 * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &cells, &win);
  cells[0] = cells[1] = 0;
  MPI_Win_lock_all(0, win);
  MPI_Barrier(MPI_COMM_WORLD);
  volatile int *flag = cells;
  if (rank == 0) {
    MPI_Put(&data, 1, MPI_INT, 1, 1, 1, MPI_INT, win);
    MPI_Win_flush(1, win);
    MPI_Put(&one, 1, MPI_INT, 1, 0, 1, MPI_INT, win);
    MPI_Win_flush(1, win);
  } else {
    for (int i = 0; i < 20; i++) MPI_Barrier(MPI_COMM_SELF);
    while (*flag == 0) MPI_Win_sync(win); // FAULT portability
    if (cells[1] != 42) return 1;
  }
  MPI_Win_unlock_all(win);
  MPI_Win_free(&win);
  MPI_Finalize();
}
