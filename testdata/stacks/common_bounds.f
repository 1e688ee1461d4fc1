! ranks: 1
      program bounds
      include 'mpif.h'
      integer first(2), second(8), ierr
      common /work/ first, second
      call MPI_INIT(ierr)
      call MPI_BCAST(second, 9, MPI_INTEGER, 0, MPI_COMM_SELF, ierr) ! FAULT buffer-overflow
      call MPI_FINALIZE(ierr)
      end
