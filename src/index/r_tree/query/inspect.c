// Looks inside a tree: its figures and its pages.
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
