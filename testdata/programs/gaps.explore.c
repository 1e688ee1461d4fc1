// ranks: 2
// With the hint, the parts of a shared window need not touch.
#include <mpi.h>
#include <assert.h>
int main(void) {
  int rank;
  MPI_Init(0, 0);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Info info;
  MPI_Win win;
  MPI_Aint size;
  int *mine, *first, unit;
  MPI_Info_create(&info);
  MPI_Info_set(info, "alloc_shared_noncontig", "true");
  MPI_Win_allocate_shared(4, 4, info, MPI_COMM_WORLD, &mine, &win);
  MPI_Win_shared_query(win, 0, &size, &unit, &first);
  assert(mine == first + rank); // FAULT
  MPI_Win_free(&win);
  MPI_Info_free(&info);
  MPI_Finalize();
}
