// A scene's manifolds under seeded random changes: against fresh ones and brute-force pairs, and the same
// bytes whatever the threads, the instruction set, flushes, copies and failed allocations.
#include <math.h>
#include <stdlib.h>

#include "collision/manifold/collide.h"
#include "collision/pair.h"
#include "support/collision/placed.h"
#include "support/counting_allocator.h"
#include "support/manual_tasks.h"
#include "support/test.h"
#include "world/pairs/sorted.h"

// PLAIN is checked against the model, and the others against it.
enum { PLAIN, FLUSHED, STARVED, COPIED, WITHOUT_MANIFOLDS, SCENE_COUNT };

enum { PALETTE = 24, FRAMES = 24 };

typedef struct body {
    vcn_shape shape;
    float size; // Half the diagonal of its box when it was drawn.
    float step[3], turn[3];
    bool is_live, is_static, is_sensor, has_changed, is_new;
    size_t ground_count;
} body;

typedef struct model {
    rng random;
    vcn_scene *scenes[SCENE_COUNT];
    counting_allocator *allocator;
    shape_store store;
    vcn_shape palette[PALETTE];
    body *bodies;
    size_t count;
    uint32_t id_step;
    float margin, reach, scale;
    vcn_manifold *last; // Those of all the pairs, as the last frame left them.
    size_t last_count;
    float next_tag;
} model;

#define FOR_SCENES(scene, all)                                                                               \
    for (vcn_scene * *(scene) = (all)->scenes; (scene) < (all)->scenes + SCENE_COUNT; (scene)++)

static uint32_t id_of(const model *all, const body *one) {
    return (uint32_t)(one - all->bodies) * all->id_step;
}

static body *body_of(const model *all, uint32_t id) {
    return &all->bodies[id / all->id_step];
}

static void draw_body(model *all, body *one) {
    one->shape = all->palette[random_below(&all->random, PALETTE)];
    one->shape.transform = draw_transform(TRANSFORM_RIGID, all->reach, &all->random);
    one->shape = scaled_by(one->shape, all->scale);
    vcn_box box;
    require_ok(vcn_shape_bounds(&one->shape, &box));
    one->size = (float)(hypot(hypot((double)box.max[0] - box.min[0], (double)box.max[1] - box.min[1]),
                              (double)box.max[2] - box.min[2]) /
                        2);
    // From a creep below the rounding of the coordinates to a jump.
    double speed = pow(10, random_between(&all->random, -7.5, -1));
    double spin = pow(10, random_between(&all->random, -7.5, -1.5));
    for (int axis = 0; axis < 3; axis++) {
        one->step[axis] = (float)(random_between(&all->random, -speed, speed) * all->scale);
        one->turn[axis] = (float)random_between(&all->random, -spin, spin);
    }
    one->has_changed = true;
}

static void add_body(model *all, body *one) {
    draw_body(all, one);
    one->is_live = one->is_new = true;
    one->is_sensor = false;
    one->is_static = random_one_in(&all->random, 5);
    uint32_t id = id_of(all, one);
    FOR_SCENES (scene, all)
        require_ok(vcn_scene_add(*scene, &id, &one->shape, 1,
                                 &(vcn_body_options){.is_static = one->is_static}, NULL));
}

// Turns the axes, and with `carries_place` the position too.
static void turn_by(vcn_transform *transform, const float turn[3], bool carries_place) {
    vcn_transform rotation = vcn_transform_make(NULL, (float[4]){turn[0], turn[1], turn[2], 1}, NULL);
    for (int column = 0; column < 3 + carries_place; column++) {
        float axis[3] = {transform->rows[0][column], transform->rows[1][column], transform->rows[2][column]};
        double turned[3];
        place_point(&rotation, axis, turned);
        for (int row = 0; row < 3; row++)
            transform->rows[row][column] = (float)turned[row];
    }
}

