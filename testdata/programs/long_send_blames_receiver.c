// ranks: 2
// Only the send is wrong.
#include <mpi.h>
#include <stddef.h>
static double inbox[400000];
int main(void) {
  int me;
  double few[4] = {0};
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  if (me == 0)
    MPI_Send(few, 400000, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD); // FAULT buffer-overflow
  else
    MPI_Recv(inbox, 400000, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Finalize();
}
