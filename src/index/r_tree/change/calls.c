// The public calls that change a tree. Each checks its input, and is then one batch that is kept or undone.
#include "base/float_guard.h"
#include "index/r_tree/change/writer.h"
#include "index/r_tree/tree.h"

// A batch is packed together with the tree if it is at least this part of it, which costs about as much as
// changing one entry after the other would.
enum { PACKED_SHARE = 4 };

// The pages that a tree in memory may hold beyond its bound, so that a small one is not always being packed.
enum { SLACK_PAGES = 3 * R_GROUP_PAGES };

// A smaller batch is not worth the memory to sort it or apply it in bulk.
enum { MIN_LARGE_BATCH = 128 };

static vcn_status check_rects(const vcn_r_tree *tree, const vcn_rect *rects, size_t count, const char *name,
                              vcn_error *error) {
    if (!tree)
        return vcni_fail_null(error, "tree");
    if (count > VCN_R_TREE_MAX_BATCH)
        return vcni_fail(error, VCN_ERROR_LIMIT, 0, "The call has %zu entries, but may have at most %d.",
                         count, VCN_R_TREE_MAX_BATCH);
    if (count && !rects)
        return vcni_fail_null(error, name);
    for (size_t i = 0; i < count; i++) {
        const char *fault = r_rect_fault(&rects[i], tree->layout.dimensions, VCN_INDEX_MAX_COORDINATE);
        if (fault)
            return vcni_fail(error, VCN_ERROR_GEOMETRY, i, "Rectangle %zu of `%s` %s.", i, name, fault);
    }
    return VCN_OK;
}

static vcn_status change_entry(r_writer *writer, const r_batch *batch, size_t index) {
    r_row entry;
    if (batch->from) {
        bool is_found = false;
        r_batch_entry(batch, batch->from, index, writer->layout->dimensions, entry.words);
        vcn_status status = vcni_r_remove(writer, entry.words, &is_found);
        if (status != VCN_OK)
            return status;
        if (!is_found)
            return r_fail_missing(writer->error, batch, index);
    }
    if (!batch->to)
        return VCN_OK;
    r_batch_entry(batch, batch->to, index, writer->layout->dimensions, entry.words);
    return vcni_r_insert(writer, entry.words);
}

static bool is_worth_packing(const r_batch *batch, const vcni_r_root *root) {
    return batch->count >= (batch->from ? MIN_LARGE_BATCH : 2) &&
           batch->count >= root->entry_count / PACKED_SHARE && root->entry_count + batch->count <= UINT32_MAX;
}

static vcn_status apply(r_writer *writer, const r_batch *batch, bool sorts) {
    if (is_worth_packing(batch, &writer->root))
        return vcni_r_pack(writer, batch, writer->memory && batch->from ? R_PACK_ROOMY : R_PACK_FULL);
    if (sorts)
        return vcni_r_change_sorted(writer, batch);
    vcn_status status = VCN_OK;
    for (size_t i = 0; i < batch->count && status == VCN_OK; i++) {
        status = change_entry(writer, batch, i);
        if (status == VCN_OK)
            status = r_settle(writer);
    }
    return status;
}

static r_writer writer_of(vcn_r_tree *tree, const vcni_store_state *state, vcn_error *error) {
    return (r_writer){&tree->layout,     tree->kernels, tree->scratch,     tree->store,
                      r_in_memory(tree), state->root,   state->page_count, error};
}

static vcn_status change_file(vcn_r_tree *tree, const r_batch *batch, bool sorts, vcn_error *error) {
    vcni_store *store = tree->store;
    vcni_store_state state;
    vcn_status status = store->calls->begin_batch(store, &state, error);
    if (status != VCN_OK)
        return status;
    r_writer writer = writer_of(tree, &state, error);
    status = vcni_r_check_root(&tree->layout, &state, error);
    if (status == VCN_OK)
        status = apply(&writer, batch, sorts);
    if (status == VCN_OK)
        store->calls->keep_batch(store, &writer.root);
    else
        store->calls->undo_batch(store);
    // Only the caller's order shows which entry is the first that is missing, and whether any is.
    if (status == VCN_ERROR_ID && sorts && !is_worth_packing(batch, &state.root))
        return change_file(tree, batch, false, error);
    return status;
}

static vcn_status end_in_memory(const r_writer *writer, vcn_status status) {
    if (status == VCN_OK)
        vcni_r_memory_keep(writer->memory, &writer->root);
    else
        vcni_r_memory_undo(writer->memory);
    return status;
}

