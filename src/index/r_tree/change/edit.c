// Inserts and removes entries (Guttman, "R-Trees: A Dynamic Index Structure for Spatial Searching", 1984).
//
// An insertion goes down to the leaf that grows least, and up again while pages split. After a removal, a
// page that gets too empty joins its nearest sibling, or shares that one's rows.
#include "index/r_tree/change/split.h"
#include "index/r_tree/change/writer.h"
#include "index/r_tree/kernels.h"

static vcn_status allocate_page(r_writer *writer, uint32_t *number, r_page **page) {
    if (writer->memory) {
        if (!vcni_r_memory_allocate(writer->memory, number))
            return vcni_fail_memory(writer->error);
        *page = r_page_in_memory(writer->store->groups, writer->layout->page_size, *number);
        return VCN_OK;
    }
    uint8_t *bytes = NULL;
    vcn_status status = writer->store->calls->allocate(writer->store, number, &bytes, writer->error);
    *page = (r_page *)bytes;
    return status;
}

vcn_status vcni_r_new_page(r_writer *writer, size_t level, const r_word *rows, size_t count, r_row *summary) {
    uint32_t number = 0;
    r_page *page = NULL;
    vcn_status status = allocate_page(writer, &number, &page);
    if (status != VCN_OK)
        return status;
    writer->page_count++;
    vcni_r_page_fill(writer->layout, page, level, rows, count);
    *summary = vcni_r_page_summary(writer->layout, page, number);
    return VCN_OK;
}

vcn_status vcni_r_free_page(r_writer *writer, uint32_t number) {
    if (!writer->memory)
        return writer->store->calls->release(writer->store, number, writer->error);
    return vcni_r_memory_release(writer->memory, number) ? VCN_OK : vcni_fail_memory(writer->error);
}

// Brings the row at `parent` up to date with its child.
static void sum_up(const r_layout *layout, const r_step *parent, const r_step *child) {
    r_row summary = vcni_r_page_summary(layout, child->page, child->number);
    r_set_row(layout, parent->page, parent->slot, summary.words);
}

// Shares the rows of a full page and `row` with a new page, and replaces `row` with the one for that.
static vcn_status split(r_writer *writer, const r_step *step, size_t level, r_row *row) {
    const r_layout *layout = writer->layout;
    r_rows rows = r_rows_of(layout, level, writer->scratch, step->page->count + 1);
    memcpy(vcni_r_page_rows(layout, step->page, rows.words), row, rows.column_count * sizeof(r_word));
    size_t cut = vcni_r_split_page(rows, r_capacity(layout, level));
    vcni_r_page_fill(layout, step->page, level, rows.words, cut);
    rows = r_slice(rows, cut, rows.count);
    return vcni_r_new_page(writer, level, rows.words, rows.count, row);
}

static vcn_status add_root(r_writer *writer, const r_word *rows, size_t count) {
    if (writer->root.height == VCNI_R_MAX_HEIGHT)
        return vcni_fail(writer->error, VCN_ERROR_LIMIT, 0, "The R-tree cannot grow beyond %d levels.",
                         VCNI_R_MAX_HEIGHT);
    r_row summary;
    vcn_status status = vcni_r_new_page(writer, writer->root.height, rows, count, &summary);
    if (status != VCN_OK)
        return status;
    writer->root.page = (uint32_t)summary.words[2 * writer->layout->dimensions + R_LINK].bits;
    writer->root.height++;
    return VCN_OK;
}

static vcn_status add_root_above(r_writer *writer, const r_step *old_root, const r_row *sibling) {
    size_t column_count = r_column_count(writer->layout, 1);
    r_row first = vcni_r_page_summary(writer->layout, old_root->page, old_root->number);
    r_word rows[2 * R_MAX_COLUMNS];
    memcpy(rows, &first, sizeof first);
    memcpy(rows + column_count, sibling, sizeof *sibling);
    return add_root(writer, rows, 2);
}

static bool append(const r_layout *layout, r_page *page, const r_word *row) {
    if (page->count == r_capacity(layout, page->level))
        return false;
    r_set_row(layout, page, page->count++, row);
    return true;
}

