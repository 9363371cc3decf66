"""Hulls, heightfields and chains, which any number of shapes may share. None changes once it is made."""

import operator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _calls, _core
from ._arrays import Floats, Ints
from ._origin import origin_near, origin_of_bounds
from ._pickling import Pickled


def _finite_points(points: ArrayLike, *widths: int) -> Floats:
    """Those in 2D get a z of 0."""
    given = _arrays.table(points, "points", *widths)
    _arrays.refuse_any(~np.isfinite(given), "Point {} has a coordinate that is NaN or infinite.")
    return np.pad(given, ((0, 0), (0, 3 - given.shape[1])))


class Hull(Pickled):
    """The convex hull of points, of the shape (n, 3), or (n, 2) for a polygon in z = 0.

    With `max_corners`, it keeps that many corners at most: those that matter most. `deviation` is then how far the
    farthest point lies outside it. `vertices` and `faces` are its corners and triangles.
    """

    def __init__(self, points: ArrayLike, *, max_corners: int | None = None) -> None:
        given = _finite_points(points, 3, 2)
        self._max_corners = None if max_corners is None else operator.index(max_corners)
        if self._max_corners is not None and not 4 <= self._max_corners <= _core.MAX_KEPT_CORNERS:
            raise ValueError(f"`max_corners` must be from 4 to {_core.MAX_KEPT_CORNERS}, or None, not {max_corners}.")
        self._origin = origin_of_bounds(given)
        self._core = _calls.interruptibly(
            len(given), lambda: _core.Hull(given - self._origin, self._origin, self._max_corners or 0)
        )
        corners, triangles, deviation = self._core.data()
        self.points: Floats = _arrays.read_only(given)
        self.vertices: Floats = _arrays.read_only(corners.reshape(-1, 3) + self._origin)
        self.faces: Ints = _arrays.read_only(triangles.reshape(-1, 3))
        self.deviation: float = deviation

    def _save(self) -> dict[str, Any]:
        return {"points": self.points, "max_corners": self._max_corners}

    def _load(self, state: dict[str, Any]) -> None:
        Hull.__init__(self, **state)


class Heightfield(Pickled):
    """Terrain, with y up: `heights[row, column]` lies at x = column * cell_size[0] and z = row * cell_size[1].

    `cell_size` may be one number for both. `holes` has a row and a column fewer, and is true for cells to leave out.
    """

    def __init__(self, heights: ArrayLike, cell_size: ArrayLike = 1, *, holes: ArrayLike | None = None) -> None:
        given = _arrays.floats(heights, "heights")
        if given.ndim != 2 or min(given.shape) < 2:
            raise ValueError(f"`heights` must have two axes of 2 or more items, not the shape {given.shape}.")
        _arrays.refuse_any(~np.isfinite(given), "Row {} has a height that is NaN or infinite.")
        sizes = _arrays.spread(_arrays.floats(cell_size, "cell_size"), "cell_size", (2,))
        cells = (given.shape[0] - 1, given.shape[1] - 1)
        gaps = _arrays.spread(_arrays.floats(False if holes is None else holes, "holes") != 0, "holes", cells)
        with np.errstate(over="ignore"):
            low, high = given.min(), given.max()
            self._origin = origin_near(np.array([0, low / 2 + high / 2, 0]), high - low)
            level = self._origin[1]
            rounded, steps = (given - level).astype(np.float32), sizes.astype(np.float32)
        self._core = _calls.interruptibly(given.size, lambda: _core.Heightfield(rounded, steps, gaps, level))
        self.heights: Floats = _arrays.read_only(given)
        self.cell_size: Floats = _arrays.read_only(sizes)
        self.holes = _arrays.read_only(gaps)

    def heights_at(self, places: ArrayLike) -> Floats:
        """The height of the surface at each x and z. NaN in a hole and beside the grid."""
        given, shape = _arrays.rows(places, "places", 2)
        _arrays.refuse_any(np.isnan(given), "Place {} has a coordinate that is NaN.")
        with np.errstate(over="ignore"):
            return self._core.heights_at(given.astype(np.float32)).reshape(shape)[()]

    def _save(self) -> dict[str, Any]:
        return {"heights": self.heights, "cell_size": self.cell_size, "holes": self.holes}

    def _load(self, state: dict[str, Any]) -> None:
        Heightfield.__init__(self, **state)


class Chain(Pickled):
    """A line through points of the shape (n, 2), in z = 0, over whose joints 2D shapes slide without catching.

    It holds back only what is on its right as you go from point to point, so a floor goes from right to left.
    """

    def __init__(self, points: ArrayLike, *, loop: bool = False) -> None:
        given = _finite_points(points, 2)
        self.loop = bool(loop)
        self._origin = origin_of_bounds(given)
        self._core = _calls.interruptibly(
            len(given), lambda: _core.Chain(given - self._origin, self._origin, self.loop)
        )
        self.points: Floats = _arrays.read_only(given[:, :2].copy())

    def _save(self) -> dict[str, Any]:
        return {"points": self.points, "loop": self.loop}

    def _load(self, state: dict[str, Any]) -> None:
        Chain.__init__(self, **state)
