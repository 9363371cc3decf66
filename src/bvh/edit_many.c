// Moves many items on several threads. Each job owns some of the subtrees two levels below the root, and
// treats each as a tree of its own, with a free list of its own.
#include "bvh/edit.h"

#include "base/jobs.h"
#include "bvh/kernels.h"

enum { SUBTREES = VCNI_LANES * VCNI_LANES, MOVES_PER_JOB = 24 };

// An owner is the number of a subtree, or one of these.
enum { IS_LEFT = SUBTREES, IS_DONE };

// A job gets the nodes for one chain of splits, and one more for every so many moves.
enum { MOVES_PER_NODE = 4 };

typedef struct move_jobs {
    const vcni_tree_editor *editor;
    const vcni_item_move *moves;
    uint8_t *owners;
    size_t count, job_count;
    unsigned height; // Of the subtrees.
    struct {
        uint32_t node, place; // VCNI_NONE if there is no such subtree.
        uint32_t root;        // Another node, if that one has split.
    } subtrees[SUBTREES];
    vcni_tree pools[VCNI_MAX_JOBS];
} move_jobs;

static void find_owners_job(void *argument, size_t job) {
    const move_jobs *jobs = argument;
    const vcni_node *nodes = jobs->editor->tree->nodes.items;
    const uint32_t *places = jobs->editor->places;
    size_t end = vcni_job_start(jobs->count, job + 1, jobs->job_count);
    for (size_t i = vcni_job_start(jobs->count, job, jobs->job_count); i < end; i++) {
        if (jobs->owners[i] == IS_LEFT)
            continue;
        uint32_t place = places[jobs->moves[i].item];
        for (unsigned height = 0; height <= jobs->height; height++)
            place = nodes[vcni_place_node(place)].parent;
        vcn_box bounds = vcni_place_box(nodes, place);
        size_t subtree =
            vcni_place_lane(nodes[vcni_place_node(place)].parent) * VCNI_LANES + vcni_place_lane(place);
        jobs->owners[i] = (uint8_t)(vcni_box_contains(&bounds, &jobs->moves[i].box) ? subtree : IS_LEFT);
    }
}

static void move_job(void *argument, size_t job) {
    move_jobs *jobs = argument;
    vcni_tree *pool = &jobs->pools[job];
    vcni_tree_editor editor = *jobs->editor;
    editor.tree = pool;
    for (size_t i = 0; i < jobs->count; i++) {
        size_t subtree = jobs->owners[i];
        if (subtree >= SUBTREES || subtree % jobs->job_count != job)
            continue;
        pool->root = jobs->subtrees[subtree].root;
        // A subtree must neither empty nor split twice.
        if (pool->root != jobs->subtrees[subtree].node || pool->nodes.items[pool->root].count == 1 ||
            pool->free_count < jobs->height + 2)
            continue;
        vcni_tree_move(&editor, jobs->moves[i].item, &jobs->moves[i].box);
        jobs->subtrees[subtree].root = pool->root;
        jobs->owners[jobs->count + i] = IS_DONE;
    }
}

static void detach_subtrees(move_jobs *jobs) {
    vcni_tree *tree = jobs->editor->tree;
    vcni_node *nodes = tree->nodes.items;
    for (size_t subtree = 0; subtree < SUBTREES; subtree++) {
        const vcni_node *root = &nodes[tree->root];
        const vcni_node *parent =
            subtree / VCNI_LANES < root->count ? &nodes[root->refs[subtree / VCNI_LANES]] : NULL;
        uint32_t node =
            parent && subtree % VCNI_LANES < parent->count ? parent->refs[subtree % VCNI_LANES] : VCNI_NONE;
        jobs->subtrees[subtree].node = jobs->subtrees[subtree].root = node;
        if (node == VCNI_NONE)
            continue;
        jobs->subtrees[subtree].place = nodes[node].parent;
        nodes[node].parent = VCNI_NONE;
    }
}

