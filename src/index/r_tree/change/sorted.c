// Makes a batch of changes to a file in spatial order. In the caller's order each entry would read and write
// a page of its own, once the tree is larger than what the writer keeps in memory.
#include "index/r_tree/change/writer.h"

// Fewer entries touch so few pages that their order does not matter.
enum { MOST_UNSORTED = 32 };

static vcn_status change_rows(r_writer *writer, r_rows rows, bool removes) {
    vcn_status status = VCN_OK;
    if (rows.count > MOST_UNSORTED) {
        size_t half = rows.count / 2;
        vcni_r_divide_at(rows, half);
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
