// What a neighbour list holds and allocates.
#include <stdlib.h>

#include "support/counting_allocator.h"
#include "support/particles/system.h"

static size_t memory_of(particle_system *system, size_t *pair_count) {
    vcn_neighbor_list *list;
    require_ok(vcn_neighbor_list_create(&system->options, &list, NULL));
    // With a skin, the list is built, kept, and built twice more.
    for (int step = 0; step < 4; step++) {
        system->particles[0].position[0] += step < 2 ? 0 : 1;
        require_ok(update_from_system(list, system, NULL));
    }
    system->particles[0].position[0] -= 2;
    size_t bytes = vcn_neighbor_list_memory(list);
    *pair_count = vcn_neighbor_list_rows(list).pair_count;
    vcn_neighbor_list_destroy(list);
    return bytes;
}

TEST(a_list_takes_six_bytes_a_pair_and_a_hundred_a_particle) {
    for (int kind = 0; kind < 8; kind++) {
        particle_system system = even_particle_system(&(rng){1}, 20000, kind & 1 ? 2.5 : 0.1);
        system.options.skin = kind & 2 ? 0.1 : 0;
        system.has_radii[0] = kind & 4;
        size_t pair_count;
        size_t bytes = memory_of(&system, &pair_count);
        if (bytes > 6 * pair_count + 100 * system.counts[0])
            fail_test("List %d takes %zu bytes for %zu pairs.", kind, bytes, pair_count);
        free(system.particles);
    }
}

TEST(vacuum_takes_no_memory) {
    particle_system system = even_particle_system(&(rng){2}, 5000, 1.5);
    size_t pair_counts[2];
    size_t bytes[2];
    for (int i = 0; i < 2; i++) {
        for (int c = 0; c < 3; c++)
            system.base[c][c] = i ? 1e12 : 30;
        settle_particle_system(&system);
        bytes[i] = memory_of(&system, &pair_counts[i]);
    }
    require(pair_counts[0] == pair_counts[1] && bytes[0] == bytes[1]);
    free(system.particles);
}

TEST(a_steady_step_allocates_nothing) {
    for (int kind = 0; kind < 4; kind++) {
        rng random = {3};
        particle_system system = even_particle_system(&random, 3000, 1.5);
        counting_allocator *allocator = counting_allocator_create();
        system.options.allocator = &allocator->interface;
        system.options.skin = kind & 1 ? 0.3 : 0;
        system.options.has_events = kind & 2;
        vcn_neighbor_list *list;
        require_ok(vcn_neighbor_list_create(&system.options, &list, NULL));
        size_t request_count = 0;
        for (int step = 0; step < 40; step++) {
            for (size_t i = 0; i < 3 * system.counts[0]; i++)
                system.particles[i / 3].position[i % 3] += random_between(&random, -0.03, 0.03);
            require_ok(update_from_system(list, &system, NULL));
            require(step < 5 || allocator->request_count == request_count);
            request_count = allocator->request_count;
        }
        vcn_neighbor_list_destroy(list);
        counting_allocator_destroy(allocator);
        free(system.particles);
    }
}

TEST(creating_without_memory_fails_cleanly) {
    counting_allocator *allocator = counting_allocator_create();
    counting_allocator_refuse_after(allocator, 0);
    vcn_neighbor_list *list;
    vcn_error error;
    vcn_neighbor_list_options options = {.allocator = &allocator->interface};
    require_error(vcn_neighbor_list_create(&options, &list, &error), &error, VCN_ERROR_MEMORY, 0);
    require(!list);
    counting_allocator_destroy(allocator);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_list_takes_six_bytes_a_pair_and_a_hundred_a_particle),
        cmocka_unit_test(vacuum_takes_no_memory),
        cmocka_unit_test(a_steady_step_allocates_nothing),
        cmocka_unit_test(creating_without_memory_fails_cleanly),
    };
    return RUN_TESTS(tests);
}
