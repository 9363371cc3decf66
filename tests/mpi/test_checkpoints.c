// Checkpoints: from one number of ranks to another, of the first format, and damaged.
#include "mpi/trial.h"

#include "base/numbers.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static vcn_error error;

static vcn_status save_trial(domain_trial *trial, const char *path) {
    vcn_mpi_bodies bodies = own_bodies(trial);
    vcn_mpi_checkpoint checkpoint = {.payload = trial->own_labels, .payload_size = sizeof(label)};
    return vcn_mpi_domain_save(trial->domain, path, &bodies, &checkpoint, &error);
}

// The first `count` ranks, or MPI_COMM_NULL on the others.
static MPI_Comm first_ranks(int count) {
    MPI_Comm result;
    MPI_Comm_split(MPI_COMM_WORLD, own_rank < count ? 0 : MPI_UNDEFINED, 0, &result);
    return result;
}

// What is saved is not what the domain last saw.
static void write_after_a_nudge(MPI_Comm ranks, uint64_t seed) {
    domain_trial *trial = start_trial(ranks, seed, NULL);
    if (seed % 3 > 0)
        update_trial(trial);
    nudge_scene(&trial->scene);
    migrate_trial(trial, true);
    if (save_trial(trial, scratch_path()) != VCN_OK)
        fail_test("%s", error.message);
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
    require(share.state_size == sizeof "step 12" && strcmp(share.state, "step 12") == 0);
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
    vcn_mpi_checkpoint checkpoint = {.payload = sample_payload,
                                     .payload_size = 3,
                                     .state = own_rank == 0 ? "step 12" : NULL,
                                     .state_size = sizeof "step 12"};
    require_ok(vcn_mpi_domain_save(domain, scratch_path(), &bodies, &checkpoint, NULL));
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

static void write_scratch_file(const void *bytes, size_t size) {
    MPI_Barrier(MPI_COMM_WORLD);
    if (own_rank == 0) {
        FILE *file = fopen(scratch_path(), "wb");
        require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    }
}

static void require_damage(const unsigned char *bytes, size_t size) {
    write_scratch_file(bytes, size);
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
    require_no_load(VICINAL_TEST_DATA "/domain-format-1.bin", NULL, VCN_ERROR_ARGUMENT, "particles in 3D");
    require_no_load(VICINAL_TEST_DATA "/world-format-1.bin", NULL, VCN_ERROR_FORMAT, "no checkpoint");
    require_no_load("no such checkpoint", NULL, VCN_ERROR_FILE, "Cannot open");
    require_no_load(NULL, NULL, VCN_ERROR_ARGUMENT, "path");
}

// Where the sample has them, in words.
enum {
    STATE_HASH = 21,
    RECORD_HASH,
    HEADER_HASH,
    STATE,
    RECORDS,
    RECORD_WORDS = 6,
    SAMPLE_WORDS = RECORDS + 3 * RECORD_WORDS
};

static uint64_t hash_words(uint64_t seed, const uint64_t *words, size_t count) {
    uint64_t hash = vcni_mix(seed + 0x9e3779b97f4a7c15);
    for (size_t i = 0; i < count; i++)
        hash = vcni_mix((hash ^ words[i]) + 0x9e3779b97f4a7c15);
    return hash;
}

static uint64_t changed_word(uint64_t word, rng *random) {
    const double numbers[] = {0, -1, 1e-300, 1e-3, 1e9, 1e99, 1e300, INFINITY, NAN};
    uint64_t choices[] = {random_below(random, 9), 0, 0, 0};
    choices[1] = word ^ (uint64_t)1 << random_below(random, 64);
    choices[2] = UINT64_MAX >> random_below(random, 64);
    memcpy(&choices[3], &numbers[random_below(random, COUNT_OF(numbers))], sizeof *choices);
    return choices[random_below(random, COUNT_OF(choices))];
}

// With its hashes put right, so that the checks behind them are reached.
static void play_forgery(uint64_t seed) {
    rng random = {seed};
    uint64_t words[SAMPLE_WORDS];
    byte_array sample = read_test_data("domain-format-1.bin");
    require(sample.size == sizeof words);
    memcpy(words, sample.bytes, sizeof words);
    free(sample.bytes);
    for (size_t i = 0; i < seed % 4; i++) {
        size_t at = random_below(&random, SAMPLE_WORDS);
        words[at] = changed_word(words[at], &random);
    }
    words[STATE_HASH] = hash_words(0, words + STATE, 1);
    words[RECORD_HASH] = 0;
    for (size_t i = 0; i < 3; i++)
        words[RECORD_HASH] += hash_words(i, words + RECORDS + i * RECORD_WORDS, RECORD_WORDS);
    words[HEADER_HASH] = hash_words(0, words, HEADER_HASH);
    write_scratch_file(words, sizeof words);
    vcn_mpi_domain *domain;
    vcn_mpi_share share;
    vcn_status status =
        vcn_mpi_domain_load(MPI_COMM_WORLD, scratch_path(), &sample_options, &domain, &share, &error);
    if (status == VCN_OK)
        require_ok(vcn_mpi_domain_update(domain, &share.bodies, NULL));
    else
        require(seed % 4 != 0 && !domain && error.status == status && error.message[0]);
    vcn_mpi_domain_destroy(domain);
}

TEST(a_forged_checkpoint_is_refused_or_works) {
    run_rounds(200, play_forgery);
}

TEST(a_failed_save_leaves_the_last_checkpoint) {
    write_after_a_nudge(MPI_COMM_WORLD, 1);
    domain_trial *trial = start_trial(MPI_COMM_WORLD, 2, NULL);
    vcn_status status = save_trial(trial, "no such folder/checkpoint");
    require_shared_error(status, &error, VCN_ERROR_FILE, 0, 0, "no such folder");
    vcn_mpi_bodies twins = {
        .count = own_rank == 0 ? 2 : 0, .ids = (uint64_t[2]){0}, .boxes = (vcn_box[2]){{{0}, {0}}}};
    status = vcn_mpi_domain_save(trial->domain, scratch_path(), &twins, NULL, &error);
    require_shared_error(status, &error, VCN_ERROR_ID, 0, 1, "has the id 0");
    vcn_mpi_checkpoint large = {.state_size = VCN_MPI_MAX_ITEM_SIZE + 1};
    status = vcn_mpi_domain_save(trial->domain, scratch_path(), &twins, &large, &error);
    require_shared_error(status, &error, VCN_ERROR_LIMIT, 0, 0, "state");
    if (rank_count > 1) {
        status = save_trial(trial, own_rank == 1 ? "another" : scratch_path());
        require_shared_error(status, &error, VCN_ERROR_ARGUMENT, 1, 0, "another path");
    }
    end_trial(trial);
    read_and_go_on(MPI_COMM_WORLD, 1);
}

// The last rank works in a folder of its own, as if the path were on each machine's own disk.
TEST(a_path_that_the_ranks_do_not_share_is_refused) {
    if (rank_count == 1)
        return;
    write_after_a_nudge(MPI_COMM_WORLD, 0);
    int last = rank_count - 1;
    char folder[] = "mpi-test-XXXXXX";
    char shared_folder[64];
    char draft[64];
    snprintf(shared_folder, sizeof shared_folder, "%.*s", (int)strcspn(scratch_path(), "/"), scratch_path());
    snprintf(draft, sizeof draft, "%s.part", scratch_path());
    require(own_rank != last || (mkdtemp(folder) && chdir(folder) == 0));
    domain_trial *trial = start_trial(MPI_COMM_WORLD, 0, NULL);
    require_shared_error(save_trial(trial, scratch_path()), &error, VCN_ERROR_FILE, last, 0, "Cannot open");
    vcn_mpi_domain *domain;
    vcn_mpi_share share;
    vcn_status status = vcn_mpi_domain_load(MPI_COMM_WORLD, scratch_path(), NULL, &domain, &share, &error);
    require_shared_error(status, &error, VCN_ERROR_FILE, last, 0, "Cannot open");
    if (own_rank == last) {
        FILE *stale = mkdir(shared_folder, 0700) == 0 ? fopen(draft, "wb") : NULL;
        require(stale && fputs("12345678", stale) >= 0 && fclose(stale) == 0);
    }
    require_shared_error(save_trial(trial, scratch_path()), &error, VCN_ERROR_FILE, last, 0, "another file");
    if (own_rank == last)
        require(remove(draft) == 0 && rmdir(shared_folder) == 0 && chdir("..") == 0 && rmdir(folder) == 0);
    end_trial(trial);
}

TEST(a_long_path_works) {
    char path[1000];
    for (size_t i = 0; i < 900; i++)
        path[i] = i % 2 ? '/' : '.';
    snprintf(path + 900, sizeof path - 900, "%s", scratch_path());
    domain_trial *trial = start_trial(MPI_COMM_WORLD, 0, NULL);
    nudge_scene(&trial->scene);
    require_ok(save_trial(trial, path));
    end_trial(trial);
    read_and_go_on(MPI_COMM_WORLD, 0);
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
    require_ok(vcn_mpi_domain_save(domain, scratch_path(), &share.bodies,
                                   &(vcn_mpi_checkpoint){.payload = share.payload, .payload_size = SIZE},
                                   NULL));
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
        cmocka_unit_test(a_forged_checkpoint_is_refused_or_works),
        cmocka_unit_test(a_failed_save_leaves_the_last_checkpoint),
        cmocka_unit_test(a_path_that_the_ranks_do_not_share_is_refused),
        cmocka_unit_test(a_long_path_works),
        cmocka_unit_test(more_than_two_gigabytes_migrate_and_load),
    };
    return run_on_ranks(__FILE__, tests, COUNT_OF(tests) - !getenv("VICINAL_TEST_HUGE"));
}