// `shared_turn` is NULL, or turns all the bodies as one.
static void move_body(model *all, body *one, const float *shared_turn) {
    turn_by(&one->shape.transform, one->turn, false);
    for (int axis = 0; axis < 3; axis++)
        one->shape.transform.rows[axis][3] += one->step[axis];
    if (shared_turn)
        turn_by(&one->shape.transform, shared_turn, true);
    uint32_t id = id_of(all, one);
    FOR_SCENES (scene, all)
        require_ok(vcn_scene_move(*scene, &id, &one->shape.transform, 1, NULL));
    one->has_changed = true;
}

static void upset_body(model *all, body *one) {
    uint32_t id = id_of(all, one);
    size_t choice = random_below(&all->random, 5);
    if (!one->is_live) {
        add_body(all, one);
    } else if (choice < 2) {
        vcn_shape same = one->shape;
        FOR_SCENES (scene, all)
            require_ok(vcn_scene_remove(*scene, &id, 1, NULL));
        one->is_live = choice;
        one->is_new = one->has_changed = true;
        one->is_static = one->is_sensor = false;
        FOR_SCENES (scene, all)
            require(!choice || vcn_scene_add(*scene, &id, &same, 1, NULL, NULL) == VCN_OK);
    } else if (choice == 2) {
        draw_body(all, one);
        FOR_SCENES (scene, all)
            require_ok(vcn_scene_set_shapes(*scene, &id, &one->shape, 1, NULL));
    } else if (choice == 3) {
        one->is_static = !one->is_static;
        one->has_changed = true;
        FOR_SCENES (scene, all)
            require_ok(vcn_scene_set_body_options(*scene, &id, 1,
                                                  &(vcn_body_options){.is_static = one->is_static}, NULL));
    } else {
        one->is_sensor = !one->is_sensor;
        one->has_changed = true;
        FOR_SCENES (scene, all)
            require_ok(vcn_scene_set_sensors(*scene, &id, 1, one->is_sensor, NULL));
    }
}

static void change_bodies(model *all) {
    static const size_t odds[] = {1, 1, 1, 1, 2, 10, SIZE_MAX};
    size_t move_odds = odds[random_below(&all->random, COUNT_OF(odds))];
    size_t upset_odds = random_one_in(&all->random, 3) ? 20 : SIZE_MAX;
    const float *shared_turn =
        move_odds == 1 && random_one_in(&all->random, 4) ? (float[3]){0.1F, 0.02F, -0.05F} : NULL;
    // A gap at the front shifts all the other manifolds.
    size_t first = random_one_in(&all->random, 4) ? all->count / 3 : 0;
    for (body *one = all->bodies + first; one < all->bodies + all->count; one++) {
        if (random_one_in(&all->random, upset_odds))
            upset_body(all, one);
        if (one->is_live && (shared_turn || !one->is_static) && random_one_in(&all->random, move_odds))
            move_body(all, one, shared_turn);
        if (random_one_in(&all->random, all->count / 2))
            require_ok(vcn_scene_flush(all->scenes[FLUSHED], NULL));
    }
}

// The caller frees them.
static vcn_manifolds all_manifolds(vcn_scene *scene) {
    vcn_pairs pairs = vcn_scene_pairs(scene);
    size_t total = 0;
    for (size_t i = 0; i < pairs.count; i++)
        total += vcn_scene_pair_manifolds(scene, pairs.items[i].b, pairs.items[i].a).count;
    vcn_manifolds all = {allocate_array(total, sizeof(vcn_manifold)), 0};
    for (size_t i = 0; i < pairs.count; i++) {
        vcn_manifolds own = vcn_scene_pair_manifolds(scene, pairs.items[i].a, pairs.items[i].b);
        for (size_t k = 0; k < own.count; k++)
            all.items[all.count++] = own.items[k];
    }
    return all;
}

