! ranks: 1
! Overlaid arrays fit either type, and asking for a length reads nothing.
program equivalent
  use mpi_f08
  implicit none
  real, asynchronous :: reals(8)
  integer :: integers(8), length
  type(MPI_Request) :: request
  common /work/ reals
  equivalence (reals, integers)
  call MPI_Init()
  call MPI_Bcast(integers, 8, MPI_INTEGER, 0, MPI_COMM_SELF)
  call MPI_Irecv(reals, 8, MPI_REAL, 0, 0, MPI_COMM_SELF, request)
  inquire(iolength=length) reals
  call MPI_Send([1.0], 1, MPI_REAL, 0, 0, MPI_COMM_SELF)
  call MPI_Wait(request, MPI_STATUS_IGNORE)
  print '(I2)', length
  call MPI_Finalize()
end program
