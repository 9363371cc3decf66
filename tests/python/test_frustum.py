"""Culling, against clip coordinates worked out here."""

import numpy as np
import pytest
import trimesh
from numpy.random import Generator
from numpy.testing import assert_array_equal

from vicinal import Frustum, Mesh, Scene, Shapes, World


def view_matrix(eye: np.ndarray) -> np.ndarray:
    """OpenGL's, for a square view of 90 degrees down -z, from 1 to 9."""
    projection = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, -10 / 8, -18 / 8], [0, 0, -1, 0]])
    return projection @ trimesh.transformations.translation_matrix(-eye)


def test_every_kind_of_frustum_keeps_just_what_is_in_view(random: Generator, offset: np.ndarray) -> None:
    points = random.uniform(-10, 10, (3000, 3)) + offset
    clip = np.column_stack([points, np.ones(3000)]) @ view_matrix(offset).T
    expected = np.flatnonzero((np.abs(clip[:, :3]) <= clip[:, 3:]).all(axis=1))
    world, scene = World(), Scene()
    world.add(range(3000), np.tile(points, 2))
    scene.add(range(3000), Shapes.balls(points, 0))
    camera = Frustum.from_camera(offset, offset - (0, 0, 1), field_of_view=90, aspect=1, near=1, far=9)
    for frustum in (camera, Frustum.from_matrix(view_matrix(offset)), Frustum(camera.planes)):
        assert_array_equal(frustum.cull_balls(points, workers=2), expected, strict=True)
        assert_array_equal(frustum.cull_boxes(np.tile(points, 2)), expected)
        assert_array_equal(world.cull(frustum), expected)
        assert_array_equal(scene.cull(frustum), expected)
    assert len(camera.cull_balls(points, 30)) == 3000


def test_back_faces_are_those_that_face_away(offset: np.ndarray) -> None:
    ball, eye = trimesh.creation.icosphere(2), np.array([0.1, 0.2, 5])
    mesh = Mesh(ball.vertices + offset, ball.faces)
    facing = np.flatnonzero(np.einsum("ij,ij->i", ball.face_normals, eye - ball.triangles_center) > 0)
    for frustum in (Frustum.from_camera(eye + offset, offset), Frustum.from_matrix(view_matrix(eye + offset))):
        assert len(mesh.cull(frustum)) == len(ball.faces)
        assert_array_equal(mesh.cull(frustum, back_faces=True), facing)


def test_a_camera_needs_a_direction() -> None:
    with pytest.raises(ValueError, match="camera"):
        Frustum.from_camera([0, 0, 0], [0, 0, 0])
