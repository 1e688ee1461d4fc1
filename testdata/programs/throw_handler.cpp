// ranks: 2
// An error handler may throw.
#include <mpi.h>
#include <stdio.h>
void h(MPI_Comm *, int *c, ...) { throw *c; }
int main() {
  MPI_Init(0, 0);
  MPI_Errhandler e;
  MPI_Comm_create_errhandler(h, &e);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, e);
  MPI_Errhandler_free(&e);
  int x, n = 0;
  for (int i = 0; i < 300; i++) try {
      MPI_Send(&x, 1, MPI_INT, 99, 0, MPI_COMM_WORLD);
    } catch (int) {
      n++;
    }
  printf("caught %d\n", n);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}
