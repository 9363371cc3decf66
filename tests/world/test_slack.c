// Bodies that tremble, creep, rest and wake next to just touching, where a pair that the store has wrongly
// stopped watching would begin or end unseen.
#include <math.h>
#include <stdlib.h>

#include "support/world/actions.h"
#include "support/world/paths.h"

enum { ROW = 6, BODY_COUNT = ROW * ROW * 4 };

typedef enum habit {
    RESTS,    ///< Is not given to `move`.
    STAYS,    ///< Is given the same box.
    TREMBLES, ///< Around its home.
    FLICKERS, ///< By the last bit of each side.
    CREEPS,   ///< In a straight line.
    SWELLS,   ///< Only its upper sides creep.
    HABIT_COUNT
} habit;

typedef struct block {
    habit does;
    size_t frames_left;
    double home[3], swelling[3], heading[3], pace;
    wakefulness was;
} block;

/// Unit cubes in a lattice, moved by `offset` and scaled by two to the `exponent`.
typedef struct wall {
    trial *run;
    rng random;
    int exponent;
    double offset;
    uint32_t ids[BODY_COUNT];
    block blocks[BODY_COUNT];
    size_t transitions[WAKEFULNESS_COUNT][WAKEFULNESS_COUNT];
} wall;

static double random_pace(rng *random) {
    return pow(10, random_between(random, -7, -3));
}

static void take_up_habit(block *body, rng *random) {
    body->does = random_below(random, HABIT_COUNT);
    body->frames_left = 1 + random_below(random, body->does == RESTS ? 500 : 150);
    body->pace = random_pace(random);
    for (int axis = 0; axis < 3; axis++)
        body->heading[axis] = (double)random_below(random, 3) - 1;
}

static float flicker(float value, rng *random) {
    return random_one_in(random, 3) ? value
                                    : nextafterf(value, random_one_in(random, 2) ? INFINITY : -INFINITY);
}

static vcn_box next_box(wall *stack, block *body) {
    vcn_box box;
    for (int axis = 0; axis < 3; axis++) {
        body->home[axis] += body->does == CREEPS ? body->pace * body->heading[axis] : 0;
        body->swelling[axis] += body->does == SWELLS ? body->pace * body->heading[axis] : 0;
        double low = stack->offset + body->home[axis];
        if (body->does == TREMBLES)
            low += random_between(&stack->random, -body->pace, body->pace);
        box.min[axis] = (float)ldexp(low, stack->exponent);
        box.max[axis] = (float)ldexp(low + 1 + body->swelling[axis], stack->exponent);
        if (body->does == FLICKERS) {
            box.min[axis] = flicker(box.min[axis], &stack->random);
            box.max[axis] = flicker(box.max[axis], &stack->random);
        }
    }
    return box;
}

/// Neighbours are `pitch` apart, and with `is_uneven` most a little more or less.
static void build_wall(wall *stack, double pitch, bool is_uneven, uint32_t id_step) {
    vcn_box boxes[BODY_COUNT];
    for (uint32_t i = 0; i < BODY_COUNT; i++) {
        const uint32_t cell[3] = {i % ROW, i / ROW % ROW, i / ROW / ROW};
        for (int axis = 0; axis < 3; axis++) {
            double side = is_uneven ? (double)random_below(&stack->random, 3) - 1 : 0;
            stack->blocks[i].home[axis] = pitch * cell[axis] + side * 10 * random_pace(&stack->random);
        }
        stack->ids[i] = i * id_step;
        boxes[i] = next_box(stack, &stack->blocks[i]);
    }
    trial_change(stack->run, (change){CHANGE_ADD, stack->ids, boxes, .count = BODY_COUNT});
    trial_update(stack->run);
}

static void move_blocks(wall *stack) {
    uint32_t ids[BODY_COUNT];
    vcn_box boxes[BODY_COUNT];
    size_t count = 0;
    for (size_t i = 0; i < BODY_COUNT; i++) {
        block *body = &stack->blocks[i];
        if (body->frames_left-- == 0)
            take_up_habit(body, &stack->random);
        if (body->does != RESTS) {
            ids[count] = stack->ids[i];
            boxes[count++] = next_box(stack, body);
        }
    }
    trial_change(stack->run, (change){CHANGE_MOVE, ids, boxes, .count = count});
}

