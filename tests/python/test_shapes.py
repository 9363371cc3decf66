"""The kinds of shapes, their masses, signed distances and impacts, against trimesh and plain formulas."""

import gc
import pickle

import numpy as np
import pytest
import shapely
import trimesh
from numpy.random import Generator
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.transform import Rotation

from vicinal import Chain, Compound, Heightfield, Hull, Mesh, Scene, Shapes

DOWN = (0, -1, 0)


def both_ways(scene: Scene) -> list[Scene]:
    gc.collect()
    return [scene, pickle.loads(pickle.dumps(scene))]


def test_cylinders_and_cones_are_round(offset: np.ndarray) -> None:
    scene, aside = Scene(), np.array([0.6, 9, 0.8])
    scene.add(0, Shapes.cylinders(offset, half_heights=3, radii=2, rounding=0.5))
    scene.add([1, 2], Shapes.cones(offset + np.array([[10, 0, 0], [20, 0, 0]]), half_heights=[1, 2], radii=2))
    for copy in both_ways(scene):
        hits = copy.cast_rays(offset + aside + np.outer([0, 10, 20], [1, 0, 0]), DOWN)
        assert_allclose(hits.distances, [5.5, 9, 9], atol=1e-5)
        assert_allclose(copy.closest_points(offset + np.array([-3, 0, 4])).distances, 2.5, atol=1e-5)


def test_a_plane_is_as_exact_however_far_its_point_is(random: Generator, offset: np.ndarray) -> None:
    for normal in [*random.normal(size=(5, 3)), (0, 0, -1e-200)]:
        unit = np.sign(normal) if abs(normal[2]) < 1e-100 else normal / np.linalg.norm(normal)
        centers = offset + random.uniform(-2, 2, (100, 3))
        heights, scene = (centers - offset) @ unit, Scene(manifolds=True)
        scene.add(range(100), Shapes.balls(centers, 0.01))
        scene.add(100, Shapes.planes(offset + np.cross(unit, [1e7, 2e7, 3e7]), normal), static=True)
        for copy in both_ways(scene):
            copy.update()
            found = copy.manifolds()
            assert_array_equal(found.pairs[:, 0], np.flatnonzero(heights <= 0.01))
            assert_allclose(found.depths[:, 0], 0.01 - heights[found.pairs[:, 0]], atol=1e-5)
            assert_allclose(copy.cast_rays(offset + 50 * unit, -unit).distances, 50, atol=1e-4)


def test_a_heightfield_is_where_its_heights_say(random: Generator, offset: np.ndarray) -> None:
    heights, holes = 8000 + random.uniform(0, 1, (9, 12)), np.zeros((8, 11), bool)
    holes[2, 5] = True
    terrain, scene = Heightfield(heights, (2, 3), holes=holes), Scene()
    scene.add(0, Shapes.heightfields(terrain, offset))
    assert_allclose(terrain.heights_at([[6, 3], [11, 7], [-1, 0]]), [heights[1, 3], np.nan, np.nan], atol=1e-5, rtol=0)
    places = random.uniform(0, (22, 24), (500, 2))
    for copy in both_ways(scene):
        hits = copy.cast_rays(offset + np.insert(places, 1, 8002, axis=1), DOWN)
        assert_allclose(hits.points[:, 1] - offset[1], terrain.heights_at(places), atol=1e-4, rtol=0)


def test_a_compound_keeps_and_names_its_children(offset: np.ndarray) -> None:
    cube = Mesh(trimesh.creation.box([1, 1, 1]).apply_translation(offset))
    table = Compound([Shapes.balls(offset + np.array([[3, 0, 0], [6, 0, 0]]), [0.5, 1]), Shapes.meshes(cube)])
    scene = Scene(manifolds=True)
    scene.add(0, Shapes.compounds(Compound(Shapes.compounds(table))))
    scene.add(1, Shapes.planes(offset - (0, 0.9, 0), (0, 1, 0)))
    del cube
    for copy in both_ways(scene):
        hits = copy.cast_rays(offset + np.array([[0, 5, 0.1], [3, 5, 0], [6, 5, 0], [9, 5, 0]]), DOWN, max_distance=5)
        children, triangles = table.parts(hits.triangles)
        assert len(table) == 3 and children.tolist() == [2, 0, 1, -1]
        assert (triangles >= 0).tolist() == [True, False, False, False]
        copy.update()
        assert copy.manifolds().children.tolist() == [[1, -1]]


