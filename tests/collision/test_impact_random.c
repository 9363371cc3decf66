// Times of impact against dense sampling of the motion, which is worked out here with the C library's sine.
#include <math.h>
#include <stdlib.h>

#include "geometry/transform.h"
#include "support/collision/assorted.h"
#include "support/test.h"

enum { SAMPLES = 60 };

static vcni_vec turned(vcni_vec vector, const vcn_motion *motion, double t) {
    vcni_vec axis = vcni_unit(vcni_vec_of(motion->turn));
    double angle = t * vcni_length(vcni_vec_of(motion->turn));
    vcni_vec parts[3] = {vector, vcni_cross(axis, vector), axis};
    return vcni_combine(parts, (vcni_vec){cos(angle), sin(angle), vcni_dot(axis, vector) * (1 - cos(angle))});
}

static vcn_shape shape_at(const vcn_motion *motion, double t) {
    vcn_shape placed = motion->shape;
    vcni_vec pivot = vcni_transform_point(&placed.transform, vcni_vec_of(motion->pivot));
    for (int i = 0; i < 4; i++) {
        vcni_vec column = vcni_transform_column(&motion->shape.transform, i);
        column = turned(i < 3 ? column : vcni_sub(column, pivot), motion, t);
        if (i == 3)
            column = vcni_add(column, vcni_add(pivot, vcni_times(vcni_vec_of(motion->shift), t)));
        placed.transform.rows[0][i] = (float)column.x;
        placed.transform.rows[1][i] = (float)column.y;
        placed.transform.rows[2][i] = (float)column.z;
    }
    return placed;
}

static double distance_at(const vcn_motion *a, const vcn_motion *b, double t, float limit) {
    vcn_shape first = shape_at(a, t), second = shape_at(b, t);
    vcn_separation found;
    require_ok(vcn_shape_distance(&first, &second, limit, &found));
    return found.distance;
}

static vcn_motion draw_motion(vcn_shape placed, rng *random) {
    vcn_motion motion = {.shape = placed};
    double turn = (double[]){0, 0.3, 1, 2, 8}[random_below(random, 5)];
    double pivot = random_one_in(random, 2) ? 1.5 : 0;
    double share = random_between(random, 0.3, 1.6);
    for (int axis = 0; axis < 3; axis++) {
        motion.shift[axis] = (float)(random_between(random, -1, 1) - share * placed.transform.rows[axis][3]);
        motion.turn[axis] = (float)random_between(random, -turn, turn);
        motion.pivot[axis] = (float)random_between(random, -pivot, pivot);
    }
    return motion;
}

static void scale_motion(vcn_motion *motion, float scale) {
    for (int axis = 0; axis < 3; axis++) {
        motion->shift[axis] *= scale;
        for (int i = 0; i < 4; i++)
            motion->shape.transform.rows[axis][i] *= scale;
    }
}

// `error` covers the rounding of the poses, and how near the skin a motion stops.
static vcn_impact require_sampled(const vcn_motion *a, const vcn_motion *b, float skin, double error) {
    vcn_impact impact;
    require_ok(vcn_shape_time_of_impact(a, b, skin, &impact));
    double start = distance_at(a, b, 0, INFINITY);
    const vcn_proximity *at = &impact.proximity;
    set_context(CONTEXT_SUBJECT, "kinds %d and %d start %g apart, and are %g apart at %g, with a skin of %g",
                a->shape.kind, b->shape.kind, start, at->distance, impact.t, skin);
    require(impact.state != VCN_IMPACT_UNDECIDED);
    if (impact.state == VCN_IMPACT_INSIDE) {
        vcn_proximity way_out;
        require_ok(vcn_shape_signed_distance(&a->shape, &b->shape, 0, &way_out));
        require(way_out.distance < 0 && impact.t == 0 && at->distance < 0);
        return impact;
    }
    bool starts_apart = start > skin + error;
    double least = starts_apart ? skin : fmin(skin / 2, start);
    for (int i = 1; i <= SAMPLES && impact.t > 0; i++) {
        double distance = distance_at(a, b, (double)impact.t * i / SAMPLES, (float)(skin + error));
        set_context(CONTEXT_QUERY, "sample %d is %g apart", i, distance);
        // At the very end, two lines count as touching while they are still a rounding apart.
        require(distance >= least - error && (distance > 0 || !starts_apart || i == SAMPLES));
    }
    if (impact.state == VCN_IMPACT_FREE) {
        require(impact.t == 1 && at->distance == INFINITY && at->id == VCN_NO_ID);
        return impact;
    }
    require(distance_at(a, b, impact.t, INFINITY) <= skin + error);
    require(!starts_apart || fabsf(at->distance - skin) <= error);
    require(fabs(vcni_length(vcni_vec_of(at->normal)) - 1) < 1e-6);
    vcni_vec span = vcni_sub(vcni_vec_of(at->points[0]), vcni_vec_of(at->points[1]));
    require(vcni_length(vcni_sub(span, vcni_times(vcni_vec_of(at->normal), at->distance))) <= error);
    for (int own = 0; own < 2; own++) {
        vcn_motion point = {.shape = vcn_shape_ball(at->points[own], 0)};
        require(distance_at(&point, own ? b : a, impact.t, INFINITY) <= error);
    }
    return impact;
}

