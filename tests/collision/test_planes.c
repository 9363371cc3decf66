// Planes against every kind of shape, judged by the heights of all its corners.
#include <math.h>
#include <string.h>

#include "geometry/transform.h"
#include "support/collision/manifold_check.h"
#include "support/collision/sweep_oracle.h"
#include "support/test.h"

static const double PI = 3.14159265358979323846;

// The gradient of a point's y in the plane's own space.
static vcni_vec normal_of(const vcn_shape *plane) {
    return vcni_unit(vcni_transform_invert(&plane->transform).rows[1]);
}

static double height_of(const vcn_shape *plane, vcni_vec point) {
    return vcni_dot(vcni_sub(point, vcni_transform_column(&plane->transform, 3)), normal_of(plane));
}

static double lowest_on_rims(const vcn_shape *plane, const vcn_shape *placed) {
    const float *half = placed->half_size;
    double lowest = INFINITY;
    for (int i = 0; i < 4096; i++) {
        double angle = i * PI / 2048, radius = i % 2 && placed->kind == VCN_SHAPE_CONE ? 0 : 1;
        vcni_vec local = {radius * half[0] * cos(angle), i % 2 ? half[1] : -half[1],
                          radius * half[2] * sin(angle)};
        lowest = fmin(lowest, height_of(plane, vcni_transform_point(&placed->transform, local)));
    }
    return lowest - placed->radius * vcni_length(vcni_transform_column(&placed->transform, 0));
}

static double lowest_of(const vcn_shape *plane, const vcn_shape *placed) {
    if (placed->kind == VCN_SHAPE_CYLINDER || placed->kind == VCN_SHAPE_CONE)
        return lowest_on_rims(plane, placed);
    double lowest = INFINITY;
    for (size_t i = 0; i < body_count(placed); i++) {
        convex_body body = body_of(placed, i);
        for (size_t corner = 0; corner < body.corner_count; corner++)
            lowest = fmin(lowest, height_of(plane, body.corners[corner]) - body.radius);
    }
    return lowest;
}

typedef struct plane_case {
    rng random;
    shape_store store;
    vcn_shape plane, shape;
    double scale, slack, lowest;
} plane_case;

// A third of the cases are huge or tiny.
static plane_case draw_case(uint64_t seed, bool allows_meshes) {
    plane_case drawn = {.random = {seed}};
    rng *random = &drawn.random;
    transform_kind placing = (transform_kind)random_below(random, TRANSFORM_KIND_COUNT);
    vcn_transform place = draw_transform(placing, 1, random);
    drawn.plane = vcn_shape_plane(&place);
    vcn_shape_kind kind = (vcn_shape_kind)random_below(random, VCN_SHAPE_CONE + 1);
    bool is_curved = kind > VCN_SHAPE_MESH;
    kind = kind == VCN_SHAPE_MESH && !allows_meshes ? VCN_SHAPE_HULL : kind;
    drawn.shape = draw_placed(&drawn.store, is_curved ? VCN_SHAPE_BOX : kind, placing, 1, random);
    drawn.shape = with_small_hull(drawn.shape, &drawn.store, random);
    drawn.shape.kind = kind;
    drawn.scale = random_one_in(random, 3) ? ldexp(1, random_one_in(random, 2) ? 40 : -40) : 1;
    drawn.plane = scaled_by(drawn.plane, (float)drawn.scale);
    drawn.shape = scaled_by(drawn.shape, (float)drawn.scale);
    drawn.slack = 2e-5 * drawn.scale;
    drawn.lowest = lowest_of(&drawn.plane, &drawn.shape);
    return drawn;
}

static void require_on_shape(const vcn_shape *placed, vcni_vec point, double slack) {
    float place[3];
    vcni_vec_store(place, point);
    vcn_shape speck = vcn_shape_ball(place, 0);
    vcn_separation found;
    require_ok(vcn_shape_distance(&speck, placed, INFINITY, &found));
    require(found.distance <= slack);
}

