// Runs the fragments of docs/basics.md.
#include "support/test.h"

static uint32_t blasts_of[3];

static void hurt(uint32_t id, size_t blast) {
    blasts_of[id] |= 1U << blast;
}

TEST(a_batch_gives_each_blast_its_bodies) {
    const vcn_box boxes[] = {{{0, 0, 0}, {1, 1, 1}}, {{5, 0, 0}, {6, 1, 1}}, {{10, 0, 0}, {11, 1, 1}}};
    const vcn_ball blasts[] = {{{3, 0, 0}, 2}, {{3, 9, 0}, 2}, {{8, 0, 0}, 2}};
    const size_t blast_count = COUNT_OF(blasts);
    vcn_world *world;
    require_ok(vcn_world_create(NULL, &world, NULL));
    require_ok(vcn_world_add(world, NULL, boxes, COUNT_OF(boxes), NULL, NULL));
    require_ok(vcn_world_update(world, NULL));
#include "basics/queries-and-batches.inc"
    require(blasts_of[0] == 1 && blasts_of[1] == 5 && blasts_of[2] == 4);
    vcn_batch_destroy(batch);
    vcn_world_destroy(world);
}

TEST(a_world_and_a_batch_share_a_pool) {
#include "basics/threads.inc"
    require(options.tasks && options.tasks == batch_options.tasks && options.tasks->thread_count >= 1);
    vcn_world *world;
    require_ok(vcn_world_create(&options, &world, NULL));
    vcn_world_destroy(world);
    vcn_pool_destroy(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_batch_gives_each_blast_its_bodies),
        cmocka_unit_test(a_world_and_a_batch_share_a_pool),
    };
    return RUN_TESTS(tests);
}
