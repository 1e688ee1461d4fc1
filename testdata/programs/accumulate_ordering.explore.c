// ranks: 2
// Without ordering, either accumulate may come last.
#include <mpi.h>
int main(void) {
  MPI_Init(0, 0);
  int r, *p, a = 1, b = 2;
  MPI_Win w;
  MPI_Info i;
  MPI_Comm_rank(MPI_COMM_WORLD, &r);
  MPI_Info_create(&i);
  MPI_Info_set(i, "accumulate_ordering", "none");
  MPI_Win_allocate(4, 4, i, MPI_COMM_WORLD, &p, &w);
  MPI_Info_free(&i);
  MPI_Win_fence(0, w);
  if (!r) {
    MPI_Accumulate(&a, 1, MPI_INT, 1, 0, 1, MPI_INT, MPI_REPLACE, w);
    MPI_Accumulate(&b, 1, MPI_INT, 1, 0, 1, MPI_INT, MPI_REPLACE, w);
  }
  MPI_Win_fence(0, w);
  if (r && *p != 2) MPI_Abort(MPI_COMM_WORLD, 1);
  MPI_Win_free(&w);
  MPI_Finalize();
}
