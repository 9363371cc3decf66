// Bad input and failed allocations on one rank: all ranks get the same error, and nothing changes.
#include "mpi/trial.h"
#include "support/counting_allocator.h"

#include <math.h>

static vcn_error error;

// The rank at fault.
static int last_rank(void) {
    return rank_count - 1;
}

static bool is_culprit(void) {
    return own_rank == last_rank();
}

// A large scene with events and a skin, and options or a periodic cell, after one update.
static domain_trial *start_rich_trial(vcn_mpi_kind kind, const vcn_allocator *allocator) {
    static random_scene scene;
    uint64_t seed = kind == VCN_MPI_PARTICLES;
    for (;; seed += 2) {
        make_scene(&scene, seed);
        if (scene.slot_count > 100 && scene.options.has_events && scene.options.skin > 0 && scene.has_radii &&
            (scene.has_options || (scene.cell.is_periodic[0] && scene.cell.is_periodic[2])))
            break;
    }
    domain_trial *trial = start_trial(MPI_COMM_WORLD, seed, allocator);
    update_trial(trial);
    return trial;
}

// Only the culprit passes `bad`.
static void require_refusal(domain_trial *trial, const vcn_mpi_bodies *bad, vcn_status expected, size_t index,
                            const char *words) {
    vcn_mpi_bodies good = is_culprit() ? (vcn_mpi_bodies){0} : own_bodies(trial);
    vcn_status status = vcn_mpi_domain_update(trial->domain, is_culprit() ? bad : &good, &error);
    require_shared_error(status, &error, expected, last_rank(), index, words);
    require(vcn_mpi_domain_get_stats(trial->domain).failed_rank == last_rank());
    check_results(trial);
}

static void finish(domain_trial *trial) {
    nudge_scene(&trial->scene);
    update_trial(trial);
    end_trial(trial);
}

TEST(bad_boxes_are_refused_everywhere) {
    domain_trial *trial = start_rich_trial(VCN_MPI_BOXES, NULL);
    nudge_scene(&trial->scene);
    for (int i = 0; i < 3; i++) {
        vcn_mpi_bodies bad = own_bodies(trial);
        trial->own[2].box.max[i] = (float[]){NAN, INFINITY, -1e30F}[i];
        require_refusal(trial, &bad, VCN_ERROR_GEOMETRY, 2, "Body 2, with the id");
    }
    vcn_mpi_bodies bad = own_bodies(trial);
    trial->own_options[1].reserved[2] = 1;
    require_refusal(trial, &bad, VCN_ERROR_ARGUMENT, 1, "reserved");
    bad = own_bodies(trial);
    bad.cell = &trial->scene.cell;
    require_refusal(trial, &bad, VCN_ERROR_ARGUMENT, 0, "takes no positions, radii or cell");
    bad = own_bodies(trial);
    bad.box_stride = 8;
    require_refusal(trial, &bad, VCN_ERROR_ARGUMENT, 0, "stride of 8");
    bad.ids = NULL;
    require_refusal(trial, &bad, VCN_ERROR_ARGUMENT, 0, "ids are NULL");
    bad.count = (size_t)VCN_MPI_MAX_BODIES + 1;
    require_refusal(trial, &bad, VCN_ERROR_LIMIT, 0, "limit");
    require_refusal(trial, NULL, VCN_ERROR_ARGUMENT, 0, "bodies are NULL");
    finish(trial);
}

