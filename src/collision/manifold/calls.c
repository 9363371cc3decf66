// The public calls for the manifolds of two shapes, singly and in batches.
#include "base/error.h"
#include "base/float_guard.h"
#include "batch/batch.h"
#include "collision/compound/manifolds.h"
#include "collision/manifold/carry.h"
#include "collision/manifold/kernels.h"
#include "collision/planar/pairs.h"
#include "collision/shape/kernels.h"
#include "collision/shape/shape.h"

// More pairs at a time fill the lanes better where kinds are mixed; fewer stay in the first-level cache.
enum { PAIRS_AT_ONCE = 128 };

_Static_assert((int)PAIRS_AT_ONCE <= (int)VCNI_COLLIDE_BATCH, "They are collided in one call.");
_Static_assert(sizeof(vcn_manifold) == VCNI_MANIFOLD_RESULT_SIZE, "A batch holds them.");

static vcn_status check_margin(float margin, vcn_error *error) {
    if (margin >= 0 && margin <= VCN_MAX_COORDINATE)
        return VCN_OK;
    return vcni_fail(error, VCN_ERROR_GEOMETRY, 0,
                     "The margin is %g; it must be from 0 to VCN_MAX_COORDINATE, 1e18.", (double)margin);
}

static bool has_mesh(const vcni_packed_shape *a, const vcni_packed_shape *b) {
    return !vcni_is_convex(a->kind) || !vcni_is_convex(b->kind);
}

static void write_convex(const vcni_collision *collision, vcn_manifold *manifold) {
    static const uint32_t no_triangles[2] = {VCN_NO_ID, VCN_NO_ID};
    vcni_fill_manifold(manifold, 0, 1, &collision->manifold, no_triangles);
}

// One of the shapes is not convex. `manifolds` has room for VCN_MAX_MANIFOLDS, and their number is returned.
static size_t collide_with_mesh(const vcni_collider *collider, const vcni_packed_shape *a,
                                const vcni_packed_shape *b, vcn_manifold *manifolds, float *slack) {
    bool is_first = vcni_is_ground_first(a, b);
    vcni_ground_collision found;
    if (vcni_has_compound(a, b))
        vcni_collide_compounds(collider, is_first ? b : a, is_first ? &a : &b, 1, &found);
    else
        vcni_collide_mesh(collider, is_first ? b : a, is_first ? a : b, &found);
    for (size_t i = 0; i < found.count; i++)
        vcni_fill_ground_manifold(&manifolds[i], &found.manifolds[i], is_first);
    *slack = found.slack;
    return found.count;
}

// What a `vcn_manifold_cache` holds.
typedef struct pair_memory {
    vcni_packed_shape shapes[2];
    float margin, slack;
    uint32_t count; // Of the manifolds that the caller holds.
    uint32_t is_filled;
} pair_memory;

_Static_assert(sizeof(pair_memory) <= sizeof(vcn_manifold_cache), "It must fit.");

// `approach` is as for `vcni_keep_face_on`, or zero.
static void collide_pair(pair_memory *pair, vcni_vec approach, vcn_manifold manifolds[VCN_MAX_MANIFOLDS]) {
    vcni_collider collider = vcni_collider_of(vcn_simd_choose(VCN_SIMD_BEST), pair->margin, true);
    const vcni_packed_shape *a = &pair->shapes[0], *b = &pair->shapes[1];
    if (has_mesh(a, b)) {
        collider = vcni_collider_for_mesh(&collider, vcni_is_surface(a->kind) ? a : b, approach);
        pair->count = (uint32_t)collide_with_mesh(&collider, a, b, manifolds, &pair->slack);
        return;
    }
    vcni_collision found;
    vcni_collide_convex(&collider, &a, &b, 1, &found);
    if (found.is_sunk_in_plane)
        vcni_keep_face_on(&collider, a, b, approach, &found);
    pair->count = found.is_within;
    pair->slack = found.slack;
    if (found.is_within)
        write_convex(&found, manifolds);
}

