// Random scenes with churn, migration and rebalancing, against one machine.
#include "mpi/trial.h"

#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static size_t steady_count, event_count;

static void change_something(domain_trial *trial) {
    rng *random = &trial->scene.random;
    if (random_one_in(random, 4))
        upset_scene(&trial->scene);
    else if (random_one_in(random, 3))
        drift_scene(&trial->scene);
    else if (!random_one_in(random, 4))
        nudge_scene(&trial->scene);
    if (trial->scene.has_cell && random_one_in(random, 3))
        deform_scene(&trial->scene);
    if (random_one_in(random, 10))
        deal_bodies(trial);
    if (random_one_in(random, 6))
        migrate_trial(trial, random_one_in(random, 2));
}

static void check_positions(const domain_trial *trial) {
    vcn_mpi_locals locals = vcn_mpi_domain_locals(trial->domain);
    for (size_t i = 0; i < locals.owned_count + locals.ghost_count && locals.positions; i++) {
        for (size_t c = 0; c < 3; c++) {
            double expected = trial->updated[slot_of(&trial->scene, locals.ids[i])].position[c];
            for (size_t axis = 0; axis < 3; axis++)
                expected += locals.shifts[3 * i + axis] * trial->scene.cell.vectors[axis][c];
            require(fabs(locals.positions[3 * i + c] - expected) < 1e-9);
        }
    }
}

static void play_pairs(uint64_t seed) {
    domain_trial *trial = start_trial(MPI_COMM_WORLD, seed, NULL);
    check_results(trial);
    if (seed % 4 < 2)
        migrate_trial(trial, false);
    for (int step = 0; step < 12; step++) {
        set_context(CONTEXT_STEP, "step %d on rank %d", step, own_rank);
        update_trial(trial);
        check_positions(trial);
        steady_count += !vcn_mpi_domain_get_stats(trial->domain).was_rebuilt;
        event_count += vcn_mpi_domain_ended(trial->domain).count;
        change_something(trial);
    }
    end_trial(trial);
}

TEST(pairs_and_events_are_those_of_one_machine) {
    run_rounds(rank_count > 3 ? 40 : 120, play_pairs);
    require(steady_count > 0 && sum_of_ranks(event_count) > 0);
}

// Each pair adds the other body's slot to both, and the sums must be as if one rank had all pairs.
static void check_fields(const domain_trial *trial, vcn_mpi_field *slots, vcn_mpi_field *sums) {
    vcn_mpi_locals locals = vcn_mpi_domain_locals(trial->domain);
    vcn_neighbor_rows rows = vcn_mpi_domain_rows(trial->domain);
    uint16_t *slot = vcn_mpi_field_items(slots);
    double(*sum)[2] = vcn_mpi_field_items(sums);
    for (size_t i = 0; i < locals.owned_count + locals.ghost_count; i++) {
        require(!vcn_mpi_domain_get_stats(trial->domain).was_rebuilt || (slot[i] == 0 && sum[i][0] == 0));
        slot[i] = i < locals.owned_count ? (uint16_t)slot_of(&trial->scene, locals.ids[i]) : UINT16_MAX;
        if (i < locals.owned_count)
            sum[i][0] = sum[i][1] = 0;
    }
    require_ok(vcn_mpi_field_send_to_ghosts(slots, NULL));
    for (size_t a = 0; a < rows.row_count; a++) {
        for (size_t i = rows.offsets[a]; i < rows.offsets[a + 1]; i++) {
            sum[a][0] += slot[rows.neighbors[i]];
            sum[rows.neighbors[i]][0] += slot[a];
            sum[a][1]++;
            sum[rows.neighbors[i]][1]++;
        }
    }
    require_ok(vcn_mpi_field_sum_doubles(sums, NULL));

    double expected[MOST_SLOTS][2] = {{0}};
    for (size_t i = 0; i < trial->pairs.count; i++) {
        size_t ends[2] = {slot_of(&trial->scene, trial->pairs.items[i].a),
                          slot_of(&trial->scene, trial->pairs.items[i].b)};
        for (int end = 0; end < 2; end++) {
            expected[ends[end]][0] += (double)ends[1 - end];
            expected[ends[end]][1]++;
        }
    }
    for (size_t i = 0; i < locals.owned_count; i++)
        require(same_bytes(sum[i], expected[slot[i]], sizeof sum[i]));
}

