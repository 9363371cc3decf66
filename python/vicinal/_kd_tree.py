"""A kd-tree with scipy's interface."""

import itertools
import math
from functools import cached_property
from typing import Any, Literal, NoReturn, overload

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _calls, _core
from ._arrays import Floats, Ints
from ._neighbors import neighbor_list
from ._pickling import Pickled


def _check_metric(p: float, eps: float) -> None:
    if p != 2:
        raise NotImplementedError(f"vicinal.KDTree measures only Euclidean distances, p=2, and not p={p}.")
    _arrays.length(eps, "eps")


class KDTree(Pickled):
    """Points in 1 to 16 dimensions, with the calls and results of `scipy.spatial.KDTree`.

    `data` has the shape (n, m), and is copied. With `boxsize`, one length or one for each axis, distances wrap
    around: the points must lie from 0 to below it, and an axis with a length of 0 does not wrap.

    Results are exact and sorted, with ties going to the lower index. So `eps`, and the arguments that tune
    scipy's tree, are accepted and change nothing. A radius is compared with the distance as `query` gives it,
    where scipy compares squares. So it holds a point at just that distance, as on a lattice, which scipy may drop.
    """

    def __init__(
        self,
        data: ArrayLike,
        leafsize: int = 10,
        compact_nodes: bool = True,
        copy_data: bool = False,
        balanced_tree: bool = True,
        boxsize: ArrayLike | None = None,
        *,
        workers: int = 1,
    ) -> None:
        points = _arrays.floats(data, "data")
        if points.ndim != 2 or points.shape[1] == 0:
            raise ValueError(f"`data` must have the shape (n, m), not {points.shape}.")
        if points.shape[1] > _core.MAX_DIMENSIONS:
            raise ValueError(f"A kd-tree has at most {_core.MAX_DIMENSIONS} dimensions, not {points.shape[1]}.")
        if leafsize < 1:
            raise ValueError("`leafsize` must be at least 1.")
        periods = _arrays.floats(0 if boxsize is None else boxsize, "boxsize")
        periods = _arrays.spread(periods, "boxsize", points.shape[1:])
        threads = _calls.thread_count(workers)
        self._core = _calls.interruptibly(len(points), lambda: _core.KDTree(points, periods, threads))
        self.data: Floats = _arrays.read_only(points)
        self.n: int = points.shape[0]
        self.m: int = points.shape[1]
        self.leafsize = leafsize
        self.boxsize: Floats | None = None if boxsize is None else _arrays.read_only(periods)

    def _save(self) -> dict[str, Any]:
        return {"data": self.data, "leafsize": self.leafsize, "boxsize": self.boxsize}

    def _load(self, state: dict[str, Any]) -> None:
        KDTree.__init__(self, **state)

    def __repr__(self) -> str:
        return f"<vicinal.KDTree of {self.n} points in {self.m}D>"

    @cached_property
    def mins(self) -> Floats:
        """The least coordinate on each axis."""
        return self.data.min(axis=0) if self.n else np.zeros(self.m)

    @cached_property
    def maxes(self) -> Floats:
        """The greatest coordinate on each axis."""
        return self.data.max(axis=0) if self.n else np.zeros(self.m)

    def query(
        self,
        x: ArrayLike,
        k: ArrayLike = 1,
        eps: float = 0,
        p: float = 2,
        distance_upper_bound: float = math.inf,
        workers: int = 1,
    ) -> tuple[Any, Any]:
        """The distances and indices of the `k` points nearest to each of `x`, which has the shape (..., m).

        Both have the shape (..., k), without that last axis if `k` is 1. A list as `k` picks ranks, from 1.
        Only points nearer than `distance_upper_bound` count. A missing neighbour is `inf` away, with index `n`.
        """
        _check_metric(p, eps)
        points, shape = _arrays.rows(x, "x", self.m)
        wanted, ranks = _ranks(k)
        bound = _arrays.length(distance_upper_bound, "distance_upper_bound")
        reach = math.nextafter(bound, 0) if bound < math.inf else bound
        threads = _calls.thread_count(workers)
        _calls.check_result_count(len(points) * wanted)

        distances, indices = np.empty((len(points), wanted)), np.empty((len(points), wanted), np.int64)
        _calls.in_chunks(
            len(points), lambda at: self._core.nearest(points[at], wanted, reach, threads, distances[at], indices[at])
        )
        if bound == 0:
            distances[:], indices[:] = math.inf, self.n
        if ranks is not None:
            distances, indices = distances[:, ranks - 1], indices[:, ranks - 1]
        if ranks is not None or wanted > 1:
            shape += (distances.shape[1],)
        if not shape:
            return distances.item(), indices[0, 0]
        return distances.reshape(shape), indices.reshape(shape)

    def query_ball_point(
        self,
        x: ArrayLike,
        r: ArrayLike,
        p: float = 2,
        eps: float = 0,
        workers: int = 1,
        return_sorted: bool | None = None,
        return_length: bool = False,
    ) -> Any:
        """The indices of the points within `r` of each of `x`, its edge included. `r` may differ from ball to ball.

        For one point it is a sorted list, and for more an array of lists. `return_length` gives only their lengths.
        """
        _check_metric(p, eps)
        centers, shape = _arrays.rows(x, "x", self.m)
        threads = _calls.thread_count(workers)
        radii = _radii(r)
        if radii.ndim or return_length:
            radii = _arrays.spread(radii, "r", shape).reshape(-1)
        if return_length:
            parts = _calls.in_chunks(len(centers), lambda at: self._core.count_within(centers[at], radii[at], threads))
            return np.concatenate(parts).reshape(shape)[()]
        queries, indices = self._within(centers, radii, threads)
        found = indices.tolist()
        if not shape:
            return found
        ends = itertools.pairwise(np.searchsorted(queries, np.arange(len(centers) + 1)).tolist())
        return np.fromiter((found[start:end] for start, end in ends), object, len(centers)).reshape(shape)

    def query_ball_tree(self, other: "KDTree", r: float, p: float = 2, eps: float = 0) -> list[list[int]]:
        """For each point of this tree, the indices of those of `other` that are within `r`."""
        self._check_other(other)
        return list(other.query_ball_point(self.data, float(r), p, eps))

    @overload
    def query_pairs(
        self, r: float, p: float = 2, eps: float = 0, output_type: Literal["set"] = "set", *, workers: int = 1
    ) -> set[tuple[int, int]]: ...

    @overload
    def query_pairs(
        self, r: float, p: float = 2, eps: float = 0, *, output_type: Literal["ndarray"], workers: int = 1
    ) -> Ints: ...

    def query_pairs(
        self, r: float, p: float = 2, eps: float = 0, output_type: str = "set", *, workers: int = 1
    ) -> set[tuple[int, int]] | Ints:
        """The pairs (i, j) with i < j that are within `r`: a set, or a sorted array of the shape (n, 2)."""
        _check_metric(p, eps)
        if output_type not in ("set", "ndarray"):
            raise ValueError(f"`output_type` must be 'set' or 'ndarray', not {output_type!r}.")
        i, j = self._pairs(_arrays.length(r, "r"), workers)
        return set(zip(i.tolist(), j.tolist(), strict=True)) if output_type == "set" else np.stack([i, j], axis=1)

    def count_neighbors(
        self, other: "KDTree", r: ArrayLike, p: float = 2, weights: None = None, cumulative: bool = True
    ) -> Any:
        """How many pairs of a point of each tree are within `r`, which may be a list. Weights are not supported."""
        if weights is not None:
            raise NotImplementedError("vicinal.KDTree.count_neighbors takes no weights.")
        self._check_other(other)
        radii = _radii(r)
        counts = [int(other.query_ball_point(self.data, each, p, return_length=True).sum()) for each in radii.flat]
        if radii.ndim == 0:
            return counts[0]
        if not cumulative and (np.diff(radii) < 0).any():
            raise ValueError("`r` must not decrease unless the counts are cumulative.")
        return np.array(counts, np.int64) if cumulative else np.diff(counts, prepend=0)

    def sparse_distance_matrix(self, *arguments: Any, **options: Any) -> NoReturn:
        """Not supported."""
        raise NotImplementedError("vicinal.KDTree has no sparse_distance_matrix. query_ball_tree gives its pairs.")

    def _check_other(self, other: "KDTree") -> None:
        if not isinstance(other, KDTree):
            raise TypeError(f"`other` must be a vicinal.KDTree, not {type(other)}.")
        if other.m != self.m or not np.array_equal(other._periods(), self._periods()):
            raise ValueError("The two trees must have the same dimensions and `boxsize`.")

    def _periods(self) -> Floats:
        return np.zeros(self.m) if self.boxsize is None else self.boxsize

    def _within(self, centers: Floats, radii: Floats, threads: int) -> Ints:
        if radii.ndim == 0:
            return _calls.matches(len(centers), lambda at: self._core.within(centers[at], float(radii), threads))
        return _calls.matches(len(centers), lambda at: self._core.within_each(centers[at], radii[at], threads))

    def _pairs(self, radius: float, workers: int) -> tuple[Ints, Ints]:
        # A neighbour list is faster, but has a narrower range, and lists each image of a point that is in reach.
        periods = self._periods()
        largest = max(radius, periods.max(), self.maxes.max(), -self.mins.min())
        if self.m in (2, 3) and radius > 1e-30 and largest < 1e30 and (periods[periods > 0] > 2.5 * radius).all():
            i, j = neighbor_list(
                self.data, radius, periods, periods > 0, quantities="ij", inclusive=True, workers=workers
            )
            return i, j
        i, j = self._within(self.data, np.array(radius), _calls.thread_count(workers))
        return i[i < j], j[i < j]


def _ranks(k: ArrayLike) -> tuple[int, Ints | None]:
    """How many neighbours to find, and which of them to give if not all."""
    if isinstance(k, int):
        return _arrays.positive_count(k, "k"), None
    ranks = _arrays.integers(k, "k", np.int64, 2**31)
    if ranks.ndim > 1 or ranks.size == 0 or ranks.min() < 1:
        raise ValueError("`k` must be 1 or more, or a list of such ranks.")
    return int(ranks.max()), ranks if ranks.ndim else None


def _radii(r: ArrayLike) -> Floats:
    radii = _arrays.floats(r, "r")
    _arrays.refuse_any(~(radii >= 0), "Radius {} is negative or NaN.")
    return radii