static size_t states_seen[4];

static void play_pair(uint64_t seed) {
    rng random = {seed};
    assortment owner = {0};
    transform_kind placing = (transform_kind)(seed % TRANSFORM_KIND_COUNT);
    vcn_motion a = draw_motion(draw_assorted(&owner, placing, 6, &random), &random);
    vcn_motion b = draw_motion(draw_assorted(&owner, placing, 2, &random), &random);
    if (random_one_in(&random, 3))
        b = (vcn_motion){.shape = b.shape};
    // As a wheel does, or nearly.
    for (int axis = 0; axis < 3 && a.shape.kind >= VCN_SHAPE_CYLINDER && seed % 2; axis++)
        a.turn[axis] = 0.02F * a.turn[axis] + 9 * a.shape.transform.rows[axis][1];
    float scale = (float[]){1, 1, 0x1p-30F, 0x1p40F}[random_below(&random, 4)];
    scale_motion(&a, scale);
    scale_motion(&b, scale);
    float skin = random_one_in(&random, 2) ? 0 : scale * (float)random_between(&random, 0.001, 0.2);
    double error = 2e-4 * scale;
    if (seed % 7 == 0) {
        a.shape = moved_by(a.shape, 500 * scale, 0, -700 * scale);
        b.shape = moved_by(b.shape, 500 * scale, 0, -700 * scale);
        error *= 10;
    }
    vcn_impact impact = require_sampled(&a, &b, skin, error);
    states_seen[impact.state]++;

    // From where they stopped, they start in contact.
    if (impact.state == VCN_IMPACT_HIT) {
        vcn_shape stopped[2] = {a.shape, b.shape};
        require_ok(vcn_motion_transform(&a, impact.t, &stopped[0].transform));
        require_ok(vcn_motion_transform(&b, impact.t, &stopped[1].transform));
        a = (vcn_motion){.shape = stopped[0]};
        b = (vcn_motion){.shape = stopped[1]};
        for (int axis = 0; axis < 3; axis++) {
            a.shift[axis] = scale * (impact.proximity.normal[axis] + (float)random_between(&random, -1, 1));
            a.turn[axis] = (float)random_between(&random, -1, 1);
        }
        require(require_sampled(&a, &b, skin, error).state != VCN_IMPACT_INSIDE);
    }
    assortment_free(&owner);
}

TEST(no_sample_before_the_impact_is_within_the_skin_and_the_impact_is_at_it) {
    run_rounds(2000, play_pair);
    require(states_seen[VCN_IMPACT_HIT] > 0 || scaled_down(2000) < 50);
}

static void play_poses(uint64_t seed) {
    rng random = {seed};
    transform_kind placing = (transform_kind)(seed % TRANSFORM_KIND_COUNT);
    vcn_transform start = draw_transform(placing, 3, &random);
    vcn_motion motion = draw_motion(vcn_shape_box((float[]){1, 1, 1}, &start), &random);
    for (int axis = 0; axis < 3 && seed % 7 == 0; axis++)
        motion.turn[axis] *= 70;
    float t = (float)random_between(&random, 0, 1);
    vcn_transform found, again;
    require_ok(vcn_motion_transform(&motion, t, &found));
    vcn_transform expected = shape_at(&motion, t).transform;
    vcn_motion aimed = motion;
    require_ok(vcn_motion_aim(&aimed, &expected, NULL));
    require(vcni_length(vcni_vec_of(aimed.turn)) < 3.1416);
    require_ok(vcn_motion_transform(&aimed, 1, &again));
    for (int i = 0; i < 12; i++) {
        require(fabsf(found.rows[i / 4][i % 4] - expected.rows[i / 4][i % 4]) <= 1e-6F);
        require(fabsf(again.rows[i / 4][i % 4] - expected.rows[i / 4][i % 4]) <= 1e-4F);
    }
}