// Removals leave free pages, and some orders of inserts leave pages half empty. A fixed share of the entries
// has to change before either passes the bound again, so the cost for each change is constant on average.
static void repack_if_wasteful(vcn_r_tree *tree, r_memory_store *store) {
    const vcni_store_state *state = &store->state;
    double most_pages = (double)state->root.entry_count * tree->most_pages_per_entry + SLACK_PAGES;
    if ((double)state->page_count <= most_pages || state->version < tree->repack_version)
        return;
    r_writer writer = writer_of(tree, state, NULL);
    vcni_r_memory_begin(store, false);
    // Without the memory for this the tree is still right, and the caller's change stands.
    if (end_in_memory(&writer, vcni_r_pack(&writer, &(r_batch){0}, R_PACK_ROOMY)) != VCN_OK)
        tree->repack_version = state->version + state->root.entry_count / 16;
}

static vcn_status change_memory(vcn_r_tree *tree, r_memory_store *store, const r_batch *batch,
                                vcn_error *error) {
    r_writer writer = writer_of(tree, &store->state, error);
    // One entry needs no journal if there are pages for a split on each level and for a new root.
    bool is_single = batch->count == 1;
    vcni_r_memory_begin(store, !is_single && !is_worth_packing(batch, &writer.root));
    bool is_ready = !is_single || !batch->to || vcni_r_memory_reserve(store, writer.root.height + 1);
    vcn_status status =
        end_in_memory(&writer, is_ready ? apply(&writer, batch, false) : vcni_fail_memory(error));
    if (status == VCN_OK)
        repack_if_wasteful(tree, store);
    return status;
}

static vcn_status run(vcn_r_tree *tree, const r_batch *batch, vcn_error *error) {
    if (batch->count == 0)
        return VCN_OK;
    r_memory_store *store = r_in_memory(tree);
    return store ? change_memory(tree, store, batch, error)
                 : change_file(tree, batch, batch->count >= MIN_LARGE_BATCH, error);
}

vcn_status vcn_r_tree_add(vcn_r_tree *tree, const uint64_t *ids, const vcn_rect *rects, size_t count,
                          vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_r_tree_add(tree, ids, rects, count, error));
    vcn_status status = check_rects(tree, rects, count, "rects", error);
    return status != VCN_OK ? status : run(tree, &(r_batch){ids, NULL, rects, count}, error);
}

vcn_status vcn_r_tree_remove(vcn_r_tree *tree, const uint64_t *ids, const vcn_rect *rects, size_t count,
                             vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_r_tree_remove(tree, ids, rects, count, error));
    vcn_status status = check_rects(tree, rects, count, "rects", error);
    return status != VCN_OK ? status : run(tree, &(r_batch){ids, rects, NULL, count}, error);
}

vcn_status vcn_r_tree_move(vcn_r_tree *tree, const uint64_t *ids, const vcn_rect *from, const vcn_rect *to,
                           size_t count, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_r_tree_move(tree, ids, from, to, count, error));
    vcn_status status = check_rects(tree, from, count, "from", error);
    if (status == VCN_OK)
        status = check_rects(tree, to, count, "to", error);
    return status != VCN_OK ? status : run(tree, &(r_batch){ids, from, to, count}, error);
}

static vcn_status compact_file(vcn_r_tree *tree, vcn_error *error) {
    vcni_store *store = tree->store;
    vcni_store_state state;
    vcn_status status = store->calls->begin_compaction(store, &state, error);
    if (status != VCN_OK)
        return status;
    r_writer writer = writer_of(tree, &state, error);
    status = vcni_r_check_root(&tree->layout, &state, error);
    if (status == VCN_OK)
        status = vcni_r_pack(&writer, &(r_batch){0}, R_PACK_INTO_NEW_FILE);
    if (status == VCN_OK) {
        store->calls->keep_batch(store, &writer.root);
        status = store->calls->commit(store, error);
    }
    store->calls->end_compaction(store);
    return status;
}

vcn_status vcn_r_tree_compact(vcn_r_tree *tree, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_r_tree_compact(tree, error));
    if (!tree)
        return vcni_fail_null(error, "tree");
    r_memory_store *store = r_in_memory(tree);
    if (!store)
        return compact_file(tree, error);
    r_writer writer = writer_of(tree, &store->state, error);
    vcni_r_memory_begin(store, false);
    return end_in_memory(&writer, vcni_r_pack(&writer, &(r_batch){0}, R_PACK_FULL));
}
