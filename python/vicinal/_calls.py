"""How a long call uses threads, and stays open to Ctrl-C."""

import operator
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

import numpy as np

from . import _core
from ._arrays import Ints

T = TypeVar("T")

# Longer chunks let the library order more queries for the cache, and shorter ones answer Ctrl-C sooner.
_SECONDS_PER_CHUNK = 0.4
_FIRST_CHUNK = 1024
_MAX_GROWTH = 1024

# A smaller build is over before anyone can press a key.
_MIN_LONG_BUILD = 200_000

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_core.forget_pools)


def thread_count(workers: int | None) -> int:
    """As in scipy, -1 means all cores."""
    count = 1 if workers is None else operator.index(workers)
    if count == -1:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return min(cores or 1, _core.MAX_THREADS)
    if not 1 <= count <= _core.MAX_THREADS:
        raise ValueError(f"`workers` must be from 1 to {_core.MAX_THREADS}, or -1 for all cores, not {count}.")
    return count


def check_result_count(count: int) -> None:
    if count > _core.MAX_RESULTS:
        raise ValueError(f"The queries would give more than {_core.MAX_RESULTS} results. Ask for fewer at a time.")


def in_chunks(count: int, run: Callable[[slice], T]) -> list[T]:
    """Runs a batch a piece at a time, so that Python sees signals in between."""
    if count <= _FIRST_CHUNK:
        return [run(slice(0, count))]
    results = []
    start, size = 0, _FIRST_CHUNK
    while start < count:
        began = time.perf_counter()
        try:
            results.append(run(slice(start, start + size)))
        except ValueError as error:
            if start == 0 or not hasattr(error, "index"):
                raise
            # The library checks before it works, so this fails at once, and counts from the first query.
            try:
                run(slice(0, start + size))
            except ValueError as renumbered:
                raise renumbered from None
            raise
        start += size
        seconds = max(time.perf_counter() - began, _SECONDS_PER_CHUNK / _MAX_GROWTH)
        size = max(int(size * _SECONDS_PER_CHUNK / seconds), 1)
    return results


def matches(count: int, run: Callable[[slice], _core.Matches]) -> Ints:
    """The position of a query above each thing that it found."""
    total = 0

    def counted(chunk: slice) -> tuple[int, _core.Matches, slice]:
        nonlocal total
        part = run(chunk)
        start, total = total, total + part.size()
        check_result_count(total)
        return chunk.start, part, slice(start, total)

    parts = in_chunks(count, counted)
    found = np.empty((2, total), np.int64)
    for first, part, columns in parts:
        part.write(first, found[0, columns], found[1, columns])
    return found


def interruptibly(size: int, build: Callable[[], T]) -> T:
    """For one call that changes nothing shared. After Ctrl-C it finishes in the background, unheeded."""
    if size < _MIN_LONG_BUILD or threading.current_thread() is not threading.main_thread():
        return build()
    outcome: Future[T] = Future()

    def work() -> None:
        try:
            outcome.set_result(build())
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=work, name="vicinal", daemon=True)
    try:
        thread.start()
    except RuntimeError:  # The system has no thread to give, or Python is exiting.
        return build()
    while thread.is_alive():
        thread.join(_SECONDS_PER_CHUNK)
    return outcome.result()
