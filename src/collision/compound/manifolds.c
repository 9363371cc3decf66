// Lists the pairs of children that may touch, tests the convex ones in batches, and hands each pair of shapes
// its share of the results.
#include "collision/compound/manifolds.h"

#include "collision/compound/near.h"
#include "collision/manifold/carry.h"
#include "collision/manifold/kernels.h"

static double placing_error(const vcni_packed_shape *shape) {
    return vcni_is_compound(shape->kind) ? vcni_placing_error(vcni_packed_compound(shape), &shape->transform)
                                         : 0;
}

static const vcni_packed_shape *const *targets_of(const vcni_compound_test *test) {
    return test->targets ? test->targets : &test->target;
}

static void settle(vcni_child_manifolds *list, vcni_compound_test *test, bool is_last) {
    test->has_overflowed |= !is_last;
    if (list->count < 2)
        return;
    list->shape = test->shape;
    list->targets = targets_of(test);
    if (vcni_smooth_child_seams(list, !test->has_overflowed))
        test->slack = 0;
    vcni_merge_child_manifolds(list, is_last);
}

static void make_room(vcni_child_manifolds *list, vcni_compound_test *test, size_t count) {
    if (list->count + count > VCNI_CHILD_MANIFOLDS - VCN_MAX_MANIFOLDS)
        settle(list, test, false);
}

static void add_manifold(vcni_child_manifolds *list, const vcni_child_pair *pair,
                         const vcni_fresh_manifold *manifold, const uint32_t triangles[2]) {
    vcni_name_children(&list->items[list->count], manifold, pair->target, pair->children, triangles);
    list->are_merged[list->count++] = false;
}

static void take_convex(vcni_child_manifolds *list, vcni_compound_test *test, const vcni_child_pair *pair,
                        const vcni_collision *found) {
    static const uint32_t no_triangles[2] = {VCN_NO_ID, VCN_NO_ID};
    test->is_within |= found->is_within;
    if (!list->collider->wants_points)
        return;
    test->slack = vcni_min(found->slack, test->slack);
    if (found->is_within) {
        make_room(list, test, 1);
        add_manifold(list, pair, &found->manifold, no_triangles);
    }
}

// At least one of the two is not convex.
static void test_with_surface(vcni_child_manifolds *list, vcni_compound_test *test,
                              const vcni_child_pair *pair) {
    const vcni_collider *collider = list->collider;
    if (test->is_within && !collider->wants_points)
        return;
    int side = !vcni_is_ground_first(&pair->shapes[0], &pair->shapes[1]); // Of the surface.
    vcni_ground_collision found;
    vcni_collide_mesh(collider, &pair->shapes[!side], &pair->shapes[side], &found);
    test->is_within |= found.is_within;
    test->slack = vcni_min(found.slack, test->slack);
    make_room(list, test, found.count);
    for (size_t i = 0; i < found.count; i++) {
        const vcni_ground_manifold *ground = &found.manifolds[i];
        vcni_fresh_manifold manifold = side ? ground->manifold : vcni_reverse_manifold(ground->manifold);
        uint32_t triangles[2];
        triangles[side] = vcni_deepest_triangle(ground);
        triangles[!side] = ground->compound.is_set ? ground->compound.triangle : VCN_NO_ID;
        add_manifold(list, pair, &manifold, triangles);
    }
}

static bool goes_before(const vcni_ground_manifold *a, const vcni_ground_manifold *b) {
    const uint32_t *x = a->compound.children, *y = b->compound.children;
    return a->target != b->target ? a->target < b->target : x[0] != y[0] ? x[0] < y[0] : x[1] < y[1];
}

static void conclude(vcni_compound_queue *queue, vcni_compound_test *test) {
    vcni_child_manifolds *list = &queue->list;
    settle(list, test, true);
    const vcni_ground_manifold *order[VCN_MAX_MANIFOLDS];
    for (size_t i = 0; i < list->count; i++) {
        size_t at = i;
        for (; at > 0 && goes_before(&list->items[i], order[at - 1]); at--)
            order[at] = order[at - 1];
        order[at] = &list->items[i];
    }
    vcni_ground_collision result;
    for (size_t i = 0; i < list->count; i++)
        result.manifolds[i] = *order[i];
    result.count = list->count;
    result.is_within = test->is_within;
    // The children are rounded anew in each place.
    result.slack = (float)vcni_greater(test->slack - test->rounding, 0);
    list->count = 0;
    queue->take(queue, test->tag, &result);
}

static bool are_convex(const vcni_child_pair *pair) {
    return vcni_is_convex(pair->shapes[0].kind) && vcni_is_convex(pair->shapes[1].kind);
}

// With `is_last_open`, more pairs of the last test are to come, and it stays in the queue.
static void run_queue(vcni_compound_queue *queue, bool is_last_open) {
    const vcni_packed_shape *firsts[VCNI_CHILD_PAIRS], *seconds[VCNI_CHILD_PAIRS];
    size_t count = 0;
    for (const vcni_child_pair *pair = queue->pairs; pair < queue->pairs + queue->pair_count; pair++) {
        firsts[count] = &pair->shapes[0];
        seconds[count] = &pair->shapes[1];
        count += are_convex(pair);
    }
    vcni_collision results[VCNI_CHILD_PAIRS];
    if (count)
        vcni_collide_convex(queue->list.collider, firsts, seconds, count, results);
    const vcni_collision *result = results;
    const vcni_child_pair *pair = queue->pairs;
    for (size_t i = 0; i < queue->test_count; i++) {
        vcni_compound_test *test = &queue->tests[i];
        for (; test->pair_count; test->pair_count--, pair++) {
            if (count && are_convex(pair))
                take_convex(&queue->list, test, pair, result++);
            else
                test_with_surface(&queue->list, test, pair);
        }
        if (i + 1 < queue->test_count || !is_last_open)
            conclude(queue, test);
    }
    if (is_last_open)
        queue->tests[0] = queue->tests[queue->test_count - 1];
    queue->test_count = is_last_open;
    queue->pair_count = 0;
}

