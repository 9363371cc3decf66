// Bad input is refused with its cause, and the last list stays.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/particles/system.h"

typedef struct fixture {
    particle_system system;
    vcn_neighbor_list *list;
    uint64_t hash;
} fixture;

static fixture *set_up(void) {
    fixture *self = allocate_array(1, sizeof *self);
    self->system = even_particle_system(&(rng){1}, 3000, 1);
    self->system.has_radii[0] = true;
    self->system.options.skin = 0.1;
    self->system.options.has_events = true;
    self->system.options.max_pairs = 100000;
    require_ok(vcn_neighbor_list_create(&self->system.options, &self->list, NULL));
    require_ok(update_from_system(self->list, &self->system, NULL));
    self->hash = neighbor_list_hash(self->list);
    return self;
}

static void tear_down(fixture *self) {
    vcn_neighbor_list_destroy(self->list);
    free(self->system.particles);
    free(self);
}

static void require_refused(const fixture *self, particle_system *system, vcn_status expected, size_t index,
                            const char *words) {
    vcn_error error;
    vcn_status status = update_from_system(self->list, system, &error);
    if (status == VCN_OK || !strstr(error.message, words))
        fail_test("Expected '%s', but got: %s", words, status == VCN_OK ? "success" : error.message);
    require_error(status, &error, expected, index);
    require(neighbor_list_hash(self->list) == self->hash);
}

TEST(a_bad_particle_is_named) {
    fixture *self = set_up();
    static const double bad_numbers[] = {NAN, INFINITY, -INFINITY, -1e101};
    particle *victim = &self->system.particles[2500];
    for (size_t i = 0; i < 4 * COUNT_OF(bad_numbers); i++) {
        double *number = i % 4 < 3 ? &victim->position[i % 4] : &victim->radius;
        double kept = *number;
        *number = bad_numbers[i / 4];
        require_refused(self, &self->system, VCN_ERROR_GEOMETRY, 2500, "Particle 2500 has");
        *number = kept;
    }
    victim->radius = -0.5;
    require_refused(self, &self->system, VCN_ERROR_GEOMETRY, 2500, "radius -0.5");
    victim->radius = 0;
    victim->position[1] = 1e12;
    require_refused(self, &self->system, VCN_ERROR_LIMIT, 2500, "cells from the cell's origin");
    victim->position[1] = NAN;
    self->system.is_between = true;
    self->system.counts[0] = 2000;
    self->system.counts[1] = 1000;
    require_refused(self, &self->system, VCN_ERROR_GEOMETRY, 500, "of the second set");
    tear_down(self);
}

TEST(a_flat_or_broken_cell_is_refused) {
    fixture *self = set_up();
    particle_system system = self->system;
    double(*vectors)[3] = system.cell.vectors;
    for (int c = 0; c < 3; c++)
        vectors[2][c] = 0.3 * vectors[0][c] + 0.7123 * vectors[1][c];
    require_refused(self, &system, VCN_ERROR_GEOMETRY, 0, "flat");
    memset(vectors[2], 0, sizeof vectors[2]);
    require_refused(self, &system, VCN_ERROR_GEOMETRY, 0, "vector C");
    vectors[1][0] = NAN;
    require_refused(self, &system, VCN_ERROR_GEOMETRY, 0, "vector B");
    system.cell.origin[0] = INFINITY;
    require_refused(self, &system, VCN_ERROR_GEOMETRY, 0, "origin");
    tear_down(self);
}

TEST(too_many_pairs_or_images_are_refused) {
    fixture *self = set_up();
    particle_system system = self->system;
    static const double sides[] = {5, 0.03, 0.001};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        for (int c = 0; c < 3; c++)
            system.cell.vectors[c][c] = sides[i];
        require_refused(self, &system, VCN_ERROR_LIMIT, 0, i < 2 ? "max_pairs" : "images");
    }
    tear_down(self);
}

