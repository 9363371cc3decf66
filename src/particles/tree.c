// Fills the leaves of sorted particles, and joins them into a tree from the bottom up.
#include "particles/tree.h"

enum { LANES = 8, FEWEST_CHILDREN = 4 };

// How many particles ahead their positions are fetched, since the sorted order jumps about in the caller's.
enum { LOOK_AHEAD = 24 };

typedef struct filling {
    vcni_particle_tree *tree;
    const vcni_particle_step *step;
    const vcni_particle_set *set;
    bool ranks_by_place;
    vcni_leaf_shares shares;
} filling;

VCNI_ALWAYS_INLINE void bound_balls(vcni_particle_leaf *leaf, double balls[4][VCNI_LEAF_PARTICLES],
                                    bool has_radii) {
    double least = has_radii ? INFINITY : 0;
    double greatest = 0;
    for (size_t i = 0; i < leaf->count && has_radii; i++) {
        least = vcni_lesser(least, balls[3][i]);
        greatest = vcni_greater(greatest, balls[3][i]);
    }
    double min[3] = {INFINITY, INFINITY, INFINITY};
    double max[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < leaf->count; i++) {
        for (int c = 0; c < 3; c++) {
            double beyond = has_radii ? balls[3][i] - least : 0;
            min[c] = vcni_lesser(min[c], balls[c][i] - beyond);
            max[c] = vcni_greater(max[c], balls[c][i] + beyond);
        }
    }
    leaf->least_radius = least;
    leaf->greatest_radius = greatest;
    leaf->unit = greatest + VCNI_LEAST_DISTANCE;
    for (int c = 0; c < 3; c++) {
        leaf->center[c] = (min[c] + max[c]) / 2;
        leaf->half[c] = vcni_greater(max[c] - leaf->center[c], leaf->center[c] - min[c]);
        // Far from zero, adding a radius to a coordinate may lose some of it, or all.
        leaf->half[c] += vcni_lesser(VCNI_ROUNDING * (fabs(min[c]) + fabs(max[c])), greatest - least);
        leaf->unit = vcni_greater(leaf->unit, leaf->half[c]);
    }
}

static void fill_leaf(const filling *work, size_t index, size_t first, size_t count) {
    vcni_particle_tree *tree = work->tree;
    const vcni_particle_set set = *work->set;
    const uint32_t *ids = tree->ids.items + first;
    double balls[4][VCNI_LEAF_PARTICLES];
    uint32_t greatest_id = 0;
    for (size_t i = 0; i < count; i++) {
        if (first + i + LOOK_AHEAD < set.count)
            vcni_prefetch(set.positions + ids[i + LOOK_AHEAD] * set.stride);
        double position[3];
        vcni_wrapped_position(work->step, &set, ids[i], position);
        for (int c = 0; c < 3; c++)
            balls[c][i] = position[c];
        balls[3][i] = vcni_particle_radius(&set, ids[i]);
        greatest_id = ids[i] > greatest_id ? ids[i] : greatest_id;
    }
    vcni_particle_leaf leaf = {.first = (uint32_t)first, .count = (uint32_t)count};
    if (set.radii)
        bound_balls(&leaf, balls, true);
    else
        bound_balls(&leaf, balls, false);
    for (int c = 0; c < 3; c++) {
        double half = (leaf.half[c] + leaf.least_radius) * (1 + VCNI_ROUNDING);
        tree->bounds[c].items[index] = leaf.center[c] - half;
        tree->bounds[3 + c].items[index] = leaf.center[c] + half;
    }
    double scale = 1 / leaf.unit;
    for (int c = 0; c < (set.radii ? 4 : 3); c++) {
        float *column = tree->columns[c] + first;
        double center = c < 3 ? leaf.center[c] : 0;
        for (size_t i = 0; i < count; i++)
            column[i] = (float)((balls[c][i] - center) * scale);
    }
    tree->leaves.items[index] = leaf;
    tree->ranks.items[index] = work->ranks_by_place ? (uint32_t)index : greatest_id;
    tree->sizes.items[index] = tree->cuts.items[first];
}

static void fill_job(void *argument, size_t job) {
    const filling *work = argument;
    size_t first = work->shares.first_places[job];
    for (size_t leaf = work->shares.first_leaves[job]; leaf < work->shares.first_leaves[job + 1]; leaf++) {
        size_t end = first + 1;
        while (!work->tree->cuts.items[end])
            end++;
        fill_leaf(work, leaf, first, end - first);
        first = end;
    }
}

// A node ends at the highest cut that leaves it enough children, so that it seldom spans a jump of the order.
static size_t end_of_node(const uint8_t *cuts, size_t first, size_t level_end) {
    if (level_end - first <= LANES)
        return level_end;
    size_t end = first + FEWEST_CHILDREN;
    for (size_t i = end + 1; i <= first + LANES; i++)
        end = cuts[i] >= cuts[end] ? i : end;
    return end;
}

