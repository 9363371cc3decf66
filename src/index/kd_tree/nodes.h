// A kd-tree is a few static trees, its parts, whose greatest sizes grow sixteenfold from one to the next.
// New points are merged with the small parts, as in the logarithmic method of Bentley and Saxe (1980).
//
// A part has no links. Its leaves are level 0, and the children of node i are 8i to 8i + 7 one level down.
// Each node holds the tight boxes of its children. A removed point leaves a hole: a tombstone at infinity.
#ifndef VICINAL_INDEX_KD_TREE_NODES_H
#define VICINAL_INDEX_KD_TREE_NODES_H

#include <math.h>

#include <vicinal/index_kd_tree.h>

#include "base/compiler.h"
#include "base/error.h"
#include "base/numbers.h"
#include "bvh/inputs.h"
#include "index/id_table.h"

// Larger leaves cost more distances, and smaller ones more nodes and more mispredicted branches.
enum { VCNI_KD_LEAF = 32, VCNI_KD_WIDTH = 8, VCNI_KD_PARTS = VCNI_KD_WIDTH, VCNI_KD_MAX_LEVELS = 10 };

// Where this is a constant, inlining gives a path of its own for those dimensions and that precision.
typedef struct vcni_kd_layout {
    size_t dimensions;
    size_t size; // Of a coordinate.
} vcni_kd_layout;

typedef struct vcni_kd_part {
    char *levels[VCNI_KD_MAX_LEVELS]; // One block, which starts with the leaves. NULL in an empty part.
    size_t root_level;
    size_t leaf_count, count, bytes;
} vcni_kd_part;

struct vcn_kd_tree {
    vcni_kd_layout layout;
    const struct vcni_kd_kernels *kernels;
    char *top;                         // A node whose children are the parts.
    vcni_kd_part parts[VCNI_KD_PARTS]; // The one that may be largest comes first.
    vcni_id_table ids;
    double periods[VCN_KD_TREE_MAX_DIMENSIONS]; // 0 for an axis that does not wrap.
    bool is_periodic;                           // Some axis does.
    uint64_t version;                           // Counts changes, for cursors.
    vcn_simd simd;
    vcn_tasks tasks;
    vcni_memory memory;
};

// A leaf is a row of coordinates for each axis, then a row of ids. A node is two rows for each axis, the
// least and the greatest coordinates below its children, then their lowest ids, then their counts of points.

static inline size_t vcni_kd_point_size(vcni_kd_layout layout) {
    return layout.dimensions * layout.size;
}

// A record is a point followed by its id, with no alignment.
static inline size_t vcni_kd_record_size(vcni_kd_layout layout) {
    return vcni_kd_point_size(layout) + sizeof(uint32_t);
}

static inline size_t vcni_kd_node_size(vcni_kd_layout layout) {
    return vcni_kd_record_size(layout) * 2 * VCNI_KD_WIDTH;
}

static inline char *vcni_kd_leaf(vcni_kd_layout layout, const vcni_kd_part *part, size_t index) {
    return part->levels[0] + index * VCNI_KD_LEAF * vcni_kd_record_size(layout);
}

static inline char *vcni_kd_node(vcni_kd_layout layout, const vcni_kd_part *part, size_t level,
                                 size_t index) {
    return part->levels[level] + index * vcni_kd_node_size(layout);
}

static inline uint32_t *vcni_kd_leaf_ids(vcni_kd_layout layout, const char *leaf) {
    return (uint32_t *)(leaf + VCNI_KD_LEAF * vcni_kd_point_size(layout));
}

static inline uint32_t *vcni_kd_lowest_ids(vcni_kd_layout layout, const char *node) {
    return (uint32_t *)(node + 2 * VCNI_KD_WIDTH * vcni_kd_point_size(layout));
}

static inline uint32_t *vcni_kd_counts(vcni_kd_layout layout, const char *node) {
    return vcni_kd_lowest_ids(layout, node) + VCNI_KD_WIDTH;
}

// These three give the index of a coordinate in a leaf or a node.

static inline size_t vcni_kd_at(size_t axis, size_t lane) {
    return axis * VCNI_KD_LEAF + lane;
}

static inline size_t vcni_kd_min_at(size_t axis, size_t lane) {
    return 2 * axis * VCNI_KD_WIDTH + lane;
}

