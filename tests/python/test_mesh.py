"""Mesh against trimesh and against shapes whose answers are known, near zero and far from it."""

import numpy as np
import pytest
import scipy.spatial
import trimesh
from numpy.random import Generator
from numpy.testing import assert_allclose, assert_array_equal

from vicinal import IdError, Mesh


def torus(offset: np.ndarray) -> tuple[Mesh, trimesh.Trimesh]:
    """Ours lies at the offset, and trimesh's is exactly the same at zero."""
    shape = trimesh.creation.torus(1, 0.4, 24, 12)
    far = shape.vertices + offset
    return Mesh(far, shape.faces), trimesh.Trimesh(far - offset, shape.faces, process=False)


def cube(center: np.ndarray, side: float = 1) -> Mesh:
    return Mesh(trimesh.creation.box([side] * 3).apply_translation(center))


def test_closest_points_and_sides_are_trimeshs(random: Generator, offset: np.ndarray) -> None:
    ours, theirs = torus(offset)
    points = random.uniform(-1.5, 1.5, (1100, 3)) * (1, 1, 0.4) + offset
    found = ours.closest_points(points, workers=2)
    _, distances, _ = trimesh.proximity.closest_point_naive(theirs, points[:300] - offset)
    assert_allclose(found.distances[:300], distances, atol=1e-12)
    on_triangles = trimesh.triangles.closest_point(theirs.triangles[found.triangles], points - offset)
    assert_allclose(found.points - offset, on_triangles, atol=1e-9)
    is_inside = theirs.contains(points - offset)
    assert_array_equal(ours.contains(points), is_inside, strict=True)
    assert_array_equal(ours.signed_distance(points), np.where(is_inside, -1, 1) * found.distances)


def test_a_hundredth_of_a_micrometre_decides_the_side(random: Generator, offset: np.ndarray) -> None:
    ours, theirs = torus(offset)
    heights = random.choice([-1e-8, 1e-8], len(theirs.faces))
    points = theirs.triangles_center + heights[:, None] * theirs.face_normals + offset
    assert_allclose(ours.signed_distance(points), heights, atol=1e-9)
    assert_array_equal(ours.contains(points), heights < 0)
    hits = ours.cast_rays(points, -theirs.face_normals, max_distance=0.01)
    assert_allclose(hits.distances, np.where(heights > 0, heights, np.inf), atol=1e-9)
    assert ours.contains(ours.vertices).all()


@pytest.mark.parametrize("distance", [3, 1e6])
def test_rays_hit_where_trimeshs_do(random: Generator, offset: np.ndarray, distance: float) -> None:
    ours, theirs = torus(offset)
    directions = trimesh.unitize(random.normal(size=(300, 3)))
    targets = random.uniform(-1, 1, (300, 3))
    hits = ours.cast_rays(targets - distance * directions + offset, 5 * directions, k=5)
    triangles, rays, points = theirs.ray.intersects_id(targets - 3 * directions, directions, return_locations=True)
    lengths = np.einsum("ij,ij->i", points - targets[rays], directions[rays]) + distance
    order, is_hit = np.lexsort([lengths, rays]), hits.triangles >= 0
    assert_array_equal(hits.triangles[is_hit], triangles[order])
    assert_allclose(hits.distances[is_hit], lengths[order], atol=1e-7, rtol=0)
    assert_allclose(hits.points[is_hit] - offset, points[order], atol=1e-7)
    assert_allclose(hits.normals[is_hit], theirs.face_normals[triangles[order]], atol=1e-12)
    assert np.isinf(hits.distances[~is_hit]).all() and np.isnan(hits.points[~is_hit]).all()


def test_clashes_have_their_kinds(offset: np.ndarray) -> None:
    fixed = cube(offset)
    for shift, side, kind in [(3, 1, "none"), (1.1, 1, "near"), (0.85, 0.7, "touch"), (0.999, 1, "overlap")]:
        assert fixed.clash(cube(offset + np.array([shift, 0, 0]), side), clearance=0.2).kind == kind
    assert [fixed.clash(cube(offset, side)).kind for side in (0.5, 1, 2)] == ["contains", "duplicate", "within"]
    turned = trimesh.transformations.rotation_matrix(np.pi / 4, (0, 0, 1))
    turned[:3, 3] = offset + np.array([1.5, 0, 0])
    near = fixed.clash(cube(np.zeros(3)), other_transform=turned, clearance=1)
    assert near.distance == pytest.approx(1 - 0.5**0.5, abs=1e-6)
    assert 0.499 < (near.point - offset)[0] < 0.8


