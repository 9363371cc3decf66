"""Rays in and hits out, for meshes and scenes alike."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _calls
from ._arrays import Floats, Ints


class Hits(NamedTuple):
    ids: Ints
    triangles: Ints
    distances: Floats
    points: Floats
    normals: Floats


def ray_rows(
    origins: ArrayLike, directions: ArrayLike, min_distance: ArrayLike, max_distance: ArrayLike, origin: Floats
) -> tuple[Floats, tuple[int, ...]]:
    """For each ray its origin, its direction with a length of 1, and its range. And the shape of their array."""
    starts, start_shape = _arrays.rows(origins, "origins", 3)
    steps, step_shape = _arrays.rows(directions, "directions", 3)
    _arrays.refuse_any(~np.isfinite(starts), "Ray {} has an origin that is NaN or infinite.")
    largest = np.maximum.reduce([np.abs(column) for column in steps.T])
    _arrays.refuse_any(~(np.isfinite(largest) & (largest > 0)), "Ray {} has a direction that is zero, NaN or infinite.")
    steps /= largest[:, None]
    steps /= np.sqrt(np.einsum("ij,ij->i", steps, steps))[:, None]
    shape = np.broadcast_shapes(start_shape, step_shape)
    rays = np.empty((*shape, 8))
    rays[..., 0:3] = (starts - origin).reshape(*start_shape, 3)
    rays[..., 3:6] = steps.reshape(*step_shape, 3)
    rays[..., 6] = _arrays.spread(_arrays.floats(min_distance, "min_distance"), "min_distance", shape)
    rays[..., 7] = _arrays.spread(_arrays.floats(max_distance, "max_distance"), "max_distance", shape)
    rays = rays.reshape(-1, 8)
    is_valid = (rays[:, 6] >= 0) & (rays[:, 6] <= rays[:, 7]) & np.isfinite(rays[:, 6])
    _arrays.refuse_any(~is_valid, "Ray {} does not have 0 <= min_distance <= max_distance.")
    return rays, shape


def find_hits(shape: tuple[int, ...], wanted: int, origin: Floats, run: Callable[[slice], tuple[Ints, Floats]]) -> Hits:
    """Runs a batch for an array of queries. More than one hit for each adds an axis."""
    _calls.check_result_count(max(math.prod(shape), 1) * wanted)
    parts = _calls.in_chunks(math.prod(shape), run)
    shape += (wanted,) if wanted > 1 else ()
    ids = np.concatenate([part[0] for part in parts]).reshape(*shape, 2)
    numbers = np.concatenate([part[1] for part in parts]).reshape(*shape, 7)
    return Hits(
        ids[..., 0].copy()[()],
        ids[..., 1].copy()[()],
        numbers[..., 0].copy()[()],
        numbers[..., 1:4] + origin,
        numbers[..., 4:7].copy(),
    )
