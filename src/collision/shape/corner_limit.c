// Chooses the corners of a hull that matter most: again and again the one farthest from the hull of those
// chosen so far.
//
// As that hull grows, distances only shrink. So the corners wait in a heap under the distances that they last
// had, and only the top one is measured anew, by GJK. Ties go by the corners' numbers, which the order of the
// points does not change.
#include "base/heap.h"
#include "collision/convex/convex.h"
#include "collision/shape/hull.h"
#include "geometry/orientation.h"

// The chosen corners are too flat if one of the others is this many times as far from their plane.
static const double FLATTENING = 4;

typedef struct candidate {
    double distance;
    uint32_t corner;
    uint32_t chosen_count; // When the distance was measured.
} candidate;

typedef struct choice {
    const vcn_hull *full;
    vcn_hull chosen; // Only its bounds and corners, which is all that GJK needs.
    candidate *heap;
    size_t count;
} choice;

static bool matters_less(const void *first, const void *second) {
    const candidate *a = first, *b = second;
    return a->distance != b->distance ? a->distance < b->distance : a->corner > b->corner;
}

static const vcni_heap_order ORDER = {sizeof(candidate), matters_less};

static void choose(choice *work, uint32_t corner) {
    memcpy(work->chosen.corners[work->chosen.corner_count++], work->full->corners[corner], sizeof(float[3]));
}

static candidate measure(const choice *work, uint32_t corner) {
    vcni_convex point = {.core = VCNI_CORE_POINT, .origin = vcni_vec_of(work->full->corners[corner])};
    vcni_convex hull = {
        .core = VCNI_CORE_HULL, .vectors = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, .hull = &work->chosen};
    return (candidate){vcni_convex_distance(&point, &hull, INFINITY).distance, corner,
                       (uint32_t)work->chosen.corner_count};
}

static candidate find_farthest(choice *work) {
    while (work->heap[0].chosen_count != work->chosen.corner_count) {
        candidate top = measure(work, work->heap[0].corner);
        vcni_heap_replace(ORDER, work->heap, work->count, 0, &top);
    }
    return work->heap[0];
}

static void choose_top(choice *work) {
    choose(work, work->heap[0].corner);
    candidate last = work->heap[--work->count];
    vcni_heap_replace(ORDER, work->heap, work->count, 0, &last);
}

// The first is the one farthest from the middle.
static void choose_first(choice *work) {
    const vcn_box *bounds = &work->full->bounds;
    vcni_vec middle = vcni_times(vcni_add(vcni_vec_of(bounds->min), vcni_vec_of(bounds->max)), 0.5);
    for (uint32_t i = 0; i < work->count; i++)
        work->heap[i] = (candidate){vcni_length(vcni_sub(vcni_vec_of(work->full->corners[i]), middle)), i, 0};
    vcni_heap_make(ORDER, work->heap, work->count, &(candidate){0});
    choose_top(work);
    for (size_t i = 0; i < work->count; i++)
        work->heap[i] = measure(work, work->heap[i].corner);
    vcni_heap_make(ORDER, work->heap, work->count, &(candidate){0});
}

// The corner of `hull` that is farthest from the plane of `base`, or the first if all lie in it.
static candidate find_highest(const vcn_hull *hull, const vcni_triangle *base) {
    vcni_vec normal = vcni_triangle_unit_normal(base);
    candidate highest = {0};
    for (uint32_t i = 0; i < hull->corner_count; i++) {
        const float *corner = hull->corners[i];
        double height = fabs(vcni_dot(vcni_sub(vcni_vec_of(corner), vcni_vec_of(base->corners[0])), normal));
        if (height > highest.distance &&
            vcni_orient_3d(base->corners[0], base->corners[1], base->corners[2], corner) != 0)
            highest = (candidate){height, i, 0};
    }
    return highest;
}

// A thin solid would lose its thickness, and with that its volume. The last corner then goes to keeping it.
static void choose_last(choice *work) {
    vcni_triangle base;
    memcpy(base.corners, work->chosen.corners, sizeof base.corners);
    candidate highest = find_highest(work->full, &base);
    choose(work, find_farthest(work).corner);
    if (highest.distance > FLATTENING * find_highest(&work->chosen, &base).distance) {
        work->chosen.corner_count--;
        choose(work, highest.corner);
    }
}

bool vcni_hull_choose_corners(const vcn_hull *full, vcni_memory *memory, float (*corners)[3], size_t count,
                              float *deviation) {
    choice work = {full, {.bounds = full->bounds, .corners = corners}, NULL, full->corner_count};
    if (!VCNI_ALLOCATE(memory, &work.heap, full->corner_count))
        return false;
    choose_first(&work);
    while (work.chosen.corner_count + 1 < count) {
        find_farthest(&work);
        choose_top(&work);
    }
    choose_last(&work);
    // Rounded up, and beyond what GJK takes for touching.
    double size = vcni_size(vcni_vec_of(full->bounds.min)) + vcni_size(vcni_vec_of(full->bounds.max));
    *deviation = (float)(find_farthest(&work).distance * (1 + 0x1p-23) + 0x1p-42 * size + FLT_TRUE_MIN);
    VCNI_RELEASE(memory, work.heap, full->corner_count);
    return true;
}
