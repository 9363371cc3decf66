// Creates and destroys a tree, and passes commits on to its store.
#include "index/r_tree/tree.h"

#include "base/float_guard.h"
#include "index/r_tree/kernels.h"

static size_t size_with_scratch(const vcni_store *store) {
    return sizeof(vcn_r_tree) + 2 * store->options.page_size;
}

vcn_status vcni_r_tree_adopt(vcni_store *store, vcn_r_tree **tree, vcn_error *error) {
    *tree = vcni_allocate(&store->memory, size_with_scratch(store));
    if (!*tree) {
        store->calls->destroy(store);
        return vcni_fail_memory(error);
    }
    r_layout layout = vcni_r_layout(&store->options);
    **tree = (vcn_r_tree){.store = store,
                          .layout = layout,
                          .kernels = VCNI_KERNELS(r_kernels, store->options.simd),
                          .scratch = (r_word *)(*tree + 1),
                          .most_pages_per_entry = vcni_r_most_pages_per_entry(&layout)};
    return VCN_OK;
}

vcn_status vcn_r_tree_create(const vcn_r_tree_options *options, vcn_r_tree **tree, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_r_tree_create(options, tree, error));
    if (!tree)
        return vcni_fail_null(error, "tree");
    *tree = NULL;
    vcni_store *store = NULL;
    vcn_status status = vcni_r_memory_create(options, &store, error);
    return status != VCN_OK ? status : vcni_r_tree_adopt(store, tree, error);
}

void vcn_r_tree_destroy(vcn_r_tree *tree) {
    if (!tree)
        return;
    vcni_store *store = tree->store;
    vcni_release(&store->memory, tree, size_with_scratch(store));
    store->calls->destroy(store);
}

vcn_status vcn_r_tree_commit(vcn_r_tree *tree, vcn_error *error) {
    return tree ? tree->store->calls->commit(tree->store, error) : vcni_fail_null(error, "tree");
}

vcn_status vcn_r_tree_rollback(vcn_r_tree *tree, vcn_error *error) {
    return tree ? tree->store->calls->rollback(tree->store, error) : vcni_fail_null(error, "tree");
}

vcn_r_tree_options vcn_r_tree_get_options(const vcn_r_tree *tree) {
    return tree ? tree->store->options : (vcn_r_tree_options){0};
}
