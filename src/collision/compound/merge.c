// Takes out the points that a solver does not need. The manifolds of one target along one normal act as one
// face, which four points span.
//
// A few children that stand apart, as the legs of a table do, each keep a manifold with their share of those
// points. Any other face becomes one manifold, and a second keeps the points that stand out deeper. Its
// points then last while slivers of contact come and go at the seams.
#include "collision/compound/manifolds.h"
#include "collision/manifold/cover.h"
#include "collision/manifold/ground.h"

// Depths count as equal within these shares of the points' span and of their coordinates.
static const double SPAN_SLOP = 0x1p-12, PLACE_SLOP = 0x1p-22;

// A later point must be better by this share, so that rounding does not choose among equals.
static const double PREFERENCE = 0x1p-10;

// Each manifold has a point, and with many more than four on a face a solver takes longer to settle.
enum { MAX_LEGS = 8 };

typedef struct flat_point {
    double x, y;
    float depth;
    uint8_t manifold, point;
} flat_point;

// The manifolds along one normal, and their points as seen along it.
typedef struct face {
    const vcni_ground_manifold *leader; // The deepest.
    size_t count, point_count;
    uint8_t members[VCNI_CHILD_MANIFOLDS];
    flat_point points[4 * VCNI_CHILD_MANIFOLDS];
} face;

// Up to four points of a face, in their order around it.
typedef struct outline {
    size_t count;
    flat_point points[4];
    double slop;
} outline;

// The first axis lies askew, so that one corner of a rectangle leads along it, and follows the normal
// smoothly.
static void find_axes(vcni_vec normal, vcni_vec axes[2]) {
    static const vcni_vec ASKEW[2] = {{0.79, 0.53, 0.31}, {-0.53, 0.31, 0.79}};
    axes[1] = vcni_unit(vcni_cross(normal, ASKEW[fabs(vcni_dot(normal, ASKEW[0])) > 0.97]));
    axes[0] = vcni_cross(axes[1], normal);
}

static void flatten_points(const vcni_child_manifolds *list, face *found) {
    vcni_vec axes[2], origin = vcni_vec_of(found->leader->manifold.points[0]);
    find_axes(vcni_vec_of(found->leader->manifold.normal), axes);
    flat_point *next = found->points;
    for (size_t i = 0; i < found->count; i++) {
        const vcni_fresh_manifold *manifold = &list->items[found->members[i]].manifold;
        for (uint32_t k = 0; k < manifold->point_count; k++) {
            vcni_vec arm = vcni_sub(vcni_vec_of(manifold->points[k]), origin);
            *next++ = (flat_point){vcni_dot(arm, axes[0]), vcni_dot(arm, axes[1]), manifold->points[k][3],
                                   found->members[i], (uint8_t)k};
        }
    }
    found->point_count = (size_t)(next - found->points);
}

static void list_depths(const vcni_child_manifolds *list, float depths[VCNI_CHILD_MANIFOLDS]) {
    depths[0] = -INFINITY;
    for (size_t i = 0; i < list->count; i++)
        depths[i] = vcni_greatest_depth(&list->items[i].manifold);
}

// Finds the deepest face that is left, if any, and gives its members a depth of -INFINITY. One of a single
// manifold gets no points.
static bool take_face(const vcni_child_manifolds *list, float *depths, face *found) {
    size_t leader = 0;
    for (size_t i = 1; i < list->count; i++)
        leader = depths[i] > depths[leader] ? i : leader;
    if (depths[leader] == -INFINITY)
        return false;
    found->leader = &list->items[leader];
    found->count = 0;
    vcni_vec normal = vcni_vec_of(found->leader->manifold.normal);
    for (size_t i = 0; i < list->count; i++) {
        const vcni_ground_manifold *item = &list->items[i];
        if (i == leader || (depths[i] > -INFINITY && item->target == found->leader->target &&
                            vcni_dot(normal, vcni_vec_of(item->manifold.normal)) >= VCNI_SAME_NORMAL)) {
            found->members[found->count++] = (uint8_t)i;
            depths[i] = -INFINITY;
        }
    }
    if (found->count > 1)
        flatten_points(list, found);
    return true;
}

static flat_point farthest_along(const face *all, double x, double y) {
    size_t best = 0;
    double most = -INFINITY;
    for (size_t i = 0; i < all->point_count; i++) {
        double reach = all->points[i].x * x + all->points[i].y * y;
        best = reach > most ? i : best;
        most = vcni_greater(reach, most);
    }
    return all->points[best];
}

