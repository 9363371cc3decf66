// Meshes in groups that place each other, as the objects of 3MF and the blocks of DXF do, unfolded into
// parts.
#ifndef CLI_MODELS_BLOCKS_H
#define CLI_MODELS_BLOCKS_H

#include "formats/name_set.h"
#include "models/model.h"

enum { MAX_BLOCK_DEPTH = 100 };

/// Each part has a copy of its name, so longer ones are cut.
enum { MAX_BLOCK_NAME_BYTES = 1024 };

/// Places a block or a mesh.
typedef struct block_item {
    bool is_mesh;
    size_t target;
    placement where;
} block_item;

typedef struct block {
    char *name;          ///< Optional. A part takes that of the nearest block above it that has one.
    char *fallback_name; ///< Optional: for its meshes if there is none.
    char *fault;         ///< Optional: why it cannot be read, which is an error only if it is used.
    block_item *items;
    size_t item_count, item_capacity;
    placement within; ///< Applies to all items.

    uint64_t size; ///< The items that it unfolds to, once they are counted.
    size_t height;
    bool is_counted;
} block;

/// All zeros is an empty set.
typedef struct block_set {
    name_set keys;
    block *blocks;
    size_t capacity;
} block_set;

void blocks_release(block_set *set);

/// The number of the block with that key, which is added if it is new.
size_t blocks_find(block_set *set, const char *key);

void block_add_item(block *outer, block_item item);

/// Replaces the text with a copy of `value`, which may be NULL.
void replace_text(char **text, const char *value);

/// Adds a part for each way from `root` down to a mesh.
bool blocks_unfold(block_set *set, size_t root, model *scene);

#endif