TEST(bad_arrays_are_refused) {
    fixture *self = set_up();
    static const double doubles[6] = {0};
    static const float floats[6] = {0};
    const vcn_particles bad_sets[] = {
        {.count = 2},
        {.count = 2, .positions = doubles, .float_positions = floats},
        {.count = 2, .positions = doubles, .radii = doubles, .float_radii = floats},
        {.count = 2, .positions = doubles, .stride = 3},
        {.count = 2, .positions = doubles, .radii = doubles, .radius_stride = 1},
        {.count = 2, .positions = doubles, .reserved = {1}}};
    vcn_error error;
    for (size_t i = 0; i < COUNT_OF(bad_sets); i++)
        require_error(vcn_neighbor_list_update(self->list, &bad_sets[i], NULL, &error), &error,
                      VCN_ERROR_ARGUMENT, 0);
    vcn_particles good = {.count = 2, .positions = doubles};
    require_error(vcn_neighbor_list_update(self->list, NULL, NULL, &error), &error, VCN_ERROR_ARGUMENT, 0);
    require_error(vcn_neighbor_list_update(NULL, &good, NULL, &error), &error, VCN_ERROR_ARGUMENT, 0);
    require_error(vcn_neighbor_list_update_between(self->list, &good, NULL, NULL, &error), &error,
                  VCN_ERROR_ARGUMENT, 0);
    good.count = (size_t)VCN_PARTICLES_MAX_COUNT + 1;
    require_error(vcn_neighbor_list_update(self->list, &good, NULL, &error), &error, VCN_ERROR_LIMIT, 0);
    require(neighbor_list_hash(self->list) == self->hash);
    tear_down(self);
}

TEST(reading_stays_within_the_rows_and_the_buffer) {
    fixture *self = set_up();
    vcn_neighbor_rows rows = vcn_neighbor_list_rows(self->list);
    double distance = -1;
    require(vcn_neighbor_list_read(self->list, 0, rows.row_count, NULL, NULL, &distance, 1) ==
            VCN_ERROR_BUFFER);
    require(vcn_neighbor_list_read(self->list, 1, rows.row_count, NULL, NULL, &distance, SIZE_MAX) ==
            VCN_ERROR_ARGUMENT);
    require(vcn_neighbor_list_read(self->list, SIZE_MAX, 2, NULL, NULL, &distance, 1) == VCN_ERROR_ARGUMENT);
    require_ok(vcn_neighbor_list_read(self->list, rows.row_count, 0, NULL, NULL, &distance, 0));
    require(distance == -1);
    tear_down(self);
}

TEST(bad_options_are_refused) {
    const vcn_neighbor_list_options bad_options[] = {{.cutoff = -1},
                                                     {.cutoff = NAN},
                                                     {.skin = INFINITY},
                                                     {.dimensions = 1},
                                                     {.has_events = true, .is_unsorted = true},
                                                     {.reserved = {0, 1}}};
    for (size_t i = 0; i < COUNT_OF(bad_options); i++) {
        vcn_neighbor_list *list;
        vcn_error error;
        require_error(vcn_neighbor_list_create(&bad_options[i], &list, &error), &error, VCN_ERROR_ARGUMENT,
                      0);
        require(!list);
    }
}

TEST(max_pairs_is_met_exactly) {
    enum { COUNT = 300, PAIR_COUNT = COUNT * (COUNT - 1) / 2 };
    static const float pile[COUNT][3] = {{0}};
    for (size_t limit = PAIR_COUNT - 1; limit <= PAIR_COUNT; limit++) {
        vcn_neighbor_list *list;
        require_ok(vcn_neighbor_list_create(&(vcn_neighbor_list_options){.max_pairs = limit}, &list, NULL));
        vcn_particles particles = {.count = COUNT, .float_positions = *pile};
        require(vcn_neighbor_list_update(list, &particles, NULL, NULL) ==
                (limit < PAIR_COUNT ? VCN_ERROR_LIMIT : VCN_OK));
        require(vcn_neighbor_list_rows(list).pair_count == (limit < PAIR_COUNT ? 0 : PAIR_COUNT));
        vcn_neighbor_list_destroy(list);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_particle_is_named),
        cmocka_unit_test(a_flat_or_broken_cell_is_refused),
        cmocka_unit_test(too_many_pairs_or_images_are_refused),
        cmocka_unit_test(bad_arrays_are_refused),
        cmocka_unit_test(reading_stays_within_the_rows_and_the_buffer),
        cmocka_unit_test(bad_options_are_refused),
        cmocka_unit_test(max_pairs_is_met_exactly),
    };
    return RUN_TESTS(tests);
}
