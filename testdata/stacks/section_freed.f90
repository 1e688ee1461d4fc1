! ranks: 1
! An array is deallocated while a row of it is being received.
program section_freed
  use mpi_f08
  implicit none
  integer, allocatable, asynchronous :: grid(:,:)
  integer :: sent(4) = 7
  type(MPI_Request) :: request
  call MPI_Init()
  allocate(grid(4, 4))
  call MPI_Irecv(grid(1, :), 4, MPI_INTEGER, 0, 0, MPI_COMM_SELF, request) ! FAULT use-after-free
  deallocate(grid)
  call MPI_Send(sent, 4, MPI_INTEGER, 0, 0, MPI_COMM_SELF)
  call MPI_Wait(request, MPI_STATUS_IGNORE)
  call MPI_Finalize()
end program