static void measure_a_case(uint64_t seed) {
    plane_case drawn = draw_case(seed, true);
    vcn_separation found, swapped;
    bool overlaps;
    require_ok(vcn_shape_distance(&drawn.shape, &drawn.plane, INFINITY, &found));
    require_ok(vcn_shape_distance(&drawn.plane, &drawn.shape, INFINITY, &swapped));
    require_ok(vcn_shape_overlap(&drawn.plane, &drawn.shape, &overlaps));
    require(overlaps == (found.distance == 0) && swapped.distance == found.distance);
    if (drawn.lowest < INFINITY) {
        require(fabs(found.distance - fmax(drawn.lowest, 0)) <= drawn.slack);
        require(same_bytes(found.points[0], swapped.points[1], sizeof found.points[0]));
        require(found.triangles[0] == swapped.triangles[1] && found.triangles[1] == VCN_NO_ID);
        require_on_shape(&drawn.shape, vcni_vec_of(found.points[0]), drawn.slack);
        require(height_of(&drawn.plane, vcni_vec_of(found.points[1])) <= drawn.slack);
        double apart = vcni_length(vcni_sub(vcni_vec_of(found.points[0]), vcni_vec_of(found.points[1])));
        require(fabs(apart - found.distance) <= drawn.slack);
    }
    shape_store_free(&drawn.store);
}

TEST(the_distance_is_the_height_of_the_lowest_corner) {
    run_rounds(1500, measure_a_case);
}

static void require_right_manifold(const plane_case *drawn, const vcn_manifold *manifold, int plane_side) {
    vcni_vec normal = vcni_times(normal_of(&drawn->plane), plane_side ? -1 : 1);
    require(vcni_length(vcni_sub(vcni_vec_of(manifold->normal), normal)) < 1e-6);
    require(fabs(deepest_of(manifold) + drawn->lowest) <= drawn->slack);
    // One point may take on the depth of another that was left out.
    double slack = 50 * drawn->slack;
    for (size_t i = 0; i < manifold->point_count; i++) {
        require(fabs(height_of(&drawn->plane, point_on(manifold, i, plane_side))) <= slack);
        require_on_shape(&drawn->shape, point_on(manifold, i, !plane_side), slack);
    }
    require(manifold->triangles[plane_side] == VCN_NO_ID);
    require((manifold->triangles[!plane_side] != VCN_NO_ID) == (drawn->shape.kind == VCN_SHAPE_MESH));
}

static void collide_a_case(uint64_t seed) {
    plane_case drawn = draw_case(seed, true);
    float margin = (float)(drawn.scale * (double)random_below(&drawn.random, 3) / 4);
    const vcn_shape *both[2] = {&drawn.plane, &drawn.shape};
    vcn_separation apart;
    require_ok(vcn_shape_distance(both[0], both[1], margin, &apart));
    vcn_batch *batch;
    require_ok(vcn_batch_create(NULL, &batch, NULL));
    for (int side = 0; side < 2; side++) {
        manifold_list found = manifolds_of(both[side], both[!side], margin);
        require(found.count == (apart.distance <= margin));
        if (found.count)
            require_right_manifold(&drawn, found.items, side);
        require_ok(vcn_shape_manifolds_batch(both[side], 1, both[!side], 1, margin, batch, NULL));
        vcn_manifold_lists lists = vcn_batch_manifolds(batch);
        require(are_same_manifolds(&found, lists.items, lists.offsets[1]));
        require_same_in_scenes(both[side], both[!side], margin, &found);
    }
    if (drawn.shape.kind != VCN_SHAPE_MESH) {
        vcn_contact contacts[8];
        size_t count;
        require_ok(vcn_shape_contacts(both[1], both[0], margin, NULL, contacts, 8, &count));
        require(count <= 4 && (count > 0) == (apart.distance <= margin));
        require(!count || fabs(contacts[0].depth + drawn.lowest) <= drawn.slack);
        require(!count || vcni_dot(vcni_vec_of(contacts[0].normal), normal_of(both[0])) > 1 - 1e-6);
    }
    vcn_batch_destroy(batch);
    shape_store_free(&drawn.store);
}

TEST(a_manifold_has_the_normal_of_the_plane_and_the_greatest_depth) {
    run_rounds(1500, collide_a_case);
}

