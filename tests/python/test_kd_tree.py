"""KDTree against scipy's."""

from typing import Any

import numpy as np
import pytest
import scipy.spatial
from numpy.random import Generator
from numpy.testing import assert_allclose, assert_array_equal

from vicinal import KDTree

LAYOUTS = [(1, None), (2, None), (3, None), (7, None), (1, 1), (2, [1, 0]), (3, 1), (3, [1, 1.5, 2]), (5, 1)]


def both_trees(random: Generator, dimensions: int, boxsize: Any, count: int = 400) -> tuple[KDTree, Any]:
    points = random.random((count, dimensions))
    return KDTree(points, boxsize=boxsize), scipy.spatial.KDTree(points, boxsize=boxsize)


def assert_alike(ours: Any, theirs: Any) -> None:
    assert type(ours) is type(theirs)
    assert (np.shape(ours), np.asarray(ours).dtype) == (np.shape(theirs), np.asarray(theirs).dtype)
    assert_allclose(ours, theirs, rtol=1e-12, atol=1e-15)


@pytest.mark.parametrize(("dimensions", "boxsize"), LAYOUTS)
def test_nearest_points_have_scipys_values_shapes_and_types(random: Generator, dimensions: int, boxsize: Any) -> None:
    ours, theirs = both_trees(random, dimensions, boxsize, 100)
    for shape in [(), (1,), (0,), (1500,), (3, 4)]:
        x = random.uniform(-1, 2, (*shape, dimensions))
        for k in [1, np.int32(1), 3, 120, [1], [5, 2, 110]]:
            for bound in [np.inf, 0.3, 0]:
                found = [tree.query(x, k, distance_upper_bound=bound) for tree in (ours, theirs)]
                for a, b in zip(*found, strict=True):
                    assert_alike(a, b)


@pytest.mark.parametrize(("dimensions", "boxsize"), LAYOUTS)
def test_balls_hold_what_scipys_do(random: Generator, dimensions: int, boxsize: Any) -> None:
    ours, theirs = both_trees(random, dimensions, boxsize)
    for shape in [(), (0,), (1100,), (3, 4)]:
        x = random.uniform(-0.2, 1.2, (*shape, dimensions))
        for r in [0.2, random.uniform(0, 0.7, shape)]:
            found, expected = ours.query_ball_point(x, r, workers=2), theirs.query_ball_point(x, r, return_sorted=True)
            assert type(found) is type(expected)
            assert found.tolist() == expected.tolist() if shape else found == expected
            assert_alike(*(tree.query_ball_point(x, r, return_length=True) for tree in (ours, theirs)))


@pytest.mark.parametrize(("dimensions", "boxsize"), LAYOUTS)
@pytest.mark.parametrize("r", [0, 0.15, 0.7])
def test_pairs_are_scipys(random: Generator, dimensions: int, boxsize: Any, r: float) -> None:
    ours, theirs = both_trees(random, dimensions, boxsize, 200)
    expected = theirs.query_pairs(r)
    assert ours.query_pairs(r) == expected
    assert_alike(ours.query_pairs(r, output_type="ndarray"), np.array(sorted(expected), np.intp).reshape(-1, 2))
    other, their_other = both_trees(random, dimensions, boxsize, 50)
    assert ours.query_ball_tree(other, r) == [sorted(row) for row in theirs.query_ball_tree(their_other, r)]
    for cumulative in (True, False):
        expected_counts = theirs.count_neighbors(their_other, [r, 0.8], cumulative=cumulative)
        assert_array_equal(ours.count_neighbors(other, [r, 0.8], cumulative=cumulative), expected_counts)


def test_a_radius_includes_its_edge_and_an_upper_bound_does_not() -> None:
    lattice = np.indices((4, 4)).reshape(2, -1).T
    ours, theirs = KDTree(lattice, boxsize=4), scipy.spatial.KDTree(lattice, boxsize=4)
    assert ours.query_pairs(1) == theirs.query_pairs(1)
    assert ours.query_ball_point([0, 0], 1) == [0, 1, 3, 4, 12]
    assert_array_equal(ours.query([0, 0], 2, distance_upper_bound=1), theirs.query([0, 0], 2, distance_upper_bound=1))


def test_attributes_are_scipys(random: Generator) -> None:
    ours, theirs = both_trees(random, 3, 2)
    for name in ("data", "n", "m", "leafsize", "mins", "maxes", "boxsize"):
        assert_array_equal(getattr(ours, name), getattr(theirs, name))


def test_an_empty_tree_finds_nothing() -> None:
    tree = KDTree(np.empty((0, 3)))
    assert tree.query([0, 0, 0]) == (np.inf, 0)
    assert tree.query_ball_point([0, 0, 0], np.inf) == []
    assert tree.query_pairs(1) == set()


def test_what_is_not_supported_says_so() -> None:
    tree = KDTree([[0, 0]])
    with pytest.raises(NotImplementedError, match="p=1"):
        tree.query([0, 0], p=1)
    with pytest.raises(NotImplementedError, match="p=inf"):
        tree.query_pairs(1, np.inf)
    with pytest.raises(ValueError, match="at most 16 dimensions"):
        KDTree(np.zeros((1, 17)))
    with pytest.raises(ValueError, match="Point 1 is outside the periodic box"):
        KDTree([[0], [1]], boxsize=1)