static bool are_same(vcn_manifolds a, vcn_manifolds b) {
    return a.count == b.count && same_bytes(a.items, b.items, a.count * sizeof *a.items);
}

static void require_holding(vcn_scene *scene, vcn_manifolds expected) {
    vcn_manifolds found = all_manifolds(scene);
    require(are_same(found, expected));
    free(found.items);
}

// Updates the scene, or copies `source` into it, refusing each allocation in turn.
static void starve(model *all, vcn_scene *scene, const vcn_scene *source) {
    vcn_manifolds before = all_manifolds(scene), listed = vcn_scene_manifolds(scene);
    vcn_pairs pairs = vcn_scene_pairs(scene);
    vcn_pair watched = pairs.count ? pairs.items[pairs.count / 2] : (vcn_pair){0};
    const vcn_manifold *held = vcn_scene_pair_manifolds(scene, watched.a, watched.b).items;
    for (size_t granted = 0;; granted++) {
        counting_allocator_refuse_after(all->allocator, granted / 2);
        vcn_status status = source ? vcn_scene_copy(scene, source, NULL) : vcn_scene_update(scene, NULL);
        if (status == VCN_OK)
            break;
        require(status == VCN_ERROR_MEMORY);
        require(vcn_scene_manifolds(scene).items == listed.items &&
                vcn_scene_manifolds(scene).count == listed.count);
        require(vcn_scene_pair_manifolds(scene, watched.a, watched.b).items == held);
        require_holding(scene, before);
    }
    counting_allocator_refuse_none(all->allocator);
    free(before.items);
}

static bool is_ground(const body *one) {
    return one->is_static || one->shape.kind == VCN_SHAPE_MESH;
}

static void check_pairs(model *all) {
    vcn_box *boxes = allocate_array(all->count, sizeof *boxes);
    for (size_t i = 0; i < all->count; i++) {
        require_ok(vcn_shape_bounds(&all->bodies[i].shape, &boxes[i]));
        all->bodies[i].ground_count = 0;
    }
    vcn_pairs pairs = vcn_scene_pairs(all->scenes[PLAIN]);
    size_t found = 0;
    for (size_t i = 0; i < all->count; i++) {
        for (size_t j = i + 1; j < all->count; j++) {
            body *a = &all->bodies[i], *b = &all->bodies[j];
            bool is_near = a->is_live && b->is_live && !(a->is_static && b->is_static);
            for (int axis = 0; axis < 3 && is_near; axis++)
                is_near = boxes[i].min[axis] <= boxes[j].max[axis] + 2 * all->margin &&
                          boxes[j].min[axis] <= boxes[i].max[axis] + 2 * all->margin;
            if (!is_near || !vcni_shapes_within(&a->shape, &b->shape, all->margin))
                continue;
            require(found < pairs.count && pairs.items[found].a == id_of(all, a) &&
                    pairs.items[found].b == id_of(all, b));
            found++;
            a->ground_count += is_ground(b);
            b->ground_count += is_ground(a);
        }
    }
    require(found == pairs.count);
    free(boxes);
}

static void check_form(const vcn_manifold *manifold, vcn_pair pair, const body *a, const body *b) {
    require(manifold->a == pair.a && manifold->b == pair.b);
    require(manifold->point_count >= 1 && manifold->point_count <= 4);
    const float *normal = manifold->normal;
    require(fabsf(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2] - 1) < 1e-5F);
    require(manifold->children[0] == VCN_NO_ID && manifold->children[1] == VCN_NO_ID);
    require((manifold->triangles[0] != VCN_NO_ID) == (a->shape.kind == VCN_SHAPE_MESH));
    require((manifold->triangles[1] != VCN_NO_ID) == (b->shape.kind == VCN_SHAPE_MESH));
    for (uint32_t k = 0; k < 4; k++) {
        const vcn_manifold_point *point = &manifold->points[k];
        require(k < manifold->point_count || same_bytes(point, &(vcn_manifold_point){0}, sizeof *point));
        float numbers[] = {point->point[0], point->point[1], point->point[2], point->depth, normal[k % 3]};
        for (size_t i = 0; i < COUNT_OF(numbers); i++)
            require(isfinite(numbers[i]) && (numbers[i] != 0 || !signbit(numbers[i])));
    }
}

