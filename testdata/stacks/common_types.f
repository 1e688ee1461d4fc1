! ranks: 1
      program types
      include 'mpif.h'
      integer nx, ierr
      real dx
      common /dims/ nx, dx
      call MPI_INIT(ierr)
      call MPI_BCAST(nx, 2, MPI_INTEGER, 0, MPI_COMM_SELF, ierr)         ! FAULT type-mismatch
      call MPI_FINALIZE(ierr)
      end
