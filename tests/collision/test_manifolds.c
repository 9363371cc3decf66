// The manifolds of two convex shapes, or of one and a triangle, against every axis in `double`.
#include "collision/planar/plane.h"
#include "support/collision/manifold_check.h"
#include "support/test.h"

typedef struct pose {
    vcn_shape shapes[2];
    float margin;
} pose;

typedef enum setting { ANYHOW, RESTING, FAR_AWAY, TINY_ON_HUGE, SETTING_COUNT } setting;

static vcn_shape draw_shape(shape_store *store, bool may_be_triangle, transform_kind placing, rng *random) {
    if (!may_be_triangle || !random_one_in(random, 6))
        return with_small_hull(draw_convex(store, placing, 1, random), store, random);
    return draw_lone_triangle(store, placing, random);
}

// Only a triangle can have more than one, as a capsule's ends may see it along different normals.
static const vcn_manifold *deepest_manifold(const pose *given, const manifold_list *found) {
    bool has_mesh = given->shapes[0].kind == VCN_SHAPE_MESH || given->shapes[1].kind == VCN_SHAPE_MESH;
    require(found->count == 1 || (has_mesh && found->count > 1));
    const vcn_manifold *deepest = found->items;
    for (size_t i = 1; i < found->count; i++)
        deepest = deepest_of(&found->items[i]) > deepest_of(deepest) ? &found->items[i] : deepest;
    return deepest;
}

// Moves the first shape until it is about that deep. The library only proposes the pose.
static void set_depth(pose *made, double depth) {
    manifold_list found = manifolds_of(&made->shapes[0], &made->shapes[1], 1e6F);
    const vcn_manifold *deepest = deepest_manifold(made, &found);
    shift_shape(&made->shapes[0], vcni_times(vcni_vec_of(deepest->normal), depth - deepest_of(deepest)));
}

static double draw_depth(float margin, rng *random) {
    double small = pow(10, random_between(random, -7, -1));
    const double depths[] = {0, small, small, 0.01, -small, -margin, -margin / 2, small - margin};
    return depths[random_below(random, COUNT_OF(depths))];
}

static pose draw_pose(shape_store *store, setting kind, float margin, rng *random) {
    pose made = {.margin = margin};
    bool is_aligned = kind == RESTING || (kind != ANYHOW && random_one_in(random, 2));
    for (int side = 0; side < 2; side++) {
        transform_kind placing =
            is_aligned ? TRANSFORM_LATTICE : (transform_kind)random_below(random, TRANSFORM_KIND_COUNT);
        made.shapes[side] = draw_shape(store, made.shapes[0].kind != VCN_SHAPE_MESH, placing, random);
    }
    if (kind == TINY_ON_HUGE)
        made.shapes[1] = scaled_by(made.shapes[1], ldexpf(1, 4 + (int)random_below(random, 10)));
    if (is_aligned && random_one_in(random, 2)) {
        vcn_transform tilt = draw_tilt(pow(10, random_between(random, -7, -1)), random);
        transform_shape(&made.shapes[0], &tilt);
    }
    if (kind == FAR_AWAY || (is_aligned && random_one_in(random, 2))) {
        vcn_transform both = draw_transform(TRANSFORM_RIGID, kind == FAR_AWAY ? 2000 : 1, random);
        transform_shape(&made.shapes[0], &both);
        transform_shape(&made.shapes[1], &both);
    }
    if (!random_one_in(random, 4))
        set_depth(&made, draw_depth(margin, random));
    if (kind == TINY_ON_HUGE) { // Around the origin, the tiny one's coordinates excuse no error.
        float(*rows)[4] = made.shapes[0].transform.rows;
        vcni_vec home = {-rows[0][3], -rows[1][3], -rows[2][3]};
        shift_shape(&made.shapes[0], home);
        shift_shape(&made.shapes[1], home);
    }
    return made;
}

static void require_right_contacts(const pose *given, double distance, double slack) {
    int side = given->shapes[0].kind == VCN_SHAPE_MESH;
    vcn_contact deepest;
    size_t count;
    require_ok(vcn_shape_contacts(&given->shapes[side], &given->shapes[!side], given->margin, NULL, &deepest,
                                  1, &count));
    require(count == 1 && fabs(deepest.depth + distance) <= slack);
}