TEST(bad_particles_and_cells_are_refused_everywhere) {
    domain_trial *trial = start_rich_trial(VCN_MPI_PARTICLES, NULL);
    vcn_mpi_bodies bad = own_bodies(trial);
    trial->own[3].position[0] = 1e14;
    require_refusal(trial, &bad, VCN_ERROR_LIMIT, 3, "too many cells");
    trial->own[3].position[0] = NAN;
    require_refusal(trial, &bad, VCN_ERROR_GEOMETRY, 3, "position");
    bad = own_bodies(trial);
    trial->own[1].radius = -1;
    require_refusal(trial, &bad, VCN_ERROR_GEOMETRY, 1, "radius");
    trial->own[1].radius = 1e9;
    require_refusal(trial, &bad, VCN_ERROR_LIMIT, 1, "images");

    bad = own_bodies(trial);
    vcn_cell cell = trial->scene.cell;
    bad.cell = &cell;
    cell.vectors[0][0] += 1e-9;
    if (rank_count > 1)
        require_refusal(trial, &bad, VCN_ERROR_ARGUMENT, 0, "Rank 0 has another cell");
    for (int c = 0; c < 3; c++)
        cell.vectors[0][c] = 2 * cell.vectors[2][c];
    require_refusal(trial, &bad, VCN_ERROR_GEOMETRY, 0, "flat");
    cell.vectors[0][1] = INFINITY;
    require_refusal(trial, &bad, VCN_ERROR_GEOMETRY, 0, "vector A");
    finish(trial);
}

TEST(an_id_that_comes_twice_is_refused_everywhere) {
    domain_trial *trial = start_rich_trial(VCN_MPI_BOXES, NULL);
    vcn_mpi_bodies bad = own_bodies(trial);
    trial->own[4].id = trial->own[1].id;
    require_refusal(trial, &bad, VCN_ERROR_ID, 4, "as body 1 of rank");
    own_bodies(trial);
    uint64_t of_first_rank = trial->own[0].id;
    MPI_Bcast(&of_first_rank, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD);
    trial->own[2].id = of_first_rank;
    require_refusal(trial, &bad, VCN_ERROR_ID, 2, "as body 0 of rank 0");
    finish(trial);
}

static void require_no_domain(vcn_mpi_domain_options bad, const char *words) {
    vcn_mpi_domain *domain = (void *)&bad;
    vcn_status status = vcn_mpi_domain_create(MPI_COMM_WORLD, is_culprit() ? &bad : NULL, &domain, &error);
    require_shared_error(status, &error, VCN_ERROR_ARGUMENT, last_rank(), 0, words);
    require(!domain);
}

TEST(bad_options_are_refused_everywhere) {
    require_no_domain((vcn_mpi_domain_options){.kind = (vcn_mpi_kind)2}, "kind");
    require_no_domain((vcn_mpi_domain_options){.cutoff = 1}, "Only particles");
    require_no_domain((vcn_mpi_domain_options){.kind = VCN_MPI_PARTICLES, .dimensions = 4}, "2 or 3");
    require_no_domain((vcn_mpi_domain_options){.kind = VCN_MPI_PARTICLES, .cutoff = NAN}, "cutoff");
    require_no_domain((vcn_mpi_domain_options){.skin = -1}, "skin");
    require_no_domain((vcn_mpi_domain_options){.reserved[7] = 1}, "reserved");
    require_no_domain((vcn_mpi_domain_options){.allocator = &(vcn_allocator){0}}, "allocator");
    require_no_domain((vcn_mpi_domain_options){.tasks = &(vcn_tasks){0}}, "");
    if (rank_count > 1)
        require_no_domain((vcn_mpi_domain_options){.has_events = true}, "Rank 0 has another");
    vcn_mpi_domain *domain;
    require_error(vcn_mpi_domain_create(MPI_COMM_NULL, NULL, &domain, &error), &error, VCN_ERROR_ARGUMENT, 0);
    require_error(vcn_mpi_domain_update(NULL, NULL, &error), &error, VCN_ERROR_ARGUMENT, 0);
    require_error(vcn_mpi_field_send_to_ghosts(NULL, &error), &error, VCN_ERROR_ARGUMENT, 0);
    vcn_mpi_domain_destroy(NULL);
}

TEST(too_many_pairs_on_one_rank_are_refused_everywhere) {
    vcn_mpi_domain *domain;
    vcn_mpi_domain_options options = {.max_pairs = is_culprit() ? 2 : 0};
    require_ok(vcn_mpi_domain_create(MPI_COMM_WORLD, &options, &domain, NULL));
    uint64_t first = 3 * (uint64_t)own_rank;
    vcn_mpi_bodies bodies = {
        .count = 3, .ids = (uint64_t[]){first, first + 1, first + 2}, .boxes = (vcn_box[3]){{{0}, {0}}}};
    require_shared_error(vcn_mpi_domain_update(domain, &bodies, &error), &error, VCN_ERROR_LIMIT, last_rank(),
                         0, "pairs");
    require(vcn_mpi_domain_rows(domain).row_count == 0);
    vcn_mpi_domain_destroy(domain);
}

