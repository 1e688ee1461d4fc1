// ranks: 1
// Some OUT arguments are left alone.
#include <mpi.h>
#include <stdio.h>
#include <string.h>
int main(void) {
  MPI_Init(0, 0);
  MPI_Info i;
  int f, n = 77;
  char v[32] = "default";
  MPI_Info_create(&i);
  MPI_Info_get(i, "absent", 31, v, &f);
  printf("value '%s'\n", v);
  MPI_Info_get_valuelen(i, "absent", &n, &f);
  printf("valuelen %d\n", n);
  MPI_Info_set(i, "k", "abc");
  strcpy(v, "keep");
  n = 0;
  MPI_Info_get_string(i, "k", &n, v, &f);
  printf("buflen 0: '%s' %d\n", v, n);
  MPI_Info_free(&i);
  MPI_Finalize();
}