static void play_fields(uint64_t seed) {
    domain_trial *trial = start_trial(MPI_COMM_WORLD, seed, NULL);
    vcn_mpi_field *slots;
    vcn_mpi_field *sums;
    require_ok(vcn_mpi_field_create(trial->domain, 1, &sums, NULL));
    require_ok(vcn_mpi_field_create(trial->domain, sizeof(uint16_t), &slots, NULL));
    vcn_mpi_field_destroy(sums);
    require_ok(vcn_mpi_field_send_to_ghosts(slots, NULL));
    update_trial(trial);
    require_ok(vcn_mpi_field_create(trial->domain, sizeof(double[2]), &sums, NULL));
    for (int step = 0; step < 4; step++) {
        check_fields(trial, slots, sums);
        change_something(trial);
        update_trial(trial);
    }
    end_trial(trial);
}

TEST(fields_reach_the_ghosts_and_sum_back) {
    run_rounds(12, play_fields);
}

static int order_hits(const void *left, const void *right) {
    const vcn_mpi_hit *a = left;
    const vcn_mpi_hit *b = right;
    return a->distance < b->distance || (a->distance == b->distance && a->id < b->id) ? -1 : 1;
}

// Scans all bodies for those within `max_distance` of a box.
static void check_hits(const domain_trial *trial, const vcn_rect *box, double max_distance, size_t max_hits,
                       const vcn_mpi_hit_lists *lists, size_t query) {
    vcn_mpi_hit hits[MOST_SLOTS];
    size_t count = 0;
    bool are_boxes = trial->scene.options.kind == VCN_MPI_BOXES;
    for (size_t slot = 0; slot < trial->scene.slot_count; slot++) {
        const scene_body *body = &trial->updated[slot];
        double square = 0;
        for (unsigned c = 0; c < trial->scene.options.dimensions; c++) {
            double gap = fmax((are_boxes ? body->box.min[c] : body->position[c]) - box->max[c],
                              box->min[c] - (are_boxes ? body->box.max[c] : body->position[c]));
            square += gap > 0 ? gap * gap : 0;
        }
        if (body->exists && sqrt(square) <= max_distance)
            hits[count++] =
                (vcn_mpi_hit){.id = body->id, .distance = sqrt(square), .rank = trial->updated_owners[slot]};
    }
    qsort(hits, count, sizeof *hits, order_hits);
    count = count < max_hits ? count : max_hits;
    require(lists->offsets[query + 1] - lists->offsets[query] == count);
    for (size_t i = 0; i < count; i++) {
        const vcn_mpi_hit *hit = &lists->items[lists->offsets[query] + i];
        require(hit->id == hits[i].id && hit->distance == hits[i].distance && hit->rank == hits[i].rank);
    }
}

