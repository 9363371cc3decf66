"""Moving boxes and their pairs."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _calls, _core
from ._arrays import Floats, Ints
from ._bodies import Bodies, filter_of, option_rows


class World(Bodies[_core.World]):
    """The collision broad phase: moving boxes in; every overlapping pair, and those that began and ended, out.

    A box is (min x, min y, min z, max x, max y, max z), or four numbers in 2D, and boxes that touch overlap. Pairs
    are exact for `float64`, wherever the boxes lie. Ids are any numbers below 2**32 - 1. An update that would give
    more than `max_pairs` raises ValueError and changes nothing.
    """

    def __init__(self, *, max_pairs: int = 100_000_000, workers: int = 1) -> None:
        self._start(b"", {"max_pairs": _arrays.positive_count(max_pairs, "max_pairs"), "workers": workers})

    def _start(self, saved: bytes, options: dict[str, int]) -> None:
        self._options, self._threads = options, _calls.thread_count(options["workers"])
        super().__init__(_core.World(np.frombuffer(saved, np.uint8), options["max_pairs"], self._threads))

    @property
    def _origin(self) -> Floats:
        return np.array(self._core.origin())

    def _save(self) -> dict[str, Any]:
        with self._lock:
            saved, boxes = self._core.save()
            return {"saved": saved.tobytes(), "boxes": boxes, "origin": self._core.origin(), "options": self._options}

    def _load(self, state: dict[str, Any]) -> None:
        self._start(state["saved"], state["options"])
        self._core.restore(self._core.ids(), state["boxes"].reshape(-1, 6), state["origin"])

    def add(
        self,
        ids: ArrayLike,
        boxes: ArrayLike,
        *,
        static: ArrayLike = False,
        group: ArrayLike = 0,
        layers: ArrayLike = 1,
        ignored_layers: ArrayLike = 0,
    ) -> None:
        """Adds bodies, all or none. Each option is one value for all, or one for each.

        Two `static` bodies are never a pair, nor are two of one `group` other than 0. `layers` and `ignored_layers`
        are masks of 64 bits, and each body of a pair has a layer that the other does not ignore.
        """
        given = _boxes(boxes)
        numbers = _arrays.id_list(ids, len(given))
        options = option_rows(len(given), static, group, layers, ignored_layers)
        with self._lock:
            self._core.add(numbers, given, options)

    def move(self, ids: ArrayLike, boxes: ArrayLike) -> None:
        """Gives bodies new boxes. Leave out those that stand still, which then cost next to nothing."""
        given = _boxes(boxes)
        with self._lock:
            self._core.move(_arrays.id_list(ids, len(given)), given)

    def update(self) -> None:
        """Brings `pairs`, `began` and `ended` up to date."""
        with self._lock:
            self._core.update()

    def query(self, boxes: ArrayLike, *, layers: int = 0, skip_group: int = 0) -> Ints:
        """The bodies that overlap each box, as they were last given, shaped as by `RTree.query`.

        It sees only those in one of `layers`, unless that is 0, and none of `skip_group`.
        """
        given = _arrays.floats(boxes, "boxes")
        windows, seen = _boxes(given), filter_of(layers, skip_group)
        with self._lock:
            found = _calls.matches(len(windows), lambda at: self._core.overlaps(windows[at], *seen, self._threads))
        return found[1] if given.ndim == 1 and given.size else found


def _boxes(value: ArrayLike) -> Floats:
    return _arrays.boxes_3d(_arrays.table(value, "boxes", 6, 4))
