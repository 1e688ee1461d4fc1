/* A front. Its functions are jumps, in a file of their own; abi.h has its constants. */
#include "protocol.h"
#include "front.h"

#define DUPLICATES(name) \
    int name(word object, int keyval, void *extra, void *in, void **out, int *flag) \
    { \
        *out = in; \
        *flag = 1; \
        return 0; \
    }
#define COPIES_NOTHING(name) \
    int name(word object, int keyval, void *extra, void *in, void **out, int *flag) { return *flag = 0; }
#define DOES_NOTHING(name) int name(void) { return 0; }

#include "abi.h"

__attribute__((constructor)) static void begin(int argc, char **argv) { mpish_choose(&abi, argv); }

void *MPI_F_STATUS_IGNORE, *MPI_F_STATUSES_IGNORE, *MPI_F08_STATUS_IGNORE, *MPI_F08_STATUSES_IGNORE;

#ifdef FOR_MPICH
const void *const MPI_UNWEIGHTED = mpish_unweighted, *const MPI_WEIGHTS_EMPTY = mpish_weights_empty;
const void *const MPI_T_PVAR_ALL_HANDLES = (void *)-1;
int MPIR_fortran_true = 1, MPIR_fortran_false;
#endif
