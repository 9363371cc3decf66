// Finds the pairs of children that may touch, and tests the convex ones in batches.
#include "collision/compound/manifolds.h"

#include "collision/compound/kernels.h"
#include "collision/manifold/carry.h"
#include "collision/manifold/kernels.h"
#include "collision/pair.h"
#include "collision/shape/shape.h"

// More pairs at a time fill the lanes better where kinds are mixed, and take more of the stack.
enum { BATCH = 64 };

_Static_assert((int)BATCH + VCN_MAX_MANIFOLDS <= (int)VCNI_CHILD_MANIFOLDS, "A batch fits after a merge.");

typedef struct child_pair {
    vcni_packed_shape shapes[2];
    uint32_t children[2], target;
} child_pair;

typedef struct gatherer {
    vcni_child_search search;
    uint32_t target;
    bool is_within;
    float slack;
    size_t pair_count;
    child_pair pairs[BATCH]; // Convex ones that wait for their test.
    vcni_child_manifolds list;
} gatherer;

static void settle(gatherer *all) {
    if (all->list.count > 1 && vcni_smooth_child_seams(&all->list))
        all->slack = 0;
    if (all->list.count > VCN_MAX_MANIFOLDS)
        vcni_merge_child_manifolds(&all->list);
}

static void add_manifold(gatherer *all, const child_pair *pair, const vcni_fresh_manifold *manifold,
                         const uint32_t triangles[2]) {
    vcni_child_manifolds *list = &all->list;
    vcni_name_children(&list->items[list->count], manifold, pair->target, pair->children, triangles);
    list->are_merged[list->count++] = false;
}

static void make_room(gatherer *all, size_t count) {
    if (all->list.count + count > VCNI_CHILD_MANIFOLDS)
        settle(all);
}

static void test_batch(gatherer *all) {
    static const uint32_t no_triangles[2] = {VCN_NO_ID, VCN_NO_ID};
    size_t count = all->pair_count;
    if (count == 0)
        return;
    all->pair_count = 0;
    const vcni_packed_shape *firsts[BATCH], *seconds[BATCH];
    for (size_t i = 0; i < count; i++) {
        firsts[i] = &all->pairs[i].shapes[0];
        seconds[i] = &all->pairs[i].shapes[1];
    }
    vcni_collision results[BATCH];
    const vcni_collider *collider = all->list.collider;
    vcni_collide_convex(collider, firsts, seconds, count, results);
    make_room(all, count);
    for (size_t i = 0; i < count; i++) {
        all->is_within |= results[i].is_within;
        if (!collider->wants_points)
            continue;
        all->slack = vcni_min(results[i].slack, all->slack);
        if (results[i].is_within)
            add_manifold(all, &all->pairs[i], &results[i].manifold, no_triangles);
    }
}

// At least one of the two is not convex.
static void test_with_surface(gatherer *all, const child_pair *pair) {
    const vcni_collider *collider = all->list.collider;
    int side = !vcni_is_ground_first(&pair->shapes[0], &pair->shapes[1]); // Of the surface.
    if (!vcni_has_manifolds(pair->shapes[0].kind, pair->shapes[1].kind)) {
        vcn_shape a = vcni_unpack_shape(&pair->shapes[0]), b = vcni_unpack_shape(&pair->shapes[1]);
        all->is_within = all->is_within || vcni_shapes_within(&a, &b, collider->margin);
        all->slack = 0;
        return;
    }
    vcni_ground_collision found;
    vcni_collide_mesh(collider, &pair->shapes[!side], &pair->shapes[side], &found);
    all->is_within |= found.is_within;
    all->slack = vcni_min(found.slack, all->slack);
    make_room(all, found.count);
    for (size_t i = 0; i < found.count; i++) {
        const vcni_ground_manifold *ground = &found.manifolds[i];
        vcni_fresh_manifold manifold = side ? ground->manifold : vcni_reverse_manifold(ground->manifold);
        uint32_t triangles[2] = {VCN_NO_ID, VCN_NO_ID};
        triangles[side] = vcni_deepest_triangle(ground);
        add_manifold(all, pair, &manifold, triangles);
    }
}

// For the pair whose shapes are written after the last of the batch.
static void take_pair(gatherer *all, uint32_t first, uint32_t second) {
    child_pair *pair = &all->pairs[all->pair_count];
    pair->children[0] = first;
    pair->children[1] = second;
    pair->target = all->target;
    if (!vcni_is_convex(pair->shapes[0].kind) || !vcni_is_convex(pair->shapes[1].kind))
        test_with_surface(all, pair);
    else if (++all->pair_count == BATCH)
        test_batch(all);
}

static void take_children(vcni_child_search *search, uint32_t first, const uint32_t *seconds, size_t count) {
    gatherer *all = (gatherer *)search;
    if (all->is_within && !all->list.collider->wants_points)
        return;
    const vcni_packed_shape *shapes[2] = {all->list.shape, all->list.targets[all->target]};
    int side = vcni_is_compound(shapes[1]->kind); // Of `seconds`.
    const vcni_packed_shape placed = vcni_child_or_self(shapes[!side], first);
    for (size_t i = 0; i < count; i++) {
        child_pair *pair = &all->pairs[all->pair_count];
        pair->shapes[!side] = placed;
        pair->shapes[side] = vcni_child_or_self(shapes[side], seconds[i]);
        take_pair(all, side ? first : seconds[i], side ? seconds[i] : first);
    }
}

