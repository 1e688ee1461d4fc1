// ranks: 1
// An error handler may leave by longjmp.
#include <mpi.h>
#include <setjmp.h>
#include <stdio.h>
static jmp_buf back;
static void leave(MPI_Comm *comm, int *code, ...) { longjmp(back, 1); }
int main(void) {
  int rank;
  MPI_Init(0, 0);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Errhandler handler;
  MPI_Comm_create_errhandler(leave, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  MPI_Errhandler_free(&handler);
  volatile int caught = 0;
  for (volatile int i = 0; i < 300; i++) {
    if (setjmp(back)) caught++;
    else MPI_Send(&rank, 1, MPI_INT, 99, 0, MPI_COMM_WORLD);
  }
  printf("caught %d\n", caught);
  MPI_Finalize();
}
