// Bulk loading: packs a whole tree at once, from the top down.
//
// The number of pages on each level is fixed first, and rows are spread evenly over them. The entries of a
// branch are then halved again and again, always between two of its children.
#include "index/r_tree/change/writer.h"

// How full pages are when room is left. Full ones would all split at the next few inserts.
enum { ROOMY_PERCENT = 80 };

typedef struct packing {
    r_writer *writer;
    r_rows entries;
    size_t entry_capacity;
    size_t height, page_count;
    size_t row_counts[VCNI_R_MAX_HEIGHT + 1]; // Of all pages on a level, which is also the pages one below.
    r_word *branch_rows;                      // For the one branch on each level that is being built.
} packing;

static size_t rows_per_page(const r_layout *layout, size_t level, bool leaves_room) {
    return r_capacity(layout, level) * (leaves_room ? ROOMY_PERCENT : 100) / 100;
}

double vcni_r_most_pages_per_entry(const r_layout *layout) {
    // Just under twice the entries' own bytes, which leaves some for the table of pages.
    double bound = 1.96 * (double)(r_column_count(layout, 0) * sizeof(r_word)) / (double)layout->page_size;
    double children = (double)rows_per_page(layout, 1, true);
    double packed = children / (children - 1) / (double)rows_per_page(layout, 0, true);
    // The smallest pages cannot meet the bound for long, and packing must not follow packing.
    return vcni_greater(bound, 1.25 * packed);
}

static void plan_levels(packing *pack, size_t entry_count, bool leaves_room) {
    pack->row_counts[0] = entry_count;
    while (pack->row_counts[pack->height] > (pack->height ? 1 : 0)) {
        size_t pages = vcni_divide_up(pack->row_counts[pack->height],
                                      rows_per_page(pack->writer->layout, pack->height, leaves_room));
        pack->row_counts[++pack->height] = pages;
        pack->page_count += pages;
    }
}

// Pages and rows are counted from the left of their level.
static size_t first_row(const packing *pack, size_t level, size_t page) {
    return (size_t)((uint64_t)page * pack->row_counts[level] / pack->row_counts[level + 1]);
}

static size_t first_entry(const packing *pack, size_t level, size_t page) {
    size_t row = first_row(pack, level, page);
    return level ? first_entry(pack, level - 1, row) : row;
}

static vcn_status build_pages(packing *pack, size_t level, size_t first, size_t end, r_rows entries,
                              r_word *summaries);

static vcn_status build_page(packing *pack, size_t level, size_t page, r_rows entries, r_word *summary) {
    const r_layout *layout = pack->writer->layout;
    size_t first = first_row(pack, level, page);
    size_t end = first_row(pack, level, page + 1);
    r_word *rows = level ? pack->branch_rows + level * (layout->page_size / sizeof(r_word)) : entries.words;
    vcn_status status = level ? build_pages(pack, level - 1, first, end, entries, rows) : VCN_OK;
    r_row row;
    if (status == VCN_OK)
        status = vcni_r_new_page(pack->writer, level, rows, end - first, &row);
    if (status != VCN_OK)
        return status;
    memcpy(summary, &row, r_column_count(layout, 1) * sizeof *summary);
    return r_settle(pack->writer);
}

// Builds the pages from `first` to `end` on a level, and all below them.
static vcn_status build_pages(packing *pack, size_t level, size_t first, size_t end, r_rows entries,
                              r_word *summaries) {
    if (end - first == 1)
        return build_page(pack, level, first, entries, summaries);
    size_t middle = first + (end - first) / 2;
    size_t cut = first_entry(pack, level, middle) - first_entry(pack, level, first);
    vcni_r_split_at(entries, cut);
    vcn_status status = build_pages(pack, level, first, middle, r_slice(entries, 0, cut), summaries);
    if (status != VCN_OK)
        return status;
    return build_pages(pack, level, middle, end, r_slice(entries, cut, entries.count),
                       summaries + (middle - first) * r_column_count(pack->writer->layout, 1));
}

// Appends the entries below a page. In a file it also frees the pages.
static vcn_status collect(packing *pack, uint32_t number, size_t level) {
    r_writer *writer = pack->writer;
    const r_page *page = NULL;
    vcn_status status = r_fetch(writer, number, level, &page);
    if (status == VCN_OK && level == 0) {
        r_rows *entries = &pack->entries;
        if (page->count > pack->entry_capacity - entries->count)
            return r_fail_count(writer->error, &writer->root);
        vcni_r_page_rows(writer->layout, page, entries->words + entries->count * entries->column_count);
        entries->count += page->count;
    }
    for (size_t slot = 0; status == VCN_OK && level > 0 && slot < page->count; slot++) {
        status = collect(pack, r_child(writer->layout, page, slot), level - 1);
        if (status == VCN_OK)
            status = r_fetch(writer, number, level, &page);
    }
    if (status != VCN_OK || writer->memory)
        return status;
    status = vcni_r_free_page(writer, number);
    return status != VCN_OK ? status : r_settle(writer);
}

static vcn_status replace_tree(packing *pack, const r_batch *batch, r_packing way) {
    r_writer *writer = pack->writer;
    vcn_status status =
        writer->root.height ? collect(pack, writer->root.page, writer->root.height - 1) : VCN_OK;
    if (status != VCN_OK)
        return status;
    if (pack->entries.count != pack->entry_capacity)
        return r_fail_count(writer->error, &writer->root);
    status = batch->from ? vcni_r_bulk_update(writer, batch, &pack->entries) : VCN_OK;
    if (status != VCN_OK)
        return status;
    if (way == R_PACK_INTO_NEW_FILE)
        writer->store->calls->restart(writer->store);
    if (writer->memory && !vcni_r_memory_restart(writer->memory, pack->page_count))
        return vcni_fail_memory(writer->error);
    r_row top = {{{0}}};
    if (pack->height)
        status = build_page(pack, pack->height - 1, 0, pack->entries, top.words);
    writer->root =
        (vcni_r_root){pack->entries.count, (uint32_t)top.words[2 * writer->layout->dimensions + R_LINK].bits,
                      (uint32_t)pack->height};
    return status;
}

vcn_status vcni_r_pack(r_writer *writer, const r_batch *batch, r_packing way) {
    const r_layout *layout = writer->layout;
    size_t column_count = r_column_count(layout, 0);
    size_t count = batch->to && !batch->from ? batch->count : 0; // Of new entries.
    uint64_t total = writer->root.entry_count + count;
    if (total > UINT32_MAX || total > SIZE_MAX / 2 / sizeof(r_row))
        return vcni_fail_memory(writer->error);
    packing pack = {.writer = writer, .entry_capacity = (size_t)total};
    size_t removed = batch->to ? 0 : vcni_min_size(batch->count, pack.entry_capacity);
    plan_levels(&pack, pack.entry_capacity - removed, way == R_PACK_ROOMY);

    size_t entry_words = pack.entry_capacity * column_count;
    size_t size = entry_words * sizeof(r_word) + (pack.height + 1) * layout->page_size;
    r_word *words = vcni_allocate(&writer->store->memory, size);
    if (!words)
        return vcni_fail_memory(writer->error);
    pack.entries = r_rows_of(layout, 0, words, count);
    pack.branch_rows = words + entry_words;
    for (size_t i = 0; i < count; i++)
        r_batch_entry(batch, batch->to, i, layout->dimensions, words + i * column_count);
    vcn_status status = replace_tree(&pack, batch, way);
    vcni_release(&writer->store->memory, words, size);
    return status;
}