// Carries the old manifolds along while the pair has slack, and else tests it and matches the points.
static void follow_pair(pair_memory *pair, vcn_manifold manifolds[VCN_MAX_MANIFOLDS], const pair_memory *last,
                        const vcn_manifold *old) {
    const vcni_carry_kernels *kernels = VCNI_KERNELS(carry_kernels, vcn_simd_choose(VCN_SIMD_BEST));
    const vcni_packed_shape *befores[2] = {&last->shapes[0], &last->shapes[1]};
    const vcni_packed_shape *afters[2] = {&pair->shapes[0], &pair->shapes[1]};
    vcni_motion found[2];
    kernels->find_motions(befores, afters, 2, pair->margin, found);
    vcni_pair_motion motions = {vcni_are_same_shape(befores[0], afters[0]) ? &vcni_no_motion : &found[0],
                                vcni_are_same_shape(befores[1], afters[1]) ? &vcni_no_motion : &found[1]};
    float slacks[8] = {last->margin == pair->margin ? last->slack : 0};
    kernels->spend_slacks(&motions, 1, slacks);
    vcni_moved_manifold items[VCN_MAX_MANIFOLDS];
    if (slacks[0] > 0) {
        pair->slack = slacks[0];
        pair->count = last->count;
        for (size_t i = 0; i < pair->count; i++) {
            manifolds[i] = old[i];
            items[i] = (vcni_moved_manifold){motions, &manifolds[i], NULL};
        }
        kernels->carry(items, pair->count);
        return;
    }
    collide_pair(pair, vcni_approach_of(last->count ? old : NULL, motions), manifolds);
    size_t count = vcni_pair_up_manifolds(manifolds, pair->count, old, last->count, motions, items);
    count = kernels->match(items, count);
    for (size_t i = 0; i < count; i++)
        vcni_keep_old_points(kernels, &items[i], afters, pair->margin);
}

static vcn_status check_cache(const pair_memory *last, const vcn_manifold *manifolds, size_t capacity,
                              vcn_error *error) {
    bool is_sound = last->is_filled <= 1 && last->count <= vcni_min_size(capacity, VCN_MAX_MANIFOLDS);
    for (size_t i = 0; is_sound && i < last->count; i++)
        is_sound = manifolds && manifolds[i].point_count >= 1 && manifolds[i].point_count <= 4;
    return is_sound
               ? VCN_OK
               : vcni_fail(error, VCN_ERROR_ARGUMENT, 0,
                           "The cache is not all zeros, and `manifolds` is not what its last call left.");
}

static vcn_status check_pair(const vcn_shape *a, const vcn_shape *b, vcn_error *error) {
    for (size_t side = 0; side < 2; side++) {
        const char *fault;
        vcn_status status = vcni_shape_check(side ? b : a, &fault);
        if (status != VCN_OK)
            return vcni_fail(error, status, side, "Shape %s %s.", side ? "b" : "a", fault);
    }
    if (!vcni_has_manifolds(a->kind, b->kind))
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 1, "Both shapes are planes, which have no manifolds.");
    return VCN_OK;
}

vcn_status vcn_shape_manifolds(const vcn_shape *a, const vcn_shape *b, float margin,
                               vcn_manifold_cache *cache, vcn_manifold *manifolds, size_t capacity,
                               size_t *count, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status,
                      vcn_shape_manifolds(a, b, margin, cache, manifolds, capacity, count, error));
    if (count)
        *count = 0;
    if (!count || (!manifolds && capacity))
        return vcni_fail_null(error, count ? "manifolds" : "count");
    vcn_status status = check_pair(a, b, error);
    status = status == VCN_OK ? check_margin(margin, error) : status;
    pair_memory last;
    last.is_filled = false;
    if (status == VCN_OK && cache) {
        memcpy(&last, cache, sizeof last);
        status = check_cache(&last, manifolds, capacity, error);
    }
    if (status != VCN_OK)
        return status;

    pair_memory pair = {{vcni_pack_shape(a), vcni_pack_shape(b)}, margin, .is_filled = true};
    vcn_manifold found[VCN_MAX_MANIFOLDS];
    if (last.is_filled)
        follow_pair(&pair, found, &last, manifolds);
    else
        collide_pair(&pair, (vcni_vec){0, 0, 0}, found);
    *count = pair.count;
    if (*count > capacity)
        return vcni_fail(error, VCN_ERROR_BUFFER, 0, "There are %zu manifolds, and room for %zu.", *count,
                         capacity);
    for (size_t i = 0; i < *count; i++)
        manifolds[i] = found[i];
    if (cache)
        memcpy(cache, &pair, sizeof pair);
    return VCN_OK;
}