static void require_lowest(const vcn_shape *plane, const vcn_shape *placed, double lowest, bool is_compound) {
    vcn_separation found;
    require_ok(vcn_shape_distance(plane, placed, INFINITY, &found));
    require(fabs(found.distance - fmax(lowest, 0)) < 2e-5);
    const vcn_shape *both[2] = {plane, placed};
    for (int side = 0; side < 2; side++) {
        manifold_list list = manifolds_of(both[side], both[!side], 0.5F);
        double deepest = -INFINITY;
        for (const vcn_manifold *manifold = list.items; manifold < list.items + list.count; manifold++) {
            deepest = fmax(deepest, deepest_of(manifold));
            require(vcni_dot(vcni_vec_of(manifold->normal), normal_of(plane)) * (side ? -1 : 1) > 1 - 1e-6);
            require(manifold->triangles[side] == VCN_NO_ID && manifold->children[side] == VCN_NO_ID);
            require((is_compound ? manifold->children : manifold->triangles)[!side] != VCN_NO_ID);
        }
        require(found.distance <= 0.5F ? fabs(deepest + lowest) < 2e-5 : list.count == 0);
        require_same_in_scenes(both[side], both[!side], 0.5F, &list);
    }
}

static void collide_many_parts(uint64_t seed) {
    enum { CHILDREN = 5, SIDE = 11 };
    rng random = {seed};
    shape_store store = {0};
    vcn_transform tilt = draw_transform((transform_kind)(seed % TRANSFORM_KIND_COUNT), 4, &random);
    vcn_transform place = draw_transform(TRANSFORM_MIRRORED, 1, &random);
    vcn_shape plane = vcn_shape_plane(&tilt), children[CHILDREN];
    double lowest = INFINITY;
    for (size_t i = 0; i < CHILDREN; i++) {
        children[i] = with_small_hull(draw_any_placed(&store, TRANSFORM_RIGID, 2, &random), &store, &random);
        vcn_shape placed = children[i];
        transform_shape(&placed, &place);
        lowest = fmin(lowest, lowest_of(&plane, &placed));
    }
    vcn_compound *compound;
    require_ok(vcn_compound_create(children, CHILDREN, NULL, &compound, NULL));
    vcn_shape joined = vcn_shape_compound(compound, &place);
    require_lowest(&plane, &joined, lowest, true);
    vcn_compound_destroy(compound);

    float heights[SIDE * SIDE];
    lowest = INFINITY;
    for (int i = 0; i < SIDE * SIDE; i++) {
        heights[i] = (float)random_below(&random, 64) / 64;
        vcni_vec sample = {i % SIDE * 0.25, heights[i], (i - i % SIDE) * 0.25 / SIDE};
        lowest = fmin(lowest, height_of(&plane, vcni_transform_point(&place, sample)));
    }
    vcn_heightfield *heightfield;
    require_ok(vcn_heightfield_create(&(vcn_heightfield_data){SIDE, SIDE, {0.25F, 0.25F}, .heights = heights},
                                      NULL, &heightfield, NULL));
    vcn_shape terrain = vcn_shape_heightfield(heightfield, &place);
    require_lowest(&plane, &terrain, lowest, false);
    vcn_heightfield_destroy(heightfield);

    float points[SIDE][2];
    lowest = INFINITY;
    for (int i = 0; i < SIDE; i++) {
        points[i][0] = (float)i / 4;
        points[i][1] = heights[i];
        lowest = fmin(
            lowest, height_of(&plane, vcni_transform_point(&place, (vcni_vec){points[i][0], heights[i], 0})));
    }
    vcn_chain *chain;
    require_ok(vcn_chain_create(points[0], 0, SIDE, NULL, &chain, NULL));
    vcn_shape line = vcn_shape_chain(chain, &place);
    require_lowest(&plane, &line, lowest, false);
    vcn_chain_destroy(chain);
    shape_store_free(&store);
}

TEST(compounds_heightfields_and_chains_meet_a_plane_with_their_lowest_parts) {
    run_rounds(300, collide_many_parts);
}

