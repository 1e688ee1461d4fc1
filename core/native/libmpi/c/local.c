/* The calls that are answered here, from what mpish last said: any thread may make them at any time, even
   while another waits in a call, and so may a forked child. */

int mpish_MPI_Initialized(int *flag)
{
    if (!flag) return FORWARD(CALL_MPI_Initialized, 0);
    *flag = state.initialized;
    return MPI_SUCCESS;
}

int mpish_MPI_Finalized(int *flag)
{
    if (!flag) return FORWARD(CALL_MPI_Finalized, 0);
    *flag = state.finalized;
    return MPI_SUCCESS;
}

int mpish_MPI_Get_version(int *version, int *subversion)
{
    if (!version || !subversion) return FORWARD(CALL_MPI_Get_version, (word)version, (word)subversion);
    *version = MPI_VERSION;
    *subversion = MPI_SUBVERSION;
    return MPI_SUCCESS;
}

int mpish_MPI_Get_library_version(char *version, int *length)
{
    if (!box || !version || !length) return FORWARD(CALL_MPI_Get_library_version, (word)version, (word)length);
    *length = strlen(strcpy(version, box->library_version));
    return MPI_SUCCESS;
}

double mpish_MPI_Wtime(void) { return (nanoseconds() - clock_epoch) / 1e9; }
double mpish_MPI_Wtick(void) { return 1e-9; }

static int is_world(word comm) { return (uint32_t)comm == (uint32_t)abi->comm_world; }

/* Those that the debugger can stop at go to mpish where they can. */
static int answers_here(const void *result)
{
    return result && state.initialized && !state.finalized && (forked || querying || off_main_thread());
}

int mpish_MPI_Query_thread(int *provided)
{
    if (!answers_here(provided)) return FORWARD(CALL_MPI_Query_thread, (word)provided);
    *provided = state.provided;
    return MPI_SUCCESS;
}

int mpish_MPI_Comm_rank(word comm, int *rank)
{
    if (!is_world(comm) || !answers_here(rank)) return FORWARD(CALL_MPI_Comm_rank, comm, (word)rank);
    *rank = state.rank;
    return MPI_SUCCESS;
}

int mpish_MPI_Comm_size(word comm, int *size)
{
    if (!is_world(comm) || !answers_here(size)) return FORWARD(CALL_MPI_Comm_size, comm, (word)size);
    *size = state.size;
    return MPI_SUCCESS;
}

int mpish_MPI_Is_thread_main(int *flag)
{
    *flag = !off_main_thread();
    return MPI_SUCCESS;
}

int mpish_MPI_Pcontrol(const int level, ...) { return MPI_SUCCESS; }

int mpish_MPI_Abi_get_version(int *major, int *minor)
{
    *major = abi->number == STANDARD_ABI ? 1 : -1;
    *minor = abi->number == STANDARD_ABI ? 0 : -1;
    return MPI_SUCCESS;
}

int mpish_MPI_Abi_get_fortran_booleans(int size, void *truth, void *falsehood, int *is_set)
{
    *is_set = size > 0;
    if (!*is_set) return MPI_SUCCESS;
    *(char *)memset(truth, 0, size) = 1;
    memset(falsehood, 0, size);
    return MPI_SUCCESS;
}

/* A status has the same bytes in every language. */
int mpish_copy_status(const void *from, void *to)
{
    memcpy(to, from, abi->status_size);
    return MPI_SUCCESS;
}

/* A handle is its own Fortran index, unless it is the address of a symbol. */
int mpish_index_of(word handle)
{
    for (word i = 0; i < abi->nsymbols; i++)
        if (abi->symbols[i].index >= 0 && (word)abi->symbols[i].address == handle) return abi->symbols[i].index;
    return handle;
}

static word handle_of(int sort, int index)
{
    for (word i = 0; index >= 0 && i < abi->nsymbols; i++)
        if (abi->symbols[i].sort == sort && abi->symbols[i].index == index) return (word)abi->symbols[i].address;
    return (uint32_t)index;
}

/* LeakSanitizer knows the loader's own blocks by who calls malloc, which is this library now. */
const char *__lsan_default_suppressions(void) { return "leak:_dl_\nleak:ld-linux\n"; }
