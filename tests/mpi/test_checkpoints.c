// Checkpoints: from one number of ranks to another, of the first format, and damaged.
#include "mpi/trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static vcn_error error;

static void save_trial(domain_trial *trial) {
    own_bodies(trial);
    if (vcn_mpi_domain_save(trial->domain, scratch_path(), trial->own_labels, sizeof(label), &error) !=
        VCN_OK)
        fail_test("%s", error.message);
}

// The first `count` ranks, or MPI_COMM_NULL on the others.
static MPI_Comm first_ranks(int count) {
    MPI_Comm result;
    MPI_Comm_split(MPI_COMM_WORLD, own_rank < count ? 0 : MPI_UNDEFINED, 0, &result);
    return result;
}

static void write_after_a_nudge(MPI_Comm ranks, uint64_t seed) {
    domain_trial *trial = start_trial(ranks, seed, NULL);
    update_trial(trial);
    nudge_scene(&trial->scene);
    update_trial(trial);
    save_trial(trial);
    end_trial(trial);
}

static void read_and_go_on(MPI_Comm ranks, uint64_t seed) {
    domain_trial *trial = start_trial(ranks, seed, NULL);
    nudge_scene(&trial->scene);
    vcn_mpi_domain_destroy(trial->domain);
    vcn_mpi_share share;
    if (vcn_mpi_domain_load(ranks, scratch_path(), &trial->scene.options, &trial->domain, &share, &error) !=
        VCN_OK)
        fail_test("%s", error.message);
    adopt_share(trial, &share);
    // Expecting twice leaves no events.
    expect_update(trial);
    expect_update(trial);
    check_results(trial);
    require_ok(vcn_mpi_domain_update(trial->domain, &share.bodies, NULL));
    require(!vcn_mpi_domain_get_stats(trial->domain).was_rebuilt);
    upset_scene(&trial->scene);
    update_trial(trial);
    end_trial(trial);
}

static void play_round_trip(uint64_t seed) {
    int fewer = 1 + (int)(scramble(0, seed) % (uint64_t)rank_count);
    for (int reads = 0; reads < 2; reads++) {
        MPI_Comm ranks = first_ranks(reads == (seed % 4 < 2) ? fewer : rank_count);
        if (ranks != MPI_COMM_NULL) {
            (reads ? read_and_go_on : write_after_a_nudge)(ranks, seed);
            MPI_Comm_free(&ranks);
        }
        MPI_Barrier(MPI_COMM_WORLD);
    }
}

TEST(a_checkpoint_loads_on_another_number_of_ranks) {
    run_rounds(12, play_round_trip);
}

// What tests/data/domain-format-1.bin holds: the first and the last particle meet across the cell's seam.
static const vcn_mpi_domain_options sample_options = {.kind = VCN_MPI_PARTICLES, .cutoff = 0.5};
static const uint64_t sample_ids[] = {7, UINT64_C(1) << 40, UINT64_MAX};
static const double sample_positions[][3] = {{0.25, 1, 1}, {5, 1, 1}, {9.5, 1, 1}};
static const double sample_radii[] = {0.125, 1, 0.25};
static const vcn_cell sample_cell = {
    .vectors = {{10, 0, 0}, {1, 8, 0}}, .origin = {0, -1, 0}, .is_periodic = {true, true}};
static const char sample_payload[][3] = {"ab", "cd", "ef"};

TEST(the_first_format_still_loads) {
    vcn_mpi_domain *domain;
    vcn_mpi_share share;
    require_ok(vcn_mpi_domain_load(MPI_COMM_WORLD, VICINAL_TEST_DATA "/domain-format-1.bin", &sample_options,
                                   &domain, &share, NULL));
    require(sum_of_ranks(share.bodies.count) == 3 &&
            sum_of_ranks(vcn_mpi_domain_rows(domain).pair_count) == 1);
    require(share.payload_size == 3 && share.bodies.cell->vectors[1][0] == 1 &&
            share.bodies.cell->origin[1] == -1);
    vcn_mpi_locals locals = vcn_mpi_domain_locals(domain);
    for (size_t i = 0; i < locals.owned_count; i++) {
        size_t was = (locals.ids[i] > sample_ids[0]) + (locals.ids[i] > sample_ids[1]);
        require(locals.ids[i] == sample_ids[was] && locals.radii[i] == sample_radii[was]);
        require(strcmp((const char *)share.payload + 3 * i, sample_payload[was]) == 0);
    }
    vcn_mpi_domain_destroy(domain);
}

TEST(saving_gives_the_bytes_of_the_first_format) {
    vcn_mpi_domain *domain;
    require_ok(vcn_mpi_domain_create(MPI_COMM_WORLD, &sample_options, &domain, NULL));
    vcn_mpi_bodies bodies = {.count = own_rank == rank_count - 1 ? 3 : 0,
                             .ids = sample_ids,
                             .positions = *sample_positions,
                             .radii = sample_radii,
                             .cell = &sample_cell};
    require_ok(vcn_mpi_domain_update(domain, &bodies, NULL));
    require_ok(vcn_mpi_domain_save(domain, scratch_path(), sample_payload, 3, NULL));
    byte_array saved = read_whole_file(scratch_path());
    byte_array sample = read_test_data("domain-format-1.bin");
    require(saved.size == sample.size && same_bytes(saved.bytes, sample.bytes, sample.size));
    free(saved.bytes);
    free(sample.bytes);
    vcn_mpi_domain_destroy(domain);
}

