// Characters that wander at random through random levels, and what must hold after every move.
#include <string.h>

#include "geometry/transform.h"
#include "support/collision/course.h"
#include "support/collision/gap_oracle.h"
#include "support/random.h"
#include "support/test.h"

#define V(x, y, z) ((vcni_vec){x, y, z})

static course draw_course(rng *random) {
    body_kind body = (body_kind)random_below(random, BODY_KIND_COUNT);
    material made_of = (material)random_below(random, MATERIAL_COUNT);
    course run = start_course(body, made_of, (course_frame)random_below(random, FRAME_COUNT), 1);
    add_block(&run, V(-9, -1, -9), V(9, 0, 9));
    for (int side = -1; side <= 1; side += 2) {
        add_block(&run, V(3.5 * side - 0.001, 0, -4), V(3.5 * side + 0.001, 99, 4));
        add_block(&run, V(-4, 0, 3.5 * side - 0.001), V(4, 99, 3.5 * side + 0.001));
    }
    return run;
}

static vcni_vec draw_point(rng *random, double reach, double low, double high) {
    double x = random_between(random, -reach, reach);
    double y = random_between(random, low, high);
    return V(x, y, random_between(random, -reach, reach));
}

// Rocks, slabs and beams, some of them in the air.
static void add_rubble(course *run, rng *random) {
    for (int solid = 0; solid < 14; solid++) {
        vcni_vec center = draw_point(random, 3, -0.2, random_one_in(random, 4) ? 2.5 : 0.3);
        if (random_one_in(random, 3)) {
            vcni_vec half = vcni_abs(draw_point(random, 1, 0.01, 0.3));
            add_block(run, vcni_sub(center, half), vcni_add(center, half));
            continue;
        }
        double corners[5][3];
        double height = random_between(random, 0.05, 1);
        for (int i = 0; i < 5; i++) {
            vcni_vec corner = vcni_add(center, draw_point(random, 1.2, -height, height));
            memcpy(corners[i], &corner, sizeof corner);
        }
        add_solid(run, (const double(*)[3])corners, 5);
    }
}

// From a millimetre to metres.
static vcni_vec draw_stride(rng *random) {
    double length = pow(10, random_between(random, -3, 0.7));
    return vcni_times(vcni_unit(draw_point(random, 1, 0, 0)), length);
}

static double least_gap(const course *run) {
    vcn_shape placed = vcn_character_shape(&run->character);
    bool has_corners = run->body != BODY_CYLINDER;
    convex_body body = has_corners ? body_of(&placed, 0) : (convex_body){0};
    double least = INFINITY;
    for (uint32_t id = 0; id < run->shape_count; id++) {
        vcn_shape other;
        vcn_separation separation;
        require_ok(vcn_scene_get_body(run->scene, id, &other, NULL));
        require_ok(vcn_shape_distance(&placed, &other, 0.1F, &separation));
        least = fmin(least, separation.distance);
        for (size_t i = 0; has_corners && separation.distance < INFINITY && i < body_count(&other); i++) {
            convex_body piece = body_of(&other, i);
            least = fmin(least, signed_distance(&body, &piece));
        }
    }
    return least;
}

static void check_report(const course *run, const vcn_character *before) {
    const vcn_character_report *report = &run->character.report;
    for (int axis = 0; axis < 3; axis++)
        require(fabsf(before->position[axis] + report->walked[axis] + report->pushed[axis] -
                      run->character.position[axis]) < 1e-5F);
    require(!report->is_stuck && vcni_length(vcni_vec_of(report->pushed)) < BODY_SKIN / 2);
    require((report->footing == VCN_FOOTING_AIR) == (report->ground.id == VCN_NO_ID));
    require(report->footing == VCN_FOOTING_AIR || fabs(report->ground.depth + BODY_SKIN) < BODY_SKIN / 10);
    require(report->hit_count > 0 || !(report->hit_wall || report->hit_ceiling));
    for (size_t i = 1; i < report->hit_count; i++)
        require(report->hits[i - 1].t <= report->hits[i].t && report->hits[i].t <= 1);
}

static void wander_in_rubble(uint64_t seed) {
    rng random = {seed};
    course run = draw_course(&random);
    add_rubble(&run, &random);
    put_down(&run, draw_point(&random, 3, 4, 4));
    vcni_vec stride = V(0, 0, 0);
    double rise = -1;
    for (int move = 0; move < 300; move++) {
        set_context(CONTEXT_STEP, "move %d", move);
        stride = random_one_in(&random, 8) ? draw_stride(&random) : stride;
        if (run.character.report.footing == VCN_FOOTING_GROUND)
            rise = random_one_in(&random, 30) ? 0.3 : 0;
        rise -= 0.05;
        vcn_character before = run.character;
        take_stride(&run, V(stride.x, rise, stride.z));
        vcni_vec feet = feet_of(&run);
        require(fabs(feet.x) < 3.5 && fabs(feet.z) < 3.5 && feet.y > -1e-3);
        require(move % 4 != 0 || least_gap(&run) > 0.9 * BODY_SKIN);
        check_report(&run, &before);
    }
    end_course(&run);
}

