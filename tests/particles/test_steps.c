// A list that is updated step after step keeps every pair, rebuilds only when it must, and finds the events.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/counting_allocator.h"
#include "support/manual_tasks.h"
#include "support/particles/system.h"

static size_t particle_count(const particle_system *system) {
    return system->counts[0] + system->counts[1];
}

static int dimensions_of(const particle_system *system) {
    return system->options.dimensions == 2 ? 2 : 3;
}

static void jiggle(particle_system *system, rng *random, double most) {
    for (size_t i = 0; i < particle_count(system); i++)
        for (int c = 0; c < dimensions_of(system); c++)
            system->particles[i].position[c] += random_between(random, -most, most);
}

// Adds `amount` times coordinate `from` to coordinate `to`, of the cell and all in it.
static void strain(particle_system *system, size_t to, size_t from, double amount) {
    for (int i = 0; i < 3; i++)
        system->base[i][to] += amount * system->base[i][from];
    system->cell.origin[to] += amount * system->cell.origin[from];
    for (size_t i = 0; i < particle_count(system); i++)
        system->particles[i].position[to] += amount * system->particles[i].position[from];
}

static void move_some_by_whole_cells(particle_system *system, rng *random) {
    for (size_t i = 0; i < particle_count(system); i++) {
        size_t axis = random_below(random, 3);
        double cells = (double)random_below(random, 5) - 2;
        for (int c = 0; c < 3 && system->cell.is_periodic[axis]; c++)
            system->particles[i].position[c] += cells * system->base[axis][c];
    }
}

static void change_system(particle_system *system, rng *random, double length) {
    size_t to = random_below(random, (size_t)dimensions_of(system));
    size_t from = random_below(random, (size_t)dimensions_of(system));
    particle *one = &system->particles[random_below(random, particle_count(system))];
    switch (random_below(random, 12)) {
    case 0:
    case 1:
        strain(system, to, from, random_between(random, -0.03, 0.03));
        break;
    case 2:
    case 3:
        move_some_by_whole_cells(system, random);
        break;
    case 4:
        one->position[to] += random_between(random, -length, length);
        break;
    case 5:
        one->radius *= random_between(random, 0.8, 1.2);
        break;
    case 6:
        system->counts[system->is_between] -= system->counts[system->is_between] / 8;
        break;
    case 7:
        // The same lattice by other vectors, as when a sheared box flips.
        for (int c = 0; c < 3 && to != from && system->cell.is_periodic[to] && system->cell.is_periodic[from];
             c++)
            system->tilts[to][c] -= system->tilts[from][c];
        break;
    default:
        jiggle(system, random, length / 40);
    }
    settle_particle_system(system);
}

static void require_all_listed(const image_pairs *wanted, const image_pairs *listed) {
    for (size_t i = 0; i < wanted->count; i++)
        require(bsearch(&wanted->items[i], listed->items, listed->count, sizeof(image_pair),
                        compare_image_pairs));
}

static int compare_particles(const void *left, const void *right) {
    const image_pair *p = left;
    const image_pair *q = right;
    return compare_image_pairs(&(image_pair){.a = p->a, .b = p->b}, &(image_pair){.a = q->a, .b = q->b});
}

static void require_events(vcn_particle_pairs events, const image_pairs *with, const image_pairs *without,
                           bool is_between) {
    size_t count = 0;
    for (const image_pair *pair = with->items; pair < with->items + with->count; pair++) {
        if ((!is_between && pair->b < pair->a) ||
            (pair > with->items && compare_particles(pair - 1, pair) == 0) ||
            bsearch(pair, without->items, without->count, sizeof *pair, compare_particles))
            continue;
        require(count < events.count && events.items[count].a == pair->a && events.items[count].b == pair->b);
        count++;
    }
    require(count == events.count);
}

// Replaces `before` by the pairs that are now within the cutoff.
static void check_step(const vcn_neighbor_list *list, const particle_system *system, image_pairs *before) {
    const vcn_neighbor_list_options *options = &system->options;
    image_pairs now = brute_force_pairs(system, 0);
    if (options->is_exact || options->has_events) {
        require_brute_force_pairs(list, system, 0);
    } else if (vcn_neighbor_list_was_rebuilt(list)) {
        require_brute_force_pairs(list, system, options->skin);
    } else {
        image_pairs listed = listed_pairs(list, system);
        require_all_listed(&now, &listed);
        free(listed.items);
    }
    if (options->has_events) {
        require_events(vcn_neighbor_list_began(list), &now, before, system->is_between);
        require_events(vcn_neighbor_list_ended(list), before, &now, system->is_between);
    }
    free(before->items);
    *before = now;
}

