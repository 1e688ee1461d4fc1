// ranks: 2
// MPI 4 lets ranks start persistent collectives in different orders.
#include <mpi.h>
#include <stdio.h>
int main(void) {
  int me, sum, top;
  MPI_Request r[2];
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  int a = me + 1, b = 10 * (me + 1);
  MPI_Allreduce_init(&a, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL, &r[0]);
  MPI_Allreduce_init(&b, &top, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL, &r[1]);
  MPI_Start(&r[me]);
  MPI_Start(&r[1 - me]);
  MPI_Waitall(2, r, MPI_STATUSES_IGNORE);
  printf(sum == 3 && top == 30 ? "ok\n" : "WRONG: %d and %d, not 3 and 30\n", sum, top);
  MPI_Request_free(&r[0]);
  MPI_Request_free(&r[1]);
  MPI_Finalize();
}
