/* The calls that are answered here, from what mpish last said: any thread may make them at any time, even
   while another waits in a call, and so may a forked child. */

#define PROFILED(name) extern __typeof(name) name __attribute__((weak, alias("P" #name)))

int PMPI_Initialized(int *flag)
{
    if (!flag) return FORWARD(CALL_MPI_Initialized, 0);
    *flag = state.initialized;
    return MPI_SUCCESS;
}

int PMPI_Finalized(int *flag)
{
    if (!flag) return FORWARD(CALL_MPI_Finalized, 0);
    *flag = state.finalized;
    return MPI_SUCCESS;
}

int PMPI_Get_version(int *version, int *subversion)
{
    if (!version || !subversion) return FORWARD(CALL_MPI_Get_version, (word)version, (word)subversion);
    *version = MPI_VERSION;
    *subversion = MPI_SUBVERSION;
    return MPI_SUCCESS;
}

int PMPI_Get_library_version(char *version, int *length)
{
    if (!box || !version || !length) return FORWARD(CALL_MPI_Get_library_version, (word)version, (word)length);
    *length = strlen(strcpy(version, box->library_version));
    return MPI_SUCCESS;
}

double PMPI_Wtime(void) { return (nanoseconds() - clock_epoch) / 1e9; }
double PMPI_Wtick(void) { return 1e-9; }

/* Those that the debugger can stop at go to mpish where they can. */
static int answers_here(const void *result)
{
    return result && state.initialized && !state.finalized && (forked || querying || off_main_thread());
}

int PMPI_Query_thread(int *provided)
{
    if (!answers_here(provided)) return FORWARD(CALL_MPI_Query_thread, (word)provided);
    *provided = state.provided;
    return MPI_SUCCESS;
}

int PMPI_Comm_rank(MPI_Comm comm, int *rank)
{
    if (comm != MPI_COMM_WORLD || !answers_here(rank)) return FORWARD(CALL_MPI_Comm_rank, comm, (word)rank);
    *rank = state.rank;
    return MPI_SUCCESS;
}

int PMPI_Comm_size(MPI_Comm comm, int *size)
{
    if (comm != MPI_COMM_WORLD || !answers_here(size)) return FORWARD(CALL_MPI_Comm_size, comm, (word)size);
    *size = state.size;
    return MPI_SUCCESS;
}

int PMPI_Is_thread_main(int *flag)
{
    *flag = !off_main_thread();
    return MPI_SUCCESS;
}

int PMPI_Pcontrol(const int level, ...) { return MPI_SUCCESS; }
PROFILED(MPI_Is_thread_main);
PROFILED(MPI_Pcontrol);

int MPIR_Dup_fn(int object, int keyval, void *extra, void *in, void *out, int *flag)
{
    *(void **)out = in;
    *flag = 1;
    return MPI_SUCCESS;
}

/* Data that programs built for MPICH expect to find. */
static int unweighted, weights_empty;
int *const MPI_UNWEIGHTED = &unweighted, *const MPI_WEIGHTS_EMPTY = &weights_empty;
MPI_Fint *MPI_F_STATUS_IGNORE, *MPI_F_STATUSES_IGNORE;
MPI_F08_status *MPI_F08_STATUS_IGNORE, *MPI_F08_STATUSES_IGNORE;
const MPI_T_pvar_handle MPI_T_PVAR_ALL_HANDLES = (MPI_T_pvar_handle)-1;
int MPIR_fortran_true = 1, MPIR_fortran_false;
