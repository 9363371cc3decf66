"""An R-tree in memory or in a file, with the results of shapely's STRtree."""

import contextlib
import math
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _calls, _core
from ._arrays import Floats, Ints
from ._pickling import Pickled

T = TypeVar("T")

_MODES = {"r": _core.OpenMode.READ, "r+": _core.OpenMode.WRITE, "w": _core.OpenMode.CREATE}

# shapely says how the query lies to the entry, and the library how the entry lies to the query.
_RELATIONS = {
    None: _core.Relation.INTERSECTS,
    "intersects": _core.Relation.INTERSECTS,
    "covers": _core.Relation.WITHIN,
    "covered_by": _core.Relation.CONTAINS,
    "contains": _core.Relation.WITHIN,
    "within": _core.Relation.CONTAINS,
}

_SECONDS_BETWEEN_TRIES = 0.002


def _geometries(value: Any) -> Any:
    """An array of shapely's geometries and None, or None if the value is something else."""
    if "shapely" not in sys.modules:
        return None
    items = value if isinstance(value, list | tuple) else np.asarray(value)
    if isinstance(items, np.ndarray):
        items = items.reshape(-1) if items.dtype == object else []
    first = next((item for item in items if item is not None), None)
    is_shapely = len(items) and (first is None or isinstance(first, sys.modules["shapely"].Geometry))
    return np.asarray(value, object) if is_shapely else None


def _are_their_bounds(geometries: Any) -> bool:
    """Whether each is missing, a point, or a rectangle along the axes."""
    shapely = sys.modules["shapely"]
    others = geometries[shapely.get_num_coordinates(geometries) > 1]
    if not ((shapely.get_type_id(others) == 3) & (shapely.get_num_coordinates(others) == 5)).all():
        return False
    is_fixed = np.diff(shapely.get_coordinates(others).reshape(-1, 5, 2), axis=1) == 0
    return bool(is_fixed.any(axis=2).all() and (shapely.area(others) > 0).all())