TEST(poses_follow_the_stated_motion_and_an_aimed_one_ends_at_its_goal) {
    run_rounds(2000, play_poses);
}

static bool is_even(void *context, size_t query, uint32_t id) {
    (void)context, (void)query;
    return id % 2 == 0;
}

static void play_scene(uint64_t seed) {
    enum { SHAPES = 24, QUERIES = 6 };
    rng random = {seed};
    assortment owner = {0};
    vcn_shape shapes[SHAPES];
    for (size_t i = 0; i < SHAPES; i++)
        shapes[i] = draw_assorted(&owner, TRANSFORM_RIGID, 9, &random);
    vcn_scene *scene;
    require_ok(vcn_scene_create(NULL, &scene, NULL));
    require_ok(vcn_scene_add(scene, NULL, shapes, SHAPES, NULL, NULL));
    require_ok(vcn_scene_flush(scene, NULL));
    vcn_filter filter = {.accept = seed % 2 ? is_even : NULL};
    vcn_motion motions[QUERIES];
    vcn_impact impacts[QUERIES], batched[QUERIES];
    for (size_t q = 0; q < QUERIES; q++) {
        motions[q] = draw_motion(draw_assorted(&owner, TRANSFORM_RIGID, 10, &random), &random);
        for (int axis = 0; axis < 3 && q == 0; axis++)
            motions[q].shift[axis] = 0;
        require_ok(vcn_scene_time_of_impact(scene, &motions[q], 0.01F, &filter, &impacts[q]));
        vcn_impact first = {.t = 1, .proximity.id = VCN_NO_ID};
        bool starts_near = false;
        for (uint32_t id = 0; id < SHAPES; id += filter.accept ? 2 : 1) {
            vcn_motion still = {.shape = shapes[id]};
            vcn_impact one;
            require_ok(vcn_shape_time_of_impact(&motions[q], &still, 0.01F, &one));
            one.proximity.id = id;
            starts_near |= distance_at(&motions[q], &still, 0, 0.011F) < INFINITY;
            first = one.t < first.t || one.state == VCN_IMPACT_INSIDE ? one : first;
        }
        require((impacts[q].state == VCN_IMPACT_INSIDE) == (first.state == VCN_IMPACT_INSIDE));
        require(starts_near || first.state == VCN_IMPACT_INSIDE ||
                (impacts[q].state == first.state && fabsf(impacts[q].t - first.t) < 1e-4F &&
                 impacts[q].proximity.id == first.proximity.id));
    }
    vcn_batch *batch;
    require_ok(vcn_batch_create(NULL, &batch, NULL));
    require_ok(
        vcn_scene_time_of_impact_batch(scene, motions, QUERIES, 0.01F, &filter, 1, batched, batch, NULL));
    require(same_bytes(impacts, batched, sizeof impacts));
    require_ok(vcn_shape_time_of_impact_batch(motions + 1, QUERIES - 1, motions, 1, 0, batched, batch, NULL));
    for (size_t q = 1; q < QUERIES; q++) {
        require_ok(vcn_shape_time_of_impact(&motions[q], motions, 0, impacts));
        require(same_bytes(impacts, &batched[q - 1], sizeof *impacts));
    }
    vcn_batch_destroy(batch);
    vcn_scene_destroy(scene);
    assortment_free(&owner);
}

TEST(a_scene_gives_the_first_impact_of_its_shapes_and_batches_give_the_same) {
    run_rounds(20, play_scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_sample_before_the_impact_is_within_the_skin_and_the_impact_is_at_it),
        cmocka_unit_test(poses_follow_the_stated_motion_and_an_aimed_one_ends_at_its_goal),
        cmocka_unit_test(a_scene_gives_the_first_impact_of_its_shapes_and_batches_give_the_same),
    };
    return RUN_TESTS(tests);
}
