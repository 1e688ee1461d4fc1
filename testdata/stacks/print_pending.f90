! ranks: 1
! A buffer is printed before its receive has completed.
program print_pending
  use mpi_f08
  implicit none
  integer, asynchronous :: got(4) = 0
  integer :: sent(4) = 7
  type(MPI_Request) :: request
  call MPI_Init()
  call MPI_Irecv(got, 4, MPI_INTEGER, 0, 0, MPI_COMM_SELF, request)
  print *, got(1:3:2) ! FAULT buffer-overlap
  call MPI_Send(sent, 4, MPI_INTEGER, 0, 0, MPI_COMM_SELF)
  call MPI_Wait(request, MPI_STATUS_IGNORE)
  call MPI_Finalize()
end program
