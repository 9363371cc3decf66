// Chains alone: a loop against the polygon that it outlines, two chains, and what is refused.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/collision/flat.h"
#include "support/counting_allocator.h"

// A convex polygon, as a loop or a fan of triangles with each side in three parts.
typedef struct island {
    flat_shape oracle;
    vcn_shape shape;
    vcn_chain *chain;
    vcn_mesh *mesh;
} island;

static island random_island(rng *random, const flat_plane *plane, double size, bool is_mesh) {
    island made = {.oracle.count = 3 + random_below(random, 6)};
    double mirror = random_one_in(random, 2) ? -1 : 1;
    size_t count = 3 * made.oracle.count;
    float points[3 * FLAT_CORNERS + 1][3] = {{0}};
    uint32_t indices[3 * FLAT_CORNERS][3];
    for (size_t i = 0; i < made.oracle.count; i++) {
        double angle = 6.283 * ((double)i + random_between(random, 0, 0.3)) / (double)made.oracle.count;
        made.oracle.corners[i][0] = 3 * size * cos(angle) * mirror;
        made.oracle.corners[i][1] = 3 * size * sin(angle);
    }
    for (size_t i = 0; i < count; i++) {
        const double *from = made.oracle.corners[i / 3],
                     *to = made.oracle.corners[(i / 3 + 1) % made.oracle.count];
        for (int axis = 0; axis < 2; axis++)
            points[i][axis] =
                (float)((from[axis] + (to[axis] - from[axis]) * (double)(i % 3) / 3) * (axis ? 1 : mirror));
        memcpy(indices[i], (uint32_t[]){(uint32_t)i, (uint32_t)((i + 1) % count), (uint32_t)count},
               sizeof *indices);
    }
    vcn_transform place = {0};
    for (int i = 0; i < 12; i++)
        place.rows[i / 4][i % 4] =
            (float)(i % 4 == 3 ? plane->origin[i / 4] : plane->axes[i % 4][i / 4] * (i % 4 ? 1 : mirror));
    vcn_mesh_data fan = {
        .positions = points[0], .vertex_count = count + 1, .indices = indices, .triangle_count = count};
    require_ok(is_mesh ? vcn_mesh_create(&fan, NULL, &made.mesh, NULL)
                       : vcn_chain_create(points[0], sizeof *points, count,
                                          &(vcn_chain_options){.is_loop = true}, &made.chain, NULL));
    made.shape = is_mesh ? vcn_shape_mesh(made.mesh, &place) : vcn_shape_chain(made.chain, &place);
    return made;
}

// The shape is put just off the island, or a little way into it.
static void require_contact(rng *random, const flat_plane *plane, const island *land, flat_shape flat,
                            double size) {
    double angle = random_between(random, 0, 6.283), goal = size * random_between(random, -0.02, 0.05),
           far = 9 * size;
    flat_shape moved = flat;
    for (int halvings = 1; halvings <= 16; halvings++) {
        double step = ldexp(9 * size, -halvings);
        moved = flat_shifted(flat, far * cos(angle), far * sin(angle));
        far += flat_distance(&land->oracle, &moved) > goal ? -step : step;
    }
    moved = flat_shifted(flat, far * cos(angle), far * sin(angle));
    float shift[3];
    flat_direction(plane, far * cos(angle), far * sin(angle), shift);
    for (int axis = 0; axis < 3; axis++)
        moved.shape.transform.rows[axis][3] += shift[axis];
    double distance = flat_distance(&land->oracle, &moved), deepest = -INFINITY;
    if (fabs(distance - goal) > 0.01 * size) // Its line misses the island.
        return;
    vcn_manifold found[VCN_MAX_MANIFOLDS];
    size_t count;
    require_ok(vcn_shape_manifolds(&land->shape, &moved.shape, (float)(0.1 * size), NULL, found,
                                   COUNT_OF(found), &count, NULL));
    for (size_t i = 0; i < count; i++) {
        require(found[i].point_count <= 2 && found[i].triangles[0] < 3 * land->oracle.count);
        for (uint32_t k = 0; k < found[i].point_count; k++)
            deepest = fmax(deepest, found[i].points[k].depth);
    }
    set_context(CONTEXT_STEP, "kinds %d and %d, %zu corners: depth %g in %zu manifolds at a distance of %g",
                land->shape.kind, flat.shape.kind, flat.count, deepest / size, count, distance / size);
    require(deepest >= -distance - 1e-3 * size && deepest <= -distance + (distance > 0 ? 1e-3 : 0.05) * size);
}