// `reach` is a length in the world, and no coordinate of what is mapped is above `extent`.
static vcni_box_map map_between(const vcn_transform *from, const vcn_transform *to, double reach,
                                double extent) {
    vcni_inverse inverse = vcni_transform_invert(to);
    vcni_vec columns[4];
    double size = 0;
    for (int i = 0; i < 3; i++) {
        columns[i] = vcni_transform_column(from, i);
        size += vcni_size(columns[i]) * extent;
    }
    columns[3] = vcni_sub(vcni_transform_column(from, 3), vcni_transform_column(to, 3));
    reach += 0x1p-28 * (size + vcni_size(columns[3]));
    vcni_box_map map;
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < 4; i++)
            map.transform.rows[axis][i] = (float)vcni_dot(inverse.rows[axis], columns[i]);
        map.padding[axis] =
            (float)(reach * vcni_length(inverse.rows[axis]) + (extent + 1) * 8 * FLT_TRUE_MIN);
    }
    return map;
}

static double placing_error(const vcni_packed_shape *shape) {
    return vcni_is_compound(shape->kind) ? vcni_placing_error(vcni_packed_compound(shape), &shape->transform)
                                         : 0;
}

// About half the width of a compound, and else infinite.
static double size_of(const vcni_packed_shape *shape) {
    if (!vcni_is_compound(shape->kind))
        return INFINITY;
    const float *half = vcni_packed_compound(shape)->envelope.half_size;
    double size = 0;
    for (int axis = 0; axis < 3; axis++)
        size = vcni_greater(
            size, vcni_dot(vcni_abs(vcni_transform_row(&shape->transform, axis)), vcni_vec_of(half)));
    return size;
}

// The children that are left out stay beyond the margin while the pair moves by its slack.
static void gather_target(gatherer *all) {
    const vcni_collider *collider = all->list.collider;
    const vcni_compound_kernels *kernels = VCNI_KERNELS(compound_kernels, collider->simd);
    const vcni_packed_shape *a = all->list.shape, *b = all->list.targets[all->target];
    if (!vcni_is_compound(a->kind) && !vcni_is_compound(b->kind)) {
        take_children(&all->search, VCN_NO_ID, &(uint32_t){VCN_NO_ID}, 1);
        return;
    }
    // No box holds a plane, and testing a child against one costs little more than testing its box.
    if (vcni_is_plane(b->kind)) {
        for (uint32_t child = 0; child < vcni_packed_compound(a)->child_count; child++)
            take_children(&all->search, VCN_NO_ID, &child, 1);
        return;
    }
    double slack = VCNI_CARRY_SHARE * vcni_lesser(size_of(a), size_of(b));
    double reach = (collider->margin + slack) * (1 + 0x1p-20) + placing_error(a) + placing_error(b);
    all->slack = vcni_min((float)slack, all->slack);
    if (vcni_is_compound(a->kind) && vcni_is_compound(b->kind)) {
        const vcn_compound *first = vcni_packed_compound(a), *second = vcni_packed_compound(b);
        vcni_box_map maps[2] = {map_between(&a->transform, &b->transform, reach, first->magnitude),
                                map_between(&b->transform, &a->transform, reach, second->magnitude)};
        kernels->find_child_pairs(first, second, maps, &all->search);
        return;
    }
    const vcni_packed_shape *compound = vcni_is_compound(a->kind) ? a : b;
    vcn_shape other = vcni_unpack_shape(compound == a ? b : a);
    vcn_box box = vcni_shape_local_bounds(&other);
    double extent = vcni_size(vcni_vec_of(box.min)) + vcni_size(vcni_vec_of(box.max));
    // Two meshes are tested on vertices that were rounded in the world.
    reach += vcni_shape_radius(&other) + placing_error(compound);
    vcni_box_map map = map_between(&other.transform, &compound->transform, reach, extent);
    kernels->find_children(&box, &map, vcni_packed_compound(compound), &all->search);
}

static bool goes_before(const vcni_ground_manifold *a, const vcni_ground_manifold *b) {
    const uint32_t *x = a->compound.children, *y = b->compound.children;
    return a->target != b->target ? a->target < b->target : x[0] != y[0] ? x[0] < y[0] : x[1] < y[1];
}

static void copy_in_order(const vcni_child_manifolds *list, vcni_ground_collision *result) {
    const vcni_ground_manifold *order[VCN_MAX_MANIFOLDS];
    for (size_t i = 0; i < list->count; i++) {
        size_t at = i;
        for (; at > 0 && goes_before(&list->items[i], order[at - 1]); at--)
            order[at] = order[at - 1];
        order[at] = &list->items[i];
    }
    for (size_t i = 0; i < list->count; i++)
        result->manifolds[i] = *order[i];
    result->count = list->count;
}

void vcni_collide_compounds(const vcni_collider *collider, const vcni_packed_shape *shape,
                            const vcni_packed_shape *const *targets, size_t target_count,
                            vcni_ground_collision *result) {
    gatherer all;
    all.search.found = take_children;
    all.is_within = false;
    all.slack = INFINITY;
    all.pair_count = all.list.count = 0;
    all.list.collider = collider;
    all.list.shape = shape;
    all.list.targets = targets;
    for (all.target = 0; all.target < target_count; all.target++)
        gather_target(&all);
    test_batch(&all);
    settle(&all);
    copy_in_order(&all.list, result);
    result->is_within = all.is_within;
    // The children are rounded anew in each place.
    double rounding = 2 * (placing_error(shape) + placing_error(targets[0]));
    result->slack = target_count > 1 ? 0 : (float)vcni_greater(all.slack - rounding, 0);
}