static float fresh_depth(const model *all, const body *a, const body *b) {
    vcni_collider collider = vcni_collider_of(vcn_simd_choose(VCN_SIMD_BEST), all->margin, true);
    vcni_packed_shape packed[2] = {vcni_pack_shape(&a->shape), vcni_pack_shape(&b->shape)};
    const vcni_packed_shape *first = &packed[0], *second = &packed[1];
    vcni_ground_collision ground = {.count = 1};
    if (first->kind == VCN_SHAPE_MESH || second->kind == VCN_SHAPE_MESH) {
        bool swaps = second->kind != VCN_SHAPE_MESH;
        vcni_collide_mesh(&collider, &packed[swaps], &packed[!swaps], &ground);
    } else {
        vcni_collision convex;
        vcni_collide_convex(&collider, &first, &second, 1, &convex);
        ground.manifolds[0].manifold = convex.manifold;
    }
    float depth = -INFINITY;
    for (size_t i = 0; i < ground.count; i++)
        for (uint32_t k = 0; k < ground.manifolds[i].manifold.point_count; k++)
            depth = fmaxf(depth, ground.manifolds[i].manifold.points[k][3]);
    return depth;
}

static void check_depth(const model *all, vcn_manifolds own, const body *a, const body *b) {
    // Two grounds may count as one surface.
    if ((is_ground(a) && b->ground_count > 1) || (is_ground(b) && a->ground_count > 1))
        return;
    float depth = -INFINITY;
    for (size_t i = 0; i < own.count; i++)
        for (uint32_t k = 0; k < own.items[i].point_count; k++)
            depth = fmaxf(depth, own.items[i].points[k].depth);
    float expected = fresh_depth(all, a, b);
    if (!(fabsf(depth - expected) <= 2e-3F * fminf(a->size, b->size) + 1e-6F * all->scale * (all->reach + 2)))
        fail_test("Kinds %d and %d have a depth of %g, and %g afresh.", a->shape.kind, b->shape.kind,
                  (double)depth, (double)expected);
}

// Each point was given a tag of its own, so a value shows where it came from.
static void check_carried(vcn_manifolds own, vcn_manifolds old) {
    bool is_taken[VCN_MAX_MANIFOLDS * 4] = {0};
    for (size_t at = 0; at < own.count * 4; at++) {
        const vcn_manifold *manifold = &own.items[at / 4];
        const vcn_manifold_point *point = &manifold->points[at % 4];
        bool is_found = same_bytes(point->carried, (float[3]){0}, sizeof point->carried);
        for (size_t from = 0; at % 4 < manifold->point_count && from < old.count * 4; from++) {
            const vcn_manifold *source = &old.items[from / 4];
            const vcn_manifold_point *other = &source->points[from % 4];
            if (from % 4 >= source->point_count || other->feature != point->feature)
                continue;
            float cosine = 0;
            for (int axis = 0; axis < 3; axis++)
                cosine += source->normal[axis] * manifold->normal[axis];
            require(own.count + old.count > 2 || cosine < 0.91F || point->carried[0] != 0);
            if (same_bytes(point->carried, other->carried, sizeof point->carried)) {
                require(!is_taken[from]);
                is_taken[from] = is_found = true;
            }
        }
        require(is_found);
    }
}

// Those of `pair`, from `*cursor` on.
static vcn_manifolds take_last(const model *all, size_t *cursor, vcn_pair pair) {
    vcn_manifolds old = {0};
    for (; *cursor < all->last_count; ++*cursor) {
        vcn_manifold *next = &all->last[*cursor];
        uint64_t key = vcni_pair_key((vcn_pair){next->a, next->b});
        if (key > vcni_pair_key(pair))
            break;
        if (key == vcni_pair_key(pair) && !old.count++)
            old.items = next;
    }
    return old;
}

