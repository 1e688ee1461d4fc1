// ranks: 2
// The lock's epoch ends before the fence's begins.
#include <mpi.h>
#include <stddef.h>
int main(void) {
  int me, one = 1, *cells;
  MPI_Win w;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  MPI_Win_allocate(2 * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &cells, &w);
  if (me == 0) {
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, w);
    MPI_Put(&one, 1, MPI_INT, 1, 0, 1, MPI_INT, w);
    MPI_Win_unlock(1, w);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Win_fence(0, w);
  if (me == 0) MPI_Put(&one, 1, MPI_INT, 1, 1, 1, MPI_INT, w);
  MPI_Win_fence(0, w);
  MPI_Win_free(&w);
  MPI_Finalize();
}