def test_a_polygon_rests_on_a_chain(offset: np.ndarray) -> None:
    place, scene = offset * (1, 1, 0), Scene(manifolds=True)
    scene.add(0, Shapes.chains(Chain(place[:2] + np.array([[9, 0], [1, 0], [-9, 0]]))), static=True)
    scene.add(1, Shapes.hulls(Hull([[-0.5, -0.1], [0.5, -0.1], [0, 1]]), place))
    for copy in both_ways(scene):
        copy.update()
        found = copy.manifolds()
        assert_allclose(found.normals, [[0, 1, 0]], atol=1e-6)
        assert_allclose(found.depths[0, :2], 0.1, atol=1e-5)


def test_a_limited_hull_says_how_far_it_deviates(random: Generator, offset: np.ndarray) -> None:
    points = random.normal(size=(500, 3))
    hull = pickle.loads(pickle.dumps(Hull(points + offset, max_corners=12)))
    assert hull.vertices.shape == (12, 3) and Hull(points).deviation == 0
    outside = -trimesh.proximity.signed_distance(trimesh.Trimesh(hull.vertices - offset, hull.faces), points)
    assert_allclose(hull.deviation, outside.max(), atol=1e-5)


def test_masses_agree_with_trimesh(random: Generator, offset: np.ndarray) -> None:
    turn = Rotation.from_rotvec(random.normal(size=3))
    rock = trimesh.Trimesh(random.normal(size=(30, 3))).convex_hull
    upright = turn * Rotation.from_euler("x", 90, degrees=True)
    for shapes, solid in [
        (Shapes.hulls(Hull(rock.vertices), offset, turn), rock),
        (Shapes.meshes(Mesh(rock.vertices + 100, rock.faces), offset - turn.apply([100] * 3), turn), rock),
        (Shapes.boxes(offset, [1, 2, 3], turn), trimesh.creation.box([2, 4, 6])),
        (Shapes.cylinders(offset, 1, 2, upright), trimesh.creation.cylinder(2, 2, sections=2000)),
        (Shapes.cones(offset, 1, 2, upright), trimesh.creation.cone(2, 2, sections=2000).apply_translation([0, 0, -1])),
    ]:
        placed = trimesh.Trimesh(turn.apply(np.array(solid.vertices)), solid.faces)
        found = shapes.mass_properties(density=3)
        assert_allclose([found.volumes[0], found.masses[0]], [placed.volume, 3 * placed.volume], rtol=1e-5)
        assert_allclose(found.centers[0] - offset, placed.center_mass, atol=1e-5)
        assert_allclose(found.inertias[0], 3 * placed.moment_inertia, atol=1e-4 * placed.moment_inertia.trace())
        axes = Rotation.from_quat(found.principal_rotations[0]).as_matrix()
        assert_allclose(axes * found.principal_inertias[0] @ axes.T, found.inertias[0], atol=1e-9)


def test_masses_in_the_plane_agree_with_shapely(random: Generator, offset: np.ndarray) -> None:
    points = random.normal(size=(9, 2))
    outline = shapely.MultiPoint(points).convex_hull.buffer(0.5, quad_segs=500)
    found = Shapes.hulls(Hull(points), [offset, offset], radii=0.5).mass_properties_2d([1, 2])
    assert_allclose(found.masses, [outline.area, 2 * outline.area], rtol=1e-5)
    assert_allclose(found.centers[1] - offset[:2], outline.centroid.coords[0], atol=1e-5)
    assert_allclose(Shapes.balls(offset, 2).mass_properties_2d().inertias, [8 * np.pi])


