"""World against a look at every pair."""

import pickle

import numpy as np
import pytest
from numpy.random import Generator
from numpy.testing import assert_array_equal

from vicinal import IdError, World


def overlaps(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return ((a[:, None, :3] <= b[:, 3:]) & (b[:, :3] <= a[:, None, 3:])).all(axis=2)


@pytest.mark.parametrize("id_step", [1, 10_000_000])
@pytest.mark.parametrize("count", [50, 400])
def test_pairs_and_events_are_exact_in_float64(random: Generator, offset: np.ndarray, id_step: int, count: int) -> None:
    def draw(rows: int) -> np.ndarray:
        # Many boxes touch, or miss by far less than `float` can tell.
        corners = random.integers(0, 8, (rows, 3)) * 0.1 + random.integers(-1, 2, (rows, 3)) * 1e-9 + offset
        return np.hstack([corners, corners + 0.1])

    ids, boxes, is_in, world = np.arange(count) * id_step, draw(count), np.zeros(count, bool), World(workers=2)
    before: set[tuple[int, ...]] = set()
    for frame in range(12):
        flips, moves = random.random(count) < 0.3, is_in & (random.random(count) < 0.5)
        boxes[moves] = draw(moves.sum())
        world.move(ids[moves], boxes[moves])
        world.remove(ids[flips & is_in])
        world.add(ids[flips & ~is_in], boxes[flips & ~is_in])
        is_in ^= flips
        if frame % 4 == 3:
            world = pickle.loads(pickle.dumps(world))
        windows = draw(20)
        window, body = np.nonzero(overlaps(windows, boxes) & is_in)
        assert_array_equal(world.query(windows), [window, ids[body]])

        world.update()
        now = {tuple(pair) for pair in ids[np.argwhere(np.triu(overlaps(boxes, boxes) & is_in & is_in[:, None], 1))]}
        for found, expected in [(world.pairs, now), (world.began, now - before), (world.ended, before - now)]:
            assert_array_equal(found, np.array(sorted(expected), np.int64).reshape(-1, 2), strict=True)
        assert_array_equal(world.ids, ids[is_in])
        before = now


def test_options_keep_bodies_apart() -> None:
    world = World()
    world.add([0, 1], [[0, 0, 1, 1]] * 2, static=True)
    world.add([2, 3], [[0, 0, 1, 1]] * 2, group=5, layers=[2, 2**63], ignored_layers=[0, 1])
    world.update()
    assert world.pairs.tolist() == [[0, 2], [1, 2]]
    assert world.query([0, 0, 1, 1], layers=2**63).tolist() == [3]
    assert world.query([0, 0, 1, 1], skip_group=5).tolist() == [0, 1]
    world.set_options(3)
    world.update()
    assert world.began.tolist() == [[0, 3], [1, 3], [2, 3]]


def test_a_call_that_fails_changes_nothing() -> None:
    world = World(max_pairs=1)
    world.add([0, 1], [[0, 0, 1, 1]] * 2)
    with pytest.raises(ValueError, match="min above max") as failure:
        world.move([0, 1], [[5, 5, 6, 6], [1 + 1e-12, 0, 1, 1]])
    assert failure.value.index == 1
    with pytest.raises(IdError):
        world.add([2, 0], [[5, 5, 6, 6]] * 2)
    with pytest.raises(KeyError):
        world.remove([0, 9])
    world.update()
    assert world.pairs.tolist() == [[0, 1]]
    world.add(2, [0, 0, 1, 1])
    with pytest.raises(ValueError, match="pairs"):
        world.update()
    assert world.pairs.tolist() == [[0, 1]]


def test_any_finite_box_is_taken() -> None:
    world = World()
    world.add(range(3), [[-1e300, 0, 1e300, 1e-300], [1e299, 0, 1e299, 0], [1e299, 2e-300, 1e299, 1]])
    world.update()
    assert world.pairs.tolist() == [[0, 1]]
    assert world.query([-np.inf, -np.inf, np.inf, np.inf]).tolist() == [0, 1, 2]


def test_a_crowd_far_from_the_first_body_does_not_blur_together(random: Generator) -> None:
    """Each pair that `float` cannot rule out counts against `max_pairs`."""
    corners, world = random.random((2000, 3)), World(max_pairs=1000)
    boxes = np.hstack([corners, corners + 0.02])
    expected = np.argwhere(np.triu(overlaps(boxes, boxes), 1))
    world.add(9999, [-2, -2, -2, -1, -1, -1])
    for id, box in enumerate(boxes + 5e6):
        world.add(id, box)
    world.update()
    assert_array_equal(world.began, expected)
    world.move(range(2000), boxes - 5e6)
    world.update()
    assert_array_equal(world.pairs, expected)
    assert len(world.began) == len(world.ended) == 0
