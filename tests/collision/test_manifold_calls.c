// The manifolds of two shapes alone: singly, in batches, and with a cache.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/collision/placed.h"
#include "support/counting_allocator.h"
#include "support/manual_tasks.h"
#include "support/test.h"

static const float MARGIN = 0.05F;

typedef struct answer {
    vcn_manifold items[VCN_MAX_MANIFOLDS];
    size_t count;
} answer;

static answer ask(const vcn_shape *a, const vcn_shape *b) {
    answer found;
    require_ok(vcn_shape_manifolds(a, b, MARGIN, NULL, found.items, VCN_MAX_MANIFOLDS, &found.count, NULL));
    return found;
}

static float distance_to(const vcn_shape *placed, const float point[3]) {
    vcn_shape dot = vcn_shape_ball(point, 0);
    vcn_separation separation;
    require_ok(vcn_shape_distance(&dot, placed, INFINITY, &separation));
    return separation.distance;
}

static void require_well_formed(const vcn_manifold *manifold, const vcn_shape *a, const vcn_shape *b) {
    require(manifold->a == 0 && manifold->b == 1 && manifold->point_count - 1 < 4);
    for (int side = 0; side < 2; side++) {
        require(manifold->children[side] == VCN_NO_ID && manifold->reserved[side] == 0);
        require((manifold->triangles[side] != VCN_NO_ID) == ((side ? b : a)->kind == VCN_SHAPE_MESH));
    }
    const vcn_manifold_point zeros = {{0}, 0, 0, {0}};
    for (uint32_t i = 0; i < 4; i++)
        require(i < manifold->point_count
                    ? same_bytes(manifold->points[i].carried, zeros.carried, sizeof zeros.carried)
                    : same_bytes(&manifold->points[i], &zeros, sizeof zeros));
}

typedef struct pair_arrays {
    shape_store store;
    vcn_shape *shapes, *targets;
    size_t count, target_count;
} pair_arrays;

static pair_arrays draw_pairs(uint64_t seed, rng *random) {
    pair_arrays pairs = {.count = seed % 4 == 0 ? 600 : random_below(random, 150)};
    pairs.target_count = seed % 5 == 1 ? 1 : pairs.count;
    pairs.shapes = allocate_array(pairs.count, sizeof *pairs.shapes);
    pairs.targets = allocate_array(pairs.target_count, sizeof *pairs.targets);
    transform_kind placing = (transform_kind)random_below(random, TRANSFORM_KIND_COUNT);
    bool has_meshes = seed % 3 != 0;
    for (size_t i = 0; i < pairs.target_count; i++)
        pairs.targets[i] = (has_meshes ? draw_any_placed : draw_convex)(&pairs.store, placing, 1, random);
    for (size_t i = 0; i < pairs.count; i++) {
        bool is_on_mesh = pairs.targets[pairs.target_count > 1 ? i : 0].kind == VCN_SHAPE_MESH;
        bool may_be_mesh = has_meshes && (!is_on_mesh || i % 8 == 0);
        pairs.shapes[i] = (may_be_mesh ? draw_any_placed : draw_convex)(&pairs.store, placing, 1, random);
    }
    return pairs;
}

static void free_pairs(pair_arrays *pairs) {
    free(pairs->shapes);
    free(pairs->targets);
    shape_store_free(&pairs->store);
}

static vcn_status run_batch(const pair_arrays *pairs, vcn_batch *batch, vcn_error *error) {
    return vcn_shape_manifolds_batch(pairs->shapes, pairs->count, pairs->targets, pairs->target_count, MARGIN,
                                     batch, error);
}

