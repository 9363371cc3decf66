"""Arrays of shapes, for a scene."""

import copy
import math
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _calls, _core
from ._arrays import Floats, Ints
from ._geometry import Chain, Heightfield, Hull
from ._mesh import Mesh
from ._origin import origin_of_bounds
from ._pickling import Pickled
from ._proximity import Proximities, proximities_of


class MassProperties(NamedTuple):
    """Of shapes that are filled evenly, as they are placed."""

    volumes: Floats
    """(n,)"""
    masses: Floats
    """(n,)"""
    centers: Floats
    """(n, 3)"""
    inertias: Floats
    """(n, 3, 3): the tensors about the centres."""
    principal_inertias: Floats
    """(n, 3): the diagonals of the tensors along their principal axes."""
    principal_rotations: Floats
    """(n, 4): quaternions (x, y, z, w) that turn x, y and z to those axes."""


class MassProperties2D(NamedTuple):
    """Of what shapes cover when seen along z."""

    areas: Floats
    """(n,)"""
    masses: Floats
    """(n,)"""
    centers: Floats
    """(n, 2)"""
    inertias: Floats
    """(n,): for turning about the centres."""


class Compound(Pickled):
    """Shapes of any kinds but planes, placed and tested as one. They become its children, numbered in their order.

    A compound among them is replaced by its own children.
    """

    def __init__(self, children: "Shapes | Iterable[Shapes]") -> None:
        self._groups = [children] if isinstance(children, Shapes) else list(children)
        for group in self._groups:
            _require_type(group, "children", Shapes)
        centers = np.vstack([np.empty((0, 3)), *(group._centers() for group in self._groups)])
        _arrays.refuse_any(~np.isfinite(centers), "Child {} has a position that is NaN or infinite.")
        self._origin = origin_of_bounds(centers)
        self._core = _core.Compound([group._around(self._origin) for group in self._groups], self._origin)

    def __len__(self) -> int:
        return self._core.child_count()

    def parts(self, triangles: ArrayLike) -> tuple[Ints, Ints]:
        """The child and its triangle for the `triangles` of hits on this compound. Both are -1 for a miss."""
        given = np.asarray(triangles)
        numbers = _arrays.integers(
            np.where(given == -1, np.uint32(2**32 - 1), given), "triangles", np.uint32, 2**32 - 1
        )
        found = self._core.find_parts(numbers.reshape(-1)).reshape(*given.shape, 2)
        return found[..., 0].copy()[()], found[..., 1].copy()[()]

    def _save(self) -> dict[str, Any]:
        return {}

    def _load(self, state: dict[str, Any]) -> None:
        Compound.__init__(self, self._groups)


Geometry = Hull | Mesh | Heightfield | Compound | Chain


