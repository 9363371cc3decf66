// One static kd-tree, a part of the whole: its memory, its nodes and its build.
//
// The build halves the records along their widest axis (Friedman, Bentley and Finkel, 1977). A cut goes by
// rank, at a power of two of leaves, so the shape of a part depends on its size alone. Ties are cut by id, so
// that a search among copies of a point meets the lowest ids first.
#include "index/kd_tree/part.h"

#include "base/jobs.h"
#include "base/partition.h"
#include "index/kd_tree/kernels.h"

static void clear_lane(vcni_kd_layout layout, char *node, size_t lane) {
    for (size_t axis = 0; axis < layout.dimensions; axis++) {
        vcni_kd_set(layout, node, vcni_kd_min_at(axis, lane), INFINITY);
        vcni_kd_set(layout, node, vcni_kd_max_at(axis, lane), -INFINITY);
    }
    vcni_kd_lowest_ids(layout, node)[lane] = VCN_NO_ID;
    vcni_kd_counts(layout, node)[lane] = 0;
}

void vcni_kd_clear_node(vcni_kd_layout layout, char *node) {
    for (size_t lane = 0; lane < VCNI_KD_WIDTH; lane++)
        clear_lane(layout, node, lane);
}

bool vcni_kd_part_allocate(vcn_kd_tree *tree, vcni_kd_part *part, size_t count) {
    vcni_kd_layout layout = tree->layout;
    if (count > SIZE_MAX / 2 / vcni_kd_record_size(layout))
        return false;
    *part = (vcni_kd_part){.leaf_count = vcni_divide_up(count, VCNI_KD_LEAF), .count = count};
    size_t starts[VCNI_KD_MAX_LEVELS] = {0};
    part->bytes = part->leaf_count * VCNI_KD_LEAF * vcni_kd_record_size(layout);
    while (vcni_kd_level_size(part, part->root_level) > 1) {
        starts[++part->root_level] = part->bytes;
        part->bytes += vcni_kd_level_size(part, part->root_level) * vcni_kd_node_size(layout);
    }
    char *block = vcni_allocate(&tree->memory, part->bytes);
    if (!block)
        return false;
    for (size_t level = 0; level <= part->root_level; level++) {
        part->levels[level] = block + starts[level];
        if (level > 0) // Only the last node can lack children.
            vcni_kd_clear_node(layout,
                               vcni_kd_node(layout, part, level, vcni_kd_level_size(part, level) - 1));
    }
    return true;
}

void vcni_kd_part_free(vcn_kd_tree *tree, size_t part) {
    vcni_release(&tree->memory, tree->parts[part].levels[0], tree->parts[part].bytes);
    tree->parts[part] = (vcni_kd_part){0};
    clear_lane(tree->layout, tree->top, part);
}

char *vcni_kd_part_list(const vcn_kd_tree *tree, size_t part, char *records) {
    vcni_kd_layout layout = tree->layout;
    for (size_t index = 0; index < tree->parts[part].leaf_count; index++) {
        const char *leaf = vcni_kd_leaf(layout, &tree->parts[part], index);
        const uint32_t *ids = vcni_kd_leaf_ids(layout, leaf);
        for (size_t lane = 0; lane < VCNI_KD_LEAF; lane++) {
            if (ids[lane] == VCN_NO_ID)
                continue;
            vcni_kd_read_point(layout, leaf, lane, records);
            memcpy(records + vcni_kd_point_size(layout), &ids[lane], sizeof *ids);
            records += vcni_kd_record_size(layout);
        }
    }
    return records;
}

// Updates what its parent says of one leaf or node.
static void fit(vcn_kd_tree *tree, size_t part, size_t level, size_t index) {
    const vcni_kd_part *at = &tree->parts[part];
    bool is_root = level == at->root_level;
    char *parent = is_root ? tree->top : vcni_kd_node(tree->layout, at, level + 1, index / VCNI_KD_WIDTH);
    size_t lane = is_root ? part : index % VCNI_KD_WIDTH;
    if (level == 0)
        tree->kernels->fit_leaf(tree->layout, vcni_kd_leaf(tree->layout, at, index), parent, lane);
    else
        tree->kernels->fit_node(tree->layout, vcni_kd_node(tree->layout, at, level, index), parent, lane);
}

