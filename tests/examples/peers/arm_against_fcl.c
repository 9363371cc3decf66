// Compares the arm of the example with FCL: the distance of every pair in random poses, that each way out
// ends where FCL sees the shapes part, and that FCL finds the promised room all along each move.
#include "fcl_distance.h"

int arm_main(void);
#define main arm_main
#include "../../../examples/arm.c" // NOLINT(bugprone-suspicious-include): the example itself is tested.
#undef main

enum { POSES = 1000, MOVES = 40, SAMPLES = 100 };

static const double TOLERANCE = 1e-4;

typedef struct tally {
    size_t pairs, overlaps, faults;
    double greatest_difference;
} tally;

static pose draw_pose(uint32_t *state) {
    pose joints;
    for (int i = 0; i < JOINTS; i++) {
        *state = *state * 1664525 + 1013904223;
        joints.angles[i] = 2.3F * ((float)(*state >> 8) * 0x1p-23F - 1);
    }
    return joints;
}

static double fcl_distance_after(vcn_shape shape, const vcn_shape *target, const float normal[3], float way) {
    for (int axis = 0; axis < 3; axis++)
        shape.transform.rows[axis][3] += way * normal[axis];
    return fcl_distance(&shape, target);
}

static void compare(const vcn_shape *link, const vcn_shape *other, double theirs, tally *all) {
    vcn_proximity ours;
    check(vcn_shape_signed_distance(link, other, INFINITY, &ours));
    double difference = fabs(fmax(ours.distance, 0) - theirs);
    // FCL has no depth for meshes, and takes them as hollow.
    if (ours.distance < -1e-3F) {
        // The way out may end in a wedge, so FCL gets to look all around its end.
        double parted = 0;
        for (int i = 0; i < 125 && parted == 0; i++) {
            const int steps[3] = {i % 5 - 2, i / 5 % 5 - 2, i / 25 - 2};
            float move[3];
            for (int axis = 0; axis < 3; axis++)
                move[axis] = 2e-5F * (float)steps[axis] - ours.distance * ours.normal[axis];
            parted = fcl_distance_after(*link, other, move, 1);
        }
        difference = fcl_distance_after(*link, other, ours.normal, -1e-3F - ours.distance);
        difference = parted > 0 ? fmax(difference, parted - 7e-5) : -ours.distance;
    }
    all->pairs++;
    all->overlaps += ours.distance < 0;
    all->greatest_difference = fmax(all->greatest_difference, difference);
    if (difference > TOLERANCE) {
        printf("Kinds %d and %d are %g apart, and %g for FCL.\n", link->kind, other->kind, ours.distance,
               theirs);
        all->faults++;
    }
}

// FCL's least distance over all pairs. Each is compared with ours unless `all` is NULL.
static double fcl_room(const workcell *cell, pose joints, tally *all) {
    vcn_shape others[FIXTURE_COUNT + JOINTS], *links = others + FIXTURE_COUNT;
    for (uint32_t id = 0; id < FIXTURE_COUNT; id++)
        check(vcn_scene_get_body(cell->fixtures, id, &others[id], NULL));
    place_links(cell, &joints, links);
    double least = INFINITY;
    for (int link = 1; link < JOINTS; link++) {
        for (int i = 0; i < FIXTURE_COUNT || may_collide(link, i - FIXTURE_COUNT); i++) {
            const double distance = fcl_distance(&links[link], &others[i]);
            least = fmin(least, distance);
            if (all)
                compare(&links[link], &others[i], distance, all);
        }
    }
    return least;
}

int main(void) {
    const workcell cell = create_workcell();
    uint32_t state = 1;
    tally all = {0};
    for (int i = 0; i < POSES; i++) {
        const pose joints = draw_pose(&state);
        all.faults += fabs(fcl_room(&cell, joints, &all) -
                           fmax(find_nearest(&cell, &joints).proximity.distance, 0)) > TOLERANCE;
    }
    printf("%zu pairs, of which %zu overlap, differ from FCL by at most %.2g m.\n", all.pairs, all.overlaps,
           all.greatest_difference);
    size_t stopped = 0;
    for (int moves = 0; moves < MOVES;) {
        const pose from = draw_pose(&state), to = draw_pose(&state);
        if (fcl_room(&cell, from, NULL) < 0.02)
            continue;
        moves++;
        const float share = free_share(&cell, &from, &to, 0.01F);
        double room = 0;
        for (int i = 1; i <= SAMPLES; i++) {
            room = fcl_room(&cell, between(&from, &to, share * (float)i / SAMPLES), NULL);
            all.faults += room < 0.01 - TOLERANCE;
        }
        stopped += share < 1;
        all.faults += share < 1 && room > 0.0135;
    }
    printf("Of %d moves, %zu are stopped. There are %zu faults in all.\n", MOVES, stopped, all.faults);
    destroy_workcell(&cell);
    return all.faults || !stopped || !all.overlaps ? EXIT_FAILURE : EXIT_SUCCESS;
}
