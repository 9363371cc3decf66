// Lists the triangles that meet, between two meshes or within one.
#include <vicinal/collision_clash.h>

#include "base/float_guard.h"
#include "base/heap.h"
#include "collision/mesh_pair/mesh_pair.h"
#include "geometry/triangle_pair.h"

typedef struct pair_list {
    vcni_pair_walk walk;
    vcn_triangle_pair *pairs;
    size_t capacity, count;
} pair_list;

static void append(pair_list *list, uint32_t a, uint32_t b) {
    if (list->count < list->capacity)
        list->pairs[list->count] = (vcn_triangle_pair){a, b};
    list->count += list->count < SIZE_MAX;
}

static void list_between(vcni_pair_walk *walk, const uint32_t ids[2], const vcni_triangle triangles[2]) {
    if (vcni_triangles_meet(&triangles[0], &triangles[1]))
        append((pair_list *)walk, ids[0], ids[1]);
}

static void list_within(vcni_pair_walk *walk, const uint32_t ids[2], const vcni_triangle triangles[2]) {
    if (vcni_triangles_meet_beyond_shared(&triangles[0], &triangles[1]))
        append((pair_list *)walk, ids[ids[1] < ids[0]], ids[ids[0] < ids[1]]);
}

static uint64_t key_of(const vcn_triangle_pair *pair) {
    return (uint64_t)pair->a << 32 | pair->b;
}

static inline bool precedes(const void *a, const void *b) {
    return key_of(a) < key_of(b);
}

// Heapsort, since `qsort` may allocate.
static void sort_pairs(vcn_triangle_pair *pairs, size_t count) {
    const vcni_heap_order order = {sizeof *pairs, precedes};
    vcn_triangle_pair spare;
    vcni_heap_make(order, pairs, count, &spare);
    vcni_heap_sort(order, pairs, count, &spare);
}

static vcn_status finish(const pair_list *list, size_t *count) {
    *count = list->count;
    if (list->count > list->capacity)
        return VCN_ERROR_BUFFER;
    sort_pairs(list->pairs, list->count);
    return VCN_OK;
}

static vcn_status check(const vcn_shape *shape, const pair_list *list, const size_t *count) {
    if (!count || (!list->pairs && list->capacity) || !shape || !vcni_is_known_kind(shape->kind) ||
        !vcni_is_surface(shape->kind))
        return VCN_ERROR_ARGUMENT;
    return vcn_shape_check(shape, NULL);
}

vcn_status vcn_shape_intersections(const vcn_shape *a, const vcn_shape *b, vcn_triangle_pair *pairs,
                                   size_t capacity, size_t *count) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_shape_intersections(a, b, pairs, capacity, count));
    pair_list list = {{0, list_between}, pairs, capacity, 0};
    vcn_status status = check(a, &list, count);
    if (status == VCN_OK)
        status = check(b, &list, count);
    if (status != VCN_OK)
        return status;
    vcni_walk_mesh_pair(a, b, &list.walk);
    return finish(&list, count);
}

vcn_status vcn_shape_self_intersections(const vcn_shape *shape, vcn_triangle_pair *pairs, size_t capacity,
                                        size_t *count) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_shape_self_intersections(shape, pairs, capacity, count));
    pair_list list = {{0, list_within}, pairs, capacity, 0};
    vcn_status status = check(shape, &list, count);
    if (status != VCN_OK)
        return status;
    vcni_walk_mesh_self(shape, &list.walk);
    return finish(&list, count);
}
