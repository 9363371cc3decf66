// A call that changes a world, as a value, so that the model and several worlds can all be given the same
// one.
#ifndef TESTS_SUPPORT_WORLD_CHANGE_H
#define TESTS_SUPPORT_WORLD_CHANGE_H

#include <vicinal/vicinal.h>

typedef enum change_kind {
    CHANGE_ADD,
    CHANGE_MOVE,
    CHANGE_MOVE_STRIDED,
    CHANGE_REMOVE,
    CHANGE_OPTIONS,
    CHANGE_FLUSH,
    CHANGE_UPDATE,
    CHANGE_COPY,
    CHANGE_LOAD,
    CHANGE_SHIFT ///< To the `min` of its box.
} change_kind;

typedef struct change {
    change_kind kind;
    const uint32_t *ids;
    const vcn_box *boxes;
    size_t count;
    const vcn_body_options *options;
    const vcn_world *source; ///< To copy, or to save and load.
} change;

typedef struct saved_world {
    unsigned char *bytes; ///< The caller frees them.
    size_t size;
} saved_world;

const char *change_name(change_kind kind);
vcn_status change_world(vcn_world *world, const change *what, vcn_error *error);

saved_world save_world(const vcn_world *world);

#endif
