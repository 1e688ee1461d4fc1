! ranks: 1
! gfortran copies a component of an array, also for mpi_f08.
program section_component
  use mpi_f08
  implicit none
  type point
    integer :: x, y
  end type
  type(point), asynchronous :: points(4) = point(0, 0)
  integer :: sent(4) = 7
  type(MPI_Request) :: request
  call MPI_Init()
  call MPI_Irecv(points%x, 4, MPI_INTEGER, 0, 0, MPI_COMM_SELF, request) ! FAULT use-after-free
  call MPI_Send(sent, 4, MPI_INTEGER, 0, 0, MPI_COMM_SELF)
  call MPI_Wait(request, MPI_STATUS_IGNORE)
  call MPI_Finalize()
end program