def test_signed_distances_of_balls_follow_from_their_centres(random: Generator, offset: np.ndarray) -> None:
    centers, others = random.uniform(0, 3, (1500, 3)), random.uniform(0, 3, (20, 3))
    gaps = np.linalg.norm(centers[:, None] - others, axis=2) - 0.7
    balls, scene = Shapes.balls(centers + offset, 0.5), Scene()
    found = balls.signed_distance(Shapes.balls(others[0] + offset, 0.2), max_distance=1, workers=2)
    assert_allclose(found.distances, np.where(gaps[:, 0] <= 1, gaps[:, 0], np.inf), atol=1e-5)
    near = np.isfinite(found.distances)
    assert_allclose(found.points[near, 0] - offset, centers[near] - 0.5 * found.normals[near], atol=1e-5)
    assert_allclose(Shapes.planes(offset, DOWN).signed_distance(balls).distances, -centers[:, 1] - 0.5, atol=1e-5)

    scene.add(range(20), Shapes.balls(others + offset, 0.2))
    nearest = scene.signed_distance(balls, k=2)
    assert_allclose(nearest.distances, np.sort(gaps)[:, :2], atol=1e-5)
    assert_allclose(np.take_along_axis(gaps, nearest.ids, 1), nearest.distances, atol=1e-5)


def test_a_turning_blade_meets_a_post_that_neither_end_touches(offset: np.ndarray) -> None:
    scene = Scene()
    scene.add(7, Shapes.balls(offset + 103 * np.array([np.cos(0.5), np.sin(0.5), 0]), 1))
    blades = Shapes.hulls(Hull([[101, 0, 0], [105, 0, 0]]), [offset, offset])
    found = scene.time_of_impact(blades, turns=[[0, 0, 1], [0, 0, -1]])
    assert found.states.tolist() == ["hit", "free"] and found.proximities.ids.tolist() == [7, -1]
    assert_allclose(found.times, [0.5 - np.arcsin(1 / 103), 1], atol=1e-4)


def test_bad_input_is_refused_with_its_position() -> None:
    sheet = Mesh([[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 2]])
    radii = np.where(np.arange(3000) == 2500, 0, 1)
    for make, cause in [
        (lambda: Hull(np.eye(3), max_corners=3), "from 4 to 1024"),
        (lambda: Shapes.planes([0, 0, 0], [[0, 1, 0], [0, 0, 0]]), "Normal 1 is zero"),
        (lambda: Heightfield([[0, 0], [np.nan, 0]]), "Row 1"),
        (lambda: Heightfield([0, 0, 0]), "two axes"),
        (lambda: Heightfield(np.zeros((2, 2)), 0), "cell"),
        (lambda: Chain([[0, 0], [1, 0], [1, 0]]), "2"),
        (lambda: Compound([]), "at least one"),
        (lambda: Compound([Shapes.balls([0, 0, 0], 1), Shapes.planes([0, 0, 0], DOWN)]), "1 is a plane"),
        (lambda: Compound(Shapes.balls([[0, 0, 0], [1e7, 0, 0]], 0.01)), "so far from the other children"),
        (lambda: Shapes.meshes(sheet).mass_properties(), "3 open edges"),
        (lambda: Shapes.balls([0, 0, 0], radii).mass_properties(), "Item 2500: .* no volume"),
        (lambda: Shapes.balls([np.nan, 0, 0], 1).mass_properties(), "NaN"),
        (lambda: Shapes.balls([np.inf, 0, 0], 1).signed_distance(Shapes.balls([0, 0, 0], 1)), "NaN or infinity"),
        (lambda: Shapes.cones([0, 0, 0], 1, 1).mass_properties_2d(), "is a cone"),
    ]:
        with pytest.raises(ValueError, match=cause):
            make()
    with pytest.raises(TypeError, match=r"vicinal\.Shapes"):
        Compound([sheet])


def test_no_shapes_give_empty_results() -> None:
    none = Shapes.cylinders(np.empty((0, 3)), 1, 1)
    assert none.mass_properties().inertias.shape == (0, 3, 3)
    assert none.signed_distance(Shapes.balls([0, 0, 0], 1)).points.shape == (0, 2, 3)
    assert Scene().time_of_impact(none).times.shape == Scene().signed_distance(none).ids.shape == (0,)
