"""An interval tree."""

import math
import threading
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _calls, _core
from ._arrays import Floats, Ints
from ._pickling import Pickled


class IntervalTree(Pickled):
    """Intervals, each a row (start, end), with distinct ids. Without `ids`, they count from 0.

    `closed` says which ends belong to an interval, and to a range that is asked for. BED files and Python's slices
    are closed on the "left".
    """

    def __init__(
        self,
        intervals: ArrayLike = (),
        ids: ArrayLike | None = None,
        *,
        closed: Literal["both", "left", "right", "neither"] = "both",
    ) -> None:
        if closed not in ("both", "left", "right", "neither"):
            raise ValueError(f"`closed` must be 'both', 'left', 'right' or 'neither', not {closed!r}.")
        self._core, self._lock, self._closed = _core.IntervalTree(), threading.RLock(), closed
        ends = _arrays.table(intervals, "intervals", 2)
        numbers = _arrays.id_list(np.arange(len(ends)) if ids is None else ids, len(ends))
        _calls.interruptibly(len(ends), lambda: self._core.add(numbers, ends))

    def _save(self) -> dict[str, Any]:
        ids, intervals = self.entries()
        return {"intervals": intervals, "ids": ids, "closed": self._closed}

    def _load(self, state: dict[str, Any]) -> None:
        IntervalTree.__init__(self, **state)

    def __len__(self) -> int:
        return self._core.size()

    def add(self, ids: ArrayLike, intervals: ArrayLike) -> None:
        """Adds intervals, all or none. IdError if an id is in use."""
        ends = _arrays.table(intervals, "intervals", 2)
        with self._lock:
            self._core.add(_arrays.id_list(ids, len(ends)), ends)

    def move(self, ids: ArrayLike, intervals: ArrayLike) -> None:
        """Gives intervals new ends."""
        ends = _arrays.table(intervals, "intervals", 2)
        with self._lock:
            self._core.move(_arrays.id_list(ids, len(ends)), ends)

    def remove(self, ids: ArrayLike) -> None:
        """Removes intervals, all or none. IdError if an id is unknown."""
        with self._lock:
            self._core.remove(_arrays.id_list(ids))

    def query(self, starts: ArrayLike, ends: ArrayLike | None = None, *, workers: int = 1) -> Ints:
        """The intervals that overlap each range, or without `ends` those that hold each point, sorted.

        For one it is their ids. For a list it has the shape (2, n): the position of a query, above each id.
        """
        ranges, shape, excludes = self._ranges(starts, ends)
        threads = _calls.thread_count(workers)
        with self._lock:
            found = _calls.matches(len(ranges), lambda at: self._core.overlaps(ranges[at], *excludes, threads))
        return found if shape else found[1]

    def count(self, starts: ArrayLike, ends: ArrayLike | None = None, *, workers: int = 1) -> Ints:
        """How many `query` finds for each."""
        ranges, shape, excludes = self._ranges(starts, ends)
        threads = _calls.thread_count(workers)
        with self._lock:
            parts = _calls.in_chunks(len(ranges), lambda at: self._core.count(ranges[at], *excludes, threads))
        return np.concatenate(parts).astype(np.int64).reshape(shape)[()]

    def entries(self) -> tuple[Ints, Floats]:
        """All ids, sorted, and their intervals."""
        with self._lock:
            ids = self.query(-math.inf, math.inf)
            return ids, self._core.intervals(ids.astype(np.uint32)).reshape(-1, 2)

    def _ranges(self, starts: ArrayLike, ends: ArrayLike | None) -> tuple[Floats, tuple[int, ...], tuple[bool, bool]]:
        low = _arrays.floats(starts, "starts")
        low, high = np.broadcast_arrays(low, low if ends is None else _arrays.floats(ends, "ends"))
        if low.ndim > 1:
            raise ValueError(f"Give the starts and the ends as two lists, not as an array of the shape {low.shape}.")
        # An interval's open end comes to the same as an open start of the query.
        if ends is None:
            excludes = self._closed in ("left", "neither"), self._closed in ("right", "neither")
        else:
            excludes = self._closed != "both", self._closed != "both"
        return np.column_stack([low, high]), low.shape, excludes
