import time


def spin(seconds=0.1):
    """Computes for this much of the thread's processor time."""
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        for _ in range(10000):
            pass
