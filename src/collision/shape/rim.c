// Finds whether a hull is flat, and if so its rim, by Andrew's monotone chain.
//
// Points of a slanted plane are not exactly in one once they are rounded. Their hull is then a sliver with
// corners on its two faces, which the rim leaves out.
#include "base/heap.h"
#include "base/numbers.h"
#include "collision/shape/hull.h"

// A hull is flat to within this share of its coordinates.
static const double ROUNDING = 0x1p-22;

// And it is never flat if it is thicker than this share of its width.
static const double MAX_THICKNESS = 0x1p-10;

typedef struct flat_corner {
    double x, y;
    uint32_t number;
} flat_corner;

static bool precedes(const void *first, const void *second) {
    const flat_corner *a = first, *b = second;
    return a->x != b->x ? a->x < b->x : a->y != b->y ? a->y < b->y : a->number < b->number;
}

static const vcni_heap_order ORDER = {sizeof(flat_corner), precedes};

static vcni_vec offset_of(const vcn_hull *hull, size_t corner) {
    return vcni_sub(vcni_vec_of(hull->corners[corner]), vcni_vec_of(hull->corners[0]));
}

// The longest offset from the first corner, without its part along `line`.
static vcni_vec farthest_across(const vcn_hull *hull, vcni_vec line) {
    vcni_vec farthest = {0, 0, 0};
    for (size_t i = 1; i < hull->corner_count; i++) {
        vcni_vec offset = vcni_across(offset_of(hull, i), line);
        farthest = vcni_dot(offset, offset) > vcni_dot(farthest, farthest) ? offset : farthest;
    }
    return farthest;
}

static bool is_flat(const vcn_hull *hull, const vcni_vec axes[2]) {
    vcni_vec normal = vcni_unit(vcni_cross(axes[0], axes[1]));
    float largest[3];
    for (int axis = 0; axis < 3; axis++)
        largest[axis] = vcni_max(-hull->bounds.min[axis], hull->bounds.max[axis]);
    double tolerance = vcni_lesser(ROUNDING * vcni_dot(vcni_abs(normal), vcni_vec_of(largest)),
                                   MAX_THICKNESS * vcni_length(axes[1]));
    for (size_t i = 1; i < hull->corner_count && hull->corner_count > 3; i++)
        if (fabs(vcni_dot(offset_of(hull, i), normal)) > tolerance)
            return false;
    return true;
}

static bool turns_left(const flat_corner *a, const flat_corner *b, const flat_corner *c) {
    return (b->x - a->x) * (c->y - a->y) > (b->y - a->y) * (c->x - a->x);
}

// `chain` has room for twice `count`, which is at least 2. Returns its length.
static size_t wrap(const flat_corner *sorted, size_t count, uint32_t *chain) {
    size_t length = 0;
    for (size_t step = 0, base = 1; step < 2 * count - 1; step++) {
        base = step == count ? length : base;
        size_t i = step < count ? step : 2 * count - 2 - step;
        while (length > base &&
               !turns_left(&sorted[chain[length - 2]], &sorted[chain[length - 1]], &sorted[i]))
            length--;
        chain[length++] = (uint32_t)i;
    }
    return vcni_min_size(length - 1, count);
}

static bool order_corners(vcn_hull *hull) {
    vcni_rim *rim = &hull->rim;
    size_t count = hull->corner_count;
    flat_corner *sorted = NULL, spare;
    uint32_t *chain = NULL;
    bool has_room =
        VCNI_ALLOCATE(&hull->memory, &sorted, count) && VCNI_ALLOCATE(&hull->memory, &chain, 2 * count);
    if (has_room) {
        for (uint32_t i = 0; i < count; i++)
            sorted[i] = (flat_corner){vcni_dot(offset_of(hull, i), rim->axes[0]),
                                      vcni_dot(offset_of(hull, i), rim->axes[1]), i};
        vcni_heap_make(ORDER, sorted, count, &spare);
        vcni_heap_sort(ORDER, sorted, count, &spare);
        rim->count = count > 1 ? (uint32_t)wrap(sorted, count, chain) : 1;
        for (size_t i = 0; i < rim->count; i++)
            rim->corners[i] = count > 1 ? sorted[chain[i]].number : 0;
    }
    VCNI_RELEASE(&hull->memory, sorted, count);
    VCNI_RELEASE(&hull->memory, chain, 2 * count);
    return has_room;
}

static void fill_polygon(vcn_hull *hull) {
    vcni_rim *rim = &hull->rim;
    if (hull->bounds.min[2] != 0 || hull->bounds.max[2] != 0 || rim->count > VCNI_LANE_CORNERS)
        return;
    rim->polygon.count = rim->count;
    for (size_t i = 0; i < VCNI_LANE_CORNERS; i++) {
        const float *corner = hull->corners[rim->corners[i < rim->count ? i : 0]];
        rim->polygon.x[i] = corner[0];
        rim->polygon.y[i] = corner[1];
    }
}

bool vcni_hull_find_rim(vcn_hull *hull) {
    vcni_vec axes[2] = {farthest_across(hull, (vcni_vec){0, 0, 0})};
    axes[1] = hull->corner_count > 2 ? farthest_across(hull, axes[0]) : (vcni_vec){0, 0, 0};
    if (!is_flat(hull, axes))
        return true;
    vcni_rim *rim = &hull->rim;
    rim->axes[0] = vcni_times(axes[0], 0.5);
    rim->axes[1] = vcni_times(axes[1], vcni_cross(axes[0], axes[1]).z < 0 ? -0.5 : 0.5);
    if (!VCNI_ALLOCATE(&hull->memory, &rim->corners, hull->corner_count) || !order_corners(hull))
        return false;
    for (size_t i = 0; i < rim->count; i++)
        rim->middle = vcni_add(rim->middle, vcni_vec_of(hull->corners[rim->corners[i]]));
    rim->middle = vcni_times(rim->middle, 1.0 / rim->count);
    fill_polygon(hull);
    return true;
}

void vcni_hull_release_rim(vcn_hull *hull) {
    VCNI_RELEASE(&hull->memory, hull->rim.corners, hull->corner_count);
}