// The place of a hull or triangle is the sum of two numbers, which may both be large.
static double placing_error(const vcn_shape *placed, const convex_body *body) {
    const float(*rows)[4] = placed->transform.rows;
    return body_rounding(body) + 0x1p-22 * vcni_length((vcni_vec){rows[0][3], rows[1][3], rows[2][3]});
}

// The move by the depth leaves the shapes just touching, and the normal is within 1e-4 of a best one.
static void require_way_out(const convex_body bodies[2], const vcn_manifold *manifold, double slack) {
    vcni_vec normal = vcni_unit(vcni_vec_of(manifold->normal));
    double depth = deepest_of(manifold);
    double separation = separation_along(&bodies[1], &bodies[0], normal);
    set_context(CONTEXT_QUERY, "a depth of %.9g, and %.9g apart along the normal", depth, separation);
    if (separation >= -depth - slack)
        return;
    require(separation >= -depth - slack - 1e-4 * fmax(body_size(&bodies[0]), body_size(&bodies[1])));
    convex_body moved = bodies[1];
    for (size_t i = 0; i < moved.corner_count; i++)
        moved.corners[i] = vcni_add(moved.corners[i], vcni_times(normal, depth));
    require(fabs(signed_distance(&bodies[0], &moved)) <= slack);
}

// Those have tests of their own.
static bool lie_in_one_plane(const vcn_shape shapes[2]) {
    if (!vcni_is_convex(shapes[0].kind) || !vcni_is_convex(shapes[1].kind))
        return false;
    vcni_convex first = vcni_convex_of_shape(&shapes[0]), second = vcni_convex_of_shape(&shapes[1]);
    return vcni_share_plane(&first, &second, &(vcni_vec){0});
}

static void require_right_manifold(const pose *given) {
    const vcn_shape *shapes = given->shapes;
    if (lie_in_one_plane(shapes))
        return;
    const convex_body bodies[2] = {body_of(&shapes[0], 0), body_of(&shapes[1], 0)};
    double distance = signed_distance(&bodies[0], &bodies[1]);
    const convex_body *smaller = &bodies[body_size(&bodies[1]) < body_size(&bodies[0])];
    double rounding = placing_error(&shapes[0], &bodies[0]) + placing_error(&shapes[1], &bodies[1]);
    double slack =
        1e-4 * body_size(smaller) + body_rounding(smaller) + 0x1p-22 * fabs(distance) + 1e-6 * rounding;
    slack += 0x1p-22 * (bodies[0].radius + bodies[1].radius); // A rounded rotation scales them by about 1.
    set_context(CONTEXT_SUBJECT, "kinds %d and %d, radii %g and %g, %.9g apart, slack %g", shapes[0].kind,
                shapes[1].kind, bodies[0].radius, bodies[1].radius, distance, slack);

    manifold_list found = manifolds_of(&shapes[0], &shapes[1], given->margin);
    if (fabs(distance - given->margin) > rounding && (found.count > 0) != (distance < given->margin))
        fail_test("There are %zu manifolds.", found.count);
    if (found.count == 0)
        return;
    const vcn_manifold *manifold = deepest_manifold(given, &found);
    set_context(CONTEXT_QUERY, "a depth of %.9g", deepest_of(manifold));
    require(fabs(deepest_of(manifold) + distance) <= slack);
    require_way_out(bodies, manifold, slack + rounding);
    for (size_t i = 0; i < found.count; i++)
        for (int side = 0; side < 2; side++)
            require_on_surface(&shapes[side], &found.items[i], side, slack + rounding);
    if (distance < given->margin - rounding)
        require_right_contacts(given, distance, slack);
}

static float draw_margin(rng *random) {
    return random_one_in(random, 4) ? 0 : random_one_in(random, 4) ? 0.5F : 0.02F;
}

static void play_setting(uint64_t seed, setting kind) {
    rng random = {seed};
    shape_store store = {0};
    float margin = draw_margin(&random);
    pose given = draw_pose(&store, kind, margin, &random);
    require_right_manifold(&given);
    shape_store_free(&store);
}

static void play_anyhow(uint64_t seed) {
    play_setting(seed, ANYHOW);
}

static void play_resting(uint64_t seed) {
    play_setting(seed, RESTING);
}

static void play_far_away(uint64_t seed) {
    play_setting(seed, FAR_AWAY);
}

static void play_tiny_on_huge(uint64_t seed) {
    play_setting(seed, TINY_ON_HUGE);
}