static void require_single_answers(const pair_arrays *pairs, const vcn_batch *batch) {
    vcn_manifold_lists lists = vcn_batch_manifolds(batch);
    require(lists.query_count == pairs->count);
    for (size_t i = 0; i < pairs->count; i++) {
        set_context(CONTEXT_QUERY, "pair %zu", i);
        const vcn_shape *a = &pairs->shapes[i], *b = &pairs->targets[pairs->target_count > 1 ? i : 0];
        answer found = ask(a, b);
        vcn_separation separation;
        require_ok(vcn_shape_distance(a, b, MARGIN, &separation));
        require((found.count > 0) == (separation.distance <= MARGIN));
        require(lists.offsets[i + 1] - lists.offsets[i] == found.count);
        for (size_t j = 0; j < found.count; j++) {
            require_well_formed(&found.items[j], a, b);
            require(same_bytes(&lists.items[lists.offsets[i] + j], &found.items[j], sizeof(vcn_manifold)));
        }
    }
}

static void batch_round(uint64_t seed) {
    rng random = {seed};
    pair_arrays pairs = draw_pairs(seed, &random);
    counting_allocator *allocator = counting_allocator_create();
    manual_tasks *tasks = manual_tasks_create(1 + (unsigned)(seed / 4 % 3), BACKGROUND_ABSENT, seed);
    vcn_batch *batch;
    vcn_batch_options options = {.tasks = &tasks->interface, .allocator = &allocator->interface};
    require_ok(vcn_batch_create(&options, &batch, NULL));
    vcn_error error;
    for (size_t attempt = 0;; attempt++) {
        counting_allocator_refuse_after(allocator, attempt > 0);
        vcn_status status = run_batch(&pairs, batch, &error);
        if (status == VCN_OK)
            break;
        require_error(status, &error, VCN_ERROR_MEMORY, 0);
        require(vcn_batch_manifolds(batch).query_count == 0);
    }
    counting_allocator_refuse_after(allocator, 0);
    for (int again = 0; again < 2; again++)
        require_ok(run_batch(&pairs, batch, NULL));

    // A batch that is refused keeps the last results.
    if (pairs.count > 0) {
        size_t at = random_below(&random, pairs.count);
        float sound = pairs.shapes[at].transform.rows[1][3];
        pairs.shapes[at].transform.rows[1][3] = NAN;
        require_error(run_batch(&pairs, batch, &error), &error, VCN_ERROR_GEOMETRY, at);
        pairs.shapes[at].transform.rows[1][3] = sound;
    }
    require_single_answers(&pairs, batch);
    vcn_batch_destroy(batch);
    manual_tasks_destroy(tasks);
    counting_allocator_destroy(allocator);
    free_pairs(&pairs);
}

TEST(a_batch_gives_what_single_calls_do) {
    run_rounds(16, batch_round);
}

static const vcn_mesh *store_floor(shape_store *store) {
    float corners[4][3] = {{-4, 0, -4}, {-4, 0, 4}, {4, 0, 4}, {4, 0, -4}};
    shape made = {0};
    for (int i = 0; i < 4; i++)
        shape_add_vertex(&made, corners[i][0], corners[i][1], corners[i][2]);
    shape_add_triangle(&made, 0, 1, 2);
    shape_add_triangle(&made, 0, 2, 3);
    const vcn_mesh *mesh = store_mesh(store, &made);
    shape_free(&made);
    return mesh;
}

static vcn_shape crate_at(float x, float y) {
    vcn_transform transform = vcn_transform_make((const float[]){x, y, 2}, NULL, NULL);
    return vcn_shape_box((const float[]){0.5F, 0.5F, 0.5F}, &transform);
}

TEST(points_lie_on_a_and_normals_lead_to_b_in_either_order) {
    shape_store store = {0};
    vcn_shape floors[] = {vcn_shape_mesh(store_floor(&store), NULL),
                          vcn_shape_from_box(&(vcn_box){{-4, -1, -4}, {4, 0, 4}})};
    vcn_shape resting[] = {crate_at(0, 0.52F), vcn_shape_ball((const float[]){0, 0.52F, 2}, 0.5F)};
    for (int i = 0; i < 8; i++) {
        bool is_floor_first = i & 4;
        const vcn_shape *a = is_floor_first ? &floors[i & 1] : &resting[i / 2 & 1];
        const vcn_shape *b = is_floor_first ? &resting[i / 2 & 1] : &floors[i & 1];
        answer found = ask(a, b);
        require(found.count == 1 && found.items->point_count == (i & 2 ? 1 : 4));
        require(fabsf(found.items->normal[1] - (is_floor_first ? 1.0F : -1.0F)) < 1e-5F);
        for (uint32_t j = 0; j < found.items->point_count; j++) {
            const vcn_manifold_point *point = &found.items->points[j];
            require(fabsf(point->depth + 0.02F) < 1e-5F && distance_to(a, point->point) < 1e-5F);
        }
    }
    shape_store_free(&store);
}