class Shapes:
    """Shapes of one kind in their places. Make them with `balls`, `boxes`, `planes` and the like.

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
    def cylinders(
        cls,
        centers: ArrayLike,
        half_heights: ArrayLike,
        radii: ArrayLike,
        rotations: Any = None,
        rounding: ArrayLike = 0,
    ) -> "Shapes":
        """Solid cylinders along y, turned and then moved. `rounding` makes one that much larger, with round rims."""
        return cls(_core.ShapeKind.CYLINDER, centers, rotations, rounding, _round_sizes(half_heights, radii))

    @classmethod
    def cones(
        cls,
        centers: ArrayLike,
        half_heights: ArrayLike,
        radii: ArrayLike,
        rotations: Any = None,
        rounding: ArrayLike = 0,
    ) -> "Shapes":
        """As `cylinders`, with the base at y = `-half_height` and the tip at y = `half_height`."""
        return cls(_core.ShapeKind.CONE, centers, rotations, rounding, _round_sizes(half_heights, radii))

    @classmethod
    def planes(cls, points: ArrayLike, normals: ArrayLike) -> "Shapes":
        """Solid half-spaces: all that lies behind a point, along a normal. A rotation in `Scene.move` turns y to it."""
        ups = _arrays.table(normals, "normals", 3)
        largest = np.abs(ups).max(axis=1, keepdims=True)
        _arrays.refuse_any(~(np.isfinite(largest) & (largest > 0)), "Normal {} is zero, NaN or infinite.")
        ups /= largest
        ups /= np.linalg.norm(ups, axis=1, keepdims=True)
        sides = np.cross(ups, np.where(np.abs(ups[:, 2:]) < 0.9, (0, 0, 1), (0, 1, 0)))
        sides /= np.linalg.norm(sides, axis=1, keepdims=True)
        return cls(_core.ShapeKind.PLANE, points, np.stack([sides, ups, np.cross(sides, ups)], axis=2))

    @classmethod
    def hulls(
        cls, hull: Hull, positions: ArrayLike = (0, 0, 0), rotations: Any = None, radii: ArrayLike = 0
    ) -> "Shapes":
        """Solid copies of one hull, turned and then moved."""
        _require_type(hull, "hull", Hull)
        return cls(_core.ShapeKind.HULL, positions, rotations, radii, source=hull)

    @classmethod
    def meshes(cls, mesh: Mesh, positions: ArrayLike = (0, 0, 0), rotations: Any = None) -> "Shapes":
        """Copies of one mesh, turned and then moved. A mesh is only its surface: what is inside does not touch it."""
        _require_type(mesh, "mesh", Mesh)
        return cls(_core.ShapeKind.MESH, positions, rotations, source=mesh)

    @classmethod
    def heightfields(
        cls, heightfield: Heightfield, positions: ArrayLike = (0, 0, 0), rotations: Any = None
    ) -> "Shapes":
        """Copies of one heightfield, turned and then moved. Like a mesh, it is only its surface."""
        _require_type(heightfield, "heightfield", Heightfield)
        return cls(_core.ShapeKind.HEIGHTFIELD, positions, rotations, source=heightfield)

    @classmethod
    def compounds(cls, compound: Compound, positions: ArrayLike = (0, 0, 0), rotations: Any = None) -> "Shapes":
        """Copies of one compound, turned and then moved."""
        _require_type(compound, "compound", Compound)
        return cls(_core.ShapeKind.COMPOUND, positions, rotations, source=compound)

    @classmethod
    def chains(cls, chain: Chain, positions: ArrayLike = (0, 0, 0), rotations: Any = None) -> "Shapes":
        """Copies of one chain, turned and then moved."""
        _require_type(chain, "chain", Chain)
        return cls(_core.ShapeKind.CHAIN, positions, rotations, source=chain)

    def signed_distance(self, targets: "Shapes", *, max_distance: float = math.inf, workers: int = 1) -> Proximities:
        """How each shape lies to its target; either side may be one for all. Here a closed mesh is a solid."""
        _require_type(targets, "targets", Shapes)
        reach, threads = _arrays.length(max_distance, "max_distance"), _calls.thread_count(workers)
        count = _common_count(self._rows, targets._rows)
        shapes, others = self._repeated(count), targets._repeated(count)
        # Each pair is measured around its own place. A plane's may be anywhere.
        origins = np.nan_to_num((others if self._kind == "PLANE" else shapes)._centers())

        def measure(at: slice) -> tuple[Ints, Floats]:
            return shapes._around(origins[at], at).signed_distances(others._around(origins[at], at), reach, threads)

        return proximities_of(_calls.in_chunks(count, measure), (count,), origins)

    def mass_properties(self, density: ArrayLike = 1) -> MassProperties:
        """Raises ValueError for a shape that encloses no volume, such as an open mesh."""
        rows = self._weigh(_core.Shapes.weigh, density).reshape(-1, 21)
        centers, inertias = rows[:, 2:5] + self._centers(), rows[:, 5:14].reshape(-1, 3, 3)
        return MassProperties(
            rows[:, 0].copy(), rows[:, 1].copy(), centers, inertias.copy(), rows[:, 14:17].copy(), rows[:, 17:].copy()
        )

    def mass_properties_2d(self, density: ArrayLike = 1) -> MassProperties2D:
        """For balls, capsules, boxes, hulls and compounds of those. `density` is the mass of a unit of area."""
        rows = self._weigh(_core.Shapes.weigh_2d, density).reshape(-1, 5)
        centers = rows[:, 2:4] + self._centers()[:, :2]
        return MassProperties2D(rows[:, 0].copy(), rows[:, 1].copy(), centers, rows[:, 4].copy())

    def _weigh(self, weigh: Callable[[_core.Shapes, Floats, int], Floats], density: ArrayLike) -> Floats:
        densities = _arrays.spread(_arrays.floats(density, "density"), "density", (len(self),))
        return np.concatenate(
            _calls.in_chunks(len(self), lambda at: weigh(self._around(np.zeros(3), at), densities[at], at.start))
        )

    def _repeated(self, count: int) -> "Shapes":
        repeated = copy.copy(self)
        repeated._rows = np.broadcast_to(self._rows, (count, self._rows.shape[1]))
        return repeated

    def _centers(self) -> Floats:
        transforms = self._rows[:, 4:].reshape(-1, 3, 4)
        with np.errstate(all="ignore"):
            return np.asarray(transforms @ np.append(np.zeros(3) if self._source is None else self._source._origin, 1))

    def _around(self, origin: Floats, chunk: slice = slice(None)) -> _core.Shapes:
        rows = self._rows[chunk].copy()
        rows[:, 7::4] -= origin
        return _core.Shapes(_core.ShapeKind[self._kind], self._source._core if self._source else None, rows)


def _require_type(value: object, name: str, wanted: type) -> None:
    if not isinstance(value, wanted):
        raise TypeError(f"`{name}` must be a vicinal.{wanted.__name__}, not {type(value)}.")


def _round_sizes(half_heights: ArrayLike, radii: ArrayLike) -> Floats:
    heights, widths = _arrays.floats(half_heights, "half_heights").ravel(), _arrays.floats(radii, "radii").ravel()
    _common_count(heights, widths)
    return np.column_stack(np.broadcast_arrays(widths, heights, widths))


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