class RTree(Pickled):
    """Boxes in 2D or 3D, with ids that may repeat. `RTree.open` keeps them in a file.

    A box is its least coordinates and then its greatest: (min x, min y, max x, max y) in 2D. shapely's geometries
    stand for their bounds, and those that are empty or None are left out. Without `ids`, the boxes count from 0.
    """

    def __init__(self, boxes: Any = (), ids: ArrayLike | None = None, *, dimensions: int | None = None) -> None:
        if dimensions not in (None, 2, 3):
            raise ValueError(f"`dimensions` must be 2 or 3, not {dimensions}.")
        if ids is not None and np.ndim(ids) == 0:
            raise TypeError("The second argument is a list of ids. There is no node capacity to choose.")
        given, kept, are_boxes = _read_boxes(boxes, "boxes", *((2 * dimensions,) if dimensions else (4, 6)))
        self._start(_core.RTree(b"", _core.OpenMode.READ, given.shape[1] // 2), None, 0)
        self._has_only_boxes = are_boxes
        numbers = np.arange(len(given), dtype=np.uint64) if ids is None else _ids(ids, len(given))
        _calls.interruptibly(len(given), lambda: self._core.add(numbers[kept], _arrays.boxes_3d(given[kept])))

    @classmethod
    def open(
        cls,
        path: str | os.PathLike[str],
        mode: Literal["r", "r+", "w"] = "r",
        *,
        dimensions: int | None = None,
        timeout: float = 30,
    ) -> "RTree":
        """A tree in a file, to read ("r"), to change ("r+") or to start anew ("w"), by default in 2D.

        Changes reach the file, all or none, with `commit` or at the end of a `with` block. Any number of processes
        may have it open. A call that finds it locked for `timeout` seconds raises TimeoutError.
        """
        if mode not in _MODES:
            raise ValueError(f"`mode` must be 'r', 'r+' or 'w', not {mode!r}.")
        if dimensions not in (None, 2, 3):
            raise ValueError(f"`dimensions` must be 2 or 3, not {dimensions}.")
        name = os.path.abspath(os.fsdecode(path))
        if "\0" in name:
            raise ValueError("`path` has a null character.")
        os.stat(os.path.dirname(name) if mode == "w" else name)  # For FileNotFoundError.
        patience = _arrays.length(timeout, "timeout")
        tree = cls.__new__(cls)
        core = _patiently(patience, lambda: _core.RTree(os.fsencode(name), _MODES[mode], dimensions or 0))
        tree._start(core, name, patience)
        tree._is_writable, tree._has_changes = mode != "r", mode == "w"
        return tree

    def _start(self, core: _core.RTree, path: str | None, timeout: float) -> None:
        self._core, self._path, self._timeout = core, path, timeout
        self._lock = threading.RLock()
        self._is_closed, self._is_writable, self._has_changes = False, True, False
        self._has_only_boxes = True
        self.dimensions: int = core.dimensions

    def _save(self) -> dict[str, Any]:
        """A file is pickled by its path, and comes back open for reading."""
        with self._lock:
            if self._path is None:
                ids, boxes = self.entries()
                return {"ids": ids, "boxes": boxes}
            if self._has_changes:
                raise ValueError("Commit the changes before you pickle the tree.")
            return {"path": self._path, "timeout": self._timeout}

    def _load(self, state: dict[str, Any]) -> None:
        tree = RTree.open(**state) if "path" in state else RTree(**state)
        vars(self).update(vars(tree), _has_only_boxes=self._has_only_boxes)

    def __enter__(self) -> "RTree":
        return self

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        try:
            if kind is None and self._is_writable and not self._is_closed:
                self.commit()
        finally:
            self.close()

    def __len__(self) -> int:
        return self._call(self._core.size)

    def add(self, ids: ArrayLike, boxes: Any) -> None:
        """Adds an entry for each id and box, all or none."""
        given, kept, are_boxes = _read_boxes(boxes, "boxes", 2 * self.dimensions)
        self._change(self._core.add, _ids(ids, len(given))[kept], _arrays.boxes_3d(given[kept]))
        self._has_only_boxes &= are_boxes

    def remove(self, ids: ArrayLike, boxes: Any) -> None:
        """Removes one entry with each id and box. IdError if there is none."""
        given, kept, _ = _read_boxes(boxes, "boxes", 2 * self.dimensions)
        self._change(self._core.remove, _ids(ids, len(given))[kept], _arrays.boxes_3d(given[kept]))

    def move(self, ids: ArrayLike, old_boxes: Any, new_boxes: Any) -> None:
        """Gives entries new boxes."""
        old, _, _ = _read_boxes(old_boxes, "old_boxes", 2 * self.dimensions)
        new, _, are_boxes = _read_boxes(new_boxes, "new_boxes", 2 * self.dimensions)
        if len(old) != len(new):
            raise ValueError(f"There are {len(old)} old boxes and {len(new)} new ones.")
        self._change(self._core.move, _ids(ids, len(old)), _arrays.boxes_3d(old), _arrays.boxes_3d(new))
        self._has_only_boxes &= are_boxes

    def commit(self) -> None:
        """Makes the changes to a file durable, and visible to others."""
        self._change(self._core.commit, leaves_changes=False)

    def rollback(self) -> None:
        """Drops the changes to a file since the last commit."""
        self._change(self._core.rollback, leaves_changes=False)

    def compact(self) -> None:
        """Packs the entries, and shrinks the file. Commit first."""
        self._change(self._core.compact, leaves_changes=False)

    def close(self) -> None:
        """Drops the changes that were not committed, and closes the file."""
        with self._lock:
            self._is_closed, self._has_changes = True, False
            self._core.close()

    def query(self, geometry: Any, predicate: str | None = None, distance: None = None, *, workers: int = 1) -> Ints:
        """The entries that meet each box, edges included, sorted. A point stands for a box of no size.

        For one box it is their ids. For a list it has the shape (2, n): the position of a box, above each id.
        As in shapely, `predicate` may be "intersects", "covers", "covered_by", "contains" or "within", provided
        that neither the tree nor the query was given any geometries but points and boxes.
        """
        if predicate not in _RELATIONS or distance is not None:
            raise NotImplementedError(f"vicinal.RTree takes no `distance`, and no predicate but {list(_RELATIONS)}.")
        geometries = _geometries(geometry)
        bounds = None if geometries is None else sys.modules["shapely"].bounds(geometries)
        if predicate and not (self._has_only_boxes and (geometries is None or _are_their_bounds(geometries))):
            raise NotImplementedError(
                "vicinal.RTree tests only bounds, so a predicate needs points and boxes on both sides. "
                "Query without one, and give the pairs to shapely's own."
            )
        width = 2 * self.dimensions
        given, shape = _arrays.rows(geometry if bounds is None else bounds, "geometry", width, self.dimensions)
        if len(shape) > 1:
            raise ValueError("`geometry` must be one box or a list of them.")
        kept = None if bounds is None else np.flatnonzero(~np.isnan(given[:, 0]))
        given = given if kept is None else given[kept]
        windows = _arrays.boxes_3d(given if given.shape[1] == width else np.tile(given, 2))
        relation, threads = _RELATIONS[predicate], _calls.thread_count(workers)
        is_strict = predicate in ("contains", "within")
        with self._reading():
            found = _calls.matches(
                len(windows), lambda at: self._core.windows(windows[at], relation, is_strict, threads)
            )
        if kept is not None:
            found[0] = kept[found[0]]
        return found if shape else found[1]

    def nearest(
        self, points: Any, k: int = 1, max_distance: float = math.inf, *, workers: int = 1
    ) -> tuple[Floats, Ints]:
        """The distances and ids of the `k` boxes nearest to each point, shaped as by `KDTree.query`.

        A missing one is `inf` away, with the id -1. shapely's `nearest` differs: it gives only ids, and measures
        to the geometries.
        """
        if (geometries := _geometries(points)) is not None:
            shapely = sys.modules["shapely"]
            if (shapely.get_type_id(geometries) != 0).any():
                raise NotImplementedError("vicinal.RTree finds what is nearest to points, and to no other geometries.")
            points = shapely.bounds(geometries)[..., :2]
        given, shape = _arrays.rows(points, "points", self.dimensions)
        wanted, reach = _arrays.positive_count(k, "k"), _arrays.length(max_distance, "max_distance")
        threads = _calls.thread_count(workers)
        _calls.check_result_count(len(given) * wanted)
        distances, ids = np.empty((len(given), wanted)), np.empty((len(given), wanted), np.int64)
        with self._reading():
            _calls.in_chunks(
                len(given), lambda at: self._core.nearest(given[at], wanted, reach, threads, distances[at], ids[at])
            )
        shape += (wanted,) if wanted > 1 else ()
        return distances.reshape(shape)[()], ids.reshape(shape)[()]

    def entries(self) -> tuple[Ints, Floats]:
        """All ids, sorted, and their boxes."""
        with self._reading():
            ids, boxes = np.zeros(len(self), np.uint64), np.zeros((len(self), 6))
            self._core.read_entries(ids, boxes)
        order = np.argsort(ids, kind="stable")
        return ids[order].astype(np.int64), boxes[order] if self.dimensions == 3 else boxes[order][:, [0, 1, 3, 4]]

    def _call(self, call: Callable[[], T]) -> T:
        with self._lock:
            if self._is_closed:
                raise ValueError("The tree is closed.")
            return _patiently(self._timeout, call)

    def _change(self, change: Callable[..., None], *arguments: Any, leaves_changes: bool = True) -> None:
        with self._lock:
            self._call(lambda: change(*arguments))
            self._has_changes = leaves_changes

    @contextlib.contextmanager
    def _reading(self) -> Iterator[None]:
        """All that is asked meanwhile sees one commit."""
        with self._lock:
            try:
                self._call(self._core.hold)
                yield
            finally:
                self._core.release()


def _ids(ids: ArrayLike, count: int) -> Any:
    return _arrays.id_list(ids, count, is_wide=True)


def _read_boxes(value: Any, name: str, *widths: int) -> tuple[Floats, Any, bool]:
    """The boxes, an index that picks those to keep, and whether they are more than the bounds of other shapes."""
    geometries = _geometries(value)
    if geometries is None:
        return _arrays.table(value, name, *widths), slice(None), True
    boxes = _arrays.table(sys.modules["shapely"].bounds(geometries), name, *widths)
    return boxes, ~np.isnan(boxes[:, 0]), _are_their_bounds(geometries)


def _patiently(timeout: float, call: Callable[[], T]) -> T:
    deadline = time.monotonic() + timeout
    while True:
        try:
            return call()
        except BlockingIOError as error:
            if time.monotonic() >= deadline:
                raise TimeoutError(str(error)) from None
        time.sleep(_SECONDS_BETWEEN_TRIES)
