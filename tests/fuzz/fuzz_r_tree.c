// An R-tree's file. Any call may refuse it; but if it passes its check none may, and it must pass after
// changes.
#include "base/numbers.h"
#include "fuzz/saved_input.h"
#include "index/r_tree/file/file_store.h"
#include "support/index/r_tree_files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { KEPT_ENTRIES = 64, CACHED_PAGES = 12 };

// Gives the page that `entry` stands for, and those below it, right checksums; returns the entry that fits.
// `height` counts the table's levels from that page down, and is 0 for a page of the tree.
static uint32_t repair_page(byte_array file, const r_geometry *geometry, unsigned height, uint64_t position,
                            uint32_t entry) {
    uint64_t number =
        geometry->header_pages + position + (height ? 2 * (height - 1) + (entry & R_ENTRY_SECOND) : 0);
    if (!(entry & R_ENTRY_TAGGED) || number >= file.size / geometry->page_size)
        return entry;
    uint8_t *page = file.bytes + number * geometry->page_size;
    uint32_t *entries = (uint32_t *)(void *)(page + sizeof(r_page_start));
    for (size_t slot = 0; height > 0 && slot < geometry->fanout; slot++)
        entries[slot] = repair_page(file, geometry, height - 1, position + slot * geometry->spans[height - 1],
                                    entries[slot]);
    r_page_start start;
    memcpy(&start, page, sizeof start);
    return vcni_r_page_seal(geometry, page, start) | (entry & R_ENTRY_FLAGS);
}

static void repair_commit(byte_array file, size_t offset) {
    r_header header;
    if (file.size < offset + sizeof header)
        return;
    memcpy(&header, file.bytes + offset, sizeof header);
    vcni_r_header_seal(&header);
    if (vcni_r_header_is_valid(&header)) {
        r_geometry geometry = vcni_r_geometry(header.page_size);
        unsigned height = 1;
        while (geometry.spans[height] < header.page_count - geometry.header_pages)
            height++;
        header.table_root = repair_page(file, &geometry, height, 0, header.table_root);
        vcni_r_header_seal(&header);
    }
    memcpy(file.bytes + offset, &header, sizeof header);
}

typedef struct trial {
    vcn_r_tree *tree;
    vcn_r_reader *reader;
    vcn_error error;
    bool is_sound;
    uint64_t ids[KEPT_ENTRIES];
    vcn_rect rects[KEPT_ENTRIES];
    size_t entry_count;
} trial;

// Damage can hide an entry from the search that would remove it.
static bool succeeds(trial *run, vcn_status status) {
    if (status != VCN_OK && run->is_sound)
        fail_test("the file passed its check, but: %s", run->error.message);
    return status != VCN_ERROR_ID && is_accepted(status, &run->error);
}

static bool keep_entry(void *context, __attribute__((unused)) size_t query, uint64_t id,
                       const vcn_rect *rect) {
    trial *run = context;
    run->ids[run->entry_count % KEPT_ENTRIES] = id;
    run->rects[run->entry_count++ % KEPT_ENTRIES] = *rect;
    return false;
}

static bool go_on(__attribute__((unused)) void *context, __attribute__((unused)) const vcn_index_node *node) {
    return true;
}

static void ask(trial *run) {
    const vcn_rect all = {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};
    vcn_r_filter keeper = {.accept = keep_entry, .context = run};
    vcn_neighbor neighbors[KEPT_ENTRIES];
    vcn_r_tree_stats stats = {0};
    size_t count = 0;
    run->entry_count = 0;
    succeeds(run, vcn_r_reader_get_stats(run->reader, &stats, &run->error));
    succeeds(run, vcn_r_reader_walk(run->reader, go_on, NULL, &run->error));
    succeeds(run, vcn_r_reader_window(run->reader, &all, VCN_RELATION_WITHIN, &keeper, NULL, 0, &count,
                                      &run->error));
    succeeds(run, vcn_r_reader_nearest(run->reader, (double[3]){0}, INFINITY, NULL, neighbors, KEPT_ENTRIES,
                                       &count, &run->error));
    size_t kept = vcni_min_size(run->entry_count, KEPT_ENTRIES);
    require(!run->is_sound || (stats.entry_count == run->entry_count && count == kept));
    run->entry_count = kept;
}

