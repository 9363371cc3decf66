"""Signed distances and impacts, as the calls on shapes and on scenes return them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._arrays import Floats, Ints


class Proximities(NamedTuple):
    """How shapes lie to their targets. Out of range, the distance is `inf`, numbers are NaN and integers -1."""

    distances: Floats
    """(n,): negative for an overlap. Moving a shape by `-distance * normal` makes the two just touch."""
    normals: Floats
    """(n, 3): from the target to the shape."""
    points: Floats
    """(n, 2, 3): on the shape, then on the target."""
    ids: Ints
    """(n,): of the target in a scene, else 0."""
    children: Ints
    """(n, 2): that the points lie on; -1 for a shape that is no compound."""
    triangles: Ints
    """(n, 2): likewise; -1 for a convex shape or a plane."""


class Impacts(NamedTuple):
    """When shapes that move and turn first meet something."""

    times: Floats
    """(n,): the share of each motion that is safe to make, in every state."""
    states: NDArray[np.str_]
    """(n,): "free", "hit", "inside" at the start, or "undecided" if the search ended early: ask again from there."""
    proximities: Proximities
    """What each meets, and where."""


IMPACT_STATES = np.array(["free", "hit", "inside", "undecided"])


def proximities_of(parts: Sequence[tuple[Ints, Floats]], shape: tuple[int, ...], origins: Floats) -> Proximities:
    """Joins the chunks of a batch. `origins` is one point for all, or one for each."""
    ids = np.concatenate([part[0] for part in parts]).reshape(*shape, 5)
    numbers = np.concatenate([part[1] for part in parts]).reshape(*shape, 10)
    return Proximities(
        distances=numbers[..., 0].copy(),
        normals=numbers[..., 1:4].copy(),
        points=numbers[..., 4:].reshape(*shape, 2, 3) + origins[..., None, :],
        ids=ids[..., 0].copy(),
        children=ids[..., 1:3].copy(),
        triangles=ids[..., 3:].copy(),
    )