static void move_free_nodes(vcni_tree *to, vcni_tree *from, size_t count) {
    while (count--)
        vcni_tree_free_node(to, vcni_tree_take_node(from));
}

static void take_back_pools(move_jobs *jobs) {
    vcni_tree *tree = jobs->editor->tree;
    for (vcni_tree *pool = jobs->pools; pool < jobs->pools + jobs->job_count; pool++) {
        move_free_nodes(tree, pool, pool->free_count);
        for (size_t i = 0; i < pool->stale_count && tree->stale_count < VCNI_MAX_STALE; i++)
            tree->stale[tree->stale_count++] = pool->stale[i];
    }
}

static bool attach_subtrees(const move_jobs *jobs) {
    const vcni_tree_editor *editor = jobs->editor;
    vcni_node *nodes = editor->tree->nodes.items;
    uint32_t siblings[SUBTREES];
    size_t sibling_count = 0;
    for (size_t subtree = 0; subtree < SUBTREES; subtree++) {
        uint32_t node = jobs->subtrees[subtree].node;
        uint32_t place = jobs->subtrees[subtree].place;
        if (node == VCNI_NONE)
            continue;
        if (jobs->subtrees[subtree].root != node) {
            siblings[sibling_count++] = nodes[jobs->subtrees[subtree].root].refs[1];
            vcni_tree_free_node(editor->tree, jobs->subtrees[subtree].root);
        }
        nodes[node].parent = place;
        editor->kernels->refit(&nodes[node], &nodes[vcni_place_node(place)], vcni_place_lane(place));
        if (!nodes[node].has_summary)
            vcni_tree_forget_summaries(editor->tree, vcni_place_node(place));
    }
    vcni_node *root = &nodes[editor->tree->root];
    for (unsigned lane = 0; lane < root->count; lane++)
        editor->kernels->refit(&nodes[root->refs[lane]], root, lane);
    for (size_t i = 0; i < sibling_count; i++)
        if (!vcni_tree_graft(editor, siblings[i]))
            return false;
    return true;
}

bool vcni_tree_can_share(const vcni_tree *tree, const vcn_tasks *tasks, size_t count) {
    return vcni_job_count(tasks, count, MOVES_PER_JOB) > 1 && count >= 4 * MOVES_PER_JOB &&
           tree->item_count && tree->nodes.items[tree->root].height >= VCNI_REPACK_HEIGHT + 2;
}

bool vcni_tree_move_many(const vcni_tree_editor *editor, const vcn_tasks *tasks, const vcni_item_move *moves,
                         size_t count, uint8_t *marks) {
    vcni_tree *tree = editor->tree;
    move_jobs jobs;
    jobs.editor = editor;
    jobs.moves = moves;
    jobs.owners = marks;
    jobs.count = count;
    jobs.job_count = vcni_job_count(tasks, count, MOVES_PER_JOB);
    jobs.height = tree->nodes.items[tree->root].height - 2U;
    size_t spare_nodes = jobs.height + 3 + count / jobs.job_count / MOVES_PER_NODE;
    if (!vcni_tree_reserve_nodes(tree, editor->memory, jobs.job_count * spare_nodes))
        return false;
    for (size_t i = 0; i < count; i++) {
        marks[i] = marks[i] ? 0 : IS_LEFT;
        marks[count + i] = IS_LEFT;
    }
    vcni_run_jobs(tasks, find_owners_job, &jobs, jobs.job_count);
    detach_subtrees(&jobs);
    for (vcni_tree *pool = jobs.pools; pool < jobs.pools + jobs.job_count; pool++) {
        pool->nodes = tree->nodes;
        pool->item_count = tree->item_count;
        pool->free_count = pool->stale_count = pool->first_free = 0;
        move_free_nodes(pool, tree, spare_nodes);
    }
    vcni_run_jobs(tasks, move_job, &jobs, jobs.job_count);
    take_back_pools(&jobs);
    for (size_t i = 0; i < count; i++)
        marks[i] = marks[count + i] == IS_DONE;
    return attach_subtrees(&jobs);
}
