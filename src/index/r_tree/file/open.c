// Opens a file as an R-tree's store.
#include <stdio.h>
#include <string.h>

#include "base/float_guard.h"
#include "index/r_tree/file/file_store.h"
#include "index/r_tree/tree.h"

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Pages are saved as they lie in memory, which must be little-endian."
#endif

enum {
    DEFAULT_PAGE_SIZE = 4096,
    CHANGE_BYTES = 16 << 20 // More saves rereading pages in scattered changes to a large tree.
};

static void destroy(vcni_store *base) {
    vcni_r_file_drop_changes(r_file_store_of(base));
    vcni_memory memory = base->memory;
    vcni_release(&memory, base, sizeof(r_file_store));
}

static const vcni_store_calls FILE_CALLS = {.destroy = destroy,
                                            .create_reader = vcni_r_file_create_reader,
                                            .destroy_reader = vcni_r_file_destroy_reader,
                                            .begin_read = vcni_r_file_begin_read,
                                            .end_read = vcni_r_file_end_read,
                                            .read = vcni_r_file_read,
                                            .forget = vcni_r_file_forget,
                                            .check = vcni_r_file_check,
                                            .begin_batch = vcni_r_file_begin_batch,
                                            .fetch = vcni_r_file_fetch,
                                            .edit = vcni_r_file_edit,
                                            .allocate = vcni_r_file_allocate,
                                            .release = vcni_r_file_release,
                                            .settle = vcni_r_file_settle,
                                            .keep_batch = vcni_r_file_keep_batch,
                                            .undo_batch = vcni_r_file_undo_batch,
                                            .commit = vcni_r_file_commit,
                                            .rollback = vcni_r_file_rollback,
                                            .begin_compaction = vcni_r_file_begin_compaction,
                                            .restart = vcni_r_file_restart,
                                            .end_compaction = vcni_r_file_end_compaction};

// A long path loses its start, so that a message keeps its end.
static void set_name(r_file_store *store, const char *path) {
    size_t length = strlen(path);
    const char *tail =
        length < sizeof store->name ? path : path + length - (sizeof store->name - sizeof "...");
    while (tail != path && (*tail & 0xc0) == 0x80)
        tail++;
    (void)snprintf(store->name, sizeof store->name, "%s%s", tail == path ? "" : "...", tail);
}

static vcn_status set_paths(r_file_store *store, const char *path, vcn_error *error) {
    set_name(store, path);
    store->file = (r_disk){.system = store->settings.system,
                           .path = store->path,
                           .name = store->name,
                           .waits = !store->base.options.never_waits,
                           .file = VCNI_NO_FILE};
    store->draft = store->file;
    store->draft.path = store->draft_path;
    int code = store->settings.system->resolve(path, store->path);
    if (!code)
        (void)snprintf(store->draft_path, sizeof store->draft_path, "%s" R_DRAFT_SUFFIX, store->path);
    return vcni_r_disk_status(&store->file, code, "open", error);
}

// Finds out early what the system would refuse at the first change.
static vcn_status try_writing(r_file_store *store, vcn_error *error) {
    r_disk *disk = &store->file;
    int code = disk->system->open(disk->path, VCNI_ACCESS_WRITE, &disk->file);
    if (code == VCNI_FILE_MISSING && store->is_draft)
        return VCN_OK;
    vcn_status status = vcni_r_disk_status(disk, code, "open", error);
    if (status == VCN_OK && store->is_draft)
        status = vcni_r_headers_allow_replacing(disk, error);
    vcni_r_disk_close(disk);
    return status;
}

static vcn_status take_options_from_file(r_file_store *store, vcn_error *error) {
    r_headers headers;
    vcn_status status = vcni_r_disk_enter(&store->file, VCNI_ACCESS_READ, error);
    if (status == VCN_OK)
        status = vcni_r_headers_read(&store->file, &headers, error);
    vcni_r_disk_close(&store->file);
    if (status != VCN_OK)
        return status;
    const r_header *header = &headers.copies[headers.newest];
    vcn_r_tree_options *options = &store->base.options;
    if (options->dimensions && options->dimensions != header->dimensions)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "The R-tree file \"%s\" has %u dimensions, not %u.",
                         store->name, (unsigned)header->dimensions, options->dimensions);
    options->dimensions = header->dimensions;
    options->page_size = header->page_size;
    return VCN_OK;
}

static vcn_status prepare(r_file_store *store, const char *path, vcn_error *error) {
    vcn_status status = set_paths(store, path, error);
    if (status == VCN_OK && store->is_writable)
        status = try_writing(store, error);
    if (status == VCN_OK && !store->is_draft)
        status = take_options_from_file(store, error);
    vcn_r_tree_options *options = &store->base.options;
    options->dimensions = options->dimensions ? options->dimensions : 2;
    options->page_size = options->page_size ? options->page_size : DEFAULT_PAGE_SIZE;
    store->geometry = vcni_r_geometry(options->page_size);
    return status;
}

vcn_status vcni_r_file_open(const r_file_settings *settings, const char *path, vcn_open_mode mode,
                            const vcn_r_tree_options *options, vcn_r_tree **tree, vcn_error *error) {
    if (!tree)
        return vcni_fail_null(error, "tree");
    *tree = NULL;
    if (!path)
        return vcni_fail_null(error, "path");
    if ((unsigned)mode > VCN_OPEN_CREATE)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "There is no mode %d to open a file in.", (int)mode);
    vcni_store base;
    vcn_status status = vcni_store_init(&base, &FILE_CALLS, options, error);
    if (status != VCN_OK)
        return status;
    r_file_store *store = vcni_allocate(&base.memory, sizeof *store);
    if (!store)
        return vcni_fail_memory(error);
    *store = (r_file_store){.base = base,
                            .settings = *settings,
                            .is_writable = mode != VCN_OPEN_READ,
                            .is_draft = mode == VCN_OPEN_CREATE};
    status = prepare(store, path, error);
    if (status == VCN_OK)
        return vcni_r_tree_adopt(&store->base, tree, error);
    destroy(&store->base);
    return status;
}

vcn_status vcn_r_tree_open(const char *path, vcn_open_mode mode, const vcn_r_tree_options *options,
                           vcn_r_tree **tree, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_r_tree_open(path, mode, options, tree, error));
    r_file_settings settings = {&vcni_system_files, CHANGE_BYTES};
    return vcni_r_file_open(&settings, path, mode, options, tree, error);
}
