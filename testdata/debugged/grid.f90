! ranks: 2
module grid
  implicit none
  type :: site
    integer :: id
    real(8) :: area
    real(8), allocatable :: w(:)
  end type
  integer :: steps = 7
  integer, parameter :: big = 12
  real(8), allocatable :: field(:,:)
contains
  subroutine spread(a, b, n, s, c)
    use mpi_f08
    real(8) :: a(:,:)
    integer :: n
    integer :: b(n, 2)
    character(len=*) :: s
    type(MPI_Comm) :: c
    real(8) :: auto(n)
    auto = 1
    call MPI_Bcast(b, 2*n, MPI_INTEGER, 0, c)
    call MPI_Barrier(c)
  end subroutine
end module
program Demo
  use mpi_f08
  use grid
  implicit none
  integer :: rank, m(0:2,2), i, k
  logical :: ok = .true.
  character(len=10) :: name = 'hello'
  type(site) :: st
  type(MPI_Comm) :: twin
  real, pointer :: p(:)
  real, target :: t(6)
  common /blk/ k
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_dup(MPI_COMM_WORLD, twin)
  k = merge(5, 0, ok)
  m = reshape([(i, i=1,6)], [3,2])
  t = [(i, i=1,6)]
  p => t(1:6:2)
  allocate(field(-1:2,3), st%w(2))
  field = reshape([(i, i=1,12)], [4,3])
  st%id = 3; st%area = 2.5; st%w = 4
  call spread(field(0:1,:), m, 3, name, twin)
  call MPI_Bcast(field, 12, MPI_REAL, 0, twin)
  call MPI_Comm_free(twin)
  call MPI_Finalize()
end program
