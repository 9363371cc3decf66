"""Scene, with shapes whose answers are known."""

import gc
import pickle
import weakref

import numpy as np
import pytest
import scipy.spatial
import trimesh
from numpy.random import Generator
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.transform import Rotation

from vicinal import Hull, IdError, Mesh, Scene, Shapes


def ground(offset: np.ndarray) -> Mesh:
    return Mesh(np.array([[-9, -9, 0], [9, -9, 0], [9, 9, 0], [-9, 9, 0]]) + offset, [[0, 1, 2], [0, 2, 3]])


def test_balls_pair_as_their_distances_say(random: Generator, offset: np.ndarray) -> None:
    centers, scene = random.uniform(0, 1, (300, 3)) + offset, Scene(margin=0.01, workers=2)
    scene.add(range(300), Shapes.balls(centers, 0.04))
    for _ in range(3):
        scene.update()
        assert scene.pairs.tolist() == sorted(map(list, scipy.spatial.KDTree(centers).query_pairs(0.09)))
        centers += random.normal(0, 0.02, centers.shape)
        scene.move(range(300), centers)
    probes, tree = random.uniform(0, 1, (50, 3)) + offset, scipy.spatial.KDTree(centers)
    expected = [(i, j) for i, row in enumerate(tree.query_ball_point(probes, 0.14)) for j in row]
    assert_array_equal(scene.query(Shapes.balls(probes, 0.1)).T, expected)
    distances, _ = tree.query(probes, 2)
    assert_allclose(scene.closest_points(probes, k=2).distances, np.maximum(distances - 0.04, 0), atol=1e-6)


def test_each_kind_lies_where_it_is_put(offset: np.ndarray) -> None:
    upright, box = (
        Rotation.from_euler("y", 90, degrees=True),
        trimesh.creation.box([4, 1, 1]).apply_translation([7, 0, 0]),
    )
    places = np.outer(range(5), [0, 10, 0]) + offset
    scene = Scene()
    scene.add(0, Shapes.balls(places[0], 2))
    scene.add(1, Shapes.capsules(places[1], [1.5, 0, 0], 0.5, upright))
    scene.add(2, Shapes.boxes(places[2], [2, 1, 1], 3 * upright.as_quat()))
    scene.add(3, Shapes.hulls(Hull(box.vertices), places[3] + (0, 0, 7), upright.as_matrix()))
    scene.add(4, Shapes.meshes(Mesh(box), places[4] + (0, 0, 7), upright))
    hits = scene.cast_rays(places + np.array([0, 0, 1e6]), [0, 0, -1])
    assert hits.ids.tolist() == [0, 1, 2, 3, 4] and (hits.triangles >= 0).tolist() == [False] * 4 + [True]
    assert_allclose(hits.distances, 1e6 - 2, atol=1e-4, rtol=0)
    assert_allclose(hits.points - places, [[0, 0, 2]] * 5, atol=1e-4)

    scene.move(range(5), places + np.outer([1, 1, 1, 8, 8], [0, 0, 1]))
    stops = scene.sweep(Shapes.balls(places + np.array([0, 0, 10]), 0.25), [0, 0, -20])
    assert stops.ids.tolist() == [0, 1, 2, 3, 4]
    assert_allclose(stops.distances, 6.75, atol=1e-4)
    assert scene.cast_rays(places + np.array([0, 0, 1e6]), [0, 0, -1], max_distance=9).ids.tolist() == [-1] * 5


def test_a_resting_box_keeps_what_it_carries_through_moves_and_pickles(offset: np.ndarray) -> None:
    scene = Scene(manifolds=True)
    scene.add(0, Shapes.meshes(ground(offset)), static=True)
    scene.add(1, Shapes.boxes(offset + np.array([3, 0, 0.49]), [0.5, 0.5, 0.5]))
    scene.add(2, Shapes.balls(offset + np.array([-3, 0, 0.49]), 0.5))
    scene.add(3, Shapes.balls(offset, 0.5), sensor=True)
    scene.update()
    first = scene.manifolds()
    assert (first.pairs.tolist(), first.counts.tolist(), len(scene.pairs)) == ([[0, 1], [0, 2]], [4, 1], 3)
    assert_allclose(first.normals, [[0, 0, 1]] * 2, atol=1e-6)
    assert_allclose(first.depths, [[0.01] * 4, [0.01, np.nan, np.nan, np.nan]], atol=1e-6)
    assert_allclose(np.abs(first.points[0] - offset - (3, 0, 0)), [[0.5, 0.5, 0]] * 4, atol=1e-5)
    scene.carry(np.full((2, 4, 3), 7))

    scene = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(scene))))
    scene.move(1, offset + np.array([3.001, 0, 0.49]))
    scene.exclude_pairs([3, 0])
    scene.update()
    assert (scene.manifolds().carried == np.full((1, 4, 3), 7)).all() and scene.ended.tolist() == [[0, 3]]
    assert scene.manifolds(scene.pairs).pairs.tolist() == [[0, 1], [0, 2]]
    assert len(scene.manifolds([]).pairs) == 0
    scene.include_pairs([[0, 3]])
    scene.update()
    assert scene.began.tolist() == [[0, 3]]


def test_a_mesh_lives_for_as_long_as_a_shape_needs_it() -> None:
    scene, mesh = Scene(), ground(np.zeros(3))
    scene.add([0, 1], Shapes.meshes(mesh, [[0, 0, 0], [0, 0, -1]]))
    alive = weakref.ref(mesh)
    del mesh
    scene.remove(0)
    scene.update()
    gc.collect()
    assert scene.cast_rays([0, 0, 1], [0, 0, -1]).distances == pytest.approx(2)
    scene.remove(1)
    scene.update()
    assert alive() is None


def test_a_shape_that_float_cannot_place_is_refused() -> None:
    scene, apart = Scene(), Shapes.balls([[0, 0, 0], [1, 0, 0], [5e6, 0, 0]], 0.1)
    with pytest.raises(ValueError, match="Item 2 is so far"):
        scene.add(range(3), apart)
    scene.add(0, Shapes.balls([5e6, 0, 0], 0.1))
    with pytest.raises(ValueError, match="Item 0 is so far"):
        scene.move(0, [0, 0, 0])
    with pytest.raises(IdError):
        scene.move(1, [0, 0, 0])
    with pytest.raises(ValueError, match="item 1"):
        scene.add([1, 2], Shapes.balls([5e6, 0, 0], [1, -1]))
    Scene(tolerance=0.5).add(range(3), apart)