static void sweep_a_case(uint64_t seed) {
    plane_case drawn = draw_case(seed, false);
    double direction[3];
    draw_direction(&drawn.random, direction);
    double length = drawn.scale * (random_one_in(&drawn.random, 4) ? 1e5 : 4);
    vcn_sweep sweep = {.shape = drawn.shape, .skin = (float)(drawn.scale * (double)(seed % 2) / 64)};
    vcni_vec_store(sweep.motion, vcni_times((vcni_vec){direction[0], direction[1], direction[2]}, length));
    double rise = vcni_dot(vcni_vec_of(sweep.motion), normal_of(&drawn.plane));
    // A plane has no back to skip.
    vcn_filter filter = {.skip_side = (vcn_side)(seed % 3)};
    vcn_contact contact = sweep_against(&sweep, &drawn.plane, &filter);
    if (drawn.lowest < -drawn.slack) {
        require(contact.t == 0 && fabs(contact.depth + drawn.lowest) <= drawn.slack);
    } else if (drawn.lowest > sweep.skin + drawn.slack) {
        double end = drawn.lowest + contact.t * rise - sweep.skin;
        require(is_free_move(contact) ? end >= -drawn.slack - 2e-6 * length : fabs(end) <= drawn.slack);
    }
    if (!is_free_move(contact)) {
        require(vcni_dot(vcni_vec_of(contact.normal), normal_of(&drawn.plane)) > 1 - 1e-6);
        require(fabs(height_of(&drawn.plane, vcni_vec_of(contact.point))) <=
                drawn.slack + 2e-7 * contact.t * length);
    }
    shape_store_free(&drawn.store);
}

TEST(a_sweep_stops_where_the_lowest_corner_gets_down_to_the_skin) {
    run_rounds(1500, sweep_a_case);
}

TEST(a_shape_slides_along_a_plane_and_never_through_it) {
    vcn_shape slope = vcn_shape_plane_through(NULL, (float[]){-3, 4, 0});
    const vcn_shape shapes[] = {vcn_shape_ball(NULL, 0), vcn_shape_ball((float[]){-3, 4, 0}, 5),
                                vcn_shape_capsule(NULL, (float[]){4, 3, 0}, 0)};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        for (int exponent = -10; exponent <= 50; exponent += 10) {
            float step = ldexpf(1, exponent);
            vcn_sweep sweep = {.shape = shapes[i], .motion = {4 * step, 3 * step, step}};
            require(is_free_move(sweep_against(&sweep, &slope, NULL)));
            sweep.motion[1] = 2.9F * step;
            require(sweep_against(&sweep, &slope, NULL).t < 0.01F);
        }
    }
}

static void query_a_scene(uint64_t seed) {
    plane_case drawn = draw_case(seed, false);
    vcn_scene *scene;
    require_ok(vcn_scene_create(&(vcn_scene_options){.simd = (vcn_simd)(seed % 4)}, &scene, NULL));
    require_ok(vcn_scene_add(scene, (uint32_t[]){7}, &drawn.plane, 1, NULL, NULL));
    require_ok(vcn_scene_flush(scene, NULL));
    for (int i = 0; i < 8; i++) {
        vcn_ray ray = {.max_t = INFINITY};
        for (int axis = 0; axis < 3; axis++) {
            ray.origin[axis] = (float)(drawn.scale * random_between(&drawn.random, -3, 3));
            ray.direction[axis] = (float)random_between(&drawn.random, -1, 1);
        }
        double height = height_of(&drawn.plane, vcni_vec_of(ray.origin));
        double t = -height / vcni_dot(vcni_vec_of(ray.direction), normal_of(&drawn.plane));
        vcn_side side = height > 0 ? VCN_SIDE_FRONT : VCN_SIDE_BACK;
        vcn_surface_hit hits[2];
        size_t count;
        require_ok(vcn_scene_cast_ray(scene, &ray, NULL, hits, 2, &count));
        require(count == (t > 0));
        require(!count || (fabs(hits->distance - t) <= 1e-6 * t && hits->side == side && hits->id == 7));
        require(!count || vcni_dot(vcni_vec_of(hits->normal), normal_of(&drawn.plane)) > 1 - 1e-6);

        vcn_ball reach = {{ray.origin[0], ray.origin[1], ray.origin[2]}, INFINITY};
        require_ok(vcn_scene_nearest(scene, &reach, NULL, hits, 2, &count));
        require(count == 1 && fabs(hits->distance - fmax(height, 0)) <= drawn.slack && hits->side == side);
        require(fabs(height_of(&drawn.plane, vcni_vec_of(hits->point)) - fmin(height, 0)) <= drawn.slack);
    }
    vcn_scene_destroy(scene);
    shape_store_free(&drawn.store);
}

TEST(rays_and_points_meet_the_surface) {
    run_rounds(500, query_a_scene);
}

