// Makes few manifolds of many: those of one target along one normal become one, of four points that span
// them. If a point between those is deeper than all four, a second manifold keeps it and its like.
#include "collision/compound/manifolds.h"
#include "collision/manifold/cover.h"
#include "collision/manifold/ground.h"

// Depths count as equal within these shares of the points' span and of their coordinates.
static const double SPAN_SLOP = 0x1p-14, PLACE_SLOP = 0x1p-22;

// A later point must be better by this share, so that rounding does not choose among equals.
static const double PREFERENCE = 0x1p-10;

typedef struct flat_point {
    double x, y;
    float depth;
    uint8_t manifold, point;
} flat_point;

typedef struct merger {
    vcni_child_manifolds *list;
    bool is_last;
    const vcni_ground_manifold *leader; // The deepest along the normal.
    size_t point_count;
    flat_point points[4 * VCNI_CHILD_MANIFOLDS];

    size_t count;
    vcni_ground_manifold results[2 * VCN_MAX_MANIFOLDS + 1]; // The deepest first.
    float depths[2 * VCN_MAX_MANIFOLDS + 1];
    bool are_merged[2 * VCN_MAX_MANIFOLDS + 1];
} merger;

static bool has_sibling(const merger *all, size_t at) {
    for (size_t i = 0; i < all->count; i++)
        if (i != at && all->results[i].target == all->results[at].target)
            return true;
    return false;
}

static void move_result(merger *all, size_t to, size_t from) {
    all->results[to] = all->results[from];
    all->depths[to] = all->depths[from];
    all->are_merged[to] = all->are_merged[from];
}

// When there is no room, the least deep of those that are not the only one of their target gives way.
static void keep(merger *all, const vcni_ground_manifold *found, bool is_merged) {
    float depth = vcni_greatest_depth(&found->manifold);
    size_t at = all->count++;
    for (; at > 0 && all->depths[at - 1] < depth; at--)
        move_result(all, at, at - 1);
    all->results[at] = *found;
    all->depths[at] = depth;
    all->are_merged[at] = is_merged;
    at = all->is_last ? VCN_MAX_MANIFOLDS : 2 * VCN_MAX_MANIFOLDS;
    if (all->count <= at)
        return;
    while (at > 0 && !has_sibling(all, at))
        at--;
    for (all->count--; at < all->count; at++)
        move_result(all, at, at + 1);
}

// The first axis lies askew, so that one corner of a rectangle leads along it, and follows the normal
// smoothly.
static void find_axes(vcni_vec normal, vcni_vec axes[2]) {
    static const vcni_vec ASKEW[2] = {{0.79, 0.53, 0.31}, {-0.53, 0.31, 0.79}};
    axes[1] = vcni_unit(vcni_cross(normal, ASKEW[fabs(vcni_dot(normal, ASKEW[0])) > 0.97]));
    axes[0] = vcni_cross(axes[1], normal);
}

static void add_points(merger *all, size_t position, const vcni_vec axes[2]) {
    const vcni_fresh_manifold *manifold = &all->list->items[position].manifold;
    for (uint32_t k = 0; k < manifold->point_count; k++) {
        vcni_vec arm =
            vcni_sub(vcni_vec_of(manifold->points[k]), vcni_vec_of(all->leader->manifold.points[0]));
        all->points[all->point_count++] = (flat_point){vcni_dot(arm, axes[0]), vcni_dot(arm, axes[1]),
                                                       manifold->points[k][3], (uint8_t)position, (uint8_t)k};
    }
}

// From `first`: the farthest point, and the farthest on each side of the line between them. Returns their
// number, and sets `*span` to the length of that line.
static size_t choose_corners(const merger *all, const flat_point *first, const flat_point *chosen[4],
                             double *span) {
    const flat_point *end = all->points + all->point_count, *second = first, *sides[2] = {NULL, NULL};
    double longest = 0;
    for (const flat_point *point = all->points; point < end; point++) {
        double x = point->x - first->x, y = point->y - first->y;
        if (x * x + y * y > longest * (1 + PREFERENCE)) {
            longest = x * x + y * y;
            second = point;
        }
    }
    double areas[2] = {0, 0};
    for (const flat_point *point = all->points; point < end; point++) {
        double area =
            (second->x - first->x) * (point->y - first->y) - (second->y - first->y) * (point->x - first->x);
        if (fabs(area) > areas[area > 0] + PREFERENCE * longest) {
            areas[area > 0] = fabs(area);
            sides[area > 0] = point;
        }
    }
    const flat_point *around[4] = {first, sides[0], second == first ? NULL : second, sides[1]};
    size_t count = 0;
    for (int i = 0; i < 4; i++)
        if (around[i])
            chosen[count++] = around[i];
    *span = sqrt(longest);
    return count;
}

