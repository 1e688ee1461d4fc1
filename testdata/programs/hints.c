// ranks: 1
// A communicator returns the hints that it knows, with their defaults.
#include <mpi.h>
#include <stdio.h>
int main(void) {
  int rank;
  MPI_Init(0, 0);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Info given, used;
  MPI_Comm comm;
  MPI_Info_create(&given);
  MPI_Info_set(given, "nonsense", "1");
  MPI_Info_set(given, "mpi_assert_no_any_tag", "true");
  MPI_Comm_dup_with_info(MPI_COMM_WORLD, given, &comm);
  MPI_Comm_get_info(comm, &used);
  const char *keys[] = {"nonsense", "mpi_assert_no_any_tag", "mpi_assert_no_any_source"};
  for (int i = 0; i < 3; i++) {
    char value[16] = "unset";
    int found;
    MPI_Info_get(used, keys[i], 15, value, &found);
    printf("%s %s\n", keys[i], value);
  }
  MPI_Info_free(&given);
  MPI_Info_free(&used);
  MPI_Comm_free(&comm);
  MPI_Finalize();
}
