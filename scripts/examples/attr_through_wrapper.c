// ranks: 2
// A library caches a context on a communicator, and a shallow copy gives that two owners.
#include <mpi.h>
#include <stdlib.h>

typedef struct { int refs; double *work; } Context;
static int key = MPI_KEYVAL_INVALID;

static int drop(MPI_Comm comm, int keyval, void *value, void *state)
{
    Context *context = value;
    free(context->work); // FAULT
    free(context);
    return MPI_SUCCESS;
}

static void lib_attach(MPI_Comm comm)
{
    if (key == MPI_KEYVAL_INVALID) MPI_Comm_create_keyval(MPI_COMM_DUP_FN, drop, &key, NULL);
    Context *context = malloc(sizeof *context);
    *context = (Context){1, malloc(64)};
    MPI_Comm_set_attr(comm, key, context);
}

static void lib_done(MPI_Comm *comm) { MPI_Comm_free(comm); }

int main(int argc, char **argv)
{
    MPI_Comm a, b;
    MPI_Init(&argc, &argv);
    MPI_Comm_dup(MPI_COMM_WORLD, &a);
    lib_attach(a);
    MPI_Comm_dup(a, &b);
    lib_done(&a);
    lib_done(&b);
    MPI_Comm_free_keyval(&key);
    return MPI_Finalize();
}