static void check_manifolds(const model *all) {
    vcn_scene *scene = all->scenes[PLAIN];
    vcn_pairs pairs = vcn_scene_pairs(scene), ended = vcn_scene_ended(scene);
    vcn_manifolds listed = vcn_scene_manifolds(scene);
    size_t listed_count = 0, cursor = 0;
    for (const vcn_pair *pair = pairs.items; pair && pair < pairs.items + pairs.count; pair++) {
        set_context(CONTEXT_SUBJECT, "pair %u, %u", pair->a, pair->b);
        const body *a = body_of(all, pair->a), *b = body_of(all, pair->b);
        vcn_manifolds own = vcn_scene_pair_manifolds(scene, pair->a, pair->b);
        vcn_manifolds old = take_last(all, &cursor, *pair);
        size_t mesh_count = (size_t)(a->shape.kind == VCN_SHAPE_MESH) + (b->shape.kind == VCN_SHAPE_MESH);
        require((own.count == 0) == (a->is_sensor || b->is_sensor));
        require(own.count <= (mesh_count ? VCN_MAX_MANIFOLDS : 1));
        if (!a->has_changed && !b->has_changed) {
            require(are_same(own, old));
        } else if (own.count) {
            require(listed.items && own.items == listed.items + listed_count);
            listed_count += own.count;
            for (size_t i = 0; i < own.count; i++)
                check_form(&own.items[i], *pair, a, b);
            check_depth(all, own, a, b);
            check_carried(own, a->is_new || b->is_new ? (vcn_manifolds){0} : old);
        }
    }
    require(listed_count == listed.count);
    for (size_t i = 0; i < ended.count; i++)
        require(vcni_pairs_contain(pairs, ended.items[i]) ||
                !vcn_scene_pair_manifolds(scene, ended.items[i].a, ended.items[i].b).count);
}

static void tag_points(vcn_scene *scene, float *tag) {
    vcn_pairs pairs = vcn_scene_pairs(scene);
    for (size_t i = 0; i < pairs.count; i++) {
        vcn_manifolds own = vcn_scene_pair_manifolds(scene, pairs.items[i].a, pairs.items[i].b);
        for (size_t at = 0; at < own.count * 4; at++) {
            if (at % 4 >= own.items[at / 4].point_count)
                continue;
            ++*tag;
            memcpy(own.items[at / 4].points[at % 4].carried, (float[3]){*tag, -*tag, 1}, sizeof(float[3]));
        }
    }
}

static bool are_same_pairs(vcn_pairs a, vcn_pairs b) {
    return a.count == b.count && same_bytes(a.items, b.items, a.count * sizeof *a.items);
}

static void compare_and_tag(model *all) {
    vcn_scene *plain = all->scenes[PLAIN];
    vcn_manifolds expected = all_manifolds(plain);
    for (int i = PLAIN + 1; i < SCENE_COUNT; i++) {
        set_context(CONTEXT_SUBJECT, "scene %d", i);
        vcn_scene *scene = all->scenes[i];
        require(are_same_pairs(vcn_scene_pairs(scene), vcn_scene_pairs(plain)));
        require(are_same_pairs(vcn_scene_began(scene), vcn_scene_began(plain)));
        require(are_same_pairs(vcn_scene_ended(scene), vcn_scene_ended(plain)));
        bool has_none = i == WITHOUT_MANIFOLDS;
        require(
            are_same(vcn_scene_manifolds(scene), has_none ? (vcn_manifolds){0} : vcn_scene_manifolds(plain)));
        require_holding(scene, has_none ? (vcn_manifolds){0} : expected);
        tag_points(scene, &(float){all->next_tag});
    }
    free(expected.items);
    tag_points(plain, &all->next_tag);
    vcn_manifolds tagged = all_manifolds(plain);
    free(all->last);
    all->last = tagged.items;
    all->last_count = tagged.count;
}