TEST(depth_normal_and_points_are_right_under_any_transform) {
    run_rounds(5000, play_anyhow);
}

TEST(and_where_faces_and_edges_are_parallel_or_nearly_so) {
    run_rounds(5000, play_resting);
}

TEST(and_far_from_the_origin) {
    run_rounds(2000, play_far_away);
}

TEST(and_for_a_tiny_shape_on_a_huge_one) {
    run_rounds(2000, play_tiny_on_huge);
}

enum { MAX_BATCH = 80 };

static void play_batch(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    float margin = draw_margin(&random);
    size_t count = 1 + random_below(&random, MAX_BATCH);
    vcn_shape shapes[2][MAX_BATCH];
    for (size_t i = 0; i < count; i++) {
        pose given = draw_pose(&store, (setting)(i % SETTING_COUNT), margin, &random);
        shapes[0][i] = given.shapes[0];
        shapes[1][i] = given.shapes[1];
        // Runs of balls go another way.
        for (int side = 0; side < 2 && seed % 3 == 0 && i % 40 < 39; side++) {
            vcn_shape *ball = &shapes[side][i];
            *ball = vcn_shape_ball(NULL, (float)random_between(&random, 0, 1));
            ball->transform = draw_transform((transform_kind)(seed / 3 % 2), 1, &random);
        }
    }
    vcn_batch *batch;
    require_ok(vcn_batch_create(NULL, &batch, NULL));
    require_ok(vcn_shape_manifolds_batch(shapes[0], count, shapes[1], count, margin, batch, NULL));
    vcn_manifold_lists lists = vcn_batch_manifolds(batch);
    for (size_t i = 0; i < count; i++) {
        set_context(CONTEXT_STEP, "pair %zu, of kinds %d and %d", i, shapes[0][i].kind, shapes[1][i].kind);
        manifold_list alone = manifolds_of(&shapes[0][i], &shapes[1][i], margin);
        require(are_same_manifolds(&alone, lists.items + lists.offsets[i],
                                   lists.offsets[i + 1] - lists.offsets[i]));
        require_same_in_scenes(&shapes[0][i], &shapes[1][i], margin, &alone);
    }
    vcn_batch_destroy(batch);
    shape_store_free(&store);
}

TEST(the_bytes_are_the_same_alone_in_a_batch_and_on_every_instruction_set) {
    run_rounds(60, play_batch);
}

static void play_scaled(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    float margin = draw_margin(&random);
    pose given = draw_pose(&store, (setting)(seed % SETTING_COUNT), margin, &random);
    manifold_list expected = manifolds_of(&given.shapes[0], &given.shapes[1], margin);
    int exponent = (int)random_below(&random, 61) - 30;
    set_context(CONTEXT_SUBJECT, "kinds %d and %d, times 2^%d", given.shapes[0].kind, given.shapes[1].kind,
                exponent);
    for (size_t i = 0; i < 4 * expected.count; i++) {
        vcn_manifold_point *point = &expected.items[i / 4].points[i % 4];
        point->depth = ldexpf(point->depth, exponent);
        for (int axis = 0; axis < 3; axis++)
            point->point[axis] = ldexpf(point->point[axis], exponent);
    }
    given.shapes[0] = scaled_by(given.shapes[0], ldexpf(1, exponent));
    given.shapes[1] = scaled_by(given.shapes[1], ldexpf(1, exponent));
    manifold_list scaled = manifolds_of(&given.shapes[0], &given.shapes[1], ldexpf(margin, exponent));
    require(are_same_manifolds(&expected, scaled.items, scaled.count));
    shape_store_free(&store);
}

TEST(scaling_by_a_power_of_two_scales_the_manifold_exactly) {
    run_rounds(3000, play_scaled);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(depth_normal_and_points_are_right_under_any_transform),
        cmocka_unit_test(and_where_faces_and_edges_are_parallel_or_nearly_so),
        cmocka_unit_test(and_far_from_the_origin),
        cmocka_unit_test(and_for_a_tiny_shape_on_a_huge_one),
        cmocka_unit_test(the_bytes_are_the_same_alone_in_a_batch_and_on_every_instruction_set),
        cmocka_unit_test(scaling_by_a_power_of_two_scales_the_manifold_exactly),
    };
    return RUN_TESTS(tests);
}