static void measure_two_planes(uint64_t seed) {
    plane_case drawn = draw_case(seed, false);
    vcn_transform place = draw_transform(seed % 2 ? TRANSFORM_LATTICE : TRANSFORM_RIGID, 2, &drawn.random);
    vcn_shape other = vcn_shape_plane(&place);
    other = scaled_by(other, (float)drawn.scale);
    bool are_opposed = vcni_size(vcni_add(normal_of(&other), normal_of(&drawn.plane))) == 0;
    double gap = are_opposed ? height_of(&drawn.plane, vcni_transform_column(&other.transform, 3)) : 0;
    vcn_separation found;
    require_ok(vcn_shape_distance(&drawn.plane, &other, INFINITY, &found));
    require(fabs(found.distance - fmax(gap, 0)) <= drawn.slack);
    for (int side = 0; side < 2; side++) {
        vcni_vec point = vcni_vec_of(found.points[side]);
        require(height_of(side ? &other : &drawn.plane, point) <= drawn.slack + 1e-6 * vcni_size(point));
    }
    shape_store_free(&drawn.store);
}

TEST(two_planes_overlap_unless_they_face_each_other_across_a_gap) {
    run_rounds(1000, measure_two_planes);
    vcn_shape left = vcn_shape_plane_through(NULL, (float[]){1, 2, 2});
    vcn_shape right = vcn_shape_plane_through((float[]){1, 2, 2}, (float[]){-1, -2, -2});
    vcn_separation found;
    require_ok(vcn_shape_distance(&left, &right, INFINITY, &found));
    require(fabsf(found.distance - 3) < 1e-6F);
}

static vcn_transform turn_about(int axis, double angle, float height) {
    float rotation[4] = {0, 0, 0, (float)cos(angle / 2)};
    rotation[axis] = (float)sin(angle / 2);
    return vcn_transform_make((float[]){0, height, 0}, rotation, NULL);
}

// Of the three ways to pair four points, the diagonals span the most.
static double area_of(const vcn_manifold *manifold) {
    double area = 0;
    for (size_t i = 1; i < 4; i++) {
        vcni_vec one = vcni_sub(point_on(manifold, i, 0), point_on(manifold, 0, 0));
        vcni_vec other = vcni_sub(point_on(manifold, i % 3 + 1, 0), point_on(manifold, (i + 1) % 3 + 1, 0));
        area = fmax(area, vcni_length(vcni_cross(one, other)) / 2);
    }
    return area;
}

// Each stands on y = -1, has an area of at least 2 to stand on, and is tilted by a little at random.
TEST(a_standing_shape_keeps_four_points_while_it_turns_and_trembles) {
    rng random = {1};
    shape_store store = {0};
    shape prism = {0};
    for (int i = 0; i < 24; i++)
        shape_add_vertex(&prism, 1.2 * cos((i - i % 2) * PI / 12), i % 2 ? 1 : -1,
                         1.2 * sin((i - i % 2) * PI / 12));
    const vcn_shape shapes[] = {vcn_shape_box((float[]){2, 1, 0.25F}, NULL), vcn_shape_cylinder(1, 1, NULL),
                                vcn_shape_cone(1, 1, NULL), vcn_shape_hull(store_hull(&store, &prism), NULL)};
    vcn_shape floor = vcn_shape_plane(NULL);
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        uint64_t first = 0;
        for (int step = 0; step < 200; step++) {
            vcn_shape placed = shapes[i];
            placed.transform = draw_tilt(2e-4, &random);
            vcn_transform spin = turn_about(1, step * 0.05, 1);
            transform_shape(&placed, &spin);
            manifold_list found = manifolds_of(&placed, &floor, step % 2 ? 0.02F : 5);
            require(found.count == 1 && found.items->point_count == 4 && area_of(found.items) > 1.99);
            uint64_t features = 0;
            for (int k = 0; k < 4; k++)
                features |= (uint64_t)1 << found.items->points[k].feature;
            first = step ? first : features;
            require(features == first);
        }
    }
    shape_free(&prism);
    shape_store_free(&store);
}

