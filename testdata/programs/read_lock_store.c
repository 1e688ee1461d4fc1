/* ranks: 2. Readers do not keep each other out. */
#include <mpi.h>
#include <pthread.h>

struct shared {
    pthread_rwlock_t lock;
    int count;
};

int main(void)
{
    int rank, unit;
    struct shared *s;
    MPI_Aint size;
    MPI_Win win;
    MPI_Init(0, 0);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_allocate_shared(rank ? 0 : sizeof *s, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &s, &win);
    MPI_Win_shared_query(win, 0, &size, &unit, &s);
    if (rank == 0) {
        pthread_rwlockattr_t attributes;
        pthread_rwlockattr_init(&attributes);
        pthread_rwlockattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
        pthread_rwlock_init(&s->lock, &attributes);
    }
    MPI_Win_fence(0, win);
    pthread_rwlock_rdlock(&s->lock);
    s->count = rank; // FAULT race
    pthread_rwlock_unlock(&s->lock);
    MPI_Win_free(&win);
    MPI_Finalize();
}
