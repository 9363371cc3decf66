// Saved worlds as bytes: old ones keep loading, and damaged ones are refused.
#include <stdlib.h>
#include <string.h>

#include "base/bytes.h"
#include "support/world/boxes.h"
#include "support/world/spelled.h"
#include "support/world/trial.h"

/// The calls that made tests/data/world-format-1.bin. They leave a body in each state that there is.
static trial *start_with_sample(void) {
    const vcn_body_options unusual = {.group = 0x01020304, .layers = 0x8000000000000002, .ignored_layers = 4};
    trial *run = trial_create(&(trial_options){.world_count = 1});
    for (uint32_t id = 0; id < 7; id++)
        trial_add(run, id, cube_at((float)id, 0, 0), id == 0 ? &static_body : NULL);
    trial_update(run);
    trial_move(run, 6, cube_at(6.5F, 0, 0));
    trial_add(run, 4000000000, cube_at(-0.5F, 0.25F, -1), &unusual);
    trial_update(run);

    trial_remove(run, 1);
    trial_add(run, 8, cube_at(7, 0, 0), NULL);
    trial_flush(run);
    trial_move(run, 8, cube_at(5.5F, 0, 0));
    trial_set_options(run, 2, &static_body);
    trial_remove(run, 3);
    trial_add(run, 3, cube_at(3, 0.5F, 0), NULL);
    trial_remove(run, 4);
    trial_add(run, 9, cube_at(0, 0, 0), NULL);
    return run;
}

static saved_world read_sample_file(void) {
    byte_array file = read_test_data("world-format-1.bin");
    return (saved_world){file.bytes, file.size};
}

TEST(a_file_of_format_1_still_loads_and_goes_on) {
    trial *run = start_with_sample();
    vcn_world *world;
    saved_world file = read_sample_file();
    require_ok(vcn_world_load(file.bytes, file.size, NULL, &world, NULL));
    require_sound(world);
    compare_bodies(world, &run->oracle, &run->random);
    require_same_content(world, trial_world(run));
    expect_lists(world, "0-1 0-4000000000 1-2 2-3 3-4 4-5", "0-4000000000", "5-6");

    require_ok(vcn_world_update(world, NULL));
    expect_lists(world, "0-9 0-4000000000 2-3 5-8 6-8 9-4000000000", "0-9 2-3 5-8 6-8 9-4000000000",
                 "0-1 1-2 2-3 3-4 4-5");
    vcn_world_destroy(world);
    free(file.bytes);
    trial_destroy(run);
}

// When the format changes on purpose, point this at a new file and keep the old one for the test above.
TEST(saving_gives_the_bytes_that_another_machine_did) {
    trial *run = start_with_sample();
    saved_world file = read_sample_file(), saved = save_world(trial_world(run));
    assert_int_equal(saved.size, file.size);
    assert_memory_equal(saved.bytes, file.bytes, file.size);
    free(file.bytes);
    free(saved.bytes);
    trial_destroy(run);
}

TEST(a_buffer_that_is_too_small_gives_the_size) {
    trial *run = start_with_sample();
    saved_world saved = save_world(trial_world(run));
    unsigned char *short_buffer = allocate_array(saved.size - 1, 1);
    size_t size = 0;
    assert_int_equal(vcn_world_save(trial_world(run), short_buffer, saved.size - 1, &size), VCN_ERROR_BUFFER);
    assert_int_equal(size, saved.size);
    assert_int_equal(vcn_world_save(trial_world(run), NULL, saved.size, &size), VCN_ERROR_ARGUMENT);
    assert_int_equal(vcn_world_save(trial_world(run), saved.bytes, saved.size, NULL), VCN_ERROR_ARGUMENT);
    free(short_buffer);
    free(saved.bytes);
    trial_destroy(run);
}

TEST(the_bytes_need_no_alignment) {
    trial *run = start_with_sample();
    unsigned char buffer[4000];
    for (size_t offset = 1; offset < 8; offset++) {
        size_t size = 0;
        require_ok(vcn_world_save(trial_world(run), buffer + offset, sizeof buffer - offset, &size));
        vcn_world *world;
        require_ok(vcn_world_load(buffer + offset, size, NULL, &world, NULL));
        require_same_content(world, trial_world(run));
        vcn_world_destroy(world);
    }
    trial_destroy(run);
}

/// Loads from a block of exactly `size` bytes, cut short or filled up with zeros.
static void require_refused(trial *run, saved_world saved, size_t size) {
    vcn_world *world = run->subjects[0]->world;
    unsigned char *bytes = allocate_array(size, 1);
    memcpy(bytes, saved.bytes, size < saved.size ? size : saved.size);
    vcn_error error = {0};
    assert_int_equal(vcn_world_load(bytes, size, NULL, &world, &error), VCN_ERROR_FORMAT);
    assert_int_equal(error.status, VCN_ERROR_FORMAT);
    assert_null(world);
    free(bytes);
}

TEST(bytes_of_any_other_length_are_refused) {
    trial *run = start_with_sample();
    saved_world saved = save_world(trial_world(run));
    for (size_t size = 0; size < saved.size + 100; size++)
        if (size != saved.size)
            require_refused(run, saved, size);
    free(saved.bytes);
    trial_destroy(run);
}

TEST(any_flipped_bit_is_refused) {
    trial *run = start_with_sample();
    saved_world saved = save_world(trial_world(run));
    for (size_t bit = 0; bit < 8 * saved.size; bit++) {
        saved.bytes[bit / 8] ^= 1U << bit % 8;
        require_refused(run, saved, saved.size);
        saved.bytes[bit / 8] ^= 1U << bit % 8;
    }
    free(saved.bytes);
    trial_destroy(run);
}