TEST(a_cylinder_rolls_on_two_points_right_under_its_axis) {
    vcn_shape floor = vcn_shape_plane(NULL);
    vcn_manifold_cache cache = {0};
    vcn_manifold manifold;
    for (int step = 0; step < 300; step++) {
        vcn_transform lying = turn_about(0, PI / 2, 0), roll = turn_about(2, step * 0.03, 0.499F);
        vcn_shape wheel = vcn_shape_cylinder(0.2F, 0.5F, &lying);
        transform_shape(&wheel, &roll);
        size_t count;
        require_ok(vcn_shape_manifolds(&floor, &wheel, 0.05F, &cache, &manifold, 1, &count, NULL));
        require(count == 1 && manifold.point_count == 2);
        for (vcn_manifold_point *point = manifold.points; point < manifold.points + 2; point++) {
            require(fabsf(point->point[0]) < 1e-6F && fabsf(fabsf(point->point[2]) - 0.2F) < 1e-6F);
            require(fabsf(point->depth - 0.001F) < 1e-6F && point->carried[0]++ == (float)step);
        }
    }
}

TEST(a_flat_square_rests_on_a_half_plane_with_two_points_in_its_own_plane) {
    vcn_shape floor = vcn_shape_plane_through((float[]){0, -0.9F, 0}, (float[]){0.01F, 1, 0});
    vcn_shape square = vcn_shape_box((float[]){1, 1, 0}, NULL);
    manifold_list found = manifolds_of(&floor, &square, 0);
    require(found.count == 1 && found.items->point_count == 2 && found.items->normal[2] == 0);
    require(found.items->points[0].point[2] == 0 && found.items->points[1].point[2] == 0);
    require(fabsf(found.items->points[0].point[0] - found.items->points[1].point[0]) > 1.99F);
}

TEST(bad_planes_and_calls_that_make_no_sense_are_refused) {
    vcn_shape plane = vcn_shape_plane(NULL), ball = vcn_shape_ball(NULL, 1), rounded = plane;
    rounded.radius = 1;
    const vcn_shape bad[] = {vcn_shape_plane_through(NULL, (float[]){0, 0, 0}),
                             vcn_shape_plane_through(NULL, (float[]){0, NAN, 0}),
                             vcn_shape_plane_through((float[]){2e18F, 0, 0}, NULL)};
    vcn_error error;
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        require_error(vcn_shape_check(&bad[i], &error), &error, VCN_ERROR_GEOMETRY, 0);
    require(vcn_shape_check(&bad[0], &error) != VCN_OK && strstr(error.message, "normal is zero"));
    require_error(vcn_shape_check(&rounded, &error), &error, VCN_ERROR_ARGUMENT, 0);
    size_t count;
    require_error(vcn_shape_manifolds(&plane, &plane, 0, NULL, NULL, 0, &count, &error), &error,
                  VCN_ERROR_ARGUMENT, 1);
    vcn_batch *batch;
    require_ok(vcn_batch_create(NULL, &batch, NULL));
    require_error(vcn_shape_manifolds_batch((vcn_shape[]){ball, plane}, 2, &plane, 1, 0, batch, &error),
                  &error, VCN_ERROR_ARGUMENT, 1);
    vcn_batch_destroy(batch);
    require(vcn_shape_contacts(&plane, &ball, 0, NULL, NULL, 0, &count) == VCN_ERROR_ARGUMENT);
    require_error(vcn_shape_mass(&plane, 1, &(vcn_mass_properties){0}, &error), &error, VCN_ERROR_ARGUMENT,
                  0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_distance_is_the_height_of_the_lowest_corner),
        cmocka_unit_test(a_manifold_has_the_normal_of_the_plane_and_the_greatest_depth),
        cmocka_unit_test(compounds_heightfields_and_chains_meet_a_plane_with_their_lowest_parts),
        cmocka_unit_test(a_sweep_stops_where_the_lowest_corner_gets_down_to_the_skin),
        cmocka_unit_test(a_shape_slides_along_a_plane_and_never_through_it),
        cmocka_unit_test(rays_and_points_meet_the_surface),
        cmocka_unit_test(two_planes_overlap_unless_they_face_each_other_across_a_gap),
        cmocka_unit_test(a_standing_shape_keeps_four_points_while_it_turns_and_trembles),
        cmocka_unit_test(a_cylinder_rolls_on_two_points_right_under_its_axis),
        cmocka_unit_test(a_flat_square_rests_on_a_half_plane_with_two_points_in_its_own_plane),
        cmocka_unit_test(bad_planes_and_calls_that_make_no_sense_are_refused),
    };
    return RUN_TESTS(tests);
}