// Updates all above the leaves' parents.
static void fit_nodes(vcn_kd_tree *tree, size_t part) {
    for (size_t level = 1; level <= tree->parts[part].root_level; level++)
        for (size_t index = 0; index < vcni_kd_level_size(&tree->parts[part], level); index++)
            fit(tree, part, level, index);
}

void vcni_kd_part_refit(vcn_kd_tree *tree, size_t part, size_t leaf) {
    for (size_t level = 0; level <= tree->parts[part].root_level; level++)
        fit(tree, part, level, leaf >> 3 * level);
}

enum { POINTS_PER_JOB = 4096, AXIS_SAMPLES = 64, MAX_PIVOT_SAMPLES = 63 };

// After this many passes' worth of sampled pivots, a selection halves the range of keys, which takes at most
// 96 more passes whatever the input.
enum { SAMPLED_PASSES = 8 };

// An integer that sorts as the coordinate does. The axis after the last stands for the id.
VCNI_ALWAYS_INLINE uint64_t key_of(vcni_kd_layout layout, const char *record, size_t axis) {
    if (axis == layout.dimensions)
        return vcni_kd_record_id(layout, record);
    if (layout.size == sizeof(float))
        return vcni_float_order((float)vcni_kd_get(layout, record, axis));
    return vcni_double_order(vcni_kd_get(layout, record, axis));
}

// Some record of the `sample`th of equal stretches. Even steps would fall in with the rows of a lattice.
static size_t sample_at(size_t sample, size_t step) {
    return sample * step + (size_t)((uint64_t)(uint32_t)((sample + step) * 0x9e3779b1U) * step >> 32);
}

// Looks at one record in `step`. Gives the axis of the id if those are all one point.
VCNI_ALWAYS_INLINE size_t widest_axis(vcni_kd_layout layout, const char *records, size_t count, size_t step) {
    double min[VCN_KD_TREE_MAX_DIMENSIONS];
    double max[VCN_KD_TREE_MAX_DIMENSIONS];
    for (size_t axis = 0; axis < layout.dimensions; axis++)
        min[axis] = max[axis] = vcni_kd_get(layout, records, axis);
    for (size_t sample = 0; sample < count / step; sample++) {
        const char *record = records + sample_at(sample, step) * vcni_kd_record_size(layout);
        for (size_t axis = 0; axis < layout.dimensions; axis++) {
            double value = vcni_kd_get(layout, record, axis);
            min[axis] = min[axis] < value ? min[axis] : value;
            max[axis] = max[axis] > value ? max[axis] : value;
        }
    }
    size_t widest = layout.dimensions;
    double width = 0;
    for (size_t axis = 0; axis < layout.dimensions; axis++) {
        if (max[axis] - min[axis] > width) {
            width = max[axis] - min[axis];
            widest = axis;
        }
    }
    return widest;
}

// A key that about `rank` records lie below.
VCNI_ALWAYS_INLINE uint64_t sample_pivot(vcni_kd_layout layout, const char *records, size_t count,
                                         size_t rank, size_t axis) {
    size_t sample_count = count > 4096 ? MAX_PIVOT_SAMPLES : count > 256 ? 15 : count > 8 ? 3 : 1;
    uint64_t keys[MAX_PIVOT_SAMPLES];
    for (size_t sample = 0; sample < sample_count; sample++) {
        size_t index = sample_at(sample, count / sample_count);
        vcni_add_sample(keys, sample, key_of(layout, records + index * vcni_kd_record_size(layout), axis));
    }
    return keys[(uint64_t)rank * sample_count / count];
}

typedef struct split_plane {
    vcni_kd_layout layout;
    size_t axis;
    uint64_t key;
} split_plane;

static inline bool is_below(const void *record, const void *pivot) {
    const split_plane *plane = pivot;
    return key_of(plane->layout, record, plane->axis) < plane->key;
}