/// Gives changed bytes the checksum that fits them, as a faulty writer would.
static void reseal(saved_world saved) {
    uint8_t *checksum = saved.bytes + saved.size - 8;
    vcni_put_u64(&checksum, vcni_checksum(saved.bytes, saved.size - 8));
}

TEST(a_later_version_is_refused_by_name) {
    const size_t version_offset = 8;
    trial *run = start_with_sample();
    saved_world saved = save_world(trial_world(run));
    saved.bytes[version_offset] = 77;
    reseal(saved);
    vcn_error error = {0};
    vcn_world *world;
    assert_int_equal(vcn_world_load(saved.bytes, saved.size, NULL, &world, &error), VCN_ERROR_FORMAT);
    assert_non_null(strstr(error.message, "version 77"));
    free(saved.bytes);
    trial_destroy(run);
}

/// Loads the world's bytes with `pair` in place of the last that they hold.
static vcn_status load_with_pair(const vcn_world *source, vcn_pair pair, vcn_error *error) {
    saved_world saved = save_world(source);
    uint8_t *last_pair = saved.bytes + saved.size - 16;
    vcni_put_u32(&last_pair, pair.a);
    vcni_put_u32(&last_pair, pair.b);
    reseal(saved);
    vcn_world *world;
    vcn_status status = vcn_world_load(saved.bytes, saved.size, NULL, &world, error);
    require((world != NULL) == (status == VCN_OK));
    vcn_world_destroy(world);
    free(saved.bytes);
    return status;
}

TEST(a_listed_pair_that_no_update_could_have_found_is_refused) {
    // Bodies 2i and 2i + 1 touch, and share these options.
    const vcn_body_options options[] = {{0}, {.is_static = true}, {.group = 3}, {.ignored_layers = 1}};
    trial *run = trial_create(&(trial_options){.world_count = 1});
    for (uint32_t i = 0; i < COUNT_OF(options); i++) {
        trial_add(run, 2 * i, cube_at(5 * (float)i, 0, 0), &options[i]);
        trial_add(run, 2 * i + 1, cube_at(5 * (float)i, 1, 0), &options[i]);
    }
    trial_update(run);
    trial_update(run);
    expect_lists(trial_world(run), "0-1", "", "");
    require_ok(load_with_pair(trial_world(run), (vcn_pair){0, 1}, NULL));

    const vcn_pair impossible[] = {{0, 2}, {2, 3}, {4, 5}, {6, 7}, {0, 8}, {1, 1}};
    for (size_t i = 0; i < COUNT_OF(impossible); i++) {
        vcn_error error = {0};
        require_error(load_with_pair(trial_world(run), impossible[i], &error), &error, VCN_ERROR_FORMAT, 0);
    }

    // The list is of the last update, and a flush may have parted its bodies since.
    trial_move(run, 1, cube_at(0, 9, 0));
    trial_flush(run);
    require_ok(load_with_pair(trial_world(run), (vcn_pair){0, 1}, NULL));
    trial_destroy(run);
}

/// Whatever a world accepts, it must be able to go on from.
static void require_usable(vcn_world *world, saved_world loaded) {
    require_sound(world);
    saved_world again = save_world(world);
    require(again.size == loaded.size && same_bytes(again.bytes, loaded.bytes, loaded.size));
    free(again.bytes);

    uint32_t ids[32];
    size_t count = 0;
    require_ok(vcn_world_update(world, NULL));
    require_sound(world);
    require_ok(vcn_world_bodies(world, ids, COUNT_OF(ids), &count));
    require_ok(vcn_world_remove(world, ids, count, NULL));
    require_ok(vcn_world_update(world, NULL));
    require_sound(world);
    require(vcn_world_pairs(world).count == 0);
}

TEST(damage_behind_a_fitting_checksum_is_refused_or_gives_a_sound_world) {
    trial *run = start_with_sample();
    saved_world saved = save_world(trial_world(run));
    size_t accepted = 0, bit_count = 8 * (saved.size - 8);
    for (size_t bit = 0; bit < bit_count; bit++) {
        set_context(CONTEXT_STEP, "bytes with bit %zu of byte %zu flipped", bit % 8, bit / 8);
        saved.bytes[bit / 8] ^= 1U << bit % 8;
        reseal(saved);
        vcn_world *world;
        vcn_status status = vcn_world_load(saved.bytes, saved.size, NULL, &world, NULL);
        require(status == VCN_OK || status == VCN_ERROR_FORMAT);
        if (status == VCN_OK)
            require_usable(world, saved);
        vcn_world_destroy(world);
        accepted += status == VCN_OK;
        saved.bytes[bit / 8] ^= 1U << bit % 8;
    }
    assert_in_range(accepted, 1, bit_count - 1);
    free(saved.bytes);
    trial_destroy(run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_of_format_1_still_loads_and_goes_on),
        cmocka_unit_test(saving_gives_the_bytes_that_another_machine_did),
        cmocka_unit_test(a_buffer_that_is_too_small_gives_the_size),
        cmocka_unit_test(the_bytes_need_no_alignment),
        cmocka_unit_test(bytes_of_any_other_length_are_refused),
        cmocka_unit_test(any_flipped_bit_is_refused),
        cmocka_unit_test(a_later_version_is_refused_by_name),
        cmocka_unit_test(a_listed_pair_that_no_update_could_have_found_is_refused),
        cmocka_unit_test(damage_behind_a_fitting_checksum_is_refused_or_gives_a_sound_world),
    };
    return RUN_TESTS(tests);
}
