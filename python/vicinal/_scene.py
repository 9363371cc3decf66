"""Moving shapes, their pairs and their contacts."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _calls, _core, _hits
from ._arrays import Floats, Ints
from ._bodies import Bodies, filter_of, option_rows
from ._origin import origin_of_crowd
from ._proximity import IMPACT_STATES, Impacts, Proximities, proximities_of
from ._shapes import Geometry, Shapes, transform_rows


class SceneHits(NamedTuple):
    """A miss has the id -1, the distance `inf`, and NaN for the rest.

    `triangles` is -1 on a convex shape or a plane, the segment on a chain, and for `Compound.parts` on a compound.
    """

    ids: Ints
    triangles: Ints
    distances: Floats
    points: Floats
    normals: Floats


class Manifolds(NamedTuple):
    """Contact manifolds, each of one to four points that share a normal. Points beyond its count are NaN."""

    pairs: Ints
    """(n, 2): the ids a < b. A shape and a mesh have a manifold for each distinct normal."""
    normals: Floats
    """(n, 3): from a to b."""
    counts: Ints
    """(n,)"""
    points: Floats
    """(n, 4, 3): on a. That on b is at `point - depth * normal`."""
    depths: Floats
    """(n, 4): negative across a gap within the margin."""
    features: Ints
    """(n, 4): the same while the same parts touch."""
    carried: Floats
    """(n, 4, 3): what `Scene.carry` gave the point, and zero for a new one."""
    triangles: Ints
    """(n, 2): of a and of b, under the deepest point; -1 for a shape that is no mesh."""
    children: Ints
    """(n, 2): of a and of b; -1 for a shape that is no compound."""


class Scene(Bodies[_core.Scene]):
    """Moving shapes in; the pairs that touch or come within `margin`, with their events and contacts, out.

    It works in `float` around `origin`, which by default is near the first shapes added. A shape so far from there
    that rounding could move it by more than `tolerance`, or else by 1/256 of its size, raises ValueError.
    Ids and options are as for a `World`. Queries see the shapes as they were last given, and only those in one of
    `layers`, unless that is 0, and none of `skip_group`.
    """

    def __init__(
        self,
        *,
        margin: float = 0,
        manifolds: bool = False,
        origin: ArrayLike | None = None,
        tolerance: float = 0,
        max_pairs: int = 100_000_000,
        workers: int = 1,
    ) -> None:
        margin, tolerance = _arrays.length(margin, "margin"), _arrays.length(tolerance, "tolerance")
        max_pairs, self._threads = _arrays.positive_count(max_pairs, "max_pairs"), _calls.thread_count(workers)
        super().__init__(_core.Scene(margin, bool(manifolds), tolerance, max_pairs, self._threads))
        self._chosen_origin = (
            None if origin is None else _arrays.spread(_arrays.floats(origin, "origin"), "origin", (3,))
        )
        if not np.isfinite(self._origin).all():
            raise ValueError("`origin` must be finite.")
        self._options = dict(
            margin=margin, manifolds=manifolds, tolerance=tolerance, max_pairs=max_pairs, workers=workers
        )
        self._sources: dict[int, Geometry] = {}  # For pickles, by the names that the saved bytes have.

    @property
    def _origin(self) -> Floats:
        return np.zeros(3) if self._chosen_origin is None else self._chosen_origin

    def _save(self) -> dict[str, Any]:
        with self._lock:
            options = {**self._options, "origin": self._chosen_origin}
            return {"saved": self._core.save().tobytes(), "sources": dict(self._sources), "options": options}

    def _load(self, state: dict[str, Any]) -> None:
        Scene.__init__(self, **state["options"])
        names, sources = np.array(list(state["sources"]), np.uint64), state["sources"].values()
        self._core.load(np.frombuffer(state["saved"], np.uint8), names, [source._core for source in sources])
        self._sources = {source._core.name: source for source in sources}

    def add(
        self,
        ids: ArrayLike,
        shapes: Shapes,
        *,
        static: ArrayLike = False,
        group: ArrayLike = 0,
        layers: ArrayLike = 1,
        ignored_layers: ArrayLike = 0,
        sensor: bool = False,
    ) -> None:
        """Adds shapes, all or none. A `sensor` gives pairs and events, but no manifolds."""
        numbers = _arrays.id_list(ids, _count_of(shapes))
        options = option_rows(len(shapes), static, group, layers, ignored_layers)
        with self._lock:
            is_first = self._chosen_origin is None and len(shapes) > 0
            if is_first:
                self._chosen_origin = origin_of_crowd(shapes._centers())
            if shapes._source:
                self._sources[shapes._source._core.name] = shapes._source
            try:
                self._core.add(numbers, shapes._around(self._origin), options, bool(sensor))
            finally:
                if is_first and len(self) == 0:
                    self._chosen_origin = None

    def move(self, ids: ArrayLike, positions: ArrayLike, rotations: Any = None) -> None:
        """Puts shapes in new places, given as to `Shapes`. Without `rotations`, they keep the ones they have."""
        numbers = _arrays.id_list(ids)
        transforms = _arrays.spread(transform_rows(positions, rotations), "positions", (len(numbers), 12))
        with self._lock:
            transforms[:, 3::4] -= self._origin
            self._core.move(numbers, transforms, rotations is None)

    def exclude_pairs(self, pairs: ArrayLike) -> None:
        """Keeps the two shapes of each pair from pairing, as for bodies that share a joint."""
        with self._lock:
            self._core.exclude_pairs(_id_pairs(pairs))

    def include_pairs(self, pairs: ArrayLike) -> None:
        """Undoes `exclude_pairs`."""
        with self._lock:
            self._core.include_pairs(_id_pairs(pairs))

    def update(self) -> None:
        """Brings the pairs, the events and the manifolds up to date."""
        with self._lock:
            for name in self._core.update():
                self._sources.pop(name, None)

    def manifolds(self, pairs: ArrayLike | None = None) -> Manifolds:
        """The manifolds of the pairs in which a shape changed in the last update, or else of the `pairs` given.

        So `scene.manifolds(scene.pairs)` includes the pairs at rest.
        """
        self._require_manifolds()
        wanted = _id_pairs([] if pairs is None else pairs)
        with self._lock:
            ids, numbers = self._core.manifolds(wanted, pairs is None)
            origin = self._origin
        ids, numbers = ids.reshape(-1, 11), numbers.reshape(-1, 31)
        points = numbers[:, 3:].reshape(-1, 4, 7).copy()
        points[np.arange(4) >= ids[:, 6:7], :4] = math.nan
        return Manifolds(
            pairs=ids[:, 0:2].copy(),
            normals=numbers[:, :3].copy(),
            counts=ids[:, 6].copy(),
            points=points[..., :3] + origin,
            depths=points[..., 3].copy(),
            features=ids[:, 7:].copy(),
            carried=points[..., 4:].copy(),
            triangles=ids[:, 2:4].copy(),
            children=ids[:, 4:6].copy(),
        )

    def carry(self, values: ArrayLike) -> None:
        """Stores three `float32` numbers, such as impulses, with each point of `manifolds()` while it lasts."""
        self._require_manifolds()
        given = _arrays.floats(values, "values")
        if given.shape[1:] != (4, 3):
            raise ValueError(f"`values` must have the shape (n, 4, 3), not {given.shape}.")
        with self._lock:
            self._core.carry(given.reshape(-1, 12).astype(np.float32))

    def query(self, shapes: Shapes, *, layers: int = 0, skip_group: int = 0) -> Ints:
        """What each of `shapes` overlaps, of the shape (2, n): the position of a shape, above each id."""
        seen = (*filter_of(layers, skip_group), self._threads)
        with self._lock:
            return _calls.matches(
                _count_of(shapes), lambda at: self._core.overlaps(shapes._around(self._origin, at), *seen)
            )

    def cast_rays(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        *,
        k: int = 1,
        min_distance: ArrayLike = 0,
        max_distance: ArrayLike = math.inf,
        layers: int = 0,
        skip_group: int = 0,
    ) -> SceneHits:
        """As `Mesh.cast_rays`. A solid gives a hit where a ray enters it, and one where it leaves."""
        wanted, seen = _arrays.positive_count(k, "k"), (*filter_of(layers, skip_group), self._threads)
        with self._lock:
            rays, shape = _hits.ray_rows(origins, directions, min_distance, max_distance, self._origin)
            hits = _hits.find_hits(
                shape, wanted, self._origin, lambda at: self._core.cast_rays(rays[at], wanted, *seen)
            )
        return SceneHits(*hits)

    def closest_points(
        self, points: ArrayLike, *, k: int = 1, max_distance: float = math.inf, layers: int = 0, skip_group: int = 0
    ) -> SceneHits:
        """The closest point of the nearest shape, or along one more axis of the `k` nearest.

        A point inside a solid is its own closest point.
        """
        local, shape = _arrays.rows(points, "points", 3)
        wanted, reach = _arrays.positive_count(k, "k"), _arrays.length(max_distance, "max_distance")
        seen = (*filter_of(layers, skip_group), self._threads)
        with self._lock:
            local -= self._origin
            hits = _hits.find_hits(
                shape, wanted, self._origin, lambda at: self._core.closest(local[at], reach, wanted, *seen)
            )
        return SceneHits(*hits)

    def sweep(
        self, shapes: Shapes, motions: ArrayLike, *, skin: float = 0, layers: int = 0, skip_group: int = 0
    ) -> SceneHits:
        """What first stops each convex shape as it moves by its motion, and how far it gets. It stops `skin` short."""
        shape, skin = (_count_of(shapes),), _arrays.length(skin, "skin")
        moves = _arrays.spread(_arrays.table(motions, "motions", 3), "motions", (*shape, 3))
        seen = (*filter_of(layers, skip_group), self._threads)
        with self._lock:
            origin = self._origin
            hits = _hits.find_hits(
                shape, 1, origin, lambda at: self._core.sweep(shapes._around(origin, at), moves[at], skin, *seen)
            )
        return SceneHits(*hits)

    def signed_distance(
        self, shapes: Shapes, *, k: int = 1, max_distance: float = math.inf, layers: int = 0, skip_group: int = 0
    ) -> Proximities:
        """The nearest or deepest shape of the scene for each of `shapes`, or along one more axis the `k` nearest.

        Here a closed mesh is a solid.
        """
        count, wanted = _count_of(shapes), _arrays.positive_count(k, "k")
        reach, seen = _arrays.length(max_distance, "max_distance"), (*filter_of(layers, skip_group), self._threads)
        _calls.check_result_count(max(count, 1) * wanted)
        with self._lock:
            origin = self._origin
            parts = _calls.in_chunks(
                count, lambda at: self._core.signed_distances(shapes._around(origin, at), reach, wanted, *seen)
            )
        return proximities_of(parts, (count, wanted) if wanted > 1 else (count,), origin)

    def time_of_impact(
        self,
        shapes: Shapes,
        shifts: ArrayLike = (0, 0, 0),
        turns: ArrayLike = (0, 0, 0),
        *,
        pivots: ArrayLike = (0, 0, 0),
        skin: float = 0,
        layers: int = 0,
        skip_group: int = 0,
    ) -> Impacts:
        """When each shape first comes within `skin` of the scene, as it moves by a shift and turns about a pivot.

        A turn is a rotation vector, in radians and in the scene's space. A pivot is in the shape's own space.
        """
        count, skin = _count_of(shapes), _arrays.length(skin, "skin")
        given = {"shifts": shifts, "turns": turns, "pivots": pivots}
        moves = np.hstack([_arrays.spread(_arrays.table(v, name, 3), name, (count, 3)) for name, v in given.items()])
        seen = (*filter_of(layers, skip_group), self._threads)
        with self._lock:
            origin = self._origin
            parts = _calls.in_chunks(
                count, lambda at: self._core.impacts(shapes._around(origin, at), moves[at], skin, *seen)
            )
        states, times = np.concatenate([part[1] for part in parts]).reshape(-1, 2).T
        found = proximities_of([part[0] for part in parts], (count,), origin)
        return Impacts(times.copy(), IMPACT_STATES[states.astype(int)], found)

    def _require_manifolds(self) -> None:
        if not self._options["manifolds"]:
            raise ValueError("This scene keeps no manifolds. Create it with `manifolds=True`.")


def _count_of(shapes: Shapes) -> int:
    if not isinstance(shapes, Shapes):
        raise TypeError(f"`shapes` must be vicinal.Shapes, such as `Shapes.meshes(mesh)`, not {type(shapes)}.")
    return len(shapes)


def _id_pairs(pairs: ArrayLike) -> NDArray[np.uint32]:
    ids = _arrays.integers(pairs, "pairs", np.uint32, _arrays.MAX_ID)
    if ids.shape not in ((0,), (2,)) and ids.shape[1:] != (2,):
        raise ValueError(f"`pairs` must have the shape (n, 2), not {ids.shape}.")
    return ids.reshape(-1, 2)
