"""A triangle mesh."""

import math
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _calls, _core, _hits
from ._arrays import Floats, Ints
from ._errors import at_index
from ._frustum import Frustum, rows_around
from ._origin import bounds_of, origin_near, origin_of_bounds
from ._pickling import Pickled

_FLOAT_STEP = 2.0**-23

# What is fewer steps of `float` across than this has lost its shape.
_MIN_STEPS = 32

# Placing a vertex rounds it about this often.
_PLACING_STEPS = 3

ClashKind = Literal["none", "near", "touch", "overlap", "contains", "within", "duplicate"]


class ClosestPoints(NamedTuple):
    """In the order of `trimesh.proximity.closest_point`. An empty mesh gives NaN, `inf` and -1."""

    points: Floats
    distances: Floats
    triangles: Ints


class RayHits(NamedTuple):
    """A miss has the triangle -1, the distance `inf`, and NaN for the rest. A normal leaves the triangle's front."""

    triangles: Ints
    distances: Floats
    points: Floats
    normals: Floats


class Clash(NamedTuple):
    """How two meshes meet, and a point where they do. With the kind "none", the distance is `inf` and the point NaN."""

    kind: ClashKind
    distance: float
    point: Floats


class Mesh(Pickled):
    """Triangles, from an object with `vertices` and `faces` such as trimesh's, or from those two arrays.

    The mesh may lie anywhere, and may be open or cross itself. It is searched in `float` around its own middle, and
    distances and points are then worked out in `float64`. If it has detail that is too fine for that, it raises
    ValueError, unless `tolerance` says that rounding by that much does no harm.
    """

    def __init__(
        self, vertices: Any, faces: ArrayLike | None = None, *, tolerance: float = 0, workers: int = 1
    ) -> None:
        if faces is None:
            if not (hasattr(vertices, "vertices") and hasattr(vertices, "faces")):
                raise TypeError("Give vertices and faces, or one object that has both. A trimesh.Scene has `to_mesh`.")
            vertices, faces = vertices.vertices, vertices.faces
        points = _arrays.table(vertices, "vertices", 3)
        corners = _arrays.integers(faces, "faces", np.uint32, _arrays.MAX_ID)
        if corners.shape != (0,) and (corners.ndim != 2 or corners.shape[1] != 3):
            raise ValueError(f"`faces` must be triangles, of the shape (n, 3), not {corners.shape}.")
        corners = corners.reshape(-1, 3)
        _arrays.refuse_any(~np.isfinite(points), "Vertex {} has a coordinate that is NaN or infinite.")
        self._tolerance = _arrays.length(tolerance, "tolerance")
        used = _without_strays(points, corners)
        self._origin = origin_of_bounds(used)
        self._bounds = bounds_of(used) if len(used) else (self._origin, self._origin)
        local, threads = used - self._origin, _calls.thread_count(workers)
        self._core = _calls.interruptibly(len(corners), lambda: _core.Mesh(local, corners, self._origin, threads))
        _check_detail(local, corners, self._tolerance)
        self.vertices: Floats = _arrays.read_only(points)
        self.faces: Ints = _arrays.read_only(corners.astype(np.int64))

    def _save(self) -> dict[str, Any]:
        return {"vertices": self.vertices, "faces": self.faces, "tolerance": self._tolerance}

    def _load(self, state: dict[str, Any]) -> None:
        Mesh.__init__(self, **state)

    def __repr__(self) -> str:
        return f"<vicinal.Mesh of {len(self.faces)} triangles>"

    def closest_points(self, points: ArrayLike, *, workers: int = 1) -> ClosestPoints:
        """The point of the surface that is nearest to each of `points`, which has the shape (..., 3)."""
        local, shape = self._local(points)
        threads = _calls.thread_count(workers)
        hits = _hits.find_hits(shape, 1, self._origin, lambda at: self._core.closest(local[at], threads))
        return ClosestPoints(hits.points, hits.distances, hits.triangles)

    def signed_distance(
        self, points: ArrayLike, *, sign: Literal["inside", "behind"] | None = None, workers: int = 1
    ) -> Floats:
        """The distance to the nearest triangle, negative inside as in libigl. trimesh has the opposite sign.

        `sign` says what is negative: what is "inside" as for `contains`, or "behind" the nearest triangles as their
        normals have it. The default is the first for a closed mesh, and the second for an open one such as terrain.
        """
        if sign not in (None, "inside", "behind"):
            raise ValueError(f"`sign` must be 'inside', 'behind' or None, not {sign!r}.")
        has_solids, has_sheets, is_wound_alike = self._core.describe()
        if sign is None and has_solids and has_sheets:
            raise ValueError("The mesh has both solids and open sheets, so choose `sign`: 'inside' or 'behind'.")
        if sign == "inside" or (sign is None and not has_sheets):
            return self._measure(
                points, workers, lambda local, threads: self._core.distances_to_solids(local, False, threads)
            )
        if not is_wound_alike:
            raise ValueError("Neighbouring triangles face opposite ways. Mend their normals, or give sign='inside'.")
        return self._measure(points, workers, self._core.distances_to_fronts)

    def contains(self, points: ArrayLike, *, workers: int = 1) -> NDArray[np.bool_]:
        """Whether each point is inside or on the surface. Small holes and flipped triangles do no harm."""
        return (
            self._measure(points, workers, lambda local, threads: self._core.distances_to_solids(local, True, threads))
            <= 0
        )

    def cast_rays(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        *,
        k: int = 1,
        min_distance: ArrayLike = 0,
        max_distance: ArrayLike = math.inf,
        workers: int = 1,
    ) -> RayHits:
        """The first hit of each ray, or along one more axis its first `k`. No ray slips through a seam.

        Origins and directions are broadcast against each other. Distances are lengths, however long a direction is.
        """
        rays, shape = _hits.ray_rows(origins, directions, min_distance, max_distance, self._origin)
        wanted, threads = _arrays.positive_count(k, "k"), _calls.thread_count(workers)
        hits = _hits.find_hits(shape, wanted, self._origin, lambda at: self._core.cast_rays(rays[at], wanted, threads))
        return RayHits(hits.triangles, hits.distances, hits.points, hits.normals)

    def clash(
        self,
        other: "Mesh",
        transform: ArrayLike | None = None,
        other_transform: ArrayLike | None = None,
        *,
        clearance: float = 0,
        tolerance: float = 0,
    ) -> Clash:
        """How this mesh meets another, each placed by a 4 by 4 transform. What a mesh encloses counts as solid.

        The kind is "none"; "near", if they are apart by at most `clearance`; "touch", if they share only surface;
        "overlap"; "contains" or "within", as this one is the outer or the inner; or "duplicate". Surfaces within
        `tolerance` of each other coincide, and so do those that `float` cannot tell apart.
        """
        if not isinstance(other, Mesh):
            raise TypeError(f"`other` must be a vicinal.Mesh, not {type(other)}.")
        clearance, tolerance = _arrays.length(clearance, "clearance"), _arrays.length(tolerance, "tolerance")
        if not len(self.faces) or not len(other.faces):
            return Clash("none", math.inf, np.full(3, math.nan))
        parts = [_Placed(self, transform, "transform"), _Placed(other, other_transform, "other_transform")]
        smaller = min(parts, key=lambda part: part.size)
        origin = origin_near(smaller.center, smaller.size)
        gap = float(np.linalg.norm(parts[0].center - parts[1].center)) - parts[0].size - parts[1].size
        blur = sum(part.blur(origin) for part in parts)
        if gap <= blur and blur > tolerance and 0 < smaller.size < _MIN_STEPS * blur:
            raise ValueError(f"One mesh is too small beside the other for float. Give a `tolerance` of {blur:.2g}.")
        a, b = (part.shapes(origin) for part in parts)
        kind, distance, point, is_inner = _calls.interruptibly(
            len(self.faces) + len(other.faces), lambda: _core.clash(a, b, clearance, tolerance + blur)
        )
        kind = "within" if kind == "contains" and is_inner else kind
        return Clash(cast(ClashKind, kind), distance, point + (math.nan if kind == "none" else origin))

    def cull(self, frustum: Frustum, *, back_faces: bool = False) -> Ints:
        """The triangles that may be visible. `back_faces=True` also drops those that face away from the eye."""
        return self._core.cull(rows_around(frustum, self._origin), bool(back_faces))

    def _local(self, points: ArrayLike) -> tuple[Floats, tuple[int, ...]]:
        local, shape = _arrays.rows(points, "points", 3)
        local -= self._origin
        return local, shape

    def _measure(self, points: ArrayLike, workers: int, measure: Callable[[Floats, int], Floats]) -> Floats:
        local, shape = self._local(points)
        threads = _calls.thread_count(workers)
        parts = _calls.in_chunks(len(local), lambda at: measure(local[at], threads))
        return np.concatenate(parts).reshape(shape)[()]


