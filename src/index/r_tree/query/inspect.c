// Looks inside a tree: its figures, its pages, and a check that reads them all.
#include "base/bitset.h"
#include "base/float_guard.h"
#include "index/r_tree/query/reader.h"

vcn_status vcni_r_bounds(r_view *view, vcn_rect *bounds) {
    const vcni_r_root *root = &view->state->root;
    *bounds = (vcn_rect){{0}, {0}};
    if (root->height == 0)
        return VCN_OK;
    const r_page *page = NULL;
    vcn_status status = r_revisit(view, root->page, root->height - 1, &page);
    if (status != VCN_OK)
        return status;
    r_row summary = vcni_r_page_summary(view->layout, page, root->page);
    *bounds = r_rect_of(summary.words, 1, view->layout->dimensions);
    return VCN_OK;
}

vcn_status vcn_r_reader_get_stats(vcn_r_reader *reader, vcn_r_tree_stats *stats, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_r_reader_get_stats(reader, stats, error));
    if (!reader || !stats)
        return vcni_fail_null(error, !reader ? "reader" : "stats");
    r_view view;
    vcn_status status = vcni_r_begin_query(reader, &view, error);
    if (status != VCN_OK)
        return status;
    vcn_rect bounds;
    status = vcni_r_bounds(&view, &bounds);
    if (status == VCN_OK)
        *stats = (vcn_r_tree_stats){.entry_count = view.state->root.entry_count,
                                    .page_count = view.state->page_count,
                                    .free_page_count = view.state->free_page_count,
                                    .height = view.state->root.height,
                                    .bounds = bounds,
                                    .pages_read = view.file ? view.file->pages_read : 0,
                                    .memory_bytes = reader->tree->store->memory.bytes};
    return vcni_r_end_query(reader, status);
}

static vcn_status walk(r_view *view, uint32_t number, size_t level, vcn_index_node_fn *visit, void *context) {
    const r_page *page = NULL;
    vcn_status status = r_visit(view, number, level, &page);
    if (status != VCN_OK)
        return status;
    r_row summary = vcni_r_page_summary(view->layout, page, number);
    vcn_rect bounds = r_rect_of(summary.words, 1, view->layout->dimensions);
    vcn_index_node node = {bounds.min, bounds.max, view->state->root.height - 1 - (uint32_t)level,
                           page->count, level == 0};
    if (!visit(context, &node) || level == 0)
        return VCN_OK;
    for (size_t slot = 0; status == VCN_OK && slot < page->count; slot++) {
        status = walk(view, r_child(view->layout, page, slot), level - 1, visit, context);
        if (status == VCN_OK)
            status = r_revisit(view, number, level, &page);
    }
    return status;
}

vcn_status vcn_r_reader_walk(vcn_r_reader *reader, vcn_index_node_fn *visit, void *context,
                             vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_r_reader_walk(reader, visit, context, error));
    if (!reader || !visit)
        return vcni_fail_null(error, !reader ? "reader" : "visit");
    r_view view;
    vcn_status status = vcni_r_begin_query(reader, &view, error);
    if (status != VCN_OK)
        return status;
    const vcni_r_root *root = &view.state->root;
    if (root->height)
        status = walk(&view, root->page, root->height - 1, visit, context);
    return vcni_r_end_query(reader, status);
}

typedef struct checking {
    r_view view;
    const vcni_store *store;
    uint64_t *used;
    uint64_t entry_count;
} checking;

// `stated` is the page's row in its parent, or NULL for the root.
static vcn_status check_contents(const checking *check, const r_page *page, uint32_t number,
                                 const r_row *stated) {
    const r_view *view = &check->view;
    if (!view->file && vcni_r_page_validate(check->store, number, (const uint8_t *)page, view->error))
        return VCN_ERROR_FORMAT;
    size_t least_count = stated ? r_least_count(view->layout, page->level) : page->level ? 2 : 1;
    if (page->count < least_count)
        return r_fail_page(view->error, number, "is too empty");
    r_row summary = vcni_r_page_summary(view->layout, page, number);
    for (size_t column = 0; stated && column < r_column_count(view->layout, 1); column++)
        if (summary.words[column].bits != stated->words[column].bits)
            return r_fail_page(view->error, number, "differs from what its parent says of it");
    return VCN_OK;
}

static vcn_status check_below(checking *check, uint32_t number, size_t level, const r_row *stated) {
    const r_view *view = &check->view;
    if (number >= view->state->page_count)
        return r_fail_page(view->error, number, "does not exist");
    if (vcni_bit(check->used, number))
        return r_fail_page(view->error, number, "is used twice");
    vcni_bit_set(check->used, number);
    const r_page *page = NULL;
    vcn_status status = r_revisit(view, number, level, &page);
    if (status != VCN_OK)
        return status;
    if (r_check_level(page, number, level, view->error) || check_contents(check, page, number, stated))
        return VCN_ERROR_FORMAT;
    if (level == 0)
        check->entry_count += page->count;
    for (size_t slot = 0; status == VCN_OK && level > 0 && slot < page->count; slot++) {
        r_row row = {{{0}}};
        r_get_row(view->layout, page, slot, row.words);
        status = check_below(check, r_child(view->layout, page, slot), level - 1, &row);
        if (status == VCN_OK)
            status = r_revisit(view, number, level, &page);
    }
    return status;
}

static vcn_status check_all(checking *check) {
    const r_view *view = &check->view;
    const vcni_r_root *root = &view->state->root;
    if (view->file)
        check->store->calls->forget(view->file);
    vcn_status status = root->height ? check_below(check, root->page, root->height - 1, NULL) : VCN_OK;
    if (status != VCN_OK)
        return status;
    if (check->entry_count != root->entry_count)
        return r_fail_count(view->error, root);
    return view->file ? check->store->calls->check(view->file, check->used, view->error)
                      : vcni_r_memory_check((const r_memory_store *)check->store, check->used, view->error);
}

vcn_status vcn_r_reader_check(vcn_r_reader *reader, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_r_reader_check(reader, error));
    if (!reader)
        return vcni_fail_null(error, "reader");
    checking check = {.store = reader->tree->store};
    vcn_status status = vcni_r_begin_query(reader, &check.view, error);
    if (status != VCN_OK)
        return status;
    size_t size = (size_t)(check.view.state->page_count / 64 + 1) * sizeof *check.used;
    check.used = vcni_allocate(&reader->memory, size);
    if (!check.used)
        return vcni_r_end_query(reader, vcni_fail_memory(error));
    memset(check.used, 0, size);
    status = check_all(&check);
    vcni_release(&reader->memory, check.used, size);
    return vcni_r_end_query(reader, status);
}
