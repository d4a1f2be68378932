"""The child runs functions that the parent's samples have met."""
import os
import sys

sys.dont_write_bytecode = True
from spin import spin


def in_parent():
    spin()


def in_child():
    # A process that has done no file I/O would be taken for a helper.
    with open("output", "wb") as file:
        file.write(bytes(4 << 20))
    spin()


in_parent()
child = os.fork()
if child == 0:
    in_child()
    os._exit(0)
sys.exit(os.waitpid(child, 0)[1])
