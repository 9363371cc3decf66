// One update of a neighbour list gives the pairs of brute force, in the same bytes on every path.
#include <math.h>
#include <stdlib.h>

#include "support/manual_tasks.h"
#include "support/particles/system.h"

static uint64_t build_and_hash(const particle_system *system, vcn_simd simd, const vcn_tasks *tasks,
                               bool is_checked) {
    set_context(CONTEXT_SUBJECT, "%s, %u threads", vcn_simd_name(simd), tasks ? tasks->thread_count : 1);
    vcn_neighbor_list_options options = system->options;
    options.simd = simd;
    options.tasks = tasks;
    vcn_neighbor_list *list;
    vcn_error error;
    require_ok(vcn_neighbor_list_create(&options, &list, NULL));
    if (update_from_system(list, system, &error) != VCN_OK)
        fail_test("%s", error.message);
    if (is_checked)
        require_brute_force_pairs(list, system, 0);
    uint64_t hash = neighbor_list_hash(list);
    // The second search has a larger cache than the first.
    if (options.skin == 0) {
        require_ok(update_from_system(list, system, NULL));
        require(neighbor_list_hash(list) == hash);
    }
    vcn_neighbor_list_destroy(list);
    return hash;
}

// Also frees the system.
static void check_every_path(particle_system *system) {
    uint64_t hash = build_and_hash(system, VCN_SIMD_BEST, NULL, true);
    for (vcn_simd simd = VCN_SIMD_SCALAR; simd <= VCN_SIMD_AVX512; simd++) {
        if (vcn_simd_choose(simd) != simd)
            continue;
        manual_tasks *tasks = manual_tasks_create(1 + 2 * (unsigned)simd, BACKGROUND_ABSENT, hash);
        require(build_and_hash(system, simd, &tasks->interface, false) == hash);
        manual_tasks_destroy(tasks);
    }
    free(system->particles);
}

static void play_system(uint64_t seed) {
    rng random = {seed};
    particle_system system = random_particle_system(&random, seed % 16 ? 150 : 700);
    check_every_path(&system);
}

TEST(random_systems_have_the_pairs_of_brute_force) {
    run_rounds(300, play_system);
}

static void play_large_system(uint64_t seed) {
    rng random = {seed};
    particle_system system = even_particle_system(&random, 2500, seed % 2 ? 2 : 0);
    system.options.is_unsorted = seed % 4 < 2;
    system.has_radii[0] = seed % 2 == 0;
    for (size_t i = 0; i < system.counts[0]; i++)
        system.particles[i].radius = i % 200 ? random_between(&random, 0.03, 0.5) : 3;
    check_every_path(&system);
}

TEST(systems_that_are_shared_among_jobs_have_them_too) {
    run_rounds(4, play_large_system);
}

TEST(rows_of_thousands_are_whole_and_sorted) {
    for (int kind = 0; kind < 3; kind++) {
        particle_system system = even_particle_system(&(rng){1}, 6040, kind ? 8.5 : 12);
        system.is_between = true;
        system.options.is_unsorted = kind == 2;
        system.counts[0] = kind ? 40 : 5;
        system.counts[1] = 6000;
        check_every_path(&system);
    }
}

TEST(rows_are_sorted_when_their_ids_lie_a_million_apart) {
    particle_system system = even_particle_system(&(rng){5}, 1100002, 5.5);
    system.is_between = true;
    system.counts[0] = 2;
    system.counts[1] = 1100000;
    (void)build_and_hash(&system, VCN_SIMD_BEST, NULL, true);
    free(system.particles);
}

TEST(a_giant_ball_serves_as_a_wall) {
    for (int is_unsorted = 0; is_unsorted < 2; is_unsorted++) {
        rng random = {6};
        particle_system system = even_particle_system(&random, 1000, 0.1);
        system.options.is_unsorted = is_unsorted;
        system.has_radii[0] = true;
        for (size_t i = 0; i < system.counts[0]; i++)
            system.particles[i].radius = random_between(&random, 0.2, 0.6);
        system.particles[300] = (particle){.position = {5, 5, -1e7}, .radius = 1e7};
        system.particles[600].radius = 1e3;
        for (int c = 0; c < 3; c++)
            system.cell.is_periodic[c] = false;
        settle_particle_system(&system);
        check_every_path(&system);
    }
}