static vcn_status split_upwards(r_writer *writer, const r_step *path, const r_word *entry) {
    r_row row;
    memcpy(&row, entry, r_column_count(writer->layout, 0) * sizeof *entry);
    for (size_t level = 0;; level++) {
        vcn_status status = split(writer, &path[level], level, &row);
        if (status != VCN_OK)
            return status;
        const r_step *parent = r_parent(writer, path, level);
        if (!parent)
            return add_root_above(writer, &path[level], &row);
        // A store with a false list of free pages may have handed out the parent as the new page.
        status = r_check_level(parent->page, parent->number, level + 1, writer->error);
        if (status != VCN_OK)
            return status;
        sum_up(writer->layout, parent, &path[level]);
        if (append(writer->layout, parent->page, row.words))
            return VCN_OK;
    }
}

vcn_status vcni_r_insert(r_writer *writer, const r_word *entry) {
    writer->root.entry_count++;
    if (writer->root.height == 0)
        return add_root(writer, entry, 1);
    r_step path[VCNI_R_MAX_HEIGHT];
    vcn_status status = writer->kernels->descend(writer, entry, path);
    if (status != VCN_OK || append(writer->layout, path[0].page, entry))
        return status;
    return split_upwards(writer, path, entry);
}

static void drop_row(const r_layout *layout, r_page *page, size_t slot) {
    static const r_row zeros;
    r_row last;
    page->count--;
    r_get_row(layout, page, page->count, last.words);
    r_set_row(layout, page, slot, last.words);
    // A file should not keep what was removed.
    r_set_row(layout, page, page->count, zeros.words);
}

// Takes the row of `step` out of `parent`, and gives its rows to a sibling unless they are too many.
static vcn_status merge(r_writer *writer, const r_step *parent, const r_step *step, size_t level) {
    const r_layout *layout = writer->layout;
    r_row own = {{{0}}};
    r_get_row(layout, parent->page, parent->slot, own.words);
    drop_row(layout, parent->page, parent->slot);
    if (step->page->count == 0)
        return vcni_r_free_page(writer, step->number);

    r_step link = *parent;
    link.slot = writer->kernels->choose(layout, parent->page, own.words);
    r_step sibling;
    vcn_status status = r_edit(writer, &link, level, &sibling);
    if (status != VCN_OK)
        return status;
    if (sibling.page == step->page || step->page->level != level)
        return r_fail_page(writer->error, sibling.number, "is used twice");

    r_rows rows = r_rows_of(layout, level, writer->scratch, step->page->count + sibling.page->count);
    vcni_r_page_rows(layout, step->page, vcni_r_page_rows(layout, sibling.page, rows.words));
    size_t capacity = r_capacity(layout, level);
    size_t cut = rows.count <= capacity ? rows.count : vcni_r_split_page(rows, capacity);
    vcni_r_page_fill(layout, sibling.page, level, rows.words, cut);
    sum_up(layout, &link, &sibling);
    if (cut == rows.count)
        return vcni_r_free_page(writer, step->number);

    rows = r_slice(rows, cut, rows.count);
    vcni_r_page_fill(layout, step->page, level, rows.words, rows.count);
    link.slot = parent->page->count++;
    sum_up(layout, &link, step);
    return VCN_OK;
}

static vcn_status shorten_root(r_writer *writer, const r_page *root) {
    bool is_empty = root->count == 0;
    if (is_empty != (writer->root.entry_count == 0))
        return r_fail_count(writer->error, &writer->root);
    uint32_t number = writer->root.page;
    if (is_empty)
        writer->root = (vcni_r_root){0};
    else if (root->count == 1 && writer->root.height > 1)
        writer->root = (vcni_r_root){writer->root.entry_count, r_child(writer->layout, root, 0),
                                     writer->root.height - 1};
    else
        return VCN_OK;
    return vcni_r_free_page(writer, number);
}