TEST(bad_migrations_queries_and_fields_are_refused_everywhere) {
    domain_trial *trial = start_rich_trial(VCN_MPI_PARTICLES, NULL);
    vcn_mpi_domain *domain = trial->domain;
    vcn_mpi_bodies bodies = own_bodies(trial);
    vcn_mpi_share share;
    double weights[MOST_SLOTS] = {[2] = is_culprit() ? -1 : 1};
    vcn_status status =
        vcn_mpi_domain_migrate(domain, &bodies, &(vcn_mpi_migration){.weights = weights}, &share, &error);
    require_shared_error(status, &error, VCN_ERROR_ARGUMENT, last_rank(), 2, "weight -1");
    vcn_mpi_migration migration = {.payload = is_culprit() ? NULL : weights, .payload_size = 1};
    status = vcn_mpi_domain_migrate(domain, &bodies, &migration, &share, &error);
    require_shared_error(status, &error, VCN_ERROR_ARGUMENT, last_rank(), 0, "payload is NULL");

    vcn_mpi_hit_lists hits;
    vcn_rect boxes[2] = {[1].min[1] = is_culprit() ? NAN : 0};
    status = vcn_mpi_domain_overlap_boxes(domain, boxes, 2, &hits, &error);
    require_shared_error(status, &error, VCN_ERROR_GEOMETRY, last_rank(), 1, "Query 1");
    status = vcn_mpi_domain_nearest(domain, boxes->min, sizeof *boxes, 2, 1, 1, &hits, &error);
    require_shared_error(status, &error, VCN_ERROR_GEOMETRY, last_rank(), 1, "Query 1");
    status = vcn_mpi_domain_nearest(domain, NULL, 0, 0, 1, 1, is_culprit() ? NULL : &hits, &error);
    require_shared_error(status, &error, VCN_ERROR_ARGUMENT, last_rank(), 0, "hits is NULL");

    vcn_mpi_field *field;
    status = vcn_mpi_field_create(domain, is_culprit() ? VCN_MPI_MAX_ITEM_SIZE + 1 : 1, &field, &error);
    require_shared_error(status, &error, VCN_ERROR_LIMIT, last_rank(), 0, "bytes");
    for (int i = 0; i < VCN_MPI_MAX_FIELDS; i++)
        require_ok(vcn_mpi_field_create(domain, 4, &field, NULL));
    require_error(vcn_mpi_field_sum_doubles(field, &error), &error, VCN_ERROR_ARGUMENT, 0);
    vcn_mpi_field_destroy(field);
    require_ok(vcn_mpi_field_create(domain, 8, &field, NULL));
    require_shared_error(vcn_mpi_field_create(domain, 4, &field, &error), &error, VCN_ERROR_LIMIT, 0, 0,
                         "fields");
    check_results(trial);
    finish(trial);
}

TEST(ranks_that_make_different_calls_are_told) {
    if (rank_count == 1)
        return;
    domain_trial *trial = start_rich_trial(VCN_MPI_BOXES, NULL);
    vcn_mpi_bodies bodies = own_bodies(trial);
    vcn_mpi_share share;
    vcn_status status = is_culprit() ? vcn_mpi_domain_migrate(trial->domain, &bodies, NULL, &share, &error)
                                     : vcn_mpi_domain_update(trial->domain, &bodies, &error);
    require_shared_error(status, &error, VCN_ERROR_ARGUMENT, last_rank(), 0, "another call");
    finish(trial);
}

typedef vcn_status attempt_fn(domain_trial *trial);

static vcn_status try_update(domain_trial *trial) {
    vcn_mpi_bodies bodies = own_bodies(trial);
    vcn_status status = vcn_mpi_domain_update(trial->domain, &bodies, &error);
    if (status != VCN_OK)
        return status;
    // The core library does without some allocations, so the next attempt needs work to do again.
    expect_update(trial);
    for (size_t slot = 0; slot < trial->scene.slot_count; slot += 3)
        trial->scene.bodies[slot].exists = !trial->scene.bodies[slot].exists;
    return status;
}

