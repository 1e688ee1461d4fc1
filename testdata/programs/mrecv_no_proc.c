// ranks: 1
// Receiving MPI_MESSAGE_NO_PROC must leave the handle MPI_MESSAGE_NULL.
#include <mpi.h>
#include <stdio.h>
int main(void) {
  int x, bad = 0;
  MPI_Message m;
  MPI_Request r;
  MPI_Init(NULL, NULL);
  MPI_Mprobe(MPI_PROC_NULL, 0, MPI_COMM_SELF, &m, MPI_STATUS_IGNORE);
  MPI_Mrecv(&x, 1, MPI_INT, &m, MPI_STATUS_IGNORE);
  if (m != MPI_MESSAGE_NULL) bad = puts("WRONG: MPI_Mrecv kept the handle");
  MPI_Mprobe(MPI_PROC_NULL, 0, MPI_COMM_SELF, &m, MPI_STATUS_IGNORE);
  MPI_Imrecv(&x, 1, MPI_INT, &m, &r);
  if (m != MPI_MESSAGE_NULL) bad = puts("WRONG: MPI_Imrecv kept the handle");
  MPI_Wait(&r, MPI_STATUS_IGNORE);
  if (!bad) puts("ok");
  MPI_Finalize();
}