static inline size_t vcni_kd_max_at(size_t axis, size_t lane) {
    return vcni_kd_min_at(axis, lane) + VCNI_KD_WIDTH;
}

static inline double vcni_kd_get(vcni_kd_layout layout, const void *coordinates, size_t index) {
    if (layout.size == sizeof(float)) {
        float narrow;
        memcpy(&narrow, (const char *)coordinates + index * sizeof narrow, sizeof narrow);
        return narrow;
    }
    double value;
    memcpy(&value, (const char *)coordinates + index * sizeof value, sizeof value);
    return value;
}

static inline void vcni_kd_set(vcni_kd_layout layout, void *coordinates, size_t index, double value) {
    if (layout.size == sizeof(float)) {
        float narrow = (float)value;
        memcpy((char *)coordinates + index * sizeof narrow, &narrow, sizeof narrow);
    } else {
        memcpy((char *)coordinates + index * sizeof value, &value, sizeof value);
    }
}

static inline uint32_t vcni_kd_record_id(vcni_kd_layout layout, const char *record) {
    uint32_t id;
    memcpy(&id, record + vcni_kd_point_size(layout), sizeof id);
    return id;
}

static inline void vcni_kd_read_point(vcni_kd_layout layout, const char *leaf, size_t lane, void *point) {
    for (size_t axis = 0; axis < layout.dimensions; axis++)
        vcni_kd_set(layout, point, axis, vcni_kd_get(layout, leaf, vcni_kd_at(axis, lane)));
}

// A NULL point makes a hole, whose id is VCN_NO_ID.
static inline void vcni_kd_write_point(vcni_kd_layout layout, char *leaf, size_t lane, const void *point,
                                       uint32_t id) {
    for (size_t axis = 0; axis < layout.dimensions; axis++)
        vcni_kd_set(layout, leaf, vcni_kd_at(axis, lane),
                    point ? vcni_kd_get(layout, point, axis) : INFINITY);
    vcni_kd_leaf_ids(layout, leaf)[lane] = id;
}

// Each part has a stretch of the places in the id table, as long as the most points it may hold.

static inline size_t vcni_kd_capacity(size_t part) {
    return part ? (size_t)VCNI_KD_LEAF << 4 * (VCNI_KD_PARTS - 1 - part) : VCN_KD_TREE_MAX_POINTS;
}

// The sum of the capacities of the smaller parts, which is a hexadecimal 1 for each.
static inline uint32_t vcni_kd_first_place(size_t part) {
    return (0x01111111U >> 4 * part) * VCNI_KD_LEAF;
}

typedef struct vcni_kd_slot {
    size_t part, leaf, lane;
} vcni_kd_slot;

static inline vcni_kd_slot vcni_kd_slot_at(uint32_t place) {
    size_t part = 0;
    while (place < vcni_kd_first_place(part))
        part++;
    size_t slot = place - vcni_kd_first_place(part);
    return (vcni_kd_slot){part, slot / VCNI_KD_LEAF, slot % VCNI_KD_LEAF};
}

// NULL, or words that end a sentence about the point.
static inline const char *vcni_kd_point_fault(vcni_kd_layout layout, const void *point) {
    for (size_t axis = 0; axis < layout.dimensions; axis++) {
        double value = vcni_kd_get(layout, point, axis);
        if (!(fabs(value) <= VCN_INDEX_MAX_COORDINATE))
            return isfinite(value) ? "has a coordinate beyond VCN_INDEX_MAX_COORDINATE, 1e150"
                                   : "has a coordinate that is NaN or infinite";
    }
    return NULL;
}

// Replaces a stride of 0, and checks each point. Errors call a point by `noun`.
static inline vcn_status vcni_kd_check_points(vcni_kd_layout layout, const void *points, size_t *stride,
                                              size_t count, const char *noun, vcn_error *error) {
    if (!points && count)
        return vcni_fail_null(error, "points");
    if (vcni_check_aligned_stride(stride, vcni_kd_point_size(layout), layout.size, error))
        return VCN_ERROR_ARGUMENT;
    for (size_t i = 0; i < count; i++) {
        const char *fault = vcni_kd_point_fault(layout, (const char *)points + i * *stride);
        if (fault)
            return vcni_fail(error, VCN_ERROR_GEOMETRY, i, "%s %zu %s.", noun, i, fault);
    }
    return VCN_OK;
}

#endif