// Enough moves, each to where the entry is, for the tree to sort or tally them.
static void move_many(trial *run) {
    uint64_t ids[2 * KEPT_ENTRIES];
    vcn_rect rects[2 * KEPT_ENTRIES];
    size_t count = run->entry_count ? COUNT_OF(ids) : 0;
    for (size_t i = 0; i < count; i++) {
        ids[i] = run->ids[i % run->entry_count];
        rects[i] = run->rects[i % run->entry_count];
    }
    succeeds(run, vcn_r_tree_move(run->tree, ids, rects, rects, count, &run->error));
}

// The bits of `plan` choose how many entries each step takes.
static void change(trial *run, unsigned plan) {
    if (plan % 5 == 1)
        succeeds(run, vcn_r_tree_compact(run->tree, &run->error));
    if (plan % 3 == 1)
        move_many(run);
    size_t all = run->entry_count, added = all >> (plan & 3) * 2, moved = all >> (2 + (plan >> 2 & 3));
    succeeds(run, vcn_r_tree_move(run->tree, run->ids, run->rects, run->rects + moved, moved, &run->error));
    size_t removed = (all - moved) >> (plan >> 4 & 3);
    succeeds(run, vcn_r_tree_remove(run->tree, run->ids + moved, run->rects + moved, removed, &run->error));
    succeeds(run, vcn_r_tree_add(run->tree, NULL, run->rects, added ? added : 1, &run->error));
    succeeds(run, plan >> 6 == 3 ? vcn_r_tree_rollback(run->tree, &run->error)
                                 : vcn_r_tree_commit(run->tree, &run->error));
}

static int skip_sync(__attribute__((unused)) vcni_file file) {
    return 0;
}

static int skip_folder_sync(__attribute__((unused)) const char *path) {
    return 0;
}

static void use(const char *path, vcn_simd simd, unsigned plan) {
    vcni_file_system files = vcni_system_files;
    files.sync = skip_sync;
    files.sync_folder_of = skip_folder_sync;
    r_file_settings settings = {&files, (size_t)CACHED_PAGES * SMALL_PAGE};
    vcn_r_tree_options options = {.simd = simd, .never_waits = true};
    trial run = {0};
    if (!succeeds(&run, vcni_r_file_open(&settings, path, VCN_OPEN_WRITE, &options, &run.tree, &run.error)))
        return;
    vcn_r_reader_options small_cache = {.cache_bytes = settings.change_bytes};
    require_ok(vcn_r_reader_create(run.tree, &small_cache, &run.reader, NULL));
    run.is_sound = succeeds(&run, vcn_r_reader_check(run.reader, &run.error));
    ask(&run);
    change(&run, plan);
    succeeds(&run, vcn_r_reader_check(run.reader, &run.error));
    vcn_r_reader_destroy(run.reader);
    vcn_r_tree_destroy(run.tree);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    byte_array file = copy_input(data, size);
    repair_commit(file, R_HEADER_SPACING);
    repair_commit(file, 0);
    char path[] = "r-tree-XXXXXX";
    int descriptor = mkstemp(path);
    require(descriptor >= 0 && write(descriptor, file.bytes, size) == (ssize_t)size &&
            close(descriptor) == 0);
    free(file.bytes);
    // The byte after the first header means nothing.
    size_t up_to_spare = vcni_min_size(size, sizeof(r_header) + 1);
    use(path, chosen_simd(data, up_to_spare), spare_byte(data, up_to_spare));
    require(unlink(path) == 0);
    return 0;
}
