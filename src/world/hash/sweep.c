// Shares the cells among jobs, which sweep them and pack their leaves, and builds the tree's top over those.
#include "world/hash/hash.h"

#include "bvh/build.h"
#include "bvh/kernels.h"
#include "world/kernels.h"

enum { ENTRIES_PER_JOB = 2048 };

// Vector tests that a job may spend without finding pairs before it gives up. A sound grid needs about five
// for each entry; at this many, building a tree is faster.
enum { TESTS_PER_ENTRY = 48, SPARE_TESTS = 1 << 15 };

typedef struct cell_totals {
    size_t entries, nodes, top_nodes, loose;
} cell_totals;

static cell_totals count_cells(vcni_hash *hash) {
    cell_totals totals = {0};
    hash->empty_cell_count = 0;
    for (uint32_t index = 0; index < hash->cells.count; index++) {
        vcni_cell *cell = &hash->cells.items[index];
        vcni_entries lists[4];
        vcni_hash_cell_lists(hash, index, lists);
        cell->entry_count = (uint32_t)(lists[0].count + lists[1].count + lists[2].count + lists[3].count);
        cell->own_count = (uint32_t)vcni_hash_bins(hash, index, VCNI_BIN_INSIDE, VCNI_BIN_CROSSES_V).count;
        totals.entries += cell->entry_count;
        hash->empty_cell_count += cell->entry_count == 0;
        if (cell->own_count < VCNI_MIN_PACKED) {
            cell->first_loose = (uint32_t)totals.loose;
            totals.loose += cell->own_count;
            continue;
        }
        size_t leaves = vcni_divide_up(cell->own_count, VCNI_LANES);
        cell->first_node = (uint32_t)totals.nodes;
        cell->first_loose = (uint32_t)totals.top_nodes;
        totals.nodes += leaves + vcni_divide_up(leaves, VCNI_LANES);
        totals.top_nodes += vcni_divide_up(leaves, VCNI_LANES);
    }
    return totals;
}

static bool share_out(vcni_hash *hash, vcni_settings *settings, size_t entry_count) {
    hash->job_count = vcni_job_count(&settings->tasks, entry_count, ENTRIES_PER_JOB);
    size_t cell = 0;
    size_t passed = 0;
    for (size_t job = 0; job < hash->job_count; job++) {
        size_t start = passed;
        size_t largest = 0;
        size_t share_end = vcni_job_start(entry_count, job + 1, hash->job_count);
        for (; cell < hash->cells.count && passed < share_end; cell++) {
            passed += hash->cells.items[cell].entry_count;
            largest = vcni_max_size(largest, hash->cells.items[cell].entry_count);
        }
        hash->job_starts[job + 1] = cell;
        hash->job_entries[job] = passed - start;
        if (!VCNI_RESERVE(&settings->memory, &hash->scratch[job], vcni_cell_scratch_words(largest)))
            return false;
    }
    return true;
}

bool vcni_hash_prepare(vcni_hash *hash, vcni_settings *settings, vcni_tree *tree) {
    vcni_memory *memory = &settings->memory;
    cell_totals totals = count_cells(hash);
    // The builder gives each parent of leaves at least 28 bodies, unless there is only one, and every other
    // node but the root at least four children.
    size_t most_top_nodes = totals.top_nodes + totals.loose / 28 + 1;
    size_t built_nodes = vcni_build_node_count(&(vcni_build){.count = vcni_max_size(totals.loose, 1)}) +
                         most_top_nodes / 3 + 2;
    hash->top_boxes.count = hash->top_nodes.count = hash->loose.count = 0;
    vcni_tree_clear(tree);
    if (!VCNI_RESERVE(memory, &hash->top_boxes, most_top_nodes) ||
        !VCNI_RESERVE(memory, &hash->top_nodes, most_top_nodes) ||
        !VCNI_RESERVE(memory, &hash->loose, vcni_max_size(most_top_nodes, totals.loose)) ||
        !vcni_tree_reserve_nodes(tree, memory, totals.nodes + built_nodes))
        return false;
    hash->top_boxes.count = hash->top_nodes.count = totals.top_nodes;
    hash->loose.count = totals.loose;
    hash->packed_node_count = totals.nodes;
    return share_out(hash, settings, totals.entries);
}

typedef struct sweep_jobs {
    const vcni_hash *hash;
    const vcni_world_kernels *kernels;
    vcni_cell_job jobs[VCNI_MAX_JOBS];
} sweep_jobs;

