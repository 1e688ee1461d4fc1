// ranks: 3
// MPI_Waitsome may return both requests.
#include <mpi.h>
#include <assert.h>
#include <unistd.h>
int main(void) {
  int r, x = 0, y = 0, done, which[2];
  MPI_Request q[2];
  MPI_Init(0, 0);
  MPI_Comm_rank(MPI_COMM_WORLD, &r);
  if (r == 0) {
    MPI_Irecv(&x, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, q);
    MPI_Irecv(&y, 1, MPI_INT, 2, 0, MPI_COMM_WORLD, q + 1);
  } else
    MPI_Send(&x, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  MPI_Barrier(MPI_COMM_WORLD);
  if (r == 0) {
    usleep(100000);
    MPI_Waitsome(2, q, &done, which, MPI_STATUSES_IGNORE);
    assert(done == 1); // FAULT
    MPI_Waitall(2, q, MPI_STATUSES_IGNORE);
  }
  MPI_Finalize();
}