typedef struct manifold_batch {
    const vcn_shape *shapes, *targets;
    size_t count, target_count;
    vcni_collider collider;
    const vcni_shape_kernels *kernels;
} manifold_batch;

// Packing balls would take longer than testing them. Returns how many pairs it did.
static size_t answer_balls(const manifold_batch *pairs, size_t first, size_t count, vcn_manifold *results,
                           uint32_t *counts) {
    size_t target_step = pairs->target_count > 1;
    const vcn_shape *shapes = pairs->shapes + first, *targets = pairs->targets + first * target_step;
    size_t run = 0;
    while (run < count && shapes[run].kind == VCN_SHAPE_BALL &&
           targets[run * target_step].kind == VCN_SHAPE_BALL)
        run++;
    if (run < 8 || !pairs->kernels->check_and_pack(shapes, run, NULL) ||
        !pairs->kernels->check_and_pack(targets, target_step ? run : 1, NULL))
        return 0;
    return pairs->collider.kernels->collide_ball_arrays(shapes, targets, target_step, run,
                                                        pairs->collider.margin, results, counts);
}

typedef struct compound_run {
    vcni_compound_queue queue;
    const vcni_packed_shape *shapes, *targets;
    size_t target_step, done;
    vcn_manifold *next;
    const vcn_manifold *end;
    uint32_t *counts;
} compound_run;

static void write_compounds(vcni_compound_queue *queue, size_t pair, const vcni_ground_collision *found) {
    compound_run *run = (compound_run *)queue;
    if (pair != run->done || found->count > (size_t)(run->end - run->next))
        return;
    bool is_first = vcni_is_ground_first(&run->shapes[pair], &run->targets[pair * run->target_step]);
    for (size_t i = 0; i < found->count; i++)
        vcni_fill_ground_manifold(run->next++, &found->manifolds[i], is_first);
    run->counts[run->done++] = (uint32_t)found->count;
}

// For pairs that have compounds, as long as their manifolds fit. Returns how many it did.
static size_t answer_compounds(const manifold_batch *pairs, const vcni_packed_shape *shapes,
                               const vcni_packed_shape *targets, size_t count, vcn_manifold *results,
                               size_t capacity, uint32_t *counts) {
    compound_run run;
    run.shapes = shapes;
    run.targets = targets;
    run.target_step = pairs->target_count > 1;
    run.done = 0;
    run.next = results;
    run.end = results + capacity;
    run.counts = counts;
    vcni_begin_compound_queue(&run.queue, &pairs->collider, write_compounds);
    for (size_t i = 0; i < count; i++) {
        const vcni_packed_shape *both[2] = {&shapes[i], &targets[i * run.target_step]};
        bool is_first = vcni_is_ground_first(both[0], both[1]);
        vcni_queue_compounds(&run.queue, both[is_first], both[!is_first], i);
    }
    vcni_finish_compound_queue(&run.queue);
    return run.done;
}