def test_detail_that_float_cannot_hold_is_refused() -> None:
    parts = trimesh.creation.box([1000] * 3) + trimesh.creation.box([0.002] * 3).apply_translation([90_000, 0, 0])
    with pytest.raises(ValueError, match=r"Triangle 12 is 0\.002 across"):
        Mesh(parts)
    assert Mesh(parts, tolerance=0.01).closest_points([90_001, 0, 0]).distances == pytest.approx(0.999)
    with pytest.raises(ValueError, match="too small beside"):
        cube(np.zeros(3), 1e5).clash(cube(np.array([5e4, 0, 0]), 0.01))


def test_a_speck_between_larger_triangles_is_not() -> None:
    speck, frame = 1 + 1e-9 * np.eye(3), 3 * np.eye(3)
    faces = [[0, 1, 2], [0, 3, 4], [1, 4, 5], [2, 5, 3]]
    assert Mesh(np.vstack([speck, frame]), faces).closest_points([0, 0, 0]).distances == pytest.approx(3**0.5)


def test_meshes_may_be_empty_or_flat_but_not_wrong() -> None:
    empty = Mesh([], [])
    assert (empty.signed_distance([0, 0, 0]), empty.cast_rays([0, 0, 0], [1, 0, 0]).triangles) == (np.inf, -1)
    line = Mesh([[0, 0, 0], [1, 0, 0], [2, 0, 0]], [[0, 1, 2], [1, 1, 1]])
    assert line.closest_points([[1.5, 2, 0], [5, 4, 0]]).distances.tolist() == [2, 5]
    with pytest.raises(IdError, match="Triangle 1"):
        Mesh(np.eye(3), [[0, 1, 2], [0, 1, 3]])
    with pytest.raises(ValueError, match="must be triangles"):
        Mesh(np.eye(4, 3), [[0, 1, 2, 3]])
    with pytest.raises(ValueError, match="Ray 1 has a direction"):
        line.cast_rays([0, 0, 0], [[1, 0, 0], [0, 0, 0]])


def test_above_rough_terrain_is_positive_and_below_it_negative(random: Generator, offset: np.ndarray) -> None:
    ground = np.column_stack([random.uniform(-60, 60, (400, 2)), random.normal(0, 4, 400)]) + offset
    terrain = Mesh(ground, scipy.spatial.Delaunay(ground[:, :2] - offset[:2]).simplices)
    points = random.uniform(-15, 15, (3000, 3)) * (2, 2, 0.8) + offset
    is_below = terrain.cast_rays(points, [0, 0, 1]).triangles >= 0
    assert_array_equal(terrain.signed_distance(points), np.where(is_below, -1, 1) * terrain.closest_points(points)[1])


def test_flipped_triangles_holes_and_stray_vertices_leave_the_inside_alone(
    random: Generator, offset: np.ndarray
) -> None:
    ball, points = trimesh.creation.icosphere(2), random.uniform(-0.5, 0.5, (100, 3)) + offset
    vertices, faces = np.vstack([ball.vertices + offset, [1e9, 0, 0]]), ball.faces.copy()
    faces[::2] = faces[::2, ::-1]
    assert (Mesh(vertices, faces).signed_distance(points) < 0).all()
    holed = Mesh(vertices, faces[1:])
    assert holed.contains(points).all() and (holed.signed_distance(points, sign="inside") < 0).all()
    with pytest.raises(ValueError, match="face opposite ways"):
        holed.signed_distance(points)
    with pytest.raises(ValueError, match="choose `sign`"):
        Mesh(ball + trimesh.Trimesh(5 * np.eye(3), [[0, 1, 2]])).signed_distance(points)
