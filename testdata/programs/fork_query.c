// ranks: 1
// A forked child may ask whether MPI is finalized.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <sys/wait.h>
void bye(void) {
  int f;
  MPI_Finalized(&f);
}
int main(void) {
  MPI_Init(0, 0);
  int s;
  atexit(bye);
  if (!fork()) {
    exit(0);
  }
  wait(&s);
  printf("child status %d\n", WEXITSTATUS(s));
  MPI_Finalize();
}
