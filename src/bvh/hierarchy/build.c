// Builds a hierarchy in two steps. Its items are split in two until each part fits a leaf, by the binned
// surface-area heuristic (SAH) or at the median. That binary tree is then collapsed into eight-wide nodes.
//
// A split depends only on its own items, so the tree is the same however the work is shared.
#include "base/jobs.h"
#include "bvh/hierarchy/hierarchy.h"

// A split is stored at the position of its back half's first item. No two share one, so threads need not
// agree on numbers, and 0 is free to mean a leaf.
typedef struct binary_node {
    uint32_t halves[2];
    float area; // As a share of the root's.

    // Set by the collapse. Bits 4n to 4n + 3 say how many of n + 1 lanes go to the front half; 0 means that
    // the split becomes a node, and takes one lane.
    uint32_t shares;
} binary_node;

typedef struct binary_tree {
    binary_node *at;
    uint32_t *order; // The items, so that those of each half follow each other.
    size_t count;
    uint32_t root;
} binary_tree;

enum { ITEMS_PER_JOB = 4096, BOXES_AT_ONCE = 256, MAX_PARTS = 4 * VCNI_MAX_JOBS };

// Halving a cube's volume leaves this share of its area. It stands in for measuring at median splits.
static const float AREA_OF_HALF = 0.63F;

typedef struct part {
    uint32_t begin, count, depth;
    uint32_t *link; // Gets the position of the part's split.
    float area;
    vcni_build_box bounds;

    // Once a part is split at the median, so are all below it, and its boxes are replaced with their centres.
    vcni_build_point *points;
} part;

typedef struct building {
    const vcni_hierarchy *hierarchy;
    vcn_builder builder;
    vcni_boxes_fn *get_boxes;
    const void *owner;

    vcni_build_box *boxes;
    binary_tree splits;
    double root_area;
    size_t job_count, part_count;
    part parts[MAX_PARTS];
} building;

static void widen(vcni_build_box *bounds, const vcni_build_box *box) {
    for (int axis = 0; axis < 3; axis++) {
        bounds->low[axis] = vcni_min(bounds->low[axis], box->low[axis]);
        bounds->minus_high[axis] = vcni_min(bounds->minus_high[axis], box->minus_high[axis]);
    }
}

// Never 0.
static double area_of(const vcni_build_box *box) {
    float edges[3] = {vcni_build_box_edge(box, 0), vcni_build_box_edge(box, 1), vcni_build_box_edge(box, 2)};
    double padding =
        (double)vcni_max(vcni_max(edges[0], edges[1]), vcni_max(edges[2], FLT_MIN)) * VCNI_EDGE_PADDING;
    double x = edges[0] + padding;
    double y = edges[1] + padding;
    return x * y + (x + y) * (edges[2] + padding);
}

static void load_boxes_job(void *argument, size_t job) {
    building *build = argument;
    vcni_build_box bounds = vcni_build_box_of(&VCNI_EMPTY_BOX, 0);
    size_t end = vcni_job_start(build->splits.count, job + 1, build->job_count);
    for (size_t first = vcni_job_start(build->splits.count, job, build->job_count); first < end;
         first += BOXES_AT_ONCE) {
        vcn_box boxes[BOXES_AT_ONCE];
        size_t count = vcni_min_size(end - first, BOXES_AT_ONCE);
        build->get_boxes(build->owner, first, count, boxes);
        for (size_t i = 0; i < count; i++) {
            vcni_build_box box = vcni_build_box_of(&boxes[i], (uint32_t)(first + i));
            widen(&bounds, &box);
            build->boxes[first + i] = box;
        }
    }
    build->parts[job].bounds = bounds;
}

// Each point takes the first half of the room of an earlier box, or of its own.
static void turn_into_points(const building *build, part *whole) {
    vcni_build_box *boxes = build->boxes + whole->begin;
    whole->points = (void *)boxes;
    for (size_t i = 0; i < whole->count; i++) {
        vcni_build_point point = {.index = boxes[i].item};
        for (int axis = 0; axis < 3; axis++)
            point.center[axis] = vcni_build_box_center(&boxes[i], axis);
        memcpy(&whole->points[i], &point, sizeof point);
    }
}

