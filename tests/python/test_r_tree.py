"""RTree against shapely's STRtree, in memory and in a file."""

import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import shapely
from numpy.random import Generator
from numpy.testing import assert_allclose, assert_array_equal

from vicinal import IdError, RTree


def lattice_boxes(random: Generator, count: int) -> np.ndarray:
    corners = random.integers(0, 60, (count, 2))
    return np.hstack([corners, corners + random.integers(1, 6, (count, 2))]) + 5_000_000.125


def in_order(found: np.ndarray) -> np.ndarray:
    return found[:, np.lexsort(found[::-1])]


@pytest.mark.parametrize("predicate", [None, "intersects", "contains", "within", "covers", "covered_by"])
def test_windows_find_what_shapelys_do(random: Generator, predicate: Any) -> None:
    boxes, windows = lattice_boxes(random, 1000), lattice_boxes(random, 1200)
    ours, theirs = RTree(boxes), shapely.STRtree(shapely.box(*boxes.T))
    expected = theirs.query(shapely.box(*windows.T), predicate)
    assert_array_equal(ours.query(windows, predicate, workers=2), in_order(expected), strict=True)
    one = np.sort(theirs.query(shapely.box(*windows[0]), predicate))
    assert_array_equal(ours.query(windows[0], predicate), one, strict=True)


def test_geometries_stand_for_their_bounds(random: Generator) -> None:
    shapes = [None, *shapely.buffer(shapely.points(random.uniform(0, 20, (100, 2))), 1), shapely.Polygon()]
    ours, theirs = RTree(shapes), shapely.STRtree(shapes)
    assert len(ours) == len(theirs) == 100
    assert_array_equal(ours.query(shapes), in_order(theirs.query(shapes)))
    assert_array_equal(ours.query(shapes[1]), np.sort(theirs.query(shapes[1])))
    assert_array_equal(ours.query([None]), theirs.query([None]), strict=True)
    for tree, asked in [(pickle.loads(pickle.dumps(ours)), [0, 0]), (RTree(), shapes)]:
        with pytest.raises(NotImplementedError, match="only bounds"):
            tree.query(asked, "intersects")


@pytest.mark.parametrize("predicate", ["intersects", "contains", "within", "covers", "covered_by"])
def test_points_on_edges_count_as_in_shapely(random: Generator, predicate: str) -> None:
    boxes = lattice_boxes(random, 400)
    shapes = [*shapely.box(*boxes.T), *shapely.points(boxes[:, :2] + random.integers(0, 3, (400, 2)))]
    assert_array_equal(
        RTree(shapes).query(shapes, predicate), in_order(shapely.STRtree(shapes).query(shapes, predicate))
    )


def test_nearest_boxes_are_shapelys(random: Generator) -> None:
    boxes, points = lattice_boxes(random, 50), random.uniform(0, 60, (100, 2)) + 5e6
    distances, ids = RTree(boxes).nearest(shapely.points(points), 60)
    expected = shapely.distance(shapely.points(points)[:, None], shapely.box(*boxes.T))
    assert_allclose(distances[:, :50], np.sort(expected), atol=1e-8)
    assert_allclose(np.take_along_axis(expected, ids[:, :50], 1), distances[:, :50], atol=1e-8)
    assert (ids[:, 50:] == -1).all()


def test_entries_change_in_3d() -> None:
    tree = RTree(dimensions=3)
    tree.add([7, 2**62], [[0, 0, 0, 1, 1, 1], [0, 0, 2, 1, 1, 3]])
    tree.move(7, [0, 0, 0, 1, 1, 1], [0, 0, 3, 1, 1, 4])
    assert tree.query([0.5, 0.5, 3]).tolist() == [7, 2**62]
    with pytest.raises(IdError):
        tree.remove(7, [0, 0, 0, 1, 1, 1])
    tree.remove(7, [0, 0, 3, 1, 1, 4])
    assert [array.tolist() for array in tree.entries()] == [[2**62], [[0, 0, 2, 1, 1, 3]]]


def test_a_file_keeps_what_was_committed(random: Generator, tmp_path: Path) -> None:
    path, boxes = tmp_path / "größe.rtree", lattice_boxes(random, 500)
    with RTree.open(path, "w") as tree:
        tree.add(range(500), boxes)
        with pytest.raises(ValueError, match="Commit"):
            pickle.dumps(tree)
    with pytest.raises(ValueError, match="closed"):
        tree.query(boxes)
    with pytest.raises(ZeroDivisionError), RTree.open(path, "r+") as tree:
        tree.remove(0, boxes[0])
        raise ZeroDivisionError
    with RTree.open(path, "r+") as tree:
        tree.remove(1, boxes[1])
        tree.rollback()
        tree.compact()
    with RTree.open(path) as tree, pickle.loads(pickle.dumps(tree)) as again:
        assert_array_equal(again.query(boxes), RTree(boxes).query(boxes))
        with pytest.raises(ValueError, match="read"):
            tree.add(0, boxes[0])


def test_a_file_that_cannot_be_used_says_why(tmp_path: Path) -> None:
    with pytest.raises(FileNotFoundError):
        RTree.open(tmp_path / "missing")
    (tmp_path / "text").write_text("no tree\n" * 1000)
    with pytest.raises(ValueError, match="R-tree"):
        RTree.open(tmp_path / "text", "w")
    with RTree.open(tmp_path / "tree", "w") as first:
        first.commit()
        with RTree.open(tmp_path / "tree", "r+", timeout=0.02) as second:
            first.add(1, [0, 0, 1, 1])
            with pytest.raises(TimeoutError):
                second.add(2, [0, 0, 1, 1])
            first.commit()
            second.add(2, [0, 0, 1, 1])
        assert first.query([0, 0]).tolist() == [1, 2]
