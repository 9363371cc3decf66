// The cube, the tetrahedron and the sphere, written straight into a new mesh.
//
// Seen from outside, u runs to the right and v upwards, so no texture is mirrored.
#include <vicinal/mesh_tools.h>

#include "base/error.h"
#include "base/float_guard.h"
#include "bvh/inputs.h"
#include "geometry/box.h"
#include "geometry/turn.h"
#include "mesh/create.h"

typedef struct corner {
    uint32_t vertex;
    float u, v;
} corner;

static const vcn_box unit_box = {{0, 0, 0}, {1, 1, 1}};
static const vcn_ball unit_ball = {{0, 0, 0}, 1};

static vcn_status check_box(const vcn_box *box, vcn_error *error) {
    if (!vcni_box_is_valid(box))
        return vcni_fail(error, VCN_ERROR_GEOMETRY, 0, "The box %s.", vcni_box_fault(box));
    for (int axis = 0; axis < 3; axis++)
        if (box->min[axis] < -VCN_MAX_COORDINATE || box->max[axis] > VCN_MAX_COORDINATE)
            return vcni_fail(error, VCN_ERROR_GEOMETRY, 0, "The box reaches beyond %g on %c.",
                             (double)VCN_MAX_COORDINATE, "xyz"[axis]);
    return VCN_OK;
}

static vcn_status check_ball(const vcn_ball *ball, vcn_error *error) {
    const char *fault = vcni_ball_fault(ball, VCN_MAX_COORDINATE);
    if (fault)
        return vcni_fail(error, VCN_ERROR_GEOMETRY, 0, "The ball %s.", fault);
    for (int axis = 0; axis < 3; axis++)
        if (fabs((double)ball->center[axis]) + ball->radius > VCN_MAX_COORDINATE)
            return vcni_fail(error, VCN_ERROR_GEOMETRY, 0, "The ball reaches beyond %g on %c.",
                             (double)VCN_MAX_COORDINATE, "xyz"[axis]);
    return VCN_OK;
}

static vcn_status begin_solid(size_t vertex_count, size_t triangle_count, const vcn_bvh_options *options,
                              vcn_mesh **solid, vcn_error *error) {
    static const float unread_uvs[2] = {0};
    vcn_mesh_data data = {.vertex_count = vertex_count,
                          .triangle_count = triangle_count,
                          .uvs = unread_uvs,
                          .has_corner_uvs = true};
    return vcni_mesh_allocate(&data, options, solid, error);
}

static vcn_status finish_solid(vcn_mesh *solid, const vcn_bvh_options *options, vcn_mesh **mesh,
                               vcn_error *error) {
    if (!vcni_mesh_finish(solid, options ? options->builder : VCN_BUILDER_SAH)) {
        vcn_mesh_destroy(solid);
        return vcni_fail_memory(error);
    }
    *mesh = solid;
    return VCN_OK;
}

static void set_triangle(vcn_mesh *solid, size_t triangle, corner a, corner b, corner c) {
    const corner corners[3] = {a, b, c};
    for (size_t i = 0; i < 3; i++) {
        solid->indices[triangle][i] = corners[i].vertex;
        solid->uvs[3 * triangle + i][0] = corners[i].u;
        solid->uvs[3 * triangle + i][1] = corners[i].v;
    }
}

static void place_on_ball(float position[3], const vcn_ball *ball, vcni_vec direction) {
    vcni_vec_store(position, vcni_add(vcni_vec_of(ball->center), vcni_times(direction, ball->radius)));
}

vcn_status vcn_mesh_create_cube(const vcn_box *box, const vcn_bvh_options *options, vcn_mesh **mesh,
                                vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_mesh_create_cube(box, options, mesh, error));
    // Bit 0, 1 and 2 of a vertex choose the maximum on x, y and z. Each face starts at its lower left.
    static const uint32_t faces[6][4] = {{0, 4, 6, 2}, {5, 1, 3, 7}, {0, 1, 5, 4},
                                         {6, 7, 3, 2}, {1, 0, 2, 3}, {4, 5, 7, 6}};
    if (!mesh)
        return vcni_fail_null(error, "mesh");
    *mesh = NULL;
    box = box ? box : &unit_box;
    vcn_mesh *cube;
    vcn_status status = check_box(box, error);
    if (status == VCN_OK)
        status = begin_solid(8, 12, options, &cube, error);
    if (status != VCN_OK)
        return status;

    for (int vertex = 0; vertex < 8; vertex++)
        for (int axis = 0; axis < 3; axis++)
            cube->positions[vertex][axis] = vertex >> axis & 1 ? box->max[axis] : box->min[axis];
    for (size_t face = 0; face < 6; face++) {
        corner lower_left = {faces[face][0], 0, 0};
        corner upper_right = {faces[face][2], 1, 1};
        set_triangle(cube, 2 * face, lower_left, (corner){faces[face][1], 1, 0}, upper_right);
        set_triangle(cube, 2 * face + 1, lower_left, upper_right, (corner){faces[face][3], 0, 1});
    }
    return finish_solid(cube, options, mesh, error);
}

