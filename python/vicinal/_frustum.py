"""What a camera sees."""

import math
from collections.abc import Callable
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _calls, _core
from ._arrays import Floats, Ints


class Frustum:
    """The points p with `normal @ p + offset >= 0` for each of up to 16 planes, given as rows (*normal, offset).

    Culling never drops what is visible, but may keep what lies just outside an edge. `World`, `Scene` and `Mesh`
    have a `cull` too.
    """

    def __init__(self, planes: ArrayLike) -> None:
        given = _arrays.table(planes, "planes", 4)
        if len(given) > _core.MAX_PLANES:
            raise ValueError(f"A frustum has at most {_core.MAX_PLANES} planes, not {len(given)}.")
        _arrays.refuse_any(~np.isfinite(given), "Plane {} has a number that is NaN or infinite.")
        # The planes and then the eye, around the origin.
        self._rows = np.vstack([given, np.zeros(4)])
        self._origin = np.linalg.lstsq(given[:, :3], -given[:, 3], rcond=None)[0] if len(given) else np.zeros(3)
        self._rows[:-1, 3] += given[:, :3] @ self._origin

    @classmethod
    def from_camera(
        cls,
        eye: ArrayLike,
        target: ArrayLike,
        up: ArrayLike = (0, 1, 0),
        *,
        field_of_view: float = 60,
        aspect: float = 4 / 3,
        near: float = 0,
        far: float = math.inf,
        parallel_height: float = 0,
    ) -> "Frustum":
        """`field_of_view` is vertical, in degrees. With a `parallel_height`, the view is orthographic."""
        origin = _arrays.spread(_arrays.floats(eye, "eye"), "eye", (3,))
        ahead = _arrays.spread(_arrays.floats(target, "target"), "target", (3,)) - origin
        directions = np.stack([ahead, _arrays.spread(_arrays.floats(up, "up"), "up", (3,))])
        if not (field_of_view > 0 and aspect > 0 and far > 0):
            raise ValueError("`field_of_view`, `aspect` and `far` must be above 0.")
        return cls._of(_core.frustum_from_camera(directions, field_of_view, aspect, near, far, parallel_height), origin)

    @classmethod
    def from_matrix(
        cls, matrix: ArrayLike, clip_space: Literal["opengl", "direct3d", "vulkan"] = "opengl"
    ) -> "Frustum":
        """From the view-projection matrix for which `matrix @ (x, y, z, 1)` is in clip space."""
        rows = _arrays.floats(matrix, "matrix")
        if rows.shape != (4, 4) or not np.isfinite(rows).all():
            raise ValueError("`matrix` must be 4 by 4 finite numbers.")
        if clip_space not in ("opengl", "direct3d", "vulkan"):
            raise ValueError(f"`clip_space` must be 'opengl', 'direct3d' or 'vulkan', not {clip_space!r}.")
        # These vanish at the eye, or in the middle of a parallel view. From there the translation fits `float`.
        central = rows[[0, 1, 3 if rows[3, :3].any() else 2]]
        origin = np.linalg.lstsq(central[:, :3], -central[:, 3], rcond=None)[0]
        rows[:, 3] += rows[:, :3] @ origin
        return cls._of(_core.frustum_from_matrix(rows.astype(np.float32), clip_space != "opengl"), origin)

    @classmethod
    def _of(cls, numbers: Floats, origin: Floats) -> "Frustum":
        frustum = cls.__new__(cls)
        frustum._rows, frustum._origin = numbers.reshape(-1, 4), origin
        return frustum

    @property
    def planes(self) -> Floats:
        """A row (*normal, offset) for each plane."""
        return self._around(np.zeros(3))[:-1]

    def cull_boxes(self, boxes: ArrayLike, *, workers: int = 1) -> Ints:
        """The positions of the boxes, of the shape (n, 6), that may be visible."""
        return self._cull(_core.cull_boxes, _arrays.table(boxes, "boxes", 6) - np.tile(self._origin, 2), workers)

    def cull_balls(self, centers: ArrayLike, radii: ArrayLike = 0, *, workers: int = 1) -> Ints:
        """The positions of the balls, or points, that may be visible."""
        points = _arrays.table(centers, "centers", 3) - self._origin
        sizes = _arrays.spread(_arrays.floats(radii, "radii"), "radii", (len(points),))
        return self._cull(_core.cull_balls, np.column_stack([points, sizes]), workers)

    def _cull(self, cull: Callable[[Floats, Floats, int], Ints], items: Floats, workers: int) -> Ints:
        threads = _calls.thread_count(workers)
        return np.concatenate(_calls.in_chunks(len(items), lambda at: cull(self._rows, items[at], threads) + at.start))

    def _around(self, origin: Floats) -> Floats:
        rows, offset = self._rows.copy(), origin - self._origin
        rows[:-1, 3] += rows[:-1, :3] @ offset
        rows[-1, :3] -= rows[-1, 3] * offset
        return rows


def rows_around(frustum: Frustum, origin: Floats) -> Floats:
    if not isinstance(frustum, Frustum):
        raise TypeError(f"`frustum` must be a vicinal.Frustum, not {type(frustum)}.")
    return frustum._around(origin)