// Leaves the front half in `front` and returns the back half.
static part split_in_two(const building *build, part *front) {
    const vcni_bvh_kernels *kernels = build->hierarchy->kernels;
    size_t leaves = vcni_divide_up(front->count, VCNI_LANES);
    bool has_depth_to_spare = front->depth + vcni_bit_width(leaves) + 2 < VCNI_MAX_HEIGHT;
    float area = front->area;
    vcni_build_box halves[2];
    size_t front_count = 0;
    if (build->builder == VCN_BUILDER_SAH && !front->points && has_depth_to_spare)
        front_count = kernels->split_sah(build->boxes + front->begin, front->count, &front->bounds, halves);

    part back = *front;
    if (front_count) {
        front->bounds = halves[0];
        back.bounds = halves[1];
        front->area = (float)(area_of(&halves[0]) / build->root_area);
        back.area = (float)(area_of(&halves[1]) / build->root_area);
    } else {
        if (!front->points)
            turn_into_points(build, front);
        front_count = leaves / 2 * VCNI_LANES;
        kernels->split_median(front->points, front->count, front_count);
        back.points = front->points + front_count;
        front->area = back.area = area * AREA_OF_HALF;
    }
    front->count = (uint32_t)front_count;
    back.begin += front->count;
    back.count -= front->count;
    back.depth = ++front->depth;

    binary_node *split = &build->splits.at[back.begin];
    *split = (binary_node){.area = area};
    *front->link = back.begin;
    front->link = &split->halves[0];
    back.link = &split->halves[1];
    return back;
}

static void split_to_leaves(const building *build, part rest) {
    while (rest.count > VCNI_LANES) {
        part back = split_in_two(build, &rest);
        split_to_leaves(build, rest);
        rest = back;
    }
    for (size_t i = 0; i < rest.count; i++)
        build->splits.order[rest.begin + i] =
            rest.points ? rest.points[i].index : build->boxes[rest.begin + i].item;
}

static void split_once_job(void *argument, size_t job) {
    building *build = argument;
    build->parts[build->part_count + job] = split_in_two(build, &build->parts[job]);
}

static void split_to_leaves_job(void *argument, size_t job) {
    const building *build = argument;
    split_to_leaves(build, build->parts[job]);
}

// Moves the parts that are more than one job's share to the front, and returns how many there are.
static size_t gather_large_parts(building *build) {
    size_t large_count = 0;
    for (size_t i = 0; i < build->part_count; i++) {
        part candidate = build->parts[i];
        if (candidate.count > build->splits.count / build->job_count) {
            build->parts[i] = build->parts[large_count];
            build->parts[large_count++] = candidate;
        }
    }
    return vcni_min_size(large_count, MAX_PARTS - build->part_count);
}

static void split_all(building *build) {
    const vcn_tasks *tasks = &build->hierarchy->tasks;
    build->job_count = vcni_job_count(tasks, build->splits.count, ITEMS_PER_JOB);
    vcni_run_jobs(tasks, load_boxes_job, build, build->job_count);
    part whole = {0, (uint32_t)build->splits.count, 0, &build->splits.root, 1, build->parts[0].bounds, NULL};
    for (size_t job = 1; job < build->job_count; job++)
        widen(&whole.bounds, &build->parts[job].bounds);
    build->root_area = area_of(&whole.bounds);
    build->parts[0] = whole;
    build->part_count = 1;

    for (size_t count; (count = gather_large_parts(build)) > 0; build->part_count += count)
        vcni_run_jobs(tasks, split_once_job, build, count);
    vcni_run_jobs(tasks, split_to_leaves_job, build, build->part_count);
}

// Gathers the splits of a binary tree into eight-wide nodes of the least total area, by the dynamic programme
// of Ylitie, Karras and Laine (2017).

// What a node costs whatever its area, so that the tiny ones fill up too.
static const float MEMORY_COST = 1e-7F;

// Item n is the least cost of a subtree that may take n + 1 lanes of its parent.
typedef struct lane_costs {
    float of[VCNI_LANES];
} lane_costs;

static lane_costs choose_shares(binary_node *splits, uint32_t position) {
    if (position == 0)
        return (lane_costs){{0}};
    binary_node *split = &splits[position];
    lane_costs front = choose_shares(splits, split->halves[0]);
    lane_costs back = choose_shares(splits, split->halves[1]);
    lane_costs costs;
    uint32_t shares = 0;
    for (uint32_t n = VCNI_LANES - 1; n > 0; n--) {
        // Costs are not negative, so their bits sort as they do, and the share rides along below them.
        uint64_t best = UINT64_MAX;
        for (uint32_t share = 1; share <= n; share++) {
            uint64_t key = (uint64_t)vcni_float_bits(front.of[share - 1] + back.of[n - share]) << 32 | share;
            best = key < best ? key : best;
        }
        uint32_t share = (uint32_t)best;
        costs.of[n] = front.of[share - 1] + back.of[n - share];
        if (n == VCNI_LANES - 1)
            costs.of[0] = costs.of[n] + split->area + MEMORY_COST;
        shares |= (costs.of[n] <= costs.of[0] ? share : 0) << 4 * n;
        costs.of[n] = vcni_min(costs.of[n], costs.of[0]);
    }
    split->shares = shares;
    return costs;
}

