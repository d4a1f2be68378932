"""stress.py SECONDS: makes and frees code, frames, threads and processes, and then ends while some
threads still run."""
import gc
import hashlib
import itertools
import os
import sys
import threading
import time
import warnings

warnings.simplefilter("ignore")
sys.setswitchinterval(1e-4)
sys.setrecursionlimit(5000)
numbers = itertools.count()


def make_code():
    number = next(numbers) % 500
    source = "\n" * number + f"""def made_{number}():
    for i in range(2000):
        j = i * i
    return j
made_{number}()"""
    names = {}
    exec(compile(source, f"<made_{number}>", "exec"), names)
    names.clear()


def nested(depth):
    try:
        if depth > 0:
            yield from nested(depth - 1)
        yield depth
    finally:
        sorted(range(5), key=lambda x: -x)


def use_generators():
    sum(nested(20))
    for end in (lambda g: g.close(), lambda g: g.throw(KeyError)):
        generator = nested(20)
        next(generator)
        try:
            end(generator)
        except KeyError:
            pass


def recurse(depth):
    if depth == 0:
        raise KeyError
    recurse(depth - 1)


def unwind():
    try:
        recurse(1000)
    except KeyError:
        pass


def traced():
    sys.settrace(lambda *event: None)
    use_generators()
    sys.settrace(None)


def work():
    for _ in range(10):
        make_code()
    use_generators()
    unwind()
    traced()


def fork():
    child = os.fork()
    if child == 0:
        work()
        os._exit(0)
    assert os.waitpid(child, 0)[1] == 0


def without_the_gil():
    block = bytes(1 << 20)
    while True:
        hashlib.sha256(block)


for round in itertools.count():
    threads = [threading.Thread(target=work) for _ in range(3)]
    for thread in threads:
        thread.start()
    work()
    for thread in threads:
        thread.join()
    if round % 20 == 0:
        fork()
        gc.collect()
    if round >= 5 and time.process_time() > float(sys.argv[1]):
        break
for _ in range(2):
    threading.Thread(target=without_the_gil, daemon=True).start()
print("done")
