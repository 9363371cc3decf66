"""Arrays of shapes, for a scene."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _calls, _core
from ._arrays import Floats
from ._mesh import Mesh
from ._origin import origin_of_bounds
from ._pickling import Pickled


class Hull(Pickled):
    """The convex hull of points, of the shape (n, 3), for any number of shapes to share."""

    def __init__(self, points: ArrayLike) -> None:
        given = _arrays.table(points, "points", 3)
        _arrays.refuse_any(~np.isfinite(given), "Point {} has a coordinate that is NaN or infinite.")
        self._origin = origin_of_bounds(given)
        self._core = _calls.interruptibly(len(given), lambda: _core.Hull(given - self._origin, self._origin))
        self.points: Floats = _arrays.read_only(given)

    def _save(self) -> dict[str, Any]:
        return {"points": self.points}

    def _load(self, state: dict[str, Any]) -> None:
        Hull.__init__(self, **state)


Geometry = Hull | Mesh


class Shapes:
    """Shapes of one kind in their places. Make them with `balls`, `capsules`, `boxes`, `hulls` or `meshes`.

    Each argument is one value for all, or one for each. `rotations` are quaternions (x, y, z, w), 3 by 3 matrices,
    or a scipy `Rotation`. A matrix may also scale, though only evenly for a shape with a radius.
    """

    def __init__(
        self,
        kind: _core.ShapeKind,
        positions: ArrayLike,
        rotations: Any = None,
        radii: ArrayLike = 0,
        half_sizes: ArrayLike = (0, 0, 0),
        source: Geometry | None = None,
    ) -> None:
        columns = [
            _arrays.floats(radii, "radii").reshape(-1, 1),
            _arrays.table(half_sizes, "half sizes", 3),
            transform_rows(positions, rotations),
        ]
        count = _common_count(*columns)
        self._rows = np.hstack([np.broadcast_to(column, (count, column.shape[1])) for column in columns])
        self._kind, self._source = kind.name, source

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        return f"<vicinal.Shapes: {len(self)} of the kind {self._kind.lower()}>"

    @classmethod
    def balls(cls, centers: ArrayLike, radii: ArrayLike) -> "Shapes":
        """Solid balls."""
        return cls(_core.ShapeKind.BALL, centers, radii=radii)

    @classmethod
    def capsules(cls, centers: ArrayLike, half_axes: ArrayLike, radii: ArrayLike, rotations: Any = None) -> "Shapes":
        """The points within a radius of the segment from `-half_axis` to `half_axis`, turned and then moved."""
        return cls(_core.ShapeKind.CAPSULE, centers, rotations, radii, half_axes)

    @classmethod
    def boxes(cls, centers: ArrayLike, half_sizes: ArrayLike, rotations: Any = None, radii: ArrayLike = 0) -> "Shapes":
        """Solid boxes. A radius makes one that much larger, with round edges."""
        return cls(_core.ShapeKind.BOX, centers, rotations, radii, half_sizes)

    @classmethod
    def hulls(
        cls, hull: Hull, positions: ArrayLike = (0, 0, 0), rotations: Any = None, radii: ArrayLike = 0
    ) -> "Shapes":
        """Solid copies of one hull, turned and then moved."""
        if not isinstance(hull, Hull):
            raise TypeError(f"`hull` must be a vicinal.Hull, not {type(hull)}.")
        return cls(_core.ShapeKind.HULL, positions, rotations, radii, source=hull)

    @classmethod
    def meshes(cls, mesh: Mesh, positions: ArrayLike = (0, 0, 0), rotations: Any = None) -> "Shapes":
        """Copies of one mesh, turned and then moved. A mesh is only its surface: what is inside does not touch it."""
        if not isinstance(mesh, Mesh):
            raise TypeError(f"`mesh` must be a vicinal.Mesh, not {type(mesh)}.")
        return cls(_core.ShapeKind.MESH, positions, rotations, source=mesh)

    def _centers(self) -> Floats:
        transforms = self._rows[:, 4:].reshape(-1, 3, 4)
        with np.errstate(all="ignore"):
            return np.asarray(transforms @ np.append(self._source._origin if self._source else np.zeros(3), 1))

    def _around(self, origin: Floats, chunk: slice = slice(None)) -> _core.Shapes:
        rows = self._rows[chunk].copy()
        rows[:, 7::4] -= origin
        return _core.Shapes(_core.ShapeKind[self._kind], self._source._core if self._source else None, rows)


def _common_count(*columns: Floats) -> int:
    counts = {len(column) for column in columns} - {1}
    if len(counts) > 1:
        raise ValueError(f"The arrays must be equally long, or hold one value for all; they hold {sorted(counts)}.")
    return counts.pop() if counts else 1


def transform_rows(positions: ArrayLike, rotations: Any) -> Floats:
    """The 12 numbers of each transform."""
    places, matrices = _arrays.table(positions, "positions", 3), _matrices(rotations)
    transforms = np.empty((_common_count(places, matrices), 3, 4))
    transforms[:, :, :3], transforms[:, :, 3] = matrices, places
    return transforms.reshape(-1, 12)


def _matrices(rotations: Any) -> Floats:
    if rotations is None:
        return np.eye(3)[None]
    given = _arrays.floats(rotations.as_matrix() if hasattr(rotations, "as_matrix") else rotations, "rotations")
    if given.ndim in (2, 3) and given.shape[-2:] == (3, 3):
        return given.reshape(-1, 3, 3)
    if given.ndim not in (1, 2) or given.shape[-1] != 4:
        raise ValueError(f"`rotations` must have the shape (n, 4) or (n, 3, 3), not {given.shape}.")
    given = given.reshape(-1, 4)
    squares = np.einsum("ij,ij->i", given, given)
    _arrays.refuse_any(~(np.isfinite(squares) & (squares > 0)), "Rotation {} is zero, NaN or infinite.")
    x, y, z, w = given.T * np.sqrt(2 / squares)
    rows = [
        [1 - y * y - z * z, x * y - z * w, x * z + y * w],
        [x * y + z * w, 1 - x * x - z * z, y * z - x * w],
        [x * z - y * w, y * z + x * w, 1 - x * x - y * y],
    ]
    return np.moveaxis(np.array(rows), 2, 0)
