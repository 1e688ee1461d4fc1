/* Something of everything that a replay must bring back. */
#include <mpi.h>
#include <stdlib.h>

static int copy(MPI_Comm comm, int key, void *state, void *in, void *out, int *keep)
{
    int *twin = malloc(sizeof *twin);
    *twin = *(int *)in + 1;
    *(int **)out = twin;
    *keep = 1;
    return MPI_SUCCESS;
}

static int release(MPI_Comm comm, int key, void *value, void *state)
{
    int size;
    MPI_Type_size(MPI_INT, &size);
    free(value);
    return MPI_SUCCESS;
}

static void add(void *in, void *inout, int *count, MPI_Datatype *type)
{
    for (int i = 0; i < *count; i++) ((int *)inout)[i] += ((int *)in)[i];
}

static void attributes(void)
{
    int key;
    MPI_Comm comm, twin;
    MPI_Comm_create_keyval(copy, release, &key, 0);
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Comm_set_attr(comm, key, calloc(1, sizeof(int)));
    MPI_Comm_dup(comm, &twin);
    MPI_Comm_free(&comm);
    MPI_Comm_free(&twin);
    MPI_Comm_free_keyval(&key);
}

static void messages(int rank, int size)
{
    int grid[6] = {rank, 1, 2, 3, 4, 5}, got[3], sum;
    MPI_Datatype column;
    MPI_Request request;
    MPI_Op op;
    MPI_Type_vector(3, 1, 2, MPI_INT, &column);
    MPI_Type_commit(&column);
    MPI_Irecv(got, 3, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &request);
    MPI_Send(grid, 1, column, (rank + 1) % size, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Op_create(add, 1, &op);
    MPI_Allreduce(got, &sum, 1, MPI_INT, op, MPI_COMM_WORLD);
    MPI_Op_free(&op);
    MPI_Type_free(&column);
}

static void transfers(int rank, int size)
{
    int cells[4] = {0}, mine = 10 + rank, zero = 0, old;
    MPI_Win win;
    MPI_Win_create(cells, sizeof cells, sizeof *cells, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_fence(0, win);
    MPI_Put(&mine, 1, MPI_INT, (rank + 1) % size, 0, 1, MPI_INT, win);
    cells[0] = 7; /* a race */
    cells[1] = 8;
    MPI_Win_fence(MPI_MODE_NOSUCCEED, win);
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win);
    MPI_Compare_and_swap(&mine, &zero, &old, MPI_INT, 0, 2, win);
    MPI_Win_unlock(0, win);
    MPI_Win_free(&win);
}

static void shared(int rank, int size)
{
    int *own, *next, unit;
    MPI_Aint bytes;
    MPI_Win near;
    MPI_Win_allocate_shared(8, 4, MPI_INFO_NULL, MPI_COMM_WORLD, &own, &near);
    MPI_Win_shared_query(near, (rank + 1) % size, &bytes, &unit, &next);
    MPI_Win_fence(0, near);
    next[1] = 20 + rank;
    MPI_Win_fence(0, near);
    MPI_Win_free(&near);
}

int main(void)
{
    int rank, size;
    MPI_Init(0, 0);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    attributes();
    messages(rank, size);
    transfers(rank, size);
    shared(rank, size);
    MPI_Finalize();
}