static void require_crossings(rng *random, const flat_plane *plane, const island *land, double size) {
    vcn_scene *scene;
    require_ok(vcn_scene_create(NULL, &scene, NULL));
    require_ok(vcn_scene_add(scene, NULL, &land->shape, 1, NULL, NULL));
    require_ok(vcn_scene_update(scene, NULL));
    // Some go through a joint, and along the edges within a fan.
    double angle = random_between(random, 0, 6.283);
    const double *corner = land->oracle.corners[0];
    bool is_aimed = random_one_in(random, 2);
    double x = is_aimed ? 2 * corner[0] : 6 * size * cos(angle),
           y = is_aimed ? 2 * corner[1] : 6 * size * sin(angle);
    vcn_ray ray = {.max_t = INFINITY};
    flat_point(plane, x, y, ray.origin);
    flat_direction(plane, -x, -y, ray.direction);
    vcn_surface_hit hits[4];
    size_t count;
    require_ok(vcn_scene_cast_ray(scene, &ray, NULL, hits, 4, &count));
    require(count == 2 && hits[0].side == VCN_SIDE_FRONT && hits[1].side == VCN_SIDE_BACK);
    for (size_t i = 0; i < count; i++) {
        double normal[3];
        in_plane(plane, hits[i].normal, false, normal);
        flat_shape dot = flat_dot((double[]){x * (1 - hits[i].distance), y * (1 - hits[i].distance)});
        require(fabs(flat_separation(&land->oracle, &dot, normal[0], normal[1])) < 1e-4 * size);
    }
    vcn_ball reach = {{ray.origin[0], ray.origin[1], ray.origin[2]}, INFINITY};
    flat_shape start = flat_dot((double[]){x, y});
    require_ok(vcn_scene_nearest(scene, &reach, NULL, hits, 1, &count));
    require(count == 1 && fabs(hits[0].distance - flat_distance(&land->oracle, &start)) < 1e-4 * size);
    vcn_scene_destroy(scene);
}

static void play_island(uint64_t seed) {
    rng random = {seed};
    double size = ldexp(1, 20 * (int)random_below(&random, 3) - 20);
    bool is_mesh = random_one_in(&random, 3);
    flat_plane plane = is_mesh || random_one_in(&random, 2) ? level_plane(size) : slanted_plane(&random);
    island land = random_island(&random, &plane, size, is_mesh);
    flat_shape flat = random_flat_shape(&random, &plane, size);
    // The middle of a thin shape would be behind the chain.
    flat.radius = flat.shape.radius =
        fmaxf(flat.shape.radius, flat.count == 4 && flat.shape.half_size[1] > 0 ? 0 : (float)(0.1 * size));
    require_contact(&random, &plane, &land, flat, size);
    require_crossings(&random, &plane, &land, size);
    vcn_hull_destroy(flat.hull);
    vcn_chain_destroy(land.chain);
    vcn_mesh_destroy(land.mesh);
}

TEST(a_loop_or_a_fan_acts_as_the_polygon_that_it_outlines) {
    run_rounds(2000, play_island);
}

TEST(bad_points_are_refused_by_position) {
    float points[][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}};
    const vcn_chain_options loop = {.is_loop = true};
    vcn_chain *chain;
    vcn_hull *hull;
    vcn_error error;
    require_error(vcn_chain_create(points[0], 0, 4, &loop, &chain, &error), &error, VCN_ERROR_GEOMETRY, 3);
    require_error(vcn_chain_create(points[0], 0, 2, &loop, &chain, &error), &error, VCN_ERROR_ARGUMENT, 0);
    require_error(vcn_chain_create(points[0], 0, 1, NULL, &chain, &error), &error, VCN_ERROR_ARGUMENT, 0);
    require_error(vcn_chain_create(points[0], 4, 3, NULL, &chain, &error), &error, VCN_ERROR_ARGUMENT, 0);
    require_error(vcn_chain_create(NULL, 0, 3, NULL, &chain, &error), &error, VCN_ERROR_ARGUMENT, 0);
    require_error(
        vcn_chain_create(points[0], 0, 3, &(vcn_chain_options){.reserved_bytes[6] = 1}, &chain, &error),
        &error, VCN_ERROR_ARGUMENT, 0);
    require_error(vcn_chain_create(points[0], 0, VCN_CHAIN_MAX_POINTS + 1, NULL, &chain, &error), &error,
                  VCN_ERROR_LIMIT, 0);
    require_error(vcn_hull_create_2d(points[0], 0, VCN_HULL_MAX_POINTS + 1, NULL, &hull, &error), &error,
                  VCN_ERROR_LIMIT, 0);
    points[2][1] = 0;
    require_error(vcn_chain_create(points[0], 0, 4, NULL, &chain, &error), &error, VCN_ERROR_GEOMETRY, 2);
    points[1][1] = NAN;
    require_error(vcn_chain_create(points[0], 0, 4, NULL, &chain, &error), &error, VCN_ERROR_GEOMETRY, 1);
    require_error(vcn_hull_create_2d(points[0], 0, 4, NULL, &hull, &error), &error, VCN_ERROR_GEOMETRY, 1);
    require(!chain && !hull);
    vcn_transform unturned = vcn_transform_2d(0, 0, 0, 0);
    const vcn_shape bad[] = {vcn_shape_chain(NULL, NULL), vcn_shape_circle(1, &unturned),
                             vcn_shape_rectangle(-1, 1, NULL), vcn_shape_segment(NULL, points[0], 0, NULL)};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        require_error(vcn_shape_check(&bad[i], &error), &error, i ? VCN_ERROR_GEOMETRY : VCN_ERROR_ARGUMENT,
                      0);
}

