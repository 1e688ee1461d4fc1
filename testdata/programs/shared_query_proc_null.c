// ranks: 2
// MPI_PROC_NULL asks for the lowest rank with memory. On other flavours the answer is that, or size 0.
#include <mpi.h>
#include <stdio.h>
int main(void) {
  int me, unit;
  char *mine, *first;
  MPI_Aint size;
  MPI_Win w;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  MPI_Win_allocate(me ? 64 : 16, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &mine, &w);
  MPI_Win_shared_query(w, MPI_PROC_NULL, &size, &unit, &first);
  if (me == 1) puts(size == 0 || size == 16 ? "ok" : "WRONG: rank 1 got its own segment");
  MPI_Win_free(&w);
  MPI_Finalize();
}
