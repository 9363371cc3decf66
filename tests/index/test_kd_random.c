// Random changes and queries on a kd-tree, against a plain list.
#include <math.h>

#include "support/index/kd_model.h"

// Any 30 seeds in a row give each instruction set in each layout.
enum { VARIANT_COUNT = 30 };

static kd_model varied_model(uint64_t seed, size_t capacity, const vcn_tasks *tasks) {
    static const unsigned dimensions[] = {1, 2, 3, 5, 16};
    kd_model model = {.options = {.dimensions = dimensions[seed % 5],
                                  .precision = (vcn_precision)(seed % 2),
                                  .simd = (vcn_simd)(VCN_SIMD_SCALAR + seed % 3),
                                  .tasks = tasks},
                      .style = (kd_style)((seed / 5 + seed / VARIANT_COUNT) % KD_STYLE_COUNT),
                      .capacity = capacity,
                      .random = {seed}};
    model.id_step = random_one_in(&model.random, 2) ? 1 : (VCN_NO_ID - 1) / (uint32_t)(capacity - 1);
    kd_model_start(&model);
    return model;
}

static void take_step(kd_model *model, kd_change usual) {
    kd_change change = random_one_in(&model->random, 2) ? usual : (kd_change)random_below(&model->random, 3);
    const size_t limits[] = {1, 1, 8, 40, model->capacity / 4};
    size_t count = 1 + random_below(&model->random, limits[random_below(&model->random, COUNT_OF(limits))]);
    set_context(CONTEXT_STEP, "change %d of %zu among %zu points", (int)change, count, model->count);
    require_ok(kd_model_change(model, change, count, NULL));
    if (random_one_in(&model->random, 60))
        kd_model_reload(model);
    kd_model_validate(model);
    if (model->count == 0 || random_one_in(&model->random, 4))
        kd_model_ask(model, 1, NULL);
}

static void play_changes(uint64_t seed) {
    kd_model model = varied_model(seed, 700, NULL);
    kd_model_ask(&model, 1, NULL);
    while (model.count < model.capacity)
        take_step(&model, KD_ADD);
    while (model.count)
        take_step(&model, KD_REMOVE);
    kd_model_reload(&model);
    for (int step = 0; step < 10; step++)
        take_step(&model, KD_ADD);
    kd_model_destroy(&model);
}

TEST(every_step_from_empty_to_full_and_back_is_exact) {
    run_rounds(4 * VARIANT_COUNT, play_changes);
}

static void play_threads(uint64_t seed) {
    vcn_pool *pool;
    require_ok(vcn_pool_create(3, &pool, NULL));
    kd_model model = varied_model(seed, 20000, vcn_pool_tasks(pool));
    const size_t counts[] = {[KD_ADD] = 20000, [KD_MOVE] = 3000, [KD_REMOVE] = 19900};
    for (kd_change change = KD_ADD; change <= KD_REMOVE; change++) {
        require_ok(kd_model_change(&model, change, counts[change], NULL));
        kd_model_validate(&model);
        kd_model_ask(&model, 2, NULL);
    }
    kd_model_reload(&model);
    kd_model_destroy(&model);

    model = varied_model(seed, 70, NULL);
    require_ok(kd_model_change(&model, KD_ADD, 70, NULL));
    kd_model_ask(&model, 1100, vcn_pool_tasks(pool));
    kd_model_ask(&model, 1100, NULL);
    kd_model_destroy(&model);
    vcn_pool_destroy(pool);
}

TEST(large_builds_and_batches_are_exact_on_threads) {
    run_rounds(6, play_threads);
}

// Any 48 seeds in a row give each instruction set in each style, in 2D and 3D.
static kd_model float_model(uint64_t seed, size_t capacity) {
    kd_model model = {.options = {.dimensions = 2 + (unsigned)(seed / 3 % 2),
                                  .simd = (vcn_simd)(VCN_SIMD_SCALAR + seed % 3)},
                      .style = (kd_style)(seed / 6 % KD_STYLE_COUNT),
                      .capacity = capacity,
                      .id_step = 1,
                      .random = {seed}};
    kd_model_start(&model);
    return model;
}

static void play_packets(uint64_t seed) {
    kd_model model = float_model(seed, 250);
    for (int step = 0; step < 8; step++) {
        require_ok(kd_model_change(&model, step < 4 ? KD_ADD : (kd_change)(step % 3),
                                   (size_t)2 << 2 * (step % 4), NULL));
        kd_model_ask(&model, 18, NULL);
    }
    kd_model_destroy(&model);
}

TEST(queries_that_are_searched_eight_at_a_time_are_exact) {
    run_rounds(48, play_packets);
}

// A few queries lie far apart, so that their packets are given up. Many lie close, and their packets pay.
static void play_densities(uint64_t seed) {
    enum { MOST_QUERIES = 700, MOST_WANTED = 33 };
    kd_model model = float_model(seed, 3000);
    require_ok(kd_model_change(&model, KD_ADD, model.capacity, NULL));
    size_t dimensions = model.options.dimensions;
    float points[MOST_QUERIES * 3];
    for (size_t i = 0; i < COUNT_OF(points); i++)
        points[i] = (float)(i / dimensions % 2 ? model.points[i] : kd_model_draw(&model));
    vcn_batch *batch;
    require_ok(vcn_batch_create(NULL, &batch, NULL));
    for (int round = 0; round < 3; round++) {
        size_t count = round == 2 ? 100 : MOST_QUERIES,
               wanted = round ? 1 + random_below(&model.random, MOST_WANTED) : 1;
        require_ok(
            vcn_kd_tree_nearest_batch(model.tree, points, 0, count, INFINITY, NULL, 0, wanted, batch, NULL));
        vcn_neighbor_lists lists = vcn_batch_neighbors(batch);
        for (size_t query = 0; query < count; query++) {
            vcn_neighbor alone[MOST_WANTED];
            size_t found;
            require_ok(vcn_kd_tree_nearest(model.tree, &points[query * dimensions], INFINITY, NULL, alone,
                                           wanted, &found));
            require(found == wanted && lists.offsets[query + 1] == (query + 1) * wanted);
            require(same_bytes(&lists.items[query * wanted], alone, wanted * sizeof *alone));
        }
    }
    vcn_batch_destroy(batch);
    kd_model_destroy(&model);
}

TEST(a_batch_gives_what_single_queries_do_however_close_they_lie) {
    run_rounds(48, play_densities);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_step_from_empty_to_full_and_back_is_exact),
        cmocka_unit_test(large_builds_and_batches_are_exact_on_threads),
        cmocka_unit_test(queries_that_are_searched_eight_at_a_time_are_exact),
        cmocka_unit_test(a_batch_gives_what_single_queries_do_however_close_they_lie),
    };
    return RUN_TESTS(tests);
}
