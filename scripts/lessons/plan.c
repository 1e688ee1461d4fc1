#include <mpi.h>
#include <stdlib.h>

static int release(MPI_Comm comm, int key, void *plan, void *extra) {
    free(plan);
    return MPI_SUCCESS;
}

static void solve(MPI_Comm comm) {
    MPI_Comm own;
    MPI_Comm_dup(comm, &own);
    MPI_Comm_free(&own);
}

int main(int argc, char **argv) {
    int key;
    MPI_Comm comm;
    MPI_Init(&argc, &argv);
    MPI_Comm_create_keyval(MPI_COMM_DUP_FN, release, &key, NULL);
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Comm_set_attr(comm, key, malloc(64));
    solve(comm);
    MPI_Comm_free(&comm);
    MPI_Comm_free_keyval(&key);
    return MPI_Finalize();
}
