// Top-down building. A node takes as few children as can hold its points, and shares them evenly by halving
// its range up to three times. The shape thus follows from the count alone.
#include "bvh/build.h"

#include "base/jobs.h"
#include "bvh/kernels.h"

enum { POINTS_PER_JOB = 4096 };

static size_t capacity_at(const vcni_build *build, unsigned height) {
    return (size_t)VCNI_LANES << 3 * (height - build->bottom_height);
}

// The range of all the points below one node.
static vcni_build_range node_range(const vcni_build *build, uint32_t begin, uint32_t count, unsigned height) {
    size_t parts = count;
    if (height > build->bottom_height) {
        size_t child_size = capacity_at(build, height - 1);
        if (build->bottom_size)
            child_size = child_size / VCNI_LANES * build->bottom_size;
        parts = vcni_min_size(vcni_divide_up(count, child_size), VCNI_LANES);
    }
    return (vcni_build_range){begin, count, (uint32_t)parts, height, VCNI_NONE};
}

static vcni_build_range root_range(const vcni_build *build) {
    unsigned height = build->root_height;
    if (height == 0)
        for (height = build->bottom_height ? build->bottom_height : 1;
             capacity_at(build, height) < build->count;)
            height++;
    return node_range(build, 0, (uint32_t)build->count, height);
}

static vcni_build_range child_range(const vcni_build *build, vcni_build_range range) {
    return node_range(build, range.begin, range.count, range.height - 1);
}

// Leaves the front half in `range` and returns the back half.
static vcni_build_range halve(vcni_build_range *range) {
    vcni_build_range back = *range;
    range->parts /= 2;
    range->count = (uint32_t)((uint64_t)back.count * range->parts / back.parts);
    back.parts -= range->parts;
    back.begin += range->count;
    back.count -= range->count;
    return back;
}

static vcni_build_range split_range(const vcni_build *build, vcni_build_range *range) {
    vcni_build_range back = halve(range);
    if (!build->is_split)
        build->kernels->split_median(build->points + range->begin, (size_t)range->count + back.count,
                                     range->count);
    return back;
}

static size_t count_nodes_below(const vcni_build *build, vcni_build_range range) {
    if (range.height == build->bottom_height)
        return 0;
    if (range.height == build->bottom_height + 1)
        return range.parts;
    if (range.parts == 1)
        return 1 + count_nodes_below(build, child_range(build, range));
    vcni_build_range back = halve(&range);
    return count_nodes_below(build, range) + count_nodes_below(build, back);
}

size_t vcni_build_node_count(const vcni_build *build) {
    return 1 + count_nodes_below(build, root_range(build));
}

void vcni_build_start(vcni_build *build, const vcni_tree_editor *editor) {
    build->kernels = editor->kernels;
    build->stack[0] = root_range(build);
    build->root = vcni_tree_new_node(editor->tree, build->stack[0].height);
    build->stack[0].node = build->root;
    build->depth = 1;
}

static void fill_bottom_node(const vcni_build *build, const vcni_tree_editor *editor,
                             vcni_build_range range) {
    for (size_t i = range.begin; i < (size_t)range.begin + range.count; i++) {
        if (i + VCNI_LANES < build->count)
            vcni_prefetch(&build->boxes[build->points[i + VCNI_LANES].index]);
        uint32_t index = build->points[i].index;
        vcni_tree_attach(editor, range.node, &build->boxes[index], build->refs ? build->refs[index] : index);
    }
}

// Makes the one child that `range` stands for. A range of no parts marks where that child is complete.
static void open_child(vcni_build *build, const vcni_tree_editor *editor, vcni_build_range range) {
    vcni_build_range child = child_range(build, range);
    child.node = vcni_tree_new_node(editor->tree, child.height);
    vcni_tree_attach(editor, range.node, &VCNI_EMPTY_BOX, child.node);
    build->stack[build->depth++] = (vcni_build_range){.node = child.node};
    build->stack[build->depth++] = child;
}

static void close_child(const vcni_tree_editor *editor, uint32_t index) {
    vcni_node *nodes = editor->tree->nodes.items;
    uint32_t place = nodes[index].parent;
    editor->kernels->refit(&nodes[index], &nodes[vcni_place_node(place)], vcni_place_lane(place));
}

bool vcni_build_continue(vcni_build *build, const vcni_tree_editor *editor, size_t budget) {
    for (size_t spent = 0; build->depth > 0 && spent < budget;) {
        vcni_build_range range = build->stack[--build->depth];
        if (range.parts == 0) {
            close_child(editor, range.node);
        } else if (range.height == build->bottom_height) {
            fill_bottom_node(build, editor, range);
            spent += range.count;
        } else if (range.parts == 1) {
            open_child(build, editor, range);
        } else {
            spent += range.count;
            build->stack[build->depth++] = split_range(build, &range);
            build->stack[build->depth++] = range;
        }
    }
    return build->depth == 0;
}

// Splitting needs no nodes, so threads can do it first. Rounds of single splits double the ranges until each
// job has one, which it then splits to the end.
typedef struct split_round {
    const vcni_build *build;
    vcni_build_range ranges[VCNI_MAX_JOBS];
    size_t count;
} split_round;

static bool find_next_split(const vcni_build *build, vcni_build_range *range) {
    while (range->parts == 1 && range->height > build->bottom_height)
        *range = child_range(build, *range);
    return range->height > build->bottom_height;
}

static void split_to_the_end(const vcni_build *build, vcni_build_range range) {
    while (find_next_split(build, &range))
        split_to_the_end(build, split_range(build, &range));
}

static void split_once_job(void *argument, size_t job) {
    split_round *round = argument;
    // A range that a job gets holds thousands of points, so there is a split to find.
    find_next_split(round->build, &round->ranges[job]);
    round->ranges[round->count + job] = split_range(round->build, &round->ranges[job]);
}

static void split_to_the_end_job(void *argument, size_t job) {
    const split_round *round = argument;
    split_to_the_end(round->build, round->ranges[job]);
}

void vcni_build_reserved(vcni_build *build, const vcni_tree_editor *editor, const vcn_tasks *tasks) {
    vcni_build_start(build, editor);
    size_t jobs = vcni_job_count(tasks, build->count, POINTS_PER_JOB);
    if (jobs > 1) {
        split_round round = {.build = build, .ranges = {root_range(build)}, .count = 1};
        for (; round.count * 2 <= jobs; round.count *= 2)
            vcni_run_jobs(tasks, split_once_job, &round, round.count);
        vcni_run_jobs(tasks, split_to_the_end_job, &round, round.count);
        build->is_split = true;
    }
    vcni_build_continue(build, editor, SIZE_MAX);
}

bool vcni_build_all(vcni_build *build, const vcni_tree_editor *editor, const vcn_tasks *tasks) {
    if (!vcni_tree_reserve_nodes(editor->tree, editor->memory, vcni_build_node_count(build)))
        return false;
    vcni_build_reserved(build, editor, tasks);
    return true;
}
