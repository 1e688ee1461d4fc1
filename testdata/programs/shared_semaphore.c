// ranks: 2
// A semaphore in a shared window hands a value over.
#include <mpi.h>
#include <semaphore.h>
#include <stdio.h>
int main(void) {
  int rank;
  MPI_Init(0, 0);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  struct { sem_t full; int value; } *box;
  MPI_Win win;
  MPI_Aint size;
  int unit;
  MPI_Win_allocate_shared(rank ? 0 : sizeof *box, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &box, &win);
  MPI_Win_shared_query(win, 0, &size, &unit, &box);
  if (rank == 0) sem_init(&box->full, 1, 0);
  MPI_Win_fence(0, win);
  if (rank == 1) {
    box->value = 7;
    sem_post(&box->full);
  } else {
    sem_wait(&box->full);
    printf("%d\n", box->value);
  }
  MPI_Win_fence(0, win);
  MPI_Win_free(&win);
  MPI_Finalize();
}