// Whether `row` reaches a bound of the row at `parent`, which may then shrink without it.
static bool touches(const r_layout *layout, const r_step *parent, const r_row *row) {
    r_row above = {{{0}}};
    r_get_row(layout, parent->page, parent->slot, above.words);
    size_t link = 2 * layout->dimensions + R_LINK;
    bool is_touching = above.words[link].bits >> 32 == row->words[link].bits >> 32;
    for (size_t column = 0; column < link; column++)
        is_touching |= above.words[column].bits == row->words[column].bits;
    return is_touching;
}

static vcn_status mend_upwards(r_writer *writer, const r_step *path, const r_word *entry) {
    const r_layout *layout = writer->layout;
    r_row removed = r_summary_of_entry(entry, layout->dimensions);
    size_t top = writer->root.height - 1;
    for (size_t level = 0; level < top; level++) {
        const r_step *parent = &path[level + 1];
        size_t count = path[level].page->count;
        if (count > 0 && touches(layout, parent, &removed))
            sum_up(layout, parent, &path[level]);
        // Only a file from elsewhere has a page without siblings.
        if (count >= r_least_count(layout, level) || (count > 0 && parent->page->count == 1))
            continue;
        vcn_status status = merge(writer, parent, &path[level], level);
        if (status != VCN_OK)
            return status;
    }
    return shorten_root(writer, path[top].page);
}

vcn_status vcni_r_remove(r_writer *writer, const r_word *entry, bool *is_found) {
    *is_found = false;
    if (writer->root.height == 0)
        return VCN_OK;
    r_step path[VCNI_R_MAX_HEIGHT];
    vcn_status status = writer->kernels->find(writer, entry, path, is_found);
    if (status != VCN_OK || !*is_found)
        return status;
    for (size_t level = writer->root.height; level-- > 0;) {
        status = r_edit(writer, r_parent(writer, path, level), level, &path[level]);
        if (status != VCN_OK)
            return status;
        if (path[level].slot >= path[level].page->count)
            return r_fail_page(writer->error, path[level].number, "changed while it was locked");
    }
    drop_row(writer->layout, path[0].page, path[0].slot);
    writer->root.entry_count--;
    return mend_upwards(writer, path, entry);
}

// Makes a batch of changes to a file in spatial order. In the caller's order each entry would read and write
// a page of its own, once the tree is larger than what the writer keeps in memory.

// Fewer entries touch so few pages that their order does not matter.
enum { MOST_UNSORTED = 32 };

static vcn_status change_rows(r_writer *writer, r_rows rows, bool removes) {
    vcn_status status = VCN_OK;
    if (rows.count > MOST_UNSORTED) {
        size_t half = rows.count / 2;
        vcni_r_split_at(rows, half);
        status = change_rows(writer, r_slice(rows, 0, half), removes);
        return status != VCN_OK ? status : change_rows(writer, r_slice(rows, half, rows.count), removes);
    }
    for (size_t i = 0; i < rows.count && status == VCN_OK; i++) {
        const r_word *entry = rows.words + i * rows.column_count;
        bool is_found = true;
        status = removes ? vcni_r_remove(writer, entry, &is_found) : vcni_r_insert(writer, entry);
        if (status == VCN_OK)
            status = is_found ? r_settle(writer) : VCN_ERROR_ID;
    }
    return status;
}

static vcn_status change_all(r_writer *writer, const r_batch *batch, r_rows rows, bool removes) {
    for (size_t i = 0; i < rows.count; i++)
        r_batch_entry(batch, removes ? batch->from : batch->to, i, rows.dimensions,
                      rows.words + i * rows.column_count);
    return change_rows(writer, rows, removes);
}

vcn_status vcni_r_change_sorted(r_writer *writer, const r_batch *batch) {
    r_rows rows = r_rows_of(writer->layout, 0, NULL, batch->count);
    size_t word_count = rows.count * rows.column_count; // Less than the caller's rectangles take in bytes.
    if (!VCNI_ALLOCATE(&writer->store->memory, &rows.words, word_count))
        return vcni_fail_memory(writer->error);
    vcn_status status = batch->from ? change_all(writer, batch, rows, true) : VCN_OK;
    if (status == VCN_OK && batch->to)
        status = change_all(writer, batch, rows, false);
    VCNI_RELEASE(&writer->store->memory, rows.words, word_count);
    return status;
}
