# Statuses and a user's reduction, through mpi4py.
# ranks: 2
from array import array
from mpi4py import MPI

comm = MPI.COMM_WORLD

def larger(a, b, datatype):
    mine, result = memoryview(a).cast("i"), memoryview(b).cast("i")
    for i in range(len(mine)):
        result[i] = max(mine[i], result[i])

op = MPI.Op.Create(larger, commute=True)
top = array("i", [0, 0])
comm.Allreduce(array("i", [comm.rank, 5 - comm.rank]), top, op)
op.Free()

status = MPI.Status()
if comm.rank == 1:
    comm.send("hello", 0, tag=7)
else:
    print(list(top), comm.recv(status=status), status.source, status.tag)
    status.error, status.tag = 3, 9
    print(status.source, status.tag, status.error)
