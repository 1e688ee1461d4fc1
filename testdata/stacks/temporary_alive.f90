! ranks: 2
! Stack memory that is no plain variable, and lasts as long as its transfer.
module exchanges
  use mpi_f08
  implicit none
  integer :: rank, total = 0
  type(MPI_Request) :: request
contains
  subroutine post(item)
    integer, asynchronous :: item
    call MPI_Isend(item, 1, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, request)
  end subroutine

  subroutine finish()
    integer :: got
    call MPI_Recv(got, 1, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE)
    call MPI_Wait(request, MPI_STATUS_IGNORE)
    total = total + got
  end subroutine

  subroutine exchange(item)
    integer :: item
    call post(item)
    call finish()
  end subroutine

  subroutine by_value(item, pair)
    integer, value :: item
    integer, value, optional :: pair
    call post(item)
    call finish()
    call post(pair)
    call finish()
  end subroutine

  subroutine automatic(n)
    integer :: n, items(n)
    items = 1
    call post(items(n))
    call finish()
  end subroutine

  subroutine automatic_text(n)
    integer :: n
    character(n) :: text, got
    text = 'abcd'
    call MPI_Isend(text, n, MPI_CHARACTER, 1 - rank, 0, MPI_COMM_WORLD, request)
    call MPI_Recv(got, n, MPI_CHARACTER, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE)
    call MPI_Wait(request, MPI_STATUS_IGNORE)
  end subroutine

  subroutine associated()
    integer :: items(4)
    items = 1
    associate (doubled => 2 * items)
      call post(doubled(2))
      call finish()
    end associate
    associate (next => items(1) + 1)
      call post(next)
      call finish()
    end associate
    block
      integer :: inner
      inner = 1
      call post(inner)
      call finish()
    end block
  end subroutine

  integer function own_result()
    own_result = 1
    call post(own_result)
    call finish()
  end function

  subroutine host()
    integer :: shared, first(2), second(4)
    equivalence (first(2), second(1))
    shared = 1
    second = 1
    call guest()
    call finish()
    call post(second(4))
    call finish()
  contains
    subroutine guest()
      call post(shared)
    end subroutine
  end subroutine
end module

program alive
  use exchanges
  implicit none
  integer :: i, summed
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  do i = 1, 2
    call exchange(rank - rank &
                  + i)
  end do
  call by_value(1, 1)
  call automatic(3)
  call automatic_text(4)
  call associated()
  i = own_result()
  call host()
  call MPI_Allreduce(total + 0, summed, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
  print '(i0)', summed
  call MPI_Finalize()
end program