// Twice that of a triangle, and positive if it goes counter-clockwise.
static double area_of(const flat_point *a, const flat_point *b, const flat_point *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static double slop_of(const face *all, double span) {
    return SPAN_SLOP * span + PLACE_SLOP * vcni_size(vcni_vec_of(all->leader->manifold.points[0]));
}

// From `first`: the farthest point, and the farthest on each side of the line between them.
static outline outline_from(const face *all, flat_point first) {
    const flat_point *end = all->points + all->point_count, *second = NULL, *sides[2] = {NULL, NULL};
    double longest = 0;
    for (const flat_point *point = all->points; point < end; point++) {
        double x = point->x - first.x, y = point->y - first.y;
        if (x * x + y * y > longest * (1 + PREFERENCE)) {
            longest = x * x + y * y;
            second = point;
        }
    }
    double areas[2] = {0, 0};
    for (const flat_point *point = all->points; second && point < end; point++) {
        double area = area_of(&first, second, point);
        if (fabs(area) > areas[area > 0] + PREFERENCE * longest) {
            areas[area > 0] = fabs(area);
            sides[area > 0] = point;
        }
    }
    outline made = {1, {first}, slop_of(all, sqrt(longest))};
    const flat_point *others[3] = {sides[0], second, sides[1]};
    for (int i = 0; i < 3; i++)
        if (others[i])
            made.points[made.count++] = *others[i];
    return made;
}

// Keeps the points of `mask`, and also the deepest unless one of those is as deep. With no mask, that is the
// first of the deepest.
static void keep_points(vcni_fresh_manifold *manifold, unsigned mask, double slop) {
    double level = vcni_greatest_depth(manifold) - slop;
    unsigned deep = 0;
    for (uint32_t k = 0; k < manifold->point_count; k++)
        deep |= (unsigned)(manifold->points[k][3] >= level) << k;
    mask |= mask & deep ? 0 : deep & (0 - deep);
    const vcni_fresh_manifold all = *manifold;
    *manifold = (vcni_fresh_manifold){.normal = {all.normal[0], all.normal[1], all.normal[2]}};
    for (; mask; mask &= mask - 1, manifold->point_count++) {
        memcpy(manifold->points[manifold->point_count], all.points[vcni_lowest_bit(mask)],
               sizeof *all.points);
        manifold->features[manifold->point_count] = all.features[vcni_lowest_bit(mask)];
    }
}

typedef struct merger {
    const vcni_child_manifolds *list;
    size_t count, capacity;
    vcni_ground_manifold results[2 * VCN_MAX_MANIFOLDS + 1]; // The deepest first.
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
    all->are_merged[to] = all->are_merged[from];
}

// When there is no room, the least deep of those that are not the only one of their target gives way.
static void keep(merger *all, const vcni_ground_manifold *found, bool is_merged) {
    float depth = vcni_greatest_depth(&found->manifold);
    size_t at = all->count++;
    for (; at > 0 && vcni_greatest_depth(&all->results[at - 1].manifold) < depth; at--)
        move_result(all, at, at - 1);
    all->results[at] = *found;
    all->are_merged[at] = is_merged;
    if (all->count <= all->capacity)
        return;
    at = all->capacity;
    while (at > 0 && !has_sibling(all, at))
        at--;
    for (all->count--; at < all->count; at++)
        move_result(all, at, at + 1);
}

// It takes the children under its deepest point.
static void keep_outline(merger *all, const face *whole, const outline *corners) {
    vcni_fresh_manifold manifold = {.point_count = (uint32_t)corners->count};
    memcpy(manifold.normal, whole->leader->manifold.normal, sizeof manifold.normal);
    for (size_t i = 0; i < corners->count; i++) {
        const flat_point *corner = &corners->points[i];
        const vcni_fresh_manifold *source = &all->list->items[corner->manifold].manifold;
        memcpy(manifold.points[i], source->points[corner->point], sizeof manifold.points[i]);
        manifold.features[i] = source->features[corner->point];
        for (size_t other = 0; other < i; other++)
            if (manifold.features[other] == manifold.features[i])
                manifold.features[i]++, other = SIZE_MAX;
    }
    vcni_ground_manifold merged = all->list->items[corners->points[vcni_deepest_point(&manifold)].manifold];
    merged.manifold = manifold;
    keep(all, &merged, true);
}

// The depth that the corners give a point: that of their plane or line there, but no more than their own.
static double depth_at(const outline *corners, const flat_point *point) {
    const flat_point *a = &corners->points[0], *b = &corners->points[corners->count > 1];
    const flat_point *c = &corners->points[corners->count > 2 ? 2 : 0];
    double most = -INFINITY;
    for (size_t i = 0; i < corners->count; i++) {
        if (corners->points[i].x == point->x && corners->points[i].y == point->y)
            return corners->points[i].depth;
        most = vcni_greater(corners->points[i].depth, most);
    }
    double x = b->x - a->x, y = b->y - a->y, area = area_of(a, b, c), depth = most;
    if (area != 0)
        depth = (area_of(point, b, c) * a->depth + area_of(a, point, c) * b->depth +
                 area_of(a, b, point) * c->depth) /
                area;
    else if (x * x + y * y > 0)
        depth = a->depth + ((point->x - a->x) * x + (point->y - a->y) * y) / (x * x + y * y) *
                               ((double)b->depth - a->depth);
    return vcni_lesser(depth, most);
}

// Four corners of a part of a face need not hold its share of the whole's, but those in eight directions do.
static outline keep_rim(merger *all, const face *whole, double y) {
    outline corners = {4,
                       {farthest_along(whole, 1, y), farthest_along(whole, -y, 1),
                        farthest_along(whole, -1, -y), farthest_along(whole, y, -1)},
                       0};
    corners.slop = slop_of(whole, corners.points[0].x - corners.points[2].x);
    keep_outline(all, whole, &corners);
    return corners;
}

static void merge_face(merger *all, face *whole, bool is_last) {
    outline corners;
    if (is_last) {
        corners = outline_from(whole, farthest_along(whole, 1, 0));
        keep_outline(all, whole, &corners);
    } else {
        keep_rim(all, whole, 1);
        corners = keep_rim(all, whole, 0);
    }
    size_t count = 0, deepest = 0;
    for (size_t i = 0; i < whole->point_count; i++) {
        if (whole->points[i].depth <= depth_at(&corners, &whole->points[i]) + corners.slop)
            continue;
        whole->points[count] = whole->points[i];
        deepest = whole->points[count].depth > whole->points[deepest].depth ? count : deepest;
        count++;
    }
    whole->point_count = count;
    if (count) {
        corners = outline_from(whole, whole->points[deepest]);
        keep_outline(all, whole, &corners);
    }
}

// Whether the members are one child or shape against some children that do not abut.
static bool has_legs(const vcni_child_manifolds *list, const face *whole) {
    const uint32_t *first = list->items[whole->members[0]].compound.children;
    int side = first[0] == list->items[whole->members[1]].compound.children[0]; // Of the legs.
    const vcni_packed_shape *owner = side ? list->targets[whole->leader->target] : list->shape;
    for (size_t i = 0; i < whole->count; i++) {
        const uint32_t *own = list->items[whole->members[i]].compound.children;
        if (own[!side] != first[!side] || own[side] == VCN_NO_ID || list->are_merged[whole->members[i]])
            return false;
        for (size_t k = 0; k < i; k++)
            if (vcni_children_abut(owner, own[side], list->items[whole->members[k]].compound.children[side],
                                   list->collider->margin))
                return false;
    }
    return true;
}

static void keep_legs(merger *all, const face *whole) {
    outline corners = outline_from(whole, farthest_along(whole, 1, 0));
    for (size_t i = 0; i < whole->count; i++) {
        vcni_ground_manifold leg = all->list->items[whole->members[i]];
        unsigned mask = 0;
        for (size_t k = 0; k < corners.count; k++)
            mask |= (unsigned)(corners.points[k].manifold == whole->members[i]) << corners.points[k].point;
        keep_points(&leg.manifold, mask, corners.slop);
        keep(all, &leg, false);
    }
}

void vcni_merge_child_manifolds(vcni_child_manifolds *list, bool is_last) {
    merger all;
    all.list = list;
    all.count = 0;
    all.capacity = is_last ? VCN_MAX_MANIFOLDS : 2 * VCN_MAX_MANIFOLDS;
    float depths[VCNI_CHILD_MANIFOLDS];
    list_depths(list, depths);
    for (face next; take_face(list, depths, &next);) {
        if (next.count < 2)
            keep(&all, next.leader, list->are_merged[next.leader - list->items]);
        else if (list->count <= VCN_MAX_MANIFOLDS && next.count <= MAX_LEGS && has_legs(list, &next))
            keep_legs(&all, &next);
        else
            merge_face(&all, &next, is_last);
    }
    list->count = all.count;
    memcpy(list->items, all.results, all.count * sizeof *all.results);
    memcpy(list->are_merged, all.are_merged, all.count * sizeof *all.are_merged);
}