static void require_no_load(const char *path, const vcn_mpi_domain_options *options, vcn_status expected,
                            const char *words) {
    vcn_mpi_domain *domain;
    vcn_mpi_share share;
    vcn_status status = vcn_mpi_domain_load(MPI_COMM_WORLD, path, options, &domain, &share, &error);
    require_shared_error(status, &error, expected, 0, 0, words);
    require(!domain);
}

static void require_damage(const unsigned char *bytes, size_t size) {
    MPI_Barrier(MPI_COMM_WORLD);
    if (own_rank == 0) {
        FILE *file = fopen(scratch_path(), "wb");
        require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    }
    require_no_load(scratch_path(), &sample_options, VCN_ERROR_FORMAT, scratch_path());
}

TEST(a_damaged_checkpoint_is_refused) {
    byte_array sample = read_test_data("domain-format-1.bin");
    for (size_t at = 0; at<sample.size; at += rank_count> 3 ? 37 : 7) {
        set_context(CONTEXT_STEP, "byte %zu", at);
        require_damage(sample.bytes, at);
        sample.bytes[at] ^= 0x10;
        require_damage(sample.bytes, sample.size);
        sample.bytes[at] ^= 0x10;
    }
    free(sample.bytes);
    require_no_load(VICINAL_TEST_DATA "/domain-format-1.bin", NULL, VCN_ERROR_FORMAT, "another kind");
    require_no_load(VICINAL_TEST_DATA "/world-format-1.bin", NULL, VCN_ERROR_FORMAT, "no checkpoint");
    require_no_load("no such checkpoint", NULL, VCN_ERROR_FILE, "Cannot open");
    require_no_load(NULL, NULL, VCN_ERROR_ARGUMENT, "path");
}

TEST(a_failed_save_leaves_the_last_checkpoint) {
    write_after_a_nudge(MPI_COMM_WORLD, 1);
    domain_trial *trial = start_trial(MPI_COMM_WORLD, 2, NULL);
    update_trial(trial);
    vcn_status status = vcn_mpi_domain_save(trial->domain, "no such folder/checkpoint", NULL, 0, &error);
    require_shared_error(status, &error, VCN_ERROR_FILE, 0, 0, "no such folder");
    status = vcn_mpi_domain_save(trial->domain, scratch_path(), NULL, VCN_MPI_MAX_ITEM_SIZE + 1, &error);
    require_shared_error(status, &error, VCN_ERROR_LIMIT, 0, 0, "payload");
    if (rank_count > 1) {
        status =
            vcn_mpi_domain_save(trial->domain, own_rank == 1 ? "another" : scratch_path(), NULL, 0, &error);
        require_shared_error(status, &error, VCN_ERROR_ARGUMENT, 1, 0, "another path");
    }
    end_trial(trial);
    read_and_go_on(MPI_COMM_WORLD, 1);
}

// One message, and one rank's part of a file, of over 2^31 bytes. That takes 8 GB, so it must be asked for.
TEST(more_than_two_gigabytes_migrate_and_load) {
    enum { COUNT = 2200, SIZE = VCN_MPI_MAX_ITEM_SIZE };
    static uint64_t ids[COUNT];
    static vcn_box boxes[COUNT];
    size_t count = own_rank == rank_count - 1 ? COUNT : 0;
    unsigned char *payload = allocate_array(count, SIZE);
    for (size_t i = 0; i < count; i++)
        payload[i * SIZE + SIZE - 1] = (unsigned char)(ids[i] = i);
    vcn_mpi_domain *domain;
    vcn_mpi_share share;
    require_ok(vcn_mpi_domain_create(MPI_COMM_WORLD, NULL, &domain, NULL));
    // The boxes coincide, so they stay together.
    require_ok(vcn_mpi_domain_migrate(domain, &(vcn_mpi_bodies){.count = count, .ids = ids, .boxes = boxes},
                                      &(vcn_mpi_migration){.payload = payload, .payload_size = SIZE}, &share,
                                      NULL));
    free(payload);
    require(rank_count == 1 || most_of_ranks(vcn_mpi_domain_get_stats(domain).sent_bytes) > INT32_MAX);
    require_ok(vcn_mpi_domain_update(domain, &share.bodies, NULL));
    require_ok(vcn_mpi_domain_save(domain, scratch_path(), share.payload, SIZE, NULL));
    vcn_mpi_domain_destroy(domain);
    require_ok(vcn_mpi_domain_load(MPI_COMM_WORLD, scratch_path(), NULL, &domain, &share, NULL));
    require(sum_of_ranks(share.bodies.count) == COUNT);
    for (size_t i = 0; i < share.bodies.count; i++)
        require(((const unsigned char *)share.payload)[i * SIZE + SIZE - 1] ==
                (unsigned char)share.bodies.ids[i]);
    vcn_mpi_domain_destroy(domain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_checkpoint_loads_on_another_number_of_ranks),
        cmocka_unit_test(the_first_format_still_loads),
        cmocka_unit_test(saving_gives_the_bytes_of_the_first_format),
        cmocka_unit_test(a_damaged_checkpoint_is_refused),
        cmocka_unit_test(a_failed_save_leaves_the_last_checkpoint),
        cmocka_unit_test(more_than_two_gigabytes_migrate_and_load),
    };
    return run_on_ranks(__FILE__, tests, COUNT_OF(tests) - !getenv("VICINAL_TEST_HUGE"));
}
