/* POSIX's locks order the ranks that share them. The linker's --wrap sends the program's calls here. */

static int in_window(const volatile void *lock)
{
    return shared_windows && is_watched(RECORD_STORE, (word)lock, (word)lock + 1);
}

static int is_shared_mutex(pthread_mutex_t *mutex)
{
#ifdef __GLIBC__
    enum { PROCESS_SHARED = 128 };
    if (mutex->__data.__kind & PROCESS_SHARED) return nwatched > 0;
#endif
    return in_window(mutex);
}

/* A semaphore does not say whether it is shared. */
static int is_shared_semaphore(sem_t *semaphore) { return shared_windows > 0; }

static void note_lock(word kind, void *pc, const volatile void *lock)
{
    if (!lock_records()) return;
    append_barrier(kind, pc, (word)lock, 0);
    unlock_records();
    /* mpish must hear of a release before another rank can acquire. */
    if (kind == RECORD_RELEASE) send_records();
}

/* A rank that keeps taking a lock may be waiting for another to take it, so now and then it gives way. */
static void note_released(void *pc)
{
    enum { EVERY = 16 };
    static PER_THREAD unsigned releases;
    if (++releases % EVERY) return;
    note_lock(RECORD_GIVE_WAY, pc, 0);
    send_records();
}

/* Tells mpish not to wait for this rank, since the one that it waits for may need a turn. */
static void note_blocked(int blocked)
{
    int saved = errno;
    box->blocked = blocked;
    if (blocked && box->runtime_asleep) send(bell, "", 1, MSG_NOSIGNAL);
    errno = saved;
}

#define RELEASE(name, type, shared) \
    int __wrap_##name(type *lock) \
    { \
        if (!shared(lock)) return name(lock); \
        note_lock(RECORD_RELEASE, CALLER, lock); \
        int failure = name(lock); \
        note_released(CALLER); \
        return failure; \
    }
#define TRY(kind, name, type, shared) \
    int __wrap_##name(type *lock) \
    { \
        int failure = name(lock); \
        if (!failure && shared(lock)) note_lock(kind, CALLER, lock); \
        if (failure && shared(lock)) note_released(CALLER); \
        return failure; \
    }
/* Runs a call that may block on a lock. */
#define WAIT(kind, lock, call) \
    note_blocked(1); \
    int failure = call; \
    note_blocked(0); \
    note_lock(kind, CALLER, lock); \
    return failure
#define ACQUIRE(kind, name, attempt, type, shared) \
    TRY(kind, attempt, type, shared) \
    int __wrap_##name(type *lock) \
    { \
        if (!shared(lock)) return name(lock); \
        int outcome = attempt(lock); \
        if (!outcome) note_lock(kind, CALLER, lock); \
        if (!outcome || outcome == EOWNERDEAD) return outcome; \
        WAIT(kind, lock, name(lock)); \
    }
#define TIMED(kind, name, type, shared) \
    int __wrap_##name(type *lock, const struct timespec *until) \
    { \
        if (!shared(lock)) return name(lock, until); \
        WAIT(kind, lock, name(lock, until)); \
    }

ACQUIRE(RECORD_ACQUIRE, pthread_mutex_lock, pthread_mutex_trylock, pthread_mutex_t, is_shared_mutex)
TIMED(RECORD_ACQUIRE, pthread_mutex_timedlock, pthread_mutex_t, is_shared_mutex)
RELEASE(pthread_mutex_unlock, pthread_mutex_t, is_shared_mutex)
ACQUIRE(RECORD_ACQUIRE_SHARED, pthread_rwlock_rdlock, pthread_rwlock_tryrdlock, pthread_rwlock_t, in_window)
ACQUIRE(RECORD_ACQUIRE, pthread_rwlock_wrlock, pthread_rwlock_trywrlock, pthread_rwlock_t, in_window)
TIMED(RECORD_ACQUIRE_SHARED, pthread_rwlock_timedrdlock, pthread_rwlock_t, in_window)
TIMED(RECORD_ACQUIRE, pthread_rwlock_timedwrlock, pthread_rwlock_t, in_window)
RELEASE(pthread_rwlock_unlock, pthread_rwlock_t, in_window)
ACQUIRE(RECORD_ACQUIRE, pthread_spin_lock, pthread_spin_trylock, pthread_spinlock_t, in_window)
RELEASE(pthread_spin_unlock, pthread_spinlock_t, in_window)
ACQUIRE(RECORD_ACQUIRE, sem_wait, sem_trywait, sem_t, is_shared_semaphore)
TIMED(RECORD_ACQUIRE, sem_timedwait, sem_t, is_shared_semaphore)
RELEASE(sem_post, sem_t, is_shared_semaphore)

int __wrap_pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex)
{
    if (!is_shared_mutex(mutex)) return pthread_cond_wait(condition, mutex);
    note_lock(RECORD_RELEASE, CALLER, mutex);
    WAIT(RECORD_ACQUIRE, mutex, pthread_cond_wait(condition, mutex));
}

int __wrap_pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *until)
{
    if (!is_shared_mutex(mutex)) return pthread_cond_timedwait(condition, mutex, until);
    note_lock(RECORD_RELEASE, CALLER, mutex);
    WAIT(RECORD_ACQUIRE, mutex, pthread_cond_timedwait(condition, mutex, until));
}

int __wrap_pthread_barrier_wait(pthread_barrier_t *barrier)
{
    if (!in_window(barrier)) return pthread_barrier_wait(barrier);
    note_lock(RECORD_RELEASE, CALLER, barrier);
    WAIT(RECORD_ACQUIRE, barrier, pthread_barrier_wait(barrier));
}