// Every rank asks other questions, and some ask none.
static void check_queries(const domain_trial *trial, rng *random) {
    vcn_rect boxes[20];
    size_t count = random_one_in(random, 4) ? 0 : COUNT_OF(boxes);
    for (size_t i = 0; i < count; i++) {
        const double *near = trial->scene.bodies[random_below(random, trial->scene.slot_count)].position;
        for (int c = 0; c < 3; c++) {
            boxes[i].min[c] = near[c] - (i % 2 ? 0 : random_between(random, -1, 2));
            boxes[i].max[c] = i % 7 ? boxes[i].min[c] + random_between(random, 0, 3) : INFINITY;
        }
    }
    vcn_mpi_hit_lists lists;
    require_ok(vcn_mpi_domain_overlap_boxes(trial->domain, count ? boxes : NULL, count, &lists, NULL));
    require(lists.query_count == count && lists.offsets[0] == 0);
    for (size_t i = 0; i < count; i++)
        check_hits(trial, &boxes[i], 0, SIZE_MAX, &lists, i);

    size_t max_hits = (size_t[]){0, 1, 5, 40, SIZE_MAX}[random_below(random, 5)];
    double max_distance = random_one_in(random, 2) ? INFINITY : random_between(random, 0, 3);
    require_ok(vcn_mpi_domain_nearest(trial->domain, boxes->min, sizeof *boxes, count, max_distance, max_hits,
                                      &lists, NULL));
    require(lists.query_count == count);
    for (size_t i = 0; i < count; i++) {
        memcpy(boxes[i].max, boxes[i].min, sizeof boxes[i].max);
        check_hits(trial, &boxes[i], max_distance, max_hits, &lists, i);
    }
}

static void play_queries(uint64_t seed) {
    domain_trial *trial = start_trial(MPI_COMM_WORLD, seed, NULL);
    rng random = {scramble(seed, (uint64_t)own_rank)};
    check_queries(trial, &random);
    migrate_trial(trial, true);
    for (int step = 0; step < 3; step++) {
        update_trial(trial);
        check_queries(trial, &random);
        change_something(trial);
    }
    end_trial(trial);
}

TEST(queries_find_what_a_scan_of_all_bodies_does) {
    run_rounds(16, play_queries);
}

static void play_with_threads_and_rounding(uint64_t seed) {
    domain_trial *trial = start_trial(MPI_COMM_WORLD, seed, NULL);
    vcn_pool *pool;
    require_ok(vcn_pool_create(2, &pool, NULL));
    trial->scene.options.tasks = vcn_pool_tasks(pool);
    vcn_mpi_domain_destroy(trial->domain);
    require_ok(vcn_mpi_domain_create(MPI_COMM_WORLD, &trial->scene.options, &trial->domain, NULL));
    vcn_mpi_bodies bodies = own_bodies(trial);
    fesetround(FE_UPWARD);
    require_ok(vcn_mpi_domain_update(trial->domain, &bodies, NULL));
    require(fegetround() == FE_UPWARD);
    fesetround(FE_TONEAREST);
    expect_update(trial);
    check_results(trial);
    end_trial(trial);
    vcn_pool_destroy(pool);
}

TEST(threads_and_the_rounding_mode_change_nothing) {
    run_rounds(16, play_with_threads_and_rounding);
}

// The ranks are split in two, numbered backwards, and play different scenes at once.
TEST(a_domain_keeps_to_its_communicator) {
    MPI_Comm half;
    MPI_Comm_split(MPI_COMM_WORLD, own_rank % 2, -own_rank, &half);
    domain_trial *trial = start_trial(half, (uint64_t)own_rank % 2, NULL);
    MPI_Request pending;
    char message[64];
    MPI_Irecv(message, sizeof message, MPI_CHAR, MPI_ANY_SOURCE, MPI_ANY_TAG, half, &pending);
    migrate_trial(trial, true);
    update_trial(trial);
    MPI_Status status;
    int was_cancelled;
    MPI_Cancel(&pending);
    MPI_Wait(&pending, &status);
    MPI_Test_cancelled(&status, &was_cancelled);
    require(was_cancelled);
    end_trial(trial);
    MPI_Comm_free(&half);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pairs_and_events_are_those_of_one_machine),
        cmocka_unit_test(fields_reach_the_ghosts_and_sum_back),
        cmocka_unit_test(queries_find_what_a_scan_of_all_bodies_does),
        cmocka_unit_test(threads_and_the_rounding_mode_change_nothing),
        cmocka_unit_test(a_domain_keeps_to_its_communicator),
    };
    return RUN_ON_RANKS(tests);
}