static void note_transitions(wall *stack) {
    for (size_t i = 0; i < BODY_COUNT; i++) {
        wakefulness is = wakefulness_of(trial_world(stack->run), stack->ids[i]);
        stack->transitions[stack->blocks[i].was][is]++;
        stack->blocks[i].was = is;
    }
}

static void disturb(wall *stack) {
    uint32_t id = stack->ids[random_below(&stack->random, BODY_COUNT)];
    vcn_box box = find_body(&stack->run->oracle.given, id)->box;
    switch (random_below(&stack->random, 50)) {
    case 0:
        trial_flush(stack->run);
        move_blocks(stack);
        break;
    case 1:
        continue_on_copy(stack->run, CHANGE_COPY);
        break;
    case 2:
        trial_remove(stack->run, id);
        trial_add(stack->run, id, box, NULL);
        break;
    case 3:
        trial_set_options(stack->run, id, random_one_in(&stack->random, 2) ? &static_body : NULL);
        break;
    case 4:
        // Only the flush sees it away.
        trial_move(stack->run, id, (vcn_box){{0}, {0}});
        trial_flush(stack->run);
        trial_move(stack->run, id, box);
        break;
    default:
        break;
    }
}

static void play_wall(uint64_t seed) {
    static const struct {
        int exponent;
        double offset;
    } places[] = {{0, 0}, {0, 1000}, {100, -3}, {-105, -3}};
    wall *stack = allocate_array(1, sizeof *stack);
    stack->random.state = seed;
    stack->exponent = places[seed % COUNT_OF(places)].exponent;
    stack->offset = places[seed % COUNT_OF(places)].offset;
    stack->run = start_trial_of_method(VCN_METHOD_TREE,
                                       (trial_options){seed, .rules.has_narrow_phase = seed % 5 == 3});
    build_wall(stack, 1, true, seed % 3 == 1 ? 100003 : 1);
    size_t event_count = 0;
    for (size_t frame = 0; frame < 600; frame++) {
        move_blocks(stack);
        disturb(stack);
        trial_update(stack->run);
        note_transitions(stack);
        event_count += stack->run->oracle.ended.count;
    }
    require(event_count > 600);
    for (wakefulness calm = BODY_HAS_SLACK; calm <= BODY_AT_REST; calm++)
        require(stack->transitions[BODY_ACTIVE][calm] > 0 && stack->transitions[calm][BODY_ACTIVE] > 0);
    trial_destroy(stack->run);
    free(stack);
}

TEST(bodies_that_tremble_creep_rest_and_wake_around_touching_match_the_model) {
    run_rounds(4, play_wall);
}

static void play_habit(wall *stack, habit does, double pace, size_t frame_count) {
    for (size_t i = 0; i < BODY_COUNT; i++) {
        block *body = &stack->blocks[i];
        body->does = does;
        body->pace = pace;
        body->frames_left = frame_count;
        for (int axis = 0; axis < 3; axis++)
            body->heading[axis] = -1;
    }
    for (size_t frame = 0; frame < frame_count; frame++) {
        move_blocks(stack);
        trial_update(stack->run);
    }
}

TEST(a_trembling_stack_is_not_watched_and_still_ends_its_pairs_as_it_shrinks) {
    wall *stack = allocate_array(1, sizeof *stack);
    stack->run = start_trial_of_method(VCN_METHOD_TREE, (trial_options){0});
    build_wall(stack, 0.99, false, 1);
    play_habit(stack, TREMBLES, 1e-4, 200);
    const vcn_world *world = trial_world(stack->run);
    require(has_pair_store(world));
    assert_in_range(watched_count_of(world), 0, vcn_world_pairs(world).count / 4);
    play_habit(stack, SWELLS, 1e-4, 120);
    assert_int_equal(vcn_world_pairs(trial_world(stack->run)).count, 0);
    trial_destroy(stack->run);
    free(stack);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bodies_that_tremble_creep_rest_and_wake_around_touching_match_the_model),
        cmocka_unit_test(a_trembling_stack_is_not_watched_and_still_ends_its_pairs_as_it_shrinks),
    };
    return RUN_TESTS(tests);
}