// It takes the children under its deepest point. Returns the depth from which a point is deeper than its own.
static double keep_points(merger *all, const flat_point *const *chosen, size_t count, double span) {
    const flat_point *deepest = *chosen;
    vcni_fresh_manifold manifold = {.point_count = (uint32_t)count};
    memcpy(manifold.normal, all->leader->manifold.normal, sizeof manifold.normal);
    for (size_t i = 0; i < count; i++) {
        const vcni_fresh_manifold *source = &all->list->items[chosen[i]->manifold].manifold;
        memcpy(manifold.points[i], source->points[chosen[i]->point], sizeof manifold.points[i]);
        manifold.features[i] = source->features[chosen[i]->point];
        for (size_t other = 0; other < i; other++)
            if (manifold.features[other] == manifold.features[i])
                manifold.features[i]++, other = SIZE_MAX;
        deepest = chosen[i]->depth > deepest->depth ? chosen[i] : deepest;
    }
    vcni_ground_manifold merged = all->list->items[deepest->manifold];
    merged.manifold = manifold;
    keep(all, &merged, true);
    return deepest->depth + SPAN_SLOP * span + PLACE_SLOP * vcni_size(vcni_vec_of(manifold.points[0]));
}

static double keep_corners(merger *all, const flat_point *first) {
    const flat_point *chosen[4];
    double span;
    size_t count = choose_corners(all, first, chosen, &span);
    return keep_points(all, chosen, count, span);
}

static const flat_point *farthest_along(const merger *all, double x, double y) {
    const flat_point *best = all->points;
    for (const flat_point *point = all->points; point < all->points + all->point_count; point++)
        best = point->x * x + point->y * y > best->x * x + best->y * y ? point : best;
    return best;
}

// Four corners of a part of the area need not hold its share of the whole's, but those in eight directions
// do.
static double keep_rim(merger *all) {
    double level = -INFINITY;
    for (int y = 0; y < 2; y++) {
        const flat_point *chosen[4] = {farthest_along(all, 1, y), farthest_along(all, -y, 1),
                                       farthest_along(all, -1, -y), farthest_along(all, y, -1)};
        level = vcni_greater(keep_points(all, chosen, 4, fabs(chosen[0]->x - chosen[2]->x)), level);
    }
    return level;
}

static void merge_points(merger *all) {
    double level = all->is_last ? keep_corners(all, farthest_along(all, 1, 0)) : keep_rim(all);
    size_t count = 0, deepest = 0;
    for (size_t i = 0; i < all->point_count; i++) {
        if (all->points[i].depth <= level)
            continue;
        all->points[count] = all->points[i];
        deepest = all->points[count].depth > all->points[deepest].depth ? count : deepest;
        count++;
    }
    all->point_count = count;
    if (count)
        keep_corners(all, &all->points[deepest]);
}

// `depths` are those of the manifolds, and become -INFINITY in the ones that it takes.
static void merge_along(merger *all, size_t leader, float *depths) {
    const vcni_child_manifolds *list = all->list;
    all->leader = &list->items[leader];
    vcni_vec normal = vcni_vec_of(all->leader->manifold.normal), axes[2];
    uint8_t members[VCNI_CHILD_MANIFOLDS];
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (i == leader ||
            (depths[i] > -INFINITY && list->items[i].target == all->leader->target &&
             vcni_dot(normal, vcni_vec_of(list->items[i].manifold.normal)) >= VCNI_SAME_NORMAL)) {
            members[count++] = (uint8_t)i;
            depths[i] = -INFINITY;
        }
    }
    if (count == 1) {
        keep(all, all->leader, list->are_merged[leader]);
        return;
    }
    find_axes(normal, axes);
    all->point_count = 0;
    for (size_t i = 0; i < count; i++)
        add_points(all, members[i], axes);
    merge_points(all);
}

void vcni_merge_child_manifolds(vcni_child_manifolds *list, bool is_last) {
    merger all;
    all.is_last = is_last;
    all.list = list;
    all.count = 0;
    float depths[VCNI_CHILD_MANIFOLDS] = {-INFINITY};
    for (size_t i = 0; i < list->count; i++)
        depths[i] = vcni_greatest_depth(&list->items[i].manifold);
    for (;;) {
        size_t leader = 0;
        for (size_t i = 1; i < list->count; i++)
            leader = depths[i] > depths[leader] ? i : leader;
        if (depths[leader] == -INFINITY)
            break;
        merge_along(&all, leader, depths);
    }
    list->count = all.count;
    memcpy(list->items, all.results, all.count * sizeof *all.results);
    memcpy(list->are_merged, all.are_merged, all.count * sizeof *all.are_merged);
}