static float deepest_of(const answer *found) {
    float depth = -INFINITY;
    for (size_t i = 0; i < found->count; i++)
        for (uint32_t j = 0; j < found->items[i].point_count; j++)
            depth = fmaxf(depth, found->items[i].points[j].depth);
    return depth;
}

static void ask_cached(const vcn_shape *a, const vcn_shape *b, vcn_manifold_cache *cache, answer *found) {
    require_ok(
        vcn_shape_manifolds(a, b, MARGIN, cache, found->items, VCN_MAX_MANIFOLDS, &found->count, NULL));
}

// Each point gets a serial number, which no other point may ever show.
static void number_points(answer *found, float *serial) {
    float seen[4 * VCN_MAX_MANIFOLDS];
    size_t count = 0;
    for (size_t i = 0; i < found->count; i++) {
        for (uint32_t j = 0; j < found->items[i].point_count; j++) {
            float *carried = found->items[i].points[j].carried;
            carried[0] = carried[0] != 0 ? carried[0] : ++*serial;
            for (size_t other = 0; other < count; other++)
                require(seen[other] != carried[0]);
            seen[count++] = carried[0];
        }
    }
}

static void cache_round(uint64_t seed) {
    rng random = {seed};
    shape_store store = {0};
    vcn_shape shapes[2];
    shapes[seed % 2] = draw_convex(&store, TRANSFORM_RIGID, 0.7, &random);
    shapes[!(seed % 2)] = draw_any_placed(&store, TRANSFORM_RIGID, 0.7, &random);
    vcn_manifold_cache cache = {{0}};
    answer cached;
    float serial = 0;
    for (int step = 0; step < 40; step++) {
        set_context(CONTEXT_STEP, "step %d", step);
        ask_cached(&shapes[0], &shapes[1], &cache, &cached);
        answer fresh = ask(&shapes[0], &shapes[1]);
        require(step > 0 || same_bytes(cached.items, fresh.items, fresh.count * sizeof(vcn_manifold)));
        require((cached.count > 0) == (fresh.count > 0));
        bool are_convex = shapes[!(seed % 2)].kind != VCN_SHAPE_MESH;
        require(!are_convex || !fresh.count || fabsf(deepest_of(&cached) - deepest_of(&fresh)) < 5e-3F);
        number_points(&cached, &serial);
        double reach = pow(10, random_between(&random, -6, -1));
        float(*rows)[4] = shapes[random_below(&random, 2)].transform.rows;
        for (int axis = 0; axis < 3; axis++)
            rows[axis][3] += (float)random_between(&random, -reach, reach);
    }
    shape_store_free(&store);
}

TEST(a_cache_follows_moving_shapes) {
    run_rounds(100, cache_round);
}

