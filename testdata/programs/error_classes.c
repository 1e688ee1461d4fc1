// ranks: 1
// MPI_ERR_ABI (81) and the MPI_T_ERR classes (59-74, 78, 79) of MPICH's ABI are classes, and have strings.
#include <mpi.h>
#include <stdio.h>
int main(void) {
  char s[MPI_MAX_ERROR_STRING];
  int c, n, bad = 0;
  MPI_Init(NULL, NULL);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  for (int e = 55; e <= 81; e++)
    if (MPI_Error_class(e, &c) || c != e || MPI_Error_string(e, s, &n)) bad = printf("%d ", e);
  puts(bad ? "WRONG: refused" : "ok");
  MPI_Finalize();
}