// Lists the children of the last test and one of its targets.
typedef struct pair_lister {
    vcni_near_children receiver;
    vcni_compound_queue *queue;
    const vcni_packed_shape *shapes[2];
    uint32_t target;
    bool is_swapped; // The search has the target first.
} pair_lister;

static bool list_pair(vcni_near_children *receiver, uint32_t first, uint32_t second) {
    const pair_lister *lister = (const pair_lister *)receiver;
    vcni_compound_queue *queue = lister->queue;
    vcni_child_pair *pair = &queue->pairs[queue->pair_count];
    pair->target = lister->target;
    for (int side = 0; side < 2; side++) {
        const vcni_packed_shape *shape = lister->shapes[side];
        pair->children[side] = !vcni_is_compound(shape->kind) ? VCN_NO_ID
                               : side == lister->is_swapped   ? first
                                                              : second;
        pair->shapes[side] = vcni_child_or_self(shape, pair->children[side]);
    }
    queue->tests[queue->test_count - 1].pair_count++;
    if (++queue->pair_count < VCNI_CHILD_PAIRS)
        return true;
    run_queue(queue, true);
    return queue->list.collider->wants_points || !queue->tests->is_within;
}

// About half the width of a compound, and else infinite.
static double size_of(const vcni_packed_shape *shape) {
    if (!vcni_is_compound(shape->kind))
        return INFINITY;
    vcni_vec half = vcni_vec_of(vcni_packed_compound(shape)->envelope.half_size);
    double size = 0;
    for (int axis = 0; axis < 3; axis++)
        size = vcni_greater(size, vcni_dot(vcni_abs(vcni_transform_row(&shape->transform, axis)), half));
    return size;
}

// The children that are left out stay beyond the margin while the pair moves by `slack`.
static void list_pairs(pair_lister *lister, float slack) {
    lister->is_swapped = !vcni_is_compound(lister->shapes[1]->kind);
    const vcni_packed_shape *first = lister->shapes[lister->is_swapped],
                            *second = lister->shapes[!lister->is_swapped];
    const vcni_collider *collider = lister->queue->list.collider;
    if (!vcni_is_compound(second->kind)) {
        list_pair(&lister->receiver, 0, 0);
    } else if (vcni_is_plane(first->kind)) {
        // No box holds a plane, and testing a child against one costs little more than testing its box.
        size_t count = vcni_packed_compound(second)->child_count;
        for (uint32_t child = 0; child < count && list_pair(&lister->receiver, 0, child);)
            child++;
    } else {
        vcni_find_near_children(first, second, ((double)collider->margin + slack) * (1 + 0x1p-20),
                                collider->simd, &lister->receiver);
    }
}

static void add_test(vcni_compound_queue *queue, vcni_compound_test test, size_t target_count) {
    if (queue->test_count == VCNI_COMPOUND_TESTS)
        run_queue(queue, false);
    queue->tests[queue->test_count++] = test;
    for (uint32_t target = 0; target < target_count; target++)
        list_pairs(&(pair_lister){{list_pair}, queue, {test.shape, targets_of(&test)[target]}, target, false},
                   test.slack);
}

void vcni_begin_compound_queue(vcni_compound_queue *queue, const vcni_collider *collider,
                               vcni_take_collision_fn *take) {
    queue->take = take;
    queue->list.collider = collider;
    queue->test_count = queue->pair_count = queue->list.count = 0;
}

void vcni_queue_compounds(vcni_compound_queue *queue, const vcni_packed_shape *shape,
                          const vcni_packed_shape *target, size_t tag) {
    vcni_compound_test test = {.shape = shape,
                               .target = target,
                               .tag = tag,
                               .slack =
                                   (float)(VCNI_CARRY_SHARE * vcni_lesser(size_of(shape), size_of(target))),
                               .rounding = 2 * (placing_error(shape) + placing_error(target))};
    add_test(queue, test, 1);
}

void vcni_finish_compound_queue(vcni_compound_queue *queue) {
    run_queue(queue, false);
}

typedef struct single_test {
    vcni_compound_queue queue;
    vcni_ground_collision *result;
} single_test;

static void take_single(vcni_compound_queue *queue, size_t tag, const vcni_ground_collision *found) {
    (void)tag;
    vcni_ground_collision *result = ((single_test *)queue)->result;
    memcpy(result->manifolds, found->manifolds, found->count * sizeof *found->manifolds);
    result->count = found->count;
    result->slack = found->slack;
    result->is_within = found->is_within;
}

void vcni_collide_compounds(const vcni_collider *collider, const vcni_packed_shape *shape,
                            const vcni_packed_shape *const *targets, size_t target_count,
                            vcni_ground_collision *result) {
    single_test single;
    single.result = result;
    vcni_begin_compound_queue(&single.queue, collider, take_single);
    if (target_count == 1)
        vcni_queue_compounds(&single.queue, shape, *targets, 0);
    else
        add_test(&single.queue, (vcni_compound_test){.shape = shape, .target = *targets, .targets = targets},
                 target_count);
    vcni_finish_compound_queue(&single.queue);
}
