"""How time and memory are measured."""

import time
import tracemalloc
from statistics import median

ENOUGH = 1.0


def _timed(task):
    start = time.perf_counter()
    task()
    return time.perf_counter() - start


def seconds(*tasks, rounds=7):
    """Each task's median time. They take turns, so that a busy moment slows them all."""
    times = [[_timed(task) for task in tasks] for _ in range(rounds + 1)]
    return [median(own) for own in zip(*times[1:], strict=True)]


def afresh(prepare, rounds=3):
    """The best time of the tasks that `prepare` gives, so that none finds a result in a cache."""
    times = []
    while len(times) < rounds and sum(times) < ENOUGH:
        times.append(_timed(prepare()))
    return min(times)


def megabytes(task):
    """The peak of what Python and NumPy allocate."""
    tracemalloc.start()
    task()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6