TEST(each_allocation_may_fail) {
    static const float POINTS[][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 2}};
    counting_allocator *allocator = counting_allocator_create();
    for (int is_chain = 0; is_chain < 2; is_chain++) {
        vcn_chain *chain = NULL;
        vcn_hull *hull = NULL;
        for (size_t granted = 0; !chain && !hull; granted++) {
            counting_allocator_refuse_after(allocator, granted);
            vcn_status status =
                is_chain
                    ? vcn_chain_create(POINTS[0], 0, 4,
                                       &(vcn_chain_options){.allocator = &allocator->interface}, &chain, NULL)
                    : vcn_hull_create_2d(POINTS[0], 0, 4,
                                         &(vcn_hull_options){.allocator = &allocator->interface}, &hull,
                                         NULL);
            require(chain || hull ? status == VCN_OK && granted > 0
                                  : status == VCN_ERROR_MEMORY && allocator->live_bytes == 0);
        }
        vcn_chain_destroy(chain);
        vcn_hull_destroy(hull);
    }
    counting_allocator_destroy(allocator);
}

static vcn_chain *chain_of(const float *points, size_t count) {
    vcn_chain *chain;
    require_ok(vcn_chain_create(points, 0, count, NULL, &chain, NULL));
    return chain;
}

TEST(two_chains_that_cross_at_their_joints_have_normals_within_the_plane) {
    vcn_chain *chains[] = {
        chain_of((float[]){-1, 0.25F, -0.75F, -0.25F, -0.5F, -0.25F, -0.25F, -0.25F, 0, 0.25F}, 5),
        chain_of((float[]){-0.5F, 0.75F, -0.5F, 0.25F, -0.5F, -0.25F, -0.5F, -0.75F}, 4)};
    vcn_shape a = vcn_shape_chain(chains[0], NULL), b = vcn_shape_chain(chains[1], NULL);
    vcn_manifold found[VCN_MAX_MANIFOLDS];
    size_t count;
    require_ok(vcn_shape_manifolds(&a, &b, 0.02F, NULL, found, VCN_MAX_MANIFOLDS, &count, NULL));
    require(count > 0);
    for (size_t i = 0; i < count; i++)
        require(found[i].normal[2] == 0);
    vcn_chain_destroy(chains[0]);
    vcn_chain_destroy(chains[1]);
}

// Any two segments that cross lie in one plane, but their chains need not.
TEST(two_chains_in_different_planes_only_touch) {
    vcn_chain *chain = chain_of((float[]){1, 0, -1, 0, -2, 1}, 3);
    for (int i = 1; i < 40; i++) {
        vcn_transform turn = vcn_transform_make(NULL, (float[]){0.3F, 0.05F * (float)i, 0.7F, 1}, NULL);
        vcn_shape a = vcn_shape_chain(chain, NULL), b = vcn_shape_chain(chain, &turn);
        vcn_proximity found;
        require_ok(vcn_shape_signed_distance(&a, &b, INFINITY, &found));
        require(fabsf(found.distance) < 1e-5F);
    }
    vcn_chain_destroy(chain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loop_or_a_fan_acts_as_the_polygon_that_it_outlines),
        cmocka_unit_test(bad_points_are_refused_by_position),
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(two_chains_that_cross_at_their_joints_have_normals_within_the_plane),
        cmocka_unit_test(two_chains_in_different_planes_only_touch),
    };
    return RUN_TESTS(tests);
}