// Quickselect: moves to the front the `rank` records that lie lowest along the widest axis.
VCNI_ALWAYS_INLINE void cut_as(vcni_kd_layout layout, char *records, size_t count, size_t rank) {
    size_t axis = widest_axis(layout, records, count, vcni_divide_up(count, AXIS_SAMPLES));
    if (axis == layout.dimensions)
        axis = widest_axis(layout, records, count, 1);
    uint64_t lowest = 0;
    uint64_t highest = UINT64_MAX;
    int64_t budget = SAMPLED_PASSES * (int64_t)count;
    while (count > 1 && rank > 0 && rank < count && lowest < highest) {
        uint64_t pivot =
            budget > 0 ? sample_pivot(layout, records, count, rank, axis) : highest - (highest - lowest) / 2;
        pivot += pivot == lowest;
        budget -= (int64_t)count;
        size_t below = vcni_partition(records, count, vcni_kd_record_size(layout), is_below,
                                      &(split_plane){layout, axis, pivot});
        if (rank < below) {
            count = below;
            highest = pivot - 1;
        } else {
            records += below * vcni_kd_record_size(layout);
            count -= below;
            rank -= below;
            lowest = pivot;
        }
        if (lowest == highest && axis < layout.dimensions) { // All that remain are tied.
            axis = layout.dimensions;
            lowest = 0;
            highest = UINT32_MAX;
        }
    }
}

typedef struct build {
    vcn_kd_tree *tree;
    size_t part;
    char *records;
    size_t span; // The records of each job: a power of two of leaves.
} build;

static void cut(const build *work, size_t first, size_t span) {
    vcni_kd_layout layout = work->tree->layout;
    size_t count = vcni_min_size(span, work->tree->parts[work->part].count - first);
    char *records = work->records + first * vcni_kd_record_size(layout);
    if (count <= span / 2)
        return;
    if (layout.size == sizeof(float) && layout.dimensions == 3)
        cut_as((vcni_kd_layout){3, sizeof(float)}, records, count, span / 2);
    else if (layout.size == sizeof(float) && layout.dimensions == 2)
        cut_as((vcni_kd_layout){2, sizeof(float)}, records, count, span / 2);
    else if (layout.dimensions == 3)
        cut_as((vcni_kd_layout){3, sizeof(double)}, records, count, span / 2);
    else if (layout.dimensions == 2)
        cut_as((vcni_kd_layout){2, sizeof(double)}, records, count, span / 2);
    else
        cut_as(layout, records, count, span / 2);
}

static void fill_leaf(const build *work, size_t first) {
    vcn_kd_tree *tree = work->tree;
    vcni_kd_layout layout = tree->layout;
    char *leaf = vcni_kd_leaf(layout, &tree->parts[work->part], first / VCNI_KD_LEAF);
    size_t count = vcni_min_size(VCNI_KD_LEAF, tree->parts[work->part].count - first);
    for (size_t lane = 0; lane < count; lane++) {
        const char *record = work->records + (first + lane) * vcni_kd_record_size(layout);
        uint32_t id = vcni_kd_record_id(layout, record);
        vcni_kd_write_point(layout, leaf, lane, record, id);
        vcni_id_move(&tree->ids, id, vcni_kd_first_place(work->part) + (uint32_t)(first + lane));
    }
    for (size_t lane = count; lane < VCNI_KD_LEAF; lane++)
        vcni_kd_write_point(layout, leaf, lane, NULL, VCN_NO_ID);
    fit(tree, work->part, 0, first / VCNI_KD_LEAF);
}

static void finish(const build *work, size_t first, size_t span) {
    if (first >= work->tree->parts[work->part].count)
        return;
    if (span == VCNI_KD_LEAF) {
        fill_leaf(work, first);
        return;
    }
    cut(work, first, span);
    finish(work, first, span / 2);
    finish(work, first + span / 2, span / 2);
}

static void cut_job(void *argument, size_t job) {
    const build *work = argument;
    cut(work, job * work->span, work->span);
}

static void finish_job(void *argument, size_t job) {
    const build *work = argument;
    finish(work, job * work->span, work->span);
}

void vcni_kd_part_build(vcn_kd_tree *tree, size_t part, char *records) {
    size_t count = tree->parts[part].count;
    build work = {.tree = tree, .part = part, .span = VCNI_KD_LEAF};
    work.records = records;
    while (work.span < count)
        work.span *= 2;
    size_t job_count = vcni_job_count(&tree->tasks, count, POINTS_PER_JOB);
    for (; vcni_divide_up(count, work.span) < job_count; work.span /= 2)
        vcni_run_jobs(&tree->tasks, cut_job, &work, vcni_divide_up(count, work.span));
    vcni_run_jobs(&tree->tasks, finish_job, &work, vcni_divide_up(count, work.span));
    fit_nodes(tree, part);
}