TEST(a_cache_keeps_carried_values_while_the_points_last) {
    shape_store store = {0};
    vcn_shape floors[] = {vcn_shape_mesh(store_floor(&store), NULL),
                          vcn_shape_from_box(&(vcn_box){{-4, -1, -4}, {4, 0, 4}})};
    for (int i = 0; i < 2; i++) {
        vcn_manifold_cache cache = {{0}};
        answer found;
        float serial = 0;
        for (int step = 0; step < 30; step++) {
            float sunk = 1e-5F * (float)(step * step);
            vcn_shape crate = crate_at(sunk, 0.499F - sunk);
            ask_cached(&crate, &floors[i], &cache, &found);
            number_points(&found, &serial);
            require(serial == 4 && fabsf(deepest_of(&found) - 0.001F - sunk) < 1e-5F);
        }
        // A call that fails leaves the cache and the manifolds as they were.
        vcn_shape lifted = crate_at(0, 2), back = crate_at(0, 0.5F);
        size_t count;
        require(vcn_shape_manifolds(&back, &floors[i], MARGIN, &cache, NULL, 0, &count, NULL) ==
                VCN_ERROR_ARGUMENT);
        ask_cached(&lifted, &floors[i], &cache, &found);
        vcn_manifold_cache before = cache;
        require(vcn_shape_manifolds(&back, &floors[i], MARGIN, &cache, NULL, 0, &count, NULL) ==
                VCN_ERROR_BUFFER);
        require(found.count == 0 && same_bytes(&before, &cache, sizeof cache));
        ask_cached(&back, &floors[i], &cache, &found);
        number_points(&found, &serial);
        require(serial == 8);
    }
    shape_store_free(&store);
}

TEST(bad_arguments_are_refused_by_name) {
    vcn_shape crate = crate_at(0, 0), ground = vcn_shape_plane(NULL), bad = crate;
    bad.radius = -1;
    vcn_manifold room;
    size_t count;
    vcn_error error;
    vcn_status status = vcn_shape_manifolds(&ground, &ground, 0, NULL, &room, 1, &count, &error);
    require(strstr(error.message, "planes"));
    require_error(status, &error, VCN_ERROR_ARGUMENT, 1);
    require_error(vcn_shape_manifolds(&crate, &bad, 0, NULL, &room, 1, &count, &error), &error,
                  VCN_ERROR_GEOMETRY, 1);
    require_error(vcn_shape_manifolds(NULL, &crate, 0, NULL, &room, 1, &count, &error), &error,
                  VCN_ERROR_ARGUMENT, 0);
    require_error(vcn_shape_manifolds(&crate, &crate, NAN, NULL, &room, 1, &count, &error), &error,
                  VCN_ERROR_GEOMETRY, 0);
    require_error(vcn_shape_manifolds(&crate, &crate, 0, NULL, NULL, 1, &count, &error), &error,
                  VCN_ERROR_ARGUMENT, 0);
    require_error(vcn_shape_manifolds(&crate, &crate, 0, NULL, NULL, 0, &count, &error), &error,
                  VCN_ERROR_BUFFER, 0);
    require(count == 1);

    vcn_batch *batch;
    require_ok(vcn_batch_create(&(vcn_batch_options){.max_results = 1}, &batch, NULL));
    vcn_shape shapes[3] = {crate, crate, ground};
    require_error(vcn_shape_manifolds_batch(shapes, 3, &ground, 1, 0, batch, &error), &error,
                  VCN_ERROR_ARGUMENT, 2);
    require_error(vcn_shape_manifolds_batch(shapes, 3, shapes, 2, 0, batch, &error), &error,
                  VCN_ERROR_ARGUMENT, 0);
    require_error(vcn_shape_manifolds_batch(shapes, 2, &bad, 1, 0, batch, &error), &error, VCN_ERROR_GEOMETRY,
                  0);
    require_error(vcn_shape_manifolds_batch(shapes, 2, &crate, 1, 0, batch, &error), &error, VCN_ERROR_LIMIT,
                  0);
    require_ok(vcn_shape_manifolds_batch(NULL, 0, NULL, 0, 0, batch, NULL));
    vcn_batch_destroy(batch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_batch_gives_what_single_calls_do),
        cmocka_unit_test(points_lie_on_a_and_normals_lead_to_b_in_either_order),
        cmocka_unit_test(a_cache_follows_moving_shapes),
        cmocka_unit_test(a_cache_keeps_carried_values_while_the_points_last),
        cmocka_unit_test(bad_arguments_are_refused_by_name)};
    return RUN_TESTS(tests);
}
