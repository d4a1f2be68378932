"""Computes for 0.1 s in each of several kinds of function."""
import ctypes
import random
import sys
import threading
import time

sys.dont_write_bytecode = True
from spin import spin

CALLBACK = ctypes.CFUNCTYPE(None)
library = ctypes.CDLL("./libthrough.so")


class Solver:
    def __init__(self, seconds):
        self.relax(seconds)

    def relax(self, seconds):
        spin(seconds)


def inner_generator():
    for _ in range(4):
        yield spin(0.025)


def outer_generator():
    yield from inner_generator()


async def inner_coroutine():
    spin()


async def outer_coroutine():
    await inner_coroutine()


def 𠀀():
    spin()


def 計算():
    𠀀()


def größe():
    計算()


def in_thread():
    spin()


def called_back():
    spin()
    library.through_c(None)


def calls_c():
    library.through_c(CALLBACK(called_back))


def calls_bare_code():
    ctypes.CDLL("./libbare.so").through_c(None)


def at_the_bottom():
    spin()


def recurse(depth):
    return recurse(depth - 1) if depth > 0 else at_the_bottom()


def two_lines():  # first
    end = time.thread_time() + 0.4
    while time.thread_time() < end:
        # Rounds of one length could keep step with the samples.
        steps = random.randrange(10000, 30000)
        for _ in range(steps): pass  # light
        for _ in range(3 * steps): pass  # heavy


def main():
    # The interpreter calls __init__ in another way once the call is frequent.
    for seconds in [0] * 100 + [0.1]:
        Solver(seconds)
    list(outer_generator())
    try:
        outer_coroutine().send(None)
    except StopIteration:
        pass
    größe()
    thread = threading.Thread(target=in_thread)
    thread.start()
    thread.join()
    calls_c()
    calls_bare_code()
    recurse(700)
    two_lines()


main()
