// ranks: 3
// A process-shared mutex in a shared window orders only what it is held for.
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
struct tally {
  pthread_mutex_t mutex;
  int count;
};
static void meet(MPI_Win win) {
  MPI_Win_sync(win);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Win_sync(win);
}
int main(void) {
  int rank, unit;
  struct tally *tally;
  MPI_Win win;
  MPI_Aint size;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win_allocate_shared(rank ? 0 : sizeof *tally, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &tally, &win);
  MPI_Win_shared_query(win, 0, &size, &unit, &tally);
  MPI_Win_lock_all(MPI_MODE_NOCHECK, win);
  if (rank == 0) {
    pthread_mutexattr_t shared;
    pthread_mutexattr_init(&shared);
    pthread_mutexattr_setpshared(&shared, PTHREAD_PROCESS_SHARED);
    pthread_mutex_init(&tally->mutex, &shared);
    tally->count = 0;
  }
  meet(win);
  for (int i = 0; i < 2; i++) {
    pthread_mutex_lock(&tally->mutex);
    pthread_mutex_unlock(&tally->mutex);
    tally->count++; // FAULT race
  }
  meet(win);
  if (rank == 0) printf("%d\n", tally->count);
  MPI_Win_unlock_all(win);
  MPI_Win_free(&win);
  MPI_Finalize();
}
