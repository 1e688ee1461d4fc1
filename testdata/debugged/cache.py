# ranks: 2
# Values of many kinds, for the debugger.
from array import array
from mpi4py import MPI


def duplicate(comm, key, value):
    return dict(value, depth=value["depth"] + 1)


def release(comm, key, value):
    value.clear()


def total(values):
    result = 0
    for value in values:
        result += value
    return result


key = MPI.Comm.Create_keyval(copy_fn=duplicate, delete_fn=release)
comm = MPI.COMM_WORLD.Dup()
comm.Set_attr(key, {"depth": 0})
twin = comm.Dup()
cells = array("d", [1.5, 2.5, comm.rank, 4])
win = MPI.Win.Create(cells, 8, comm=comm)
summed = total(cells)
win.Free()
twin.Free()
comm.Free()
MPI.Comm.Free_keyval(key)
