"""IntervalTree against a look at every interval."""

from typing import Any

import numpy as np
import pytest
from numpy.random import Generator
from numpy.testing import assert_array_equal

from vicinal import IdError, IntervalTree


@pytest.mark.parametrize("closed", ["both", "left", "right", "neither"])
def test_points_and_ranges_respect_the_closed_ends(random: Generator, closed: Any) -> None:
    starts, lows = random.integers(0, 100, 300), random.integers(0, 100, (1200, 1))
    ends, highs = starts + random.integers(1, 9, 300), lows + random.integers(1, 5, (1200, 1))
    tree = IntervalTree(np.column_stack([starts, ends]), closed=closed)

    def holds(start: np.ndarray, end: np.ndarray, x: np.ndarray) -> np.ndarray:
        is_on_end = (x == start) & (closed in ("both", "left")) | (x == end) & (closed in ("both", "right"))
        return (start < x) & (x < end) | is_on_end

    assert_array_equal(tree.query(lows[:, 0]), np.nonzero(holds(starts, ends, lows)))
    shared = np.maximum(starts, lows) / 2 + np.minimum(ends, highs) / 2
    overlaps = holds(starts, ends, shared) & holds(lows, highs, shared)
    assert_array_equal(tree.query(lows[:, 0], highs[:, 0], workers=2), np.nonzero(overlaps))
    assert_array_equal(tree.count(lows[:, 0], highs[:, 0]), overlaps.sum(axis=1))


def test_intervals_change_by_id() -> None:
    tree = IntervalTree([[0, 1], [2, 3]], ids=[10, 20])
    tree.add(5, [1, 2])
    tree.move([10], [[2, 9]])
    tree.remove([20])
    assert tree.query(2).tolist() == [5, 10]
    with pytest.raises(IdError):
        tree.add([6, 5], [[0, 1], [0, 1]])
    assert len(tree) == 2


def test_times_that_float64_would_round_are_refused() -> None:
    with pytest.raises(ValueError, match=r"Item 1 .* float64 would round"):
        IntervalTree([[0, 2**60], [0, 2**60 + 1]])
    with pytest.raises(ValueError, match="float64 would round"):
        IntervalTree([[0.5, 2**60 + 1]])
    with pytest.raises(TypeError, match="datetime64"):
        IntervalTree(np.array([["2020-01-01", "2020-01-02"]], "datetime64[D]"))
