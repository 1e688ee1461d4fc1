// ranks: 1
// The main thread is the one that starts MPI.
#include <mpi.h>
#include <stdio.h>
#include <pthread.h>
void *f(void *a) {
  MPI_Init(0, 0);
  int m;
  MPI_Is_thread_main(&m);
  printf("is_thread_main %d\n", m);
  MPI_Finalize();
  return 0;
}
int main(void) {
  pthread_t t;
  pthread_create(&t, 0, f, 0);
  pthread_join(t, 0);
  puts("done");
}
