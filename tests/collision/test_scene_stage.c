// Manifolds that pass through a scene's stage, against filling each in and matching it alone.
#include <stdlib.h>

#include "collision/manifold/carry.h"
#include "collision/scene/stage.h"
#include "support/random.h"
#include "support/test.h"

enum { COUNT = 24 };

static const vcni_motion AT_REST = {.cosine = 1, .radius = 8};
static const vcni_pair_motion STILL = {&AT_REST, &AT_REST};

// From so few values that two often agree in part.
static vcni_ground_manifold random_manifold(rng *random, size_t most_points) {
    static const float NORMALS[3][3] = {{-0.0F, 1, 0}, {0.28F, 0.96F, 0}, {0, 0.8F, 0.6F}};
    // Among them the bits of -0 and of NaN.
    static const uint32_t FEATURES[4] = {0x80000000U, 0, 0x7f800001U, 3};
    vcni_ground_manifold made = {.manifold.point_count = 1 + (uint32_t)random_below(random, most_points)};
    memcpy(made.manifold.normal, NORMALS[random_below(random, 3)], sizeof made.manifold.normal);
    bool has_mesh = random_one_in(random, 3);
    for (uint32_t k = 0; k < 4; k++)
        made.triangles[k] = has_mesh ? 10 + k : VCN_NO_ID;
    for (uint32_t k = 0; k < made.manifold.point_count; k++) {
        made.manifold.features[k] = FEATURES[random_one_in(random, 3) ? random_below(random, 4) : k];
        for (int i = 0; i < 4; i++)
            made.manifold.points[k][i] =
                random_one_in(random, 4) ? -0.0F : (float)random_between(random, -1, 1);
    }
    made.compound.is_set = random_one_in(random, 4);
    made.compound.children[0] = 5, made.compound.children[1] = 6, made.compound.triangle = 7;
    return made;
}

// The stage is no larger than what the manifolds claim.
static vcni_stage stage_all(const vcni_ground_manifold *fresh, vcni_staged_manifold *items) {
    size_t size = vcni_staged_spare(fresh[COUNT - 1].manifold.point_count);
    for (size_t i = 0; i < COUNT; i++)
        size += vcni_staged_ground_size(&(vcni_ground_collision){.manifolds = {fresh[i]}, .count = 1}) -
                vcni_staged_spare(fresh[i].manifold.point_count);
    vcni_stage stage = {.words.items = calloc(size, sizeof(uint32_t))};
    require(stage.words.items);
    for (uint32_t i = 0, at = 0; i < COUNT; i++) {
        items[i].at = at;
        at = vcni_stage_put_ground(&stage, at, &fresh[i], i % 2);
        require(at == vcni_staged_end(&stage, items[i].at));
    }
    return stage;
}

static void play_round(uint64_t seed) {
    rng random = {seed};
    size_t most_points = 1 + random_below(&random, 4);
    vcni_ground_manifold fresh[COUNT];
    vcni_staged_manifold items[COUNT];
    vcn_manifold old[COUNT], expected[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        fresh[i] = random_manifold(&random, most_points);
        vcni_ground_manifold last = random_manifold(&random, 1 + random_below(&random, 4));
        vcni_fill_ground_manifold(&old[i], &last, i % 2);
        for (size_t k = 0; k < 12; k++)
            old[i].points[k / 3].carried[k % 3] = (float)k + 1;
        items[i].old = random_one_in(&random, 8) ? NULL : &old[i];
        vcni_fill_ground_manifold(&expected[i], &fresh[i], i % 2);
        if (items[i].old)
            VCNI_KERNELS(carry_kernels, VCNI_PLAINEST_SIMD)
                ->match(&(vcni_moved_manifold){STILL, &expected[i], &old[i]}, 1);
    }
    vcni_stage stage = stage_all(fresh, items);
    for (int cap = VCN_SIMD_BEST; cap <= VCN_SIMD_SIMD128; cap++) {
        vcn_simd simd = vcn_simd_choose((vcn_simd)cap);
        vcn_manifold found[COUNT];
        memset(found, 0xab, sizeof found);
        uint32_t unmatched[COUNT];
        size_t count = VCNI_KERNELS(stage_kernels, simd)->unstage(&stage, items, COUNT, found, unmatched);
        vcni_moved_manifold rest[COUNT];
        for (size_t k = 0; k < count; k++)
            rest[k] = (vcni_moved_manifold){STILL, &found[unmatched[k]], items[unmatched[k]].old};
        VCNI_KERNELS(carry_kernels, simd)->match(rest, count);
        for (size_t i = 0; i < COUNT; i++) {
            found[i].a = 0, found[i].b = 1;
            require(same_bytes(&found[i], &expected[i], sizeof *found));
        }
    }
    free(stage.words.items);
}

TEST(each_instruction_set_gives_what_filling_and_matching_give) {
    run_rounds(2000, play_round);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_instruction_set_gives_what_filling_and_matching_give)};
    return RUN_TESTS(tests);
}