static void begin_jobs(sweep_jobs *sweeping, const vcni_hash *hash, const vcni_settings *settings,
                       const vcni_tree *tree) {
    sweeping->hash = hash;
    sweeping->kernels = settings->kernels;
    for (size_t job = 0; job < hash->job_count; job++)
        sweeping->jobs[job] = (vcni_cell_job){hash, tree ? tree->nodes.items : NULL, hash->scratch[job].items,
                                              0, hash->job_entries[job] * TESTS_PER_ENTRY + SPARE_TESTS};
}

static void sweep_unit(void *context, size_t job, size_t cell, vcni_pair_sink *sink) {
    sweep_jobs *sweeping = context;
    sweeping->kernels->sweep_cell(&sweeping->jobs[job], (uint32_t)cell, sink);
}

static void pack_job(void *argument, size_t job) {
    sweep_jobs *sweeping = argument;
    for (size_t cell = sweeping->hash->job_starts[job]; cell < sweeping->hash->job_starts[job + 1]; cell++)
        sweep_unit(sweeping, job, cell, NULL);
}

// Frees the nodes from `index` down to just above the leaves' parents, and lists those with the cells' own.
static void list_top_nodes(vcni_hash *hash, const vcni_tree_editor *editor, uint32_t index) {
    const vcni_node *node = &editor->tree->nodes.items[index];
    if (node->height == 1) {
        hash->top_boxes.items[hash->top_boxes.count++] = editor->kernels->bounds(node);
        hash->top_nodes.items[hash->top_nodes.count++] = index;
        return;
    }
    for (unsigned lane = 0; lane < node->count; lane++)
        list_top_nodes(hash, editor, node->refs[lane]);
    vcni_tree_free_node(editor->tree, index);
}

static void build_top(vcni_hash *hash, const vcni_settings *settings, const vcn_tasks *tasks,
                      vcni_tree *tree) {
    vcni_tree_editor editor = {tree, NULL, NULL, settings->bvh};
    tree->nodes.count = hash->packed_node_count;
    tree->item_count = hash->set.count - hash->large_count;
    if (hash->loose.count) {
        vcni_build build = {.points = hash->loose.items,
                            .count = hash->loose.count,
                            .boxes = hash->set.boxes,
                            .refs = hash->set.slots};
        vcni_build_reserved(&build, &editor, tasks);
        list_top_nodes(hash, &editor, build.root);
    }
    size_t count = hash->top_nodes.count;
    if (count < 2) {
        tree->root = count ? hash->top_nodes.items[0] : 0;
        if (count)
            tree->nodes.items[tree->root].parent = VCNI_NONE;
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        hash->loose.items[i] = vcni_build_point_of(&hash->top_boxes.items[i], i);
    vcni_build build = {.points = hash->loose.items,
                        .count = count,
                        .boxes = hash->top_boxes.items,
                        .refs = hash->top_nodes.items,
                        .bottom_height = 2};
    vcni_build_reserved(&build, &editor, tasks);
    tree->root = build.root;
}

vcn_status vcni_hash_search(vcni_hash *hash, vcni_search *search, vcni_tree *tree) {
    sweep_jobs sweeping;
    begin_jobs(&sweeping, hash, search->settings, tree);
    const vcni_classes *classes = &search->bodies->class_table;
    search->sweeps_groups = search->may_sweep_groups && classes->excluding_count > classes->ignoring_count;
    vcn_status status = vcni_search_run(search, sweep_unit, &sweeping, hash->job_starts, hash->job_count);
    if (search->setback == VCNI_CELLS_FAIL && search->sweeps_groups)
        search->setback = VCNI_GROUPS_CROWD;
    search->sweeps_groups = false;
    if (status == VCN_OK && tree)
        build_top(hash, search->settings, &search->settings->tasks, tree);
    return status;
}

void vcni_hash_pack(vcni_hash *hash, const vcni_settings *settings, const vcn_tasks *tasks, vcni_tree *tree) {
    sweep_jobs sweeping;
    begin_jobs(&sweeping, hash, settings, tree);
    for (size_t job = 0; tasks->thread_count == 1 && job < hash->job_count; job++)
        pack_job(&sweeping, job);
    if (tasks->thread_count > 1)
        vcni_run_jobs(tasks, pack_job, &sweeping, hash->job_count);
    build_top(hash, settings, tasks, tree);
}
