// ranks: 2
// Another thread uses the heap while the main one is in MPI.
#include <mpi.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
static atomic_int stop;
static void *work(void *a) { /* never calls MPI, shares nothing */
  for (int i = 0; !stop; i++) {
    volatile char *z = malloc(8 + i % 200);
    z[0] = 1;
    free((void *)z);
  }
  return 0;
}
int main(void) {
  int provided;
  pthread_t t;
  MPI_Init_thread(0, 0, MPI_THREAD_FUNNELED, &provided);
  pthread_create(&t, 0, work, 0);
  for (int i = 0; i < 1000; i++) {
    int n = 10 + i % 300, *b = calloc(n, sizeof *b);
    MPI_Allreduce(MPI_IN_PLACE, b, n, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    free(b);
  }
  stop = 1;
  pthread_join(t, 0);
  puts("ok");
  MPI_Finalize();
}