TEST(a_crystal_has_its_shells_at_exactly_the_cutoff) {
    // The points of a cubic lattice within a squared distance of 1, 2, 3, ...
    static const size_t within[] = {6, 18, 26, 32, 56, 80, 80, 92, 122};
    for (size_t side = 1; side <= 8; side *= 2) {
        particle_system system = even_particle_system(&(rng){1}, side * side * side, 0);
        for (int c = 0; c < 3; c++)
            system.base[c][c] = (double)side;
        for (size_t i = 0; i < system.counts[0]; i++)
            for (size_t c = 0, rest = i; c < 3; c++, rest /= side)
                system.particles[i].position[c] = (double)(rest % side);
        system.tilts[2][0] = 5000;
        settle_particle_system(&system);
        for (size_t shell = 1; shell < 2 * COUNT_OF(within); shell++) {
            size_t square = shell / 2 + 1;
            system.options.cutoff = shell % 2 ? sqrt((double)square) : nextafter(sqrt((double)square), 0);
            vcn_neighbor_list *list;
            require_ok(vcn_neighbor_list_create(&system.options, &list, NULL));
            require_ok(update_from_system(list, &system, NULL));
            require(vcn_neighbor_list_rows(list).pair_count ==
                    system.counts[0] * within[(shell - 1) / 2] / 2);
            vcn_neighbor_list_destroy(list);
        }
        free(system.particles);
    }
}

TEST(a_stray_particle_far_away_changes_no_pair) {
    particle_system system = even_particle_system(&(rng){2}, 500, 1.5);
    system.cell.is_periodic[2] = false;
    system.particles[7].position[2] = 1e100;
    system.particles[8].position[2] = -1e40;
    settle_particle_system(&system);
    check_every_path(&system);
}

TEST(real_threads_give_the_same_bytes) {
    particle_system system = even_particle_system(&(rng){3}, 10000, 1.8);
    system.options.has_events = true;
    system.options.skin = 0.2;
    vcn_pool *pool;
    require_ok(vcn_pool_create(3, &pool, NULL));
    require(build_and_hash(&system, VCN_SIMD_BEST, vcn_pool_tasks(pool), false) ==
            build_and_hash(&system, VCN_SIMD_BEST, NULL, false));
    vcn_pool_destroy(pool);
    free(system.particles);
}

TEST(the_order_keeps_near_particles_together) {
    particle_system system = even_particle_system(&(rng){4}, 8000, 1);
    vcn_neighbor_list *list;
    require_ok(vcn_neighbor_list_create(&system.options, &list, NULL));
    require_ok(update_from_system(list, &system, NULL));
    const uint32_t *order = vcn_neighbor_list_order(list);
    double path = 0;
    for (size_t i = 1; i < system.counts[0]; i++)
        for (int c = 0; c < 3; c++)
            path += fabs(system.particles[order[i]].position[c] - system.particles[order[i - 1]].position[c]);
    // In a random order, a step would average the cube's side of 20.
    require(path / (double)system.counts[0] < 4);
    vcn_neighbor_list_destroy(list);
    free(system.particles);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_systems_have_the_pairs_of_brute_force),
        cmocka_unit_test(systems_that_are_shared_among_jobs_have_them_too),
        cmocka_unit_test(rows_of_thousands_are_whole_and_sorted),
        cmocka_unit_test(rows_are_sorted_when_their_ids_lie_a_million_apart),
        cmocka_unit_test(a_giant_ball_serves_as_a_wall),
        cmocka_unit_test(a_crystal_has_its_shells_at_exactly_the_cutoff),
        cmocka_unit_test(a_stray_particle_far_away_changes_no_pair),
        cmocka_unit_test(real_threads_give_the_same_bytes),
        cmocka_unit_test(the_order_keeps_near_particles_together),
    };
    return RUN_TESTS(tests);
}