static vcn_status try_migration(domain_trial *trial) {
    vcn_mpi_bodies bodies = own_bodies(trial);
    vcn_mpi_migration migration = {
        .payload = trial->own_labels, .payload_size = sizeof(label), .rebalances = true};
    vcn_mpi_share share;
    vcn_status status = vcn_mpi_domain_migrate(trial->domain, &bodies, &migration, &share, &error);
    if (status == VCN_OK)
        adopt_share(trial, &share);
    return status;
}

static vcn_status try_field(domain_trial *trial) {
    vcn_mpi_field *field;
    return vcn_mpi_field_create(trial->domain, 24, &field, &error);
}

static vcn_status try_query(domain_trial *trial) {
    vcn_mpi_hit_lists hits;
    vcn_status status =
        vcn_mpi_domain_nearest(trial->domain, (double[3]){0}, 0, 1, INFINITY, 90, &hits, &error);
    require(status != VCN_OK || hits.offsets[1] == 90);
    return status;
}

static vcn_status try_save(domain_trial *trial) {
    vcn_mpi_bodies bodies = own_bodies(trial);
    return vcn_mpi_domain_save(trial->domain, scratch_path(), &bodies, NULL, &error);
}

static vcn_status try_load(domain_trial *trial) {
    vcn_mpi_domain *domain;
    vcn_mpi_share share;
    vcn_status status =
        vcn_mpi_domain_load(MPI_COMM_WORLD, scratch_path(), &trial->scene.options, &domain, &share, &error);
    require((status == VCN_OK) == (domain != NULL));
    vcn_mpi_domain_destroy(domain);
    return status;
}

// Refuses each of the culprit's allocations in turn; on many ranks, which are slow, only some.
static void starve(domain_trial *trial, counting_allocator *allocator, attempt_fn *attempt) {
    for (size_t granted = 0;; granted += rank_count > 3 ? 1 + granted / 4 : 1) {
        set_context(CONTEXT_STEP, "the attempt with %zu allocations", granted);
        size_t refusal_count = allocator->refusal_count;
        if (is_culprit())
            counting_allocator_refuse_after(allocator, granted);
        vcn_status status = attempt(trial);
        counting_allocator_refuse_none(allocator);
        check_results(trial);
        if (status != VCN_OK)
            require_shared_error(status, &error, VCN_ERROR_MEMORY, last_rank(), 0, "");
        else if (sum_of_ranks(allocator->refusal_count - refusal_count) == 0)
            return;
    }
}

TEST(a_failed_allocation_fails_everywhere_and_changes_nothing) {
    for (int kind = VCN_MPI_BOXES; kind <= VCN_MPI_PARTICLES; kind++) {
        counting_allocator *allocator = counting_allocator_create();
        domain_trial *trial = start_rich_trial((vcn_mpi_kind)kind, &allocator->interface);
        starve(trial, allocator, try_field);
        starve(trial, allocator, try_query);
        starve(trial, allocator, try_save);
        if (kind == VCN_MPI_PARTICLES)
            starve(trial, allocator, try_load);
        starve(trial, allocator, try_migration);
        upset_scene(&trial->scene);
        starve(trial, allocator, try_update);
        require(sum_of_ranks(allocator->refusal_count) > 30);
        finish(trial);
        counting_allocator_destroy(allocator);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_boxes_are_refused_everywhere),
        cmocka_unit_test(bad_particles_and_cells_are_refused_everywhere),
        cmocka_unit_test(an_id_that_comes_twice_is_refused_everywhere),
        cmocka_unit_test(bad_options_are_refused_everywhere),
        cmocka_unit_test(too_many_pairs_on_one_rank_are_refused_everywhere),
        cmocka_unit_test(bad_migrations_queries_and_fields_are_refused_everywhere),
        cmocka_unit_test(ranks_that_make_different_calls_are_told),
        cmocka_unit_test(a_failed_allocation_fails_everywhere_and_changes_nothing),
    };
    return RUN_ON_RANKS(tests);
}