def _without_strays(points: Floats, faces: NDArray[np.uint32]) -> Floats:
    """Puts the vertices that no triangle uses on one that is used, so that they widen no bounds."""
    is_used = np.zeros(len(points), bool)
    is_used[faces[faces < len(points)]] = True
    return points if is_used.all() else np.where(is_used[:, None], points, points[is_used.argmax()])


def _check_detail(local: Floats, faces: NDArray[np.uint32], tolerance: float) -> None:
    """A speck between larger triangles is harmless. A vertex that has only specks around it is lost detail."""
    steps = np.maximum(np.maximum.reduce([np.abs(column) for column in local.T]) * _FLOAT_STEP, 2.0**-149)
    first, second, third = (np.ascontiguousarray(column, np.intp) for column in faces.T)
    sizes = np.zeros(len(faces))
    for column in local.T:
        start = column[first]
        np.maximum(sizes, np.maximum(np.abs(column[second] - start), np.abs(column[third] - start)), out=sizes)
    is_sharp = (sizes >= _MIN_STEPS * steps[first]) | (steps[first] / 2 <= tolerance)
    specks = np.flatnonzero(~is_sharp & (sizes > 0))
    if len(specks) == 0:
        return
    # By position, since triangles need not share their vertices.
    places = np.unique(local.astype(np.float32), axis=0, return_inverse=True)[1].reshape(-1)
    is_held = np.zeros(len(local), bool)
    is_held[places[faces[is_sharp]]] = True
    lost = specks[~is_held[places[faces[specks]]].all(axis=1)]
    if len(lost):
        message = (
            f"Triangle {lost[0]} is {sizes[lost[0]]:.2g} across, which float cannot hold in a mesh this large. "
            f"Split the mesh, or give a `tolerance` of {0.55 * steps.max():.2g}."
        )
        raise at_index(ValueError(message), lost[0])