TEST(it_keeps_its_skin_and_passes_through_nothing) {
    run_rounds(40, wander_in_rubble);
}

static float draw_setting(rng *random, const float choices[4]) {
    return choices[random_below(random, 4)];
}

static void wander_oddly(uint64_t seed) {
    rng random = {seed};
    course run = draw_course(&random);
    add_rubble(&run, &random);
    for (int life = 0; life < 10; life++) {
        put_down(&run, draw_point(&random, 2.5, 0, 2));
        vcn_character *character = &run.character;
        character->shape = draw_convex(&run.store, TRANSFORM_RIGID, 0, &random);
        character->max_slope_degrees = draw_setting(&random, (float[]){0, 10, 60, 89});
        character->step_height = draw_setting(&random, (float[]){0, 1e-9F, 2, VCN_MAX_COORDINATE});
        character->snap_distance = draw_setting(&random, (float[]){0, 1e-9F, 2, VCN_MAX_COORDINATE});
        character->skin = draw_setting(&random, (float[]){1e-3F, 0.01F, 0.03F, 0.3F});
        bool was_free = false;
        for (int move = 0; move < 8; move++) {
            set_context(CONTEXT_STEP, "life %d, move %d", life, move);
            take_stride(&run, draw_point(&random, 0.7, -1, 0.2));
            vcn_shape placed = vcn_character_shape(character);
            size_t overlap_count;
            vcn_scene_overlap(run.scene, &placed, NULL, NULL, 0, &overlap_count);
            require(character->report.is_stuck == (overlap_count > 0));
            require(!(was_free && overlap_count));
            was_free = overlap_count == 0;
        }
    }
    end_course(&run);
}

TEST(any_shape_with_any_settings_stays_free_once_it_is) {
    run_rounds(20, wander_oddly);
}

// A spire, whose faces and edges are too steep, or a block that is too high.
static void add_obstacle(course *run, rng *random) {
    vcni_vec center = draw_point(random, 3, 0, 0);
    if (hypot(center.x, center.z) < 1.6)
        return;
    double radius = random_between(random, 0.4, 1);
    double turn = random_between(random, 0, 7);
    double height = random_between(random, 1.05, 5) * radius;
    bool is_block = random_one_in(random, 3);
    double corners[8][3];
    for (int i = 0; i < 8; i++) {
        double out = i < 4 || is_block ? radius : 0;
        corners[i][0] = center.x + out * cos(turn + 2 * atan(1) * i);
        corners[i][1] = i < 4 ? 0 : is_block ? 0.31 : fmax(height, 0.31);
        corners[i][2] = center.z + out * sin(turn + 2 * atan(1) * i);
    }
    add_solid(run, (const double(*)[3])corners, 8);
}

static void wander_among_obstacles(uint64_t seed) {
    rng random = {seed};
    course run = draw_course(&random);
    for (int i = 0; i < 25; i++)
        add_obstacle(&run, &random);
    put_down(&run, V(0, 0, 0));
    vcni_vec stride = V(0, 0, 0);
    for (int move = 0; move < 1000; move++) {
        set_context(CONTEXT_STEP, "move %d", move);
        stride = random_one_in(&random, 30) ? draw_stride(&random) : stride;
        take_stride(&run, stride);
        if (run.highest > BODY_SKIN / 4 || run.airborne_count)
            fail_test("it rose by %g, and was in the air %zu times", run.highest, run.airborne_count);
    }
    end_course(&run);
}

TEST(it_gains_no_height_on_what_is_too_steep_or_too_high) {
    run_rounds(40, wander_among_obstacles);
}

// A walk that heads for the very middle of a pillar may go either way round, so a few ends differ.
static size_t walk_count, differing_count;

static void compare_strides(uint64_t seed) {
    rng random = {seed};
    course run = draw_course(&random);
    add_rubble(&run, &random);
    put_down(&run, draw_point(&random, 3, 4, 4));
    for (int walk = 0; walk < 10; walk++) {
        take_stride(&run, V(0, -9, 0));
        vcn_character start = run.character;
        vcni_vec motion = draw_point(&random, 1.5, -1, -1);
        run.stride = 9;
        travel(&run, motion);
        vcni_vec end = feet_of(&run);
        run.character = start;
        run.stride = pow(10, random_between(&random, -2.5, -0.5));
        travel(&run, motion);
        walk_count++;
        differing_count += vcni_length(vcni_sub(end, feet_of(&run))) > 0.05;
    }
    end_course(&run);
}

TEST(one_long_stride_through_rubble_ends_where_many_short_ones_do) {
    run_rounds(60, compare_strides);
    if (differing_count > 4 + walk_count / 100)
        fail_test("%zu of %zu walks differ", differing_count, walk_count);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_keeps_its_skin_and_passes_through_nothing),
        cmocka_unit_test(any_shape_with_any_settings_stays_free_once_it_is),
        cmocka_unit_test(it_gains_no_height_on_what_is_too_steep_or_too_high),
        cmocka_unit_test(one_long_stride_through_rubble_ends_where_many_short_ones_do),
    };
    return RUN_TESTS(tests);
}
