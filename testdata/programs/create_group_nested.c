// ranks: 4
// Rank 2 makes a communicator of {2} while rank 3 already waits for it in {2,3}.
#include <mpi.h>
#include <stdio.h>
static void join(int n, const int *who) {
  int size;
  MPI_Group all, g;
  MPI_Comm c;
  MPI_Comm_group(MPI_COMM_WORLD, &all);
  MPI_Group_incl(all, n, who, &g);
  MPI_Comm_create_group(MPI_COMM_WORLD, g, 7, &c);
  MPI_Comm_size(c, &size);
  printf(size == n ? "ok\n" : "WRONG: a group of %d gave a communicator of %d\n", n, size);
  MPI_Comm_free(&c);
  MPI_Group_free(&g);
  MPI_Group_free(&all);
}
int main(void) {
  int me, pair[2] = {2, 3}, late;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  if (me == 3) MPI_Send(&me, 1, MPI_INT, 2, 0, MPI_COMM_WORLD);
  if (me == 2) {
    MPI_Recv(&late, 1, MPI_INT, 3, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (int i = 0; i < 200; i++) MPI_Barrier(MPI_COMM_SELF); // let rank 3 get there first
    join(1, pair);
  }
  if (me >= 2) join(2, pair);
  MPI_Finalize();
}