// Refuses each allocation in turn, until the update needs no more.
static void update_despite_refusals(vcn_neighbor_list *list, const particle_system *system,
                                    counting_allocator *allocator) {
    uint64_t hash = neighbor_list_hash(list);
    for (size_t granted = 0;; granted++) {
        vcn_error error;
        counting_allocator_refuse_after(allocator, granted);
        vcn_status status = update_from_system(list, system, &error);
        require(vcn_neighbor_list_memory(list) == allocator->live_bytes);
        if (status == VCN_OK)
            return;
        require_error(status, &error, VCN_ERROR_MEMORY, 0);
        require(neighbor_list_hash(list) == hash);
    }
}

static void play_steps(uint64_t seed) {
    rng random = {seed};
    particle_system system = random_particle_system(&random, 60);
    double length = system.options.cutoff + system.particles[0].radius;
    system.options.skin = random_one_in(&random, 6) ? 0 : length * random_between(&random, 0, 0.3);
    system.options.is_exact = random_one_in(&random, 4);
    system.options.has_events = !system.options.is_unsorted && random_one_in(&random, 3);
    counting_allocator *allocator = counting_allocator_create();
    vcn_neighbor_list_options options = system.options;
    options.allocator = &allocator->interface;
    vcn_neighbor_list *list;
    require_ok(vcn_neighbor_list_create(&options, &list, NULL));
    image_pairs before = {allocate_array(1, sizeof(image_pair)), 0};
    for (int step = 0; step < 10; step++) {
        set_context(CONTEXT_STEP, "step %d", step);
        if (seed % 2)
            update_despite_refusals(list, &system, allocator);
        else
            require_ok(update_from_system(list, &system, NULL));
        check_step(list, &system, &before);
        change_system(&system, &random, length);
        if (random_one_in(&random, 20)) {
            vcn_neighbor_list_clear(list);
            require(vcn_neighbor_list_rows(list).row_count == 0);
            before.count = 0;
        }
    }
    vcn_neighbor_list_destroy(list);
    counting_allocator_destroy(allocator);
    free(before.items);
    free(system.particles);
}

TEST(random_steps_agree_with_brute_force_and_survive_any_refused_allocation) {
    run_rounds(300, play_steps);
}

TEST(steps_that_are_shared_among_jobs_give_the_same_bytes) {
    for (int kind = 0; kind < 3; kind++) {
        rng random = {(uint64_t)kind};
        particle_system system = even_particle_system(&random, 5000, 1.2);
        system.options.skin = 0.25;
        system.options.is_unsorted = kind < 2;
        system.options.is_exact = kind == 1;
        system.options.has_events = kind == 2;
        manual_tasks *tasks = manual_tasks_create(5, BACKGROUND_ABSENT, 1);
        vcn_neighbor_list *lists[2];
        require_ok(vcn_neighbor_list_create(&system.options, &lists[0], NULL));
        system.options.tasks = &tasks->interface;
        system.options.simd = VCN_SIMD_SCALAR;
        require_ok(vcn_neighbor_list_create(&system.options, &lists[1], NULL));
        for (int step = 0; step < 12; step++) {
            for (int i = 0; i < 2; i++)
                require_ok(update_from_system(lists[i], &system, NULL));
            require(neighbor_list_hash(lists[0]) == neighbor_list_hash(lists[1]));
            change_system(&system, &random, 1);
        }
        vcn_neighbor_list_destroy(lists[0]);
        vcn_neighbor_list_destroy(lists[1]);
        manual_tasks_destroy(tasks);
        free(system.particles);
    }
}

static bool rebuilds(vcn_neighbor_list *list, particle_system *system) {
    settle_particle_system(system);
    require_ok(update_from_system(list, system, NULL));
    return vcn_neighbor_list_was_rebuilt(list);
}

TEST(a_list_is_kept_until_two_particles_have_used_up_the_skin) {
    rng random = {1};
    particle_system system = even_particle_system(&random, 1000, 2);
    system.options.skin = 0.4;
    vcn_neighbor_list *list;
    require_ok(vcn_neighbor_list_create(&system.options, &list, NULL));
    require(rebuilds(list, &system));
    require(!rebuilds(list, &system));
    system.particles[3].position[0] += 0.3;
    system.particles[5].position[1] -= 0.09;
    require(!rebuilds(list, &system));
    move_some_by_whole_cells(&system, &random);
    require(!rebuilds(list, &system));
    system.particles[5].position[1] -= 0.02;
    require(rebuilds(list, &system));

    // A barostat moves the particles at the far side of the cell by more than the skin, but none nearer.
    strain(&system, 0, 0, -0.1);
    require(!rebuilds(list, &system));
    strain(&system, 0, 0, -0.1);
    require(rebuilds(list, &system));
    vcn_neighbor_list_destroy(list);
    free(system.particles);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_steps_agree_with_brute_force_and_survive_any_refused_allocation),
        cmocka_unit_test(steps_that_are_shared_among_jobs_give_the_same_bytes),
        cmocka_unit_test(a_list_is_kept_until_two_particles_have_used_up_the_skin),
    };
    return RUN_TESTS(tests);
}