// The shapes are checked here, while they are in the cache. A fault fails the batch, and is then looked for.
static size_t answer_pairs(const void *context, size_t first, size_t count, void *results, size_t capacity,
                           uint32_t *counts) {
    const manifold_batch *pairs = context;
    count = vcni_min_size(vcni_min_size(count, capacity / 8 * 8), PAIRS_AT_ONCE);
    size_t target_step = pairs->target_count > 1;
    size_t ball_count = answer_balls(pairs, first, count, results, counts);
    if (ball_count)
        return ball_count;
    vcni_packed_shape shapes[PAIRS_AT_ONCE], targets[PAIRS_AT_ONCE];
    if (!pairs->kernels->check_and_pack(pairs->shapes + first, count, shapes) ||
        !pairs->kernels->check_and_pack(pairs->targets + first * target_step, target_step ? count : 1,
                                        targets))
        return VCNI_QUERY_FAILED;
    size_t run = 0;
    while (run < count && vcni_has_compound(&shapes[run], &targets[run * target_step]))
        run++;
    if (run >= 8)
        return answer_compounds(pairs, shapes, targets, run, results, capacity, counts);

    const vcni_packed_shape *firsts[PAIRS_AT_ONCE], *seconds[PAIRS_AT_ONCE];
    size_t convex_count = 0;
    for (size_t i = 0; i < count; i++) {
        firsts[convex_count] = &shapes[i];
        seconds[convex_count] = &targets[i * target_step];
        convex_count += !has_mesh(&shapes[i], &targets[i * target_step]);
    }
    vcni_collision found[PAIRS_AT_ONCE];
    vcni_collide_convex(&pairs->collider, firsts, seconds, convex_count, found);

    vcn_manifold *next = results;
    const vcn_manifold *end = next + capacity;
    const vcni_collision *collision = found;
    for (size_t i = 0; i < count; next += counts[i++]) {
        const vcni_packed_shape *target = &targets[i * target_step];
        if (convex_count < count && end - next < VCN_MAX_MANIFOLDS)
            return i;
        if (convex_count == count || !has_mesh(&shapes[i], target)) {
            // Writing one that does not count costs less than a branch that cannot be predicted.
            write_convex(collision, next);
            counts[i] = collision++->is_within;
        } else if (vcni_has_manifolds(shapes[i].kind, target->kind)) {
            counts[i] = (uint32_t)collide_with_mesh(&pairs->collider, &shapes[i], target, next, &(float){0});
        } else {
            return VCNI_QUERY_FAILED;
        }
    }
    return count;
}

// Returns `status` if no shape is at fault.
static vcn_status find_fault(const manifold_batch *pairs, vcn_status status, vcn_error *error) {
    for (size_t i = 0; i < pairs->count; i++) {
        const vcn_shape *both[2] = {&pairs->shapes[i], &pairs->targets[pairs->target_count > 1 ? i : 0]};
        for (int side = 0; side < 2; side++) {
            const char *fault;
            vcn_status found = vcni_shape_check(both[side], &fault);
            if (found != VCN_OK)
                return vcni_fail(error, found, i, "%s %zu %s.", side ? "Target" : "Query", i, fault);
        }
        if (!vcni_has_manifolds(both[0]->kind, both[1]->kind))
            return vcni_fail(error, VCN_ERROR_ARGUMENT, i,
                             "Query %zu and its target are both planes, which have no manifolds.", i);
    }
    return status;
}

vcn_status vcn_shape_manifolds_batch(const vcn_shape *shapes, size_t count, const vcn_shape *targets,
                                     size_t target_count, float margin, vcn_batch *batch, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status,
                      vcn_shape_manifolds_batch(shapes, count, targets, target_count, margin, batch, error));
    vcni_inputs queries = {shapes, sizeof *shapes, count, NULL, 0};
    vcn_status status = check_margin(margin, error);
    status =
        status == VCN_OK ? vcni_check_pair_arrays(&queries, targets, target_count, batch, error) : status;
    if (status != VCN_OK)
        return status;
    vcn_simd simd = vcn_simd_choose(VCN_SIMD_BEST);
    manifold_batch pairs = {shapes,
                            targets,
                            count,
                            target_count,
                            vcni_collider_of(simd, margin, true),
                            VCNI_KERNELS(shape_kernels, simd)};
    vcni_batch_request request = {
        .count = count, .kind = VCNI_RESULT_MANIFOLD, .context = &pairs, .answer_many = answer_pairs};
    status = vcni_batch_run(batch, &request, error);
    return status == VCN_OK ? status : find_fault(&pairs, status, error);
}

vcn_manifold_lists vcn_batch_manifolds(const vcn_batch *batch) {
    vcn_id_lists lists = vcni_batch_lists(batch, VCNI_RESULT_MANIFOLD);
    return (vcn_manifold_lists){(const void *)lists.items, lists.offsets, lists.query_count};
}
