"""Any dtype, stride, order or nesting gives the same answer, and any junk a plain exception."""

import contextlib
from collections.abc import Callable
from typing import Any

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from numpy.testing import assert_equal

import vicinal

CUBE = trimesh.creation.box([8, 8, 8])
VIEW = vicinal.Frustum.from_camera([0, 0, 0], [1, 1, 1])


def pairs_of(bodies: Any, things: Any) -> np.ndarray:
    bodies.add(np.arange(len(things)), things)
    bodies.update()
    return bodies.pairs


def doubled(points: Any) -> np.ndarray:
    return np.concatenate([points, points], axis=-1)


# Each takes points of the shape (n, 3).
CALLS: dict[str, Callable[[Any], Any]] = {
    "kd-tree": lambda points: vicinal.KDTree(points).query(points, 2),
    "periodic balls": lambda points: vicinal.KDTree(np.eye(3), boxsize=2).query_ball_point(
        points, 1, return_length=True
    ),
    "pairs": lambda points: vicinal.KDTree(points).query_pairs(3, output_type="ndarray"),
    "neighbours": lambda points: vicinal.neighbor_list(points, 3, 7, True),
    "R-tree": lambda points: vicinal.RTree(doubled(points)).query(points),
    "intervals": lambda points: vicinal.IntervalTree([[0, 5]]).count(np.ravel(points)),
    "distances": lambda points: vicinal.Mesh(CUBE).signed_distance(points),
    "rays": lambda points: vicinal.Mesh(CUBE).cast_rays(points, [-1, -1, -1]),
    "vertices": lambda points: vicinal.Mesh(points, [[0, 1, 2]]).closest_points([1, 2, 3]),
    "faces": lambda faces: vicinal.Mesh(np.arange(30).reshape(10, 3) ** 2, faces).closest_points([1, 2, 3]),
    "world": lambda points: pairs_of(vicinal.World(), doubled(points)),
    "balls": lambda points: pairs_of(vicinal.Scene(manifolds=True), vicinal.Shapes.balls(points, 2)),
    "hulls": lambda points: pairs_of(vicinal.Scene(), vicinal.Shapes.hulls(vicinal.Hull(points), points)),
    "culling": lambda points: VIEW.cull_balls(points, 1),
}


def unaligned(array: np.ndarray) -> np.ndarray:
    return (
        array
        if array.dtype == object
        else np.frombuffer(b"x" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)
    )


LAYOUTS = [
    np.asfortranarray,
    unaligned,
    np.ndarray.tolist,
    np.ma.array,
    lambda array: tuple(array),
    lambda array: array[::-1, ::-1].copy()[::-1, ::-1],
    lambda array: np.repeat(array, 2, axis=1)[:, ::2],
]
DTYPES = arrays.integer_dtypes() | arrays.unsigned_integer_dtypes() | arrays.floating_dtypes()
DTYPES |= st.sampled_from([np.longdouble, object])
POINTS = arrays.arrays(np.int64, st.tuples(st.integers(3, 9), st.just(3)), elements=st.integers(0, 9))
JUNK = st.one_of(
    arrays.arrays(arrays.floating_dtypes() | arrays.integer_dtypes(), st.tuples(st.integers(0, 5), st.just(3))),
    arrays.arrays(arrays.scalar_dtypes(), arrays.array_shapes(min_dims=0, min_side=0, max_side=3)),
    st.recursive(st.none() | st.floats() | st.integers() | st.text(max_size=2), st.lists, max_leaves=6),
)


@pytest.mark.parametrize("name", CALLS)
@given(points=POINTS, dtype=DTYPES, layout=st.sampled_from(LAYOUTS))
def test_the_form_of_an_array_changes_nothing(name: str, points: np.ndarray, dtype: Any, layout: Any) -> None:
    assert_equal(CALLS[name](layout(points.astype(dtype))), CALLS[name](points.astype(float)))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", CALLS)
@given(junk=JUNK)
def test_junk_raises_nothing_but_the_usual_exceptions(name: str, junk: Any) -> None:
    with contextlib.suppress(ValueError, TypeError):
        CALLS[name](junk)


@pytest.mark.parametrize("name", sorted(set(CALLS) - {"intervals", "faces"}))
def test_an_error_names_its_position_in_a_long_array(name: str) -> None:
    points = np.random.default_rng(1).uniform(0, 100, (5000, 3))
    points[4321, 1] = np.nan
    with pytest.raises(ValueError, match="4321") as failure:
        CALLS[name](points)
    assert failure.value.index == 4321


@pytest.mark.parametrize("ids", [[-1], [2**32 - 1], [2**32], [2**70], [0.5], [np.nan], np.array([2.0**32], np.float32)])
def test_an_id_is_never_wrapped_or_rounded(ids: Any) -> None:
    with pytest.raises(ValueError, match="no whole number"):
        vicinal.World().add(ids, [[0, 0, 1, 1]])


@pytest.mark.parametrize("points", [[[1j, 0]], [["1", "2"]], [[None, 0]], np.ma.masked_equal([[1, 2]], 1)])
def test_what_is_no_real_number_is_refused(points: Any) -> None:
    with pytest.raises((TypeError, ValueError), match=r"real numbers|masked"):
        vicinal.KDTree(points)


@pytest.mark.parametrize("k", [10**9, 2**62, 2**70])
def test_too_many_results_are_refused_at_once(k: int) -> None:
    points = np.ones((4, 3))
    for ask in (
        vicinal.KDTree(points).query,
        vicinal.RTree(dimensions=3).nearest,
        vicinal.Scene().closest_points,
        lambda points, k: vicinal.Mesh(CUBE).cast_rays(points, points, k=k),
    ):
        with pytest.raises(ValueError, match="would give more than"):
            ask(points, k=k)