class _Placed:
    """A mesh in its place, and a ball around it."""

    def __init__(self, mesh: Mesh, transform: ArrayLike | None, name: str) -> None:
        matrix = np.eye(4) if transform is None else _arrays.floats(transform, name)
        if matrix.shape != (4, 4) or not np.isfinite(matrix).all() or (matrix[3] != (0, 0, 0, 1)).any():
            raise ValueError(f"`{name}` must be 4 by 4 finite numbers, with 0, 0, 0, 1 as the last row.")
        self.mesh, self.linear, self.position = mesh, matrix[:3, :3], matrix[:3, 3]
        low, high = mesh._bounds
        self.center = self.linear @ (low / 2 + high / 2) + self.position
        self.size = float(np.linalg.norm(np.abs(self.linear) @ (high - low))) / 2
        self.reach = np.abs(self.linear) @ np.maximum(np.abs(low - mesh._origin), np.abs(high - mesh._origin))

    def blur(self, origin: Floats) -> float:
        """The most that rounding moves a vertex."""
        offset = self.position - origin + self.linear @ self.mesh._origin
        return _PLACING_STEPS * _FLOAT_STEP / 2 * float((self.reach + np.abs(offset)).max())

    def shapes(self, origin: Floats) -> _core.Shapes:
        row = np.concatenate([np.zeros(4), np.column_stack([self.linear, self.position - origin]).reshape(-1)])
        return _core.Shapes(_core.ShapeKind.MESH, self.mesh._core, row[None])
