"""Runs 4000 functions that have no file, in chains of 200, and then one that has."""
import sys

sys.dont_write_bytecode = True
from spin import spin


def afterwards():
    spin()


for first in range(0, 4000, 200):
    names = {f"link_{first + 200}": lambda: spin(0.02)}
    exec("".join(f"def link_{i}(): link_{i + 1}()\n" for i in range(first, first + 200)), names)
    names[f"link_{first}"]()
afterwards()