vcn_status vcn_mesh_create_tetrahedron(const vcn_ball *ball, const vcn_bvh_options *options, vcn_mesh **mesh,
                                       vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_mesh_create_tetrahedron(ball, options, mesh, error));
    // Every other corner of a cube, so that rounding leaves the edges equal.
    static const vcni_vec directions[4] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
    static const uint32_t faces[4][3] = {{0, 1, 2}, {0, 2, 3}, {0, 3, 1}, {1, 3, 2}};
    if (!mesh)
        return vcni_fail_null(error, "mesh");
    *mesh = NULL;
    ball = ball ? ball : &unit_ball;
    vcn_mesh *tetrahedron;
    vcn_status status = check_ball(ball, error);
    if (status == VCN_OK)
        status = begin_solid(4, 4, options, &tetrahedron, error);
    if (status != VCN_OK)
        return status;

    for (size_t i = 0; i < 4; i++) {
        place_on_ball(tetrahedron->positions[i], ball, vcni_unit(directions[i]));
        set_triangle(tetrahedron, i, (corner){faces[i][0], 0, 0}, (corner){faces[i][1], 1, 0},
                     (corner){faces[i][2], 0.5F, (float)sqrt(0.75)});
    }
    return finish_solid(tetrahedron, options, mesh, error);
}

// Circle 0 is the lower pole. Meridian `segments` is meridian 0 again, on the other side of the seam. A pole
// takes its u from the middle of the segment that starts at `meridian`.
static corner sphere_corner(uint32_t segments, uint32_t circle, uint32_t meridian) {
    uint32_t rings = segments / 2;
    float v = (float)circle / (float)rings;
    if (circle == 0 || circle == rings)
        return (corner){circle ? 1 + (rings - 1) * segments : 0, ((float)meridian + 0.5F) / (float)segments,
                        v};
    return (corner){1 + (circle - 1) * segments + meridian % segments, (float)meridian / (float)segments, v};
}

static void place_sphere_vertices(vcn_mesh *sphere, const vcn_ball *ball, uint32_t segments) {
    for (uint32_t circle = 0; circle <= segments / 2; circle++) {
        vcni_angle from_pole = vcni_turn(circle, segments);
        for (uint32_t meridian = 0; meridian < segments; meridian++) {
            vcni_angle from_seam = vcni_turn(meridian, segments);
            vcni_vec direction = {-from_pole.sine * from_seam.sine, -from_pole.cosine,
                                  -from_pole.sine * from_seam.cosine};
            place_on_ball(sphere->positions[sphere_corner(segments, circle, meridian).vertex], ball,
                          direction);
        }
    }
}

// Each edge of a circle has one triangle below it and one above.
static void connect_sphere_vertices(vcn_mesh *sphere, uint32_t segments) {
    size_t triangle = 0;
    for (uint32_t circle = 1; circle < segments / 2; circle++) {
        for (uint32_t meridian = 0; meridian < segments; meridian++) {
            corner left = sphere_corner(segments, circle, meridian);
            corner right = sphere_corner(segments, circle, meridian + 1);
            corner below = sphere_corner(segments, circle - 1, circle == 1 ? meridian : meridian + 1);
            set_triangle(sphere, triangle++, right, left, below);
            set_triangle(sphere, triangle++, left, right, sphere_corner(segments, circle + 1, meridian));
        }
    }
}

static vcn_status check_segments(unsigned segments, vcn_error *error) {
    if (segments > VCN_SPHERE_MAX_SEGMENTS)
        return vcni_fail(error, VCN_ERROR_LIMIT, 0, "A sphere has at most %d segments, not %u.",
                         VCN_SPHERE_MAX_SEGMENTS, segments);
    if (segments < 4 || segments % 2)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0,
                         "A sphere needs an even number of segments, at least 4, not %u.", segments);
    return VCN_OK;
}

vcn_status vcn_mesh_create_sphere(const vcn_ball *ball, unsigned segments, const vcn_bvh_options *options,
                                  vcn_mesh **mesh, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_mesh_create_sphere(ball, segments, options, mesh, error));
    if (!mesh)
        return vcni_fail_null(error, "mesh");
    *mesh = NULL;
    ball = ball ? ball : &unit_ball;
    size_t triangle_count = (size_t)segments * (segments - 2);
    vcn_mesh *sphere;
    vcn_status status = check_segments(segments, error);
    if (status == VCN_OK)
        status = check_ball(ball, error);
    if (status == VCN_OK)
        status = begin_solid(triangle_count / 2 + 2, triangle_count, options, &sphere, error);
    if (status != VCN_OK)
        return status;

    place_sphere_vertices(sphere, ball, segments);
    connect_sphere_vertices(sphere, segments);
    return finish_solid(sphere, options, mesh, error);
}
