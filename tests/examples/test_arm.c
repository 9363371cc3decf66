// The arm of the example: its moves against dense sampling, and its gradient against small turns.
#include "support/random.h"
#include "support/test.h"

int arm_main(void);
#define main arm_main
#include "../../examples/arm.c" // NOLINT(bugprone-suspicious-include): the example itself is tested.
#undef main

static pose draw_pose(rng *random) {
    pose joints;
    for (int i = 0; i < JOINTS; i++)
        joints.angles[i] = (float)random_between(random, -2.3, 2.3);
    return joints;
}

static float room_at(const workcell *cell, pose joints) {
    return find_nearest(cell, &joints).proximity.distance;
}

TEST(a_move_keeps_its_room_and_stops_only_where_that_runs_out) {
    const workcell cell = create_workcell();
    rng random = {1};
    size_t stopped = 0, moves = 0;
    while (moves < 40) {
        const pose from = draw_pose(&random), to = draw_pose(&random);
        if (room_at(&cell, from) < 0.02F)
            continue;
        moves++;
        const float share = free_share(&cell, &from, &to, 0.01F);
        for (int i = 1; i <= 200; i++)
            require(room_at(&cell, between(&from, &to, share * (float)i / 200)) >= 0.01F);
        require(share == 1 || room_at(&cell, between(&from, &to, share)) < 0.0135F);
        stopped += share < 1;
    }
    require(stopped > 5 && stopped < moves);
    destroy_workcell(&cell);
}

TEST(the_gradient_is_that_of_the_distance_and_leads_out) {
    const workcell cell = create_workcell();
    rng random = {2};
    size_t smooth = 0, colliding = 0, freed = 0;
    for (int round = 0; round < 600; round++) {
        pose joints = draw_pose(&random), less = joints, more = joints;
        const nearest least = find_nearest(&cell, &joints);
        less.angles[round % JOINTS] -= 1e-3F;
        more.angles[round % JOINTS] += 1e-3F;
        const float slope = (room_at(&cell, more) - room_at(&cell, less)) / 2e-3F;
        smooth += fabsf(slope - find_gradient(&joints, &least).angles[round % JOINTS]) < 2e-3F;
        // An arm that reaches right through the table is pushed out of both its sides.
        const bool is_shallow = least.proximity.distance < 0 && least.proximity.distance > -0.05F;
        colliding += is_shallow;
        freed += is_shallow && make_room(&cell, &joints, 0.01F);
    }
    // The distance has a kink where the nearest pair changes, and a link may be caught between two fixtures.
    require(smooth >= 585 && colliding >= 20 && 10 * freed >= 9 * colliding);
    destroy_workcell(&cell);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_move_keeps_its_room_and_stops_only_where_that_runs_out),
        cmocka_unit_test(the_gradient_is_that_of_the_distance_and_leads_out),
    };
    return RUN_TESTS(tests);
}
