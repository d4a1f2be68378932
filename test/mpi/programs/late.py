"""Loads MPI only when the interpreter is running."""
from mpi4py import MPI

world = MPI.COMM_WORLD
data = bytearray(1000)
if world.rank == 0:
    world.Ssend(data, 1)
    world.isend({"pickled": True}, 1).wait()
else:
    world.Recv(data, 0)
    assert world.recv() == {"pickled": True}
total = world.allreduce(world.rank + 1)
if world.rank == 0:
    print(total)