static void play_frame(model *all) {
    change_bodies(all);
    // The source has queued and flushed changes, and the target has gone its own way.
    if (random_one_in(&all->random, 3)) {
        require_ok(vcn_scene_update(all->scenes[COPIED], NULL));
        require_ok(vcn_scene_update(all->scenes[COPIED], NULL));
        starve(all, all->scenes[COPIED], all->scenes[FLUSHED]);
    }
    for (int i = 0; i < SCENE_COUNT; i++) {
        if (i == STARVED)
            starve(all, all->scenes[i], NULL);
        else
            require_ok(vcn_scene_update(all->scenes[i], NULL));
    }
    check_pairs(all);
    check_manifolds(all);
    compare_and_tag(all);
    for (size_t i = 0; i < all->count; i++)
        all->bodies[i].has_changed = all->bodies[i].is_new = false;
}

static void play_round(uint64_t seed) {
    static const size_t counts[] = {12, 60, 600, 30, 300};
    static const float scales[] = {1, 0x1p-40F, 1, 0x1p40F};
    model all = {
        .random = {seed}, .count = counts[seed % COUNT_OF(counts)], .scale = scales[seed % COUNT_OF(scales)]};
    all.id_step = seed % 3 ? 1 : 7000003;
    all.margin = random_one_in(&all.random, 4) ? 0 : 0.05F * all.scale;
    all.reach = 0.9F * cbrtf((float)all.count);
    all.bodies = allocate_array(all.count, sizeof *all.bodies);
    all.allocator = counting_allocator_create();
    for (size_t i = 0; i < PALETTE; i++)
        all.palette[i] = i ? draw_convex(&all.store, TRANSFORM_RIGID, 0, &all.random)
                           : draw_placed(&all.store, VCN_SHAPE_MESH, TRANSFORM_RIGID, 0, &all.random);
    manual_tasks *shuffled = manual_tasks_create(16, BACKGROUND_ABSENT, seed);
    vcn_pool *pool;
    require_ok(vcn_pool_create(3, &pool, NULL));
    vcn_scene_options options[SCENE_COUNT] = {
        [FLUSHED] = {.tasks = &shuffled->interface, .simd = (vcn_simd)(VCN_SIMD_SCALAR + seed % 2)},
        [STARVED] = {.tasks = &shuffled->interface, .allocator = &all.allocator->interface},
        [COPIED] = {.tasks = vcn_pool_tasks(pool), .allocator = &all.allocator->interface},
        [WITHOUT_MANIFOLDS] = {.tasks = &shuffled->interface}};
    for (int i = 0; i < SCENE_COUNT; i++) {
        options[i].margin = all.margin;
        options[i].keeps_manifolds = i != WITHOUT_MANIFOLDS;
        require_ok(vcn_scene_create(&options[i], &all.scenes[i], NULL));
    }
    for (size_t i = 0; i < all.count; i++)
        add_body(&all, &all.bodies[i]);
    for (size_t frame = 0; frame < (all.count < 100 ? 3 * FRAMES : FRAMES); frame++) {
        set_context(CONTEXT_STEP, "frame %zu", frame);
        play_frame(&all);
    }
    FOR_SCENES (scene, &all)
        vcn_scene_destroy(*scene);
    vcn_pool_destroy(pool);
    manual_tasks_destroy(shuffled);
    counting_allocator_destroy(all.allocator);
    shape_store_free(&all.store);
    free(all.bodies);
    free(all.last);
}

TEST(manifolds_follow_random_changes) {
    run_rounds(10, play_round);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(manifolds_follow_random_changes)};
    return RUN_TESTS(tests);
}