typedef struct subtree {
    uint32_t split, begin, end;
} subtree;

// Writes what fills up to `lanes` lanes, and returns how many it takes.
static unsigned spread(const binary_tree *splits, subtree tree, unsigned lanes, subtree *children) {
    unsigned share = tree.split ? splits->at[tree.split].shares >> 4 * (lanes - 1) & 15 : 0;
    if (share == 0) {
        *children = tree;
        return 1;
    }
    const uint32_t *halves = splits->at[tree.split].halves;
    unsigned count = spread(splits, (subtree){halves[0], tree.begin, tree.split}, share, children);
    return count +
           spread(splits, (subtree){halves[1], tree.split, tree.end}, lanes - share, children + count);
}

typedef struct layout {
    const binary_tree *splits;
    vcni_hierarchy *hierarchy; // NULL while only counting.
    uint32_t node_count, leaf_count;
} layout;

static void write_leaf(const layout *laid, uint32_t leaf, subtree tree) {
    for (uint32_t lane = 0; lane < VCNI_LANES; lane++) {
        uint32_t item = laid->splits->order[vcni_min_size(tree.begin + lane, tree.end - 1)];
        laid->hierarchy->leaves[leaf].items[lane] = tree.begin + lane < tree.end ? item : VCNI_NONE;
    }
}

// Siblings get consecutive numbers, as they are often fetched together.
static void lay_out(layout *laid, subtree tree, uint32_t index) {
    subtree children[VCNI_LANES];
    uint32_t refs[VCNI_LANES] = {0};
    unsigned count = spread(laid->splits, tree, VCNI_LANES, children);
    for (unsigned lane = 0; lane < count; lane++) {
        refs[lane] = children[lane].split ? laid->node_count++ : VCNI_LEAF | laid->leaf_count++;
        if (laid->hierarchy && !children[lane].split)
            write_leaf(laid, refs[lane] & ~VCNI_LEAF, children[lane]);
    }
    if (laid->hierarchy) {
        laid->hierarchy->nodes[index].count = (uint8_t)count;
        memcpy(laid->hierarchy->nodes[index].refs, refs, sizeof refs);
    }
    for (unsigned lane = 0; lane < count; lane++)
        if (children[lane].split)
            lay_out(laid, children[lane], refs[lane]);
}

// Gives the hierarchy its nodes and leaves. Returns false if memory ran out.
static bool collapse(const binary_tree *splits, vcni_hierarchy *hierarchy) {
    choose_shares(splits->at, splits->root);
    subtree whole = {splits->root, 0, (uint32_t)splits->count};
    layout counted = {splits, NULL, 1, 0};
    lay_out(&counted, whole, 0);
    if (!vcni_hierarchy_allocate(hierarchy, counted.node_count, counted.leaf_count, splits->count))
        return false;
    lay_out(&(layout){splits, hierarchy, 1, 0}, whole, 0);
    vcni_hierarchy_link(hierarchy);
    return true;
}

bool vcni_hierarchy_build(vcni_hierarchy *hierarchy, vcn_builder builder, size_t count,
                          vcni_boxes_fn *get_boxes, const void *owner) {
    if (count == 0)
        return true;
    vcni_memory *memory = &hierarchy->memory;
    building build = {hierarchy, builder, get_boxes, owner, .splits.count = count};
    bool has_memory = VCNI_ALLOCATE(memory, &build.boxes, count) &&
                      VCNI_ALLOCATE(memory, &build.splits.at, count) &&
                      VCNI_ALLOCATE(memory, &build.splits.order, count);
    if (has_memory)
        split_all(&build);
    VCNI_RELEASE(memory, build.boxes, count);
    has_memory = has_memory && collapse(&build.splits, hierarchy);
    VCNI_RELEASE(memory, build.splits.at, count);
    VCNI_RELEASE(memory, build.splits.order, count);
    return has_memory;
}