static void add_node(vcni_particle_tree *tree, size_t first, size_t end) {
    size_t node = tree->item_count++;
    for (int c = 0; c < 3; c++) {
        double *min = tree->bounds[c].items;
        double *max = tree->bounds[3 + c].items;
        double low = min[first];
        double high = max[first];
        for (size_t i = first + 1; i < end; i++) {
            low = vcni_lesser(low, min[i]);
            high = vcni_greater(high, max[i]);
        }
        min[node] = low;
        max[node] = high;
    }
    uint32_t rank = 0;
    for (size_t i = first; i < end; i++)
        rank = tree->ranks.items[i] > rank ? tree->ranks.items[i] : rank;
    tree->ranks.items[node] = rank;
    tree->children.items[node] = (uint32_t)first;
    tree->sizes.items[node] = tree->sizes.items[first];
}

static void add_levels(vcni_particle_tree *tree) {
    size_t first = 0;
    tree->item_count = tree->leaves.count;
    do {
        for (size_t level_end = tree->item_count; first < level_end;) {
            size_t end = end_of_node(tree->sizes.items, first, level_end);
            add_node(tree, first, end);
            first = end;
        }
    } while (tree->item_count - first > 1);
    size_t count = tree->item_count;
    tree->children.items[count] = (uint32_t)count - 1;
    for (size_t node = tree->leaves.count; node < count; node++)
        tree->sizes.items[node] = (uint8_t)(tree->children.items[node + 1] - tree->children.items[node]);
    memset(tree->ranks.items + count, 0, LANES * sizeof(uint32_t));
    for (int c = 0; c < 6; c++)
        memset(tree->bounds[c].items + count, 0, LANES * sizeof(double));
}

static bool reserve_places(vcni_particle_tree *tree, const vcni_particle_set *set, vcni_words *spare,
                           vcni_memory *memory) {
    size_t padded = set->count + VCNI_LEAF_PARTICLES;
    if (!VCNI_RESERVE_TIGHTLY(memory, &tree->ids, padded) ||
        !VCNI_RESERVE_TIGHTLY(memory, &tree->cuts, padded))
        return false;
    memset(tree->ids.items + set->count, 0, VCNI_LEAF_PARTICLES * sizeof(uint32_t));
    tree->cuts.items[set->count] = 1;
    size_t column_count = set->radii ? 4 : 3;
    uint32_t *words = vcni_take_words(spare, column_count * padded);
    if (!words && !VCNI_RESERVE_TIGHTLY(memory, &tree->own_columns, column_count * padded))
        return false;
    for (size_t c = 0; c < column_count; c++) {
        tree->columns[c] = (void *)((words ? words : tree->own_columns.items) + c * padded);
        memset(tree->columns[c] + set->count, 0, VCNI_LEAF_PARTICLES * sizeof(float));
    }
    return true;
}

static bool reserve_items(vcni_particle_tree *tree, size_t leaf_count, vcni_memory *memory) {
    size_t count = leaf_count + leaf_count / (FEWEST_CHILDREN - 1) + VCNI_PARTICLE_TREE_LEVELS + LANES;
    tree->leaves.count = 0;
    bool has_room = VCNI_RESIZE(memory, &tree->leaves, leaf_count) &&
                    VCNI_RESERVE(memory, &tree->ranks, count) &&
                    VCNI_RESERVE(memory, &tree->children, count) && VCNI_RESERVE(memory, &tree->sizes, count);
    for (int c = 0; c < 6; c++)
        has_room = has_room && VCNI_RESERVE(memory, &tree->bounds[c], count);
    return has_room;
}

bool vcni_particle_tree_build(vcni_particle_tree *tree, const vcni_particle_step *step, size_t side,
                              bool ranks_by_place, vcni_particle_settings *settings, vcni_words *spare) {
    filling work = {.tree = tree, .step = step, .set = &step->sets[side], .ranks_by_place = ranks_by_place};
    tree->leaves.count = tree->item_count = 0;
    if (work.set->count == 0)
        return true;
    if (!reserve_places(tree, work.set, spare, &settings->memory) ||
        !vcni_sort_into_leaves(tree, step, side, settings, &work.shares) ||
        !reserve_items(tree, work.shares.first_leaves[work.shares.job_count], &settings->memory))
        return false;
    vcni_run_jobs(&settings->tasks, fill_job, &work, work.shares.job_count);
    add_levels(tree);
    return true;
}

void vcni_particle_tree_free(vcni_particle_tree *tree, vcni_memory *memory) {
    VCNI_FREE(memory, &tree->ids);
    VCNI_FREE(memory, &tree->cuts);
    VCNI_FREE(memory, &tree->leaves);
    VCNI_FREE(memory, &tree->ranks);
    VCNI_FREE(memory, &tree->children);
    VCNI_FREE(memory, &tree->sizes);
    VCNI_FREE(memory, &tree->buckets);
    VCNI_FREE(memory, &tree->runs);
    VCNI_FREE(memory, &tree->own_columns);
    for (int c = 0; c < 6; c++)
        VCNI_FREE(memory, &tree->bounds[c]);
}
