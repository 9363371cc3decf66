// Walks the character of the example at random, and checks each step by plain geometry.
#include "support/random.h"
#include "support/test.h"

int character_main(int argc, char **argv);
#define main character_main
#include "../../examples/character.c" // NOLINT(bugprone-suspicious-include): the example itself is tested.
#undef main

static const float LANDING_HEIGHT = 1.25F;
static const float SKIN = 0.01F;

typedef struct point {
    float x, y, z;
} point;

static point center_of(const player *hero) {
    const float *feet = hero->body.position;
    return (point){feet[0], feet[1] + HALF_HEIGHT, feet[2]};
}

static double distance_to_block(const vcn_transform *place, const float half_size[3], point center,
                                double up) {
    double offset[3] = {center.x - place->rows[0][3], center.y + up - place->rows[1][3],
                        center.z - place->rows[2][3]};
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        double along = 0;
        for (int row = 0; row < 3; row++)
            along += place->rows[row][axis] * offset[row];
        double beyond = fabs(along) - half_size[axis];
        sum += beyond > 0 ? beyond * beyond : 0;
    }
    return sqrt(sum);
}

// Whether a stretch of the capsule's axis is farther than `reach` from a block. Halves it until that is
// plain.
static bool is_clear(const vcn_transform *place, const float half_size[3], point center, double up,
                     double half, double reach) {
    double distance = distance_to_block(place, half_size, center, up);
    if (distance <= reach || distance - half > reach)
        return distance > reach;
    // Between points this close, the distance sags by far less than the skin.
    if (half < 0.02)
        return distance_to_block(place, half_size, center, up - half) > reach &&
               distance_to_block(place, half_size, center, up + half) > reach;
    return is_clear(place, half_size, center, up - half / 2, half / 2, reach) &&
           is_clear(place, half_size, center, up + half / 2, half / 2, reach);
}

static void require_free(const vcn_transform *places, point center) {
    require(center.y - HALF_HEIGHT >= SKIN / 2);
    require(center.x > 0 && center.x < ROOM_SIZE && center.z > 0 && center.z < ROOM_SIZE);
    for (size_t i = 0; i < BLOCK_COUNT; i++)
        if (!is_clear(&places[i], BLOCKS[i].half_size, center, 0, HALF_HEIGHT - RADIUS, RADIUS + SKIN / 2))
            fail_test("at %.9g %.9g %.9g it is in block %zu", center.x, center.y, center.z, i);
}

// Mostly at a walk; sometimes creeping, or fast enough to jump any wall.
static double draw_speed(rng *random) {
    if (random_one_in(random, 20))
        return random_between(random, 0, 1e-3);
    return random_between(random, 0.05, random_one_in(random, 20) ? 5 : 0.3);
}

static void wander(uint64_t seed) {
    rng random = {seed};
    level room = create_level();
    vcn_transform places[BLOCK_COUNT];
    for (size_t i = 0; i < BLOCK_COUNT; i++)
        places[i] = vcn_transform_make(BLOCKS[i].center, BLOCKS[i].rotation, NULL);
    bool was_visited[ROOM_SIZE][ROOM_SIZE] = {0};
    size_t squares = 0;
    size_t climbs = 0;
    bool was_on_floor = true;
    player hero = make_player(3, 1, 10);
    double heading = 0;
    double speed = 0.1;
    size_t steps = scaled_down(100000);
    for (size_t step = 0; step < steps; step++) {
        if (random_one_in(&random, 20)) {
            heading = random_between(&random, -3.2, 3.2);
            speed = draw_speed(&random);
        }
        play(&hero, &room, (float)(60 * speed * cos(heading)), (float)(60 * speed * sin(heading)),
             random_one_in(&random, 500));
        point center = center_of(&hero);
        require_free(places, center);
        squares += !was_visited[(int)center.x][(int)center.z];
        was_visited[(int)center.x][(int)center.z] = true;
        float feet = center.y - HALF_HEIGHT;
        bool is_on_landing = center.z > 8 && feet > LANDING_HEIGHT;
        climbs += was_on_floor && is_on_landing;
        was_on_floor = feet < 2 * SKIN || (was_on_floor && !is_on_landing);
    }
    require(climbs >= steps / 5000);
    require(steps < 20000 || squares >= 130);
    destroy_level(&room);
}

TEST(a_random_walk_gets_around_and_never_enters_anything) {
    run_rounds(1, wander);
}

static point walk_straight(point center, point stride, int steps) {
    level room = create_level();
    player hero = make_player(center.x, center.y - HALF_HEIGHT, center.z);
    for (int step = 0; step < steps; step++)
        play(&hero, &room, 60 * stride.x, 60 * stride.z, false);
    destroy_level(&room);
    return center_of(&hero);
}

static void require_feet_at(point center, double x, double y, double z) {
    if (fabs(center.x - x) > 1e-3 || fabs(center.y - HALF_HEIGHT - SKIN - y) > 1e-3 ||
        fabs(center.z - z) > 1e-3)
        fail_test("the centre is at %g %g %g", center.x, center.y, center.z);
}

TEST(it_climbs_the_stairs_without_losing_a_stride) {
    require_feet_at(walk_straight((point){3, 1, 10}, (point){0.1F, 0, 0}, 80), 11, LANDING_HEIGHT, 10);
}

TEST(it_slides_along_a_wall) {
    require_feet_at(walk_straight((point){11, 1, 1}, (point){0.1F, 0, 0.1F}, 50), 11.99 - RADIUS - SKIN, 0,
                    6);
}

TEST(it_does_not_climb_the_side_of_the_landing) {
    require_feet_at(walk_straight((point){10, 1, 6}, (point){0, 0, 0.1F}, 50), 10, 0, 8 - RADIUS - SKIN);
}

TEST(it_gets_out_when_put_into_the_floor) {
    require_feet_at(walk_straight((point){3.5F, 0.5F, 6.25F}, (point){0, 0, 0}, 2), 3.5, 0, 6.25);
}

TEST(it_rides_the_lift_up_and_around) {
    level room = create_level();
    player hero = make_player(6.5F, 0.1F, 6);
    for (int frame = 0; frame < 314; frame++) {
        advance_level(&room);
        play(&hero, &room, 0, 0, false);
    }
    require(fabsf(hero.body.position[0] - 5.5F) < 0.01F && fabsf(hero.body.position[2] - 6) < 0.01F);
    require(fabsf(hero.body.position[1] - 1.11F) < 1e-3F && hero.body.report.ground.id == LIFT_ID);
    destroy_level(&room);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_random_walk_gets_around_and_never_enters_anything),
        cmocka_unit_test(it_climbs_the_stairs_without_losing_a_stride),
        cmocka_unit_test(it_slides_along_a_wall),
        cmocka_unit_test(it_does_not_climb_the_side_of_the_landing),
        cmocka_unit_test(it_gets_out_when_put_into_the_floor),
        cmocka_unit_test(it_rides_the_lift_up_and_around),
    };
    return RUN_TESTS(tests);
}
