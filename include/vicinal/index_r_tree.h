// An R-tree: rectangles in 2D or 3D with 64-bit ids, in memory or in a file. index_r_tree_query.h has its
// queries.
//
// An entry is an id with a rectangle. Ids may repeat, as for the pieces of one feature, so a change names the
// rectangle too. A call that changes the tree needs it alone, with none of its readers at work or holding.
#ifndef VICINAL_INDEX_R_TREE_H
#define VICINAL_INDEX_R_TREE_H

#include <vicinal/index_common.h>

/// The most entries in one call. A tree holds as many as fit its memory or file.
#define VCN_R_TREE_MAX_BATCH 1000000000

#ifdef __cplusplus
extern "C" {
#endif

typedef struct vcn_r_tree vcn_r_tree;

/// Within VCN_INDEX_MAX_COORDINATE, with min <= max. A tree in 2D ignores z.
typedef struct vcn_rect {
    double min[3], max[3];
} vcn_rect;

typedef struct vcn_r_tree_options {
    unsigned dimensions;            ///< 2 or 3. 0 means 2, or what a file has unless it is created.
    vcn_simd simd;                  ///< The best instruction set allowed.
    size_t page_size;               ///< Of a new tree: a power of two from 512 to 65536. 0 chooses.
    bool never_waits;               ///< A file that another has locked is VCN_ERROR_BUSY, instead of a wait.
    const vcn_allocator *allocator; ///< NULL: the C library's. The struct is copied.
    uint64_t reserved[8];
} vcn_r_tree_options;

/// An empty tree in memory.
VCN_API vcn_status vcn_r_tree_create(const vcn_r_tree_options *options, vcn_r_tree **tree, vcn_error *error);

typedef enum vcn_open_mode {
    VCN_OPEN_READ = 0,
    VCN_OPEN_WRITE, ///< A file that exists.
    VCN_OPEN_CREATE ///< Starts empty. An R-tree that is at the path stays until the first commit replaces it.
} vcn_open_mode;

/// Reads only the file's header. `path` is UTF-8. What the system refuses is VCN_ERROR_FILE. A file that is
/// no R-tree is VCN_ERROR_FORMAT and is never written to; so is a damaged page, in whichever call reads it.
VCN_API vcn_status vcn_r_tree_open(const char *path, vcn_open_mode mode, const vcn_r_tree_options *options,
                                   vcn_r_tree **tree, vcn_error *error);

/// Drops the changes that were not committed. Destroy the tree's readers first. Accepts NULL.
VCN_API void vcn_r_tree_destroy(vcn_r_tree *tree);

// NULL `ids` stands for 0, 1, ..., count - 1. A batch goes in whole or not at all, and the tree's own readers
// see it at once. From the first change until the commit or rollback, other writers of the file wait.

/// Many entries in one call are packed, which is faster and gives a better tree.
VCN_API vcn_status vcn_r_tree_add(vcn_r_tree *tree, const uint64_t *ids, const vcn_rect *rects, size_t count,
                                  vcn_error *error);

/// Removes one entry with each id and rectangle. If there is none, that is VCN_ERROR_ID. Many in one call
/// are faster, as for adding.
VCN_API vcn_status vcn_r_tree_remove(vcn_r_tree *tree, const uint64_t *ids, const vcn_rect *rects,
                                     size_t count, vcn_error *error);

/// Removes each entry at `from` and adds it at `to`, one after the other.
VCN_API vcn_status vcn_r_tree_move(vcn_r_tree *tree, const uint64_t *ids, const vcn_rect *from,
                                   const vcn_rect *to, size_t count, vcn_error *error);

/// Makes the changes visible to all who have the file open, and durable. Whenever the process or the machine
/// stops, the file holds all of them or none. It waits for readers that are at work. In memory it does
/// nothing.
///
/// With VCN_ERROR_UNSYNCED the changes are in, but a power cut may yet undo them; another commit tries again
/// to sync. With any other error they are not in.
VCN_API vcn_status vcn_r_tree_commit(vcn_r_tree *tree, vcn_error *error);

/// Packs the entries into full pages and gives the free ones back, with memory for a copy of the entries. A
/// file is written anew beside the old one, which it then replaces as a commit would, with the same errors.
/// Changes that are not committed make it VCN_ERROR_ARGUMENT.
VCN_API vcn_status vcn_r_tree_compact(vcn_r_tree *tree, vcn_error *error);

/// Drops the changes since the last commit. For a tree in memory this is VCN_ERROR_ARGUMENT.
VCN_API vcn_status vcn_r_tree_rollback(vcn_r_tree *tree, vcn_error *error);

/// The options in use, with the dimensions and page size of an opened file. The allocator is NULL.
VCN_API vcn_r_tree_options vcn_r_tree_get_options(const vcn_r_tree *tree);

#ifdef __cplusplus
}
#endif

#endif
