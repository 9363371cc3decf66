// A world whose pairs are right for shapes in double, and that is told whole frames instead of changes.
#ifndef CLI_BODIES_EXACT_WORLD_H
#define CLI_BODIES_EXACT_WORLD_H

#include "bodies/body.h"

#include <vicinal/world.h>

typedef struct exact_world_options {
    shape_kind kind;
    bool has_filters; ///< Some body may be static, or have a group or layers.
    vcn_method method;
    double cell_size; ///< 0 chooses.
    size_t max_pairs;
    const vcn_tasks *tasks;
} exact_world_options;

typedef struct exact_world exact_world;

exact_world *exact_world_create(const exact_world_options *options);

/// Accepts NULL.
void exact_world_destroy(exact_world *world);

/// Lists a body in the coming frame, at most once. Memory goes by the largest id, so keep them dense.
void exact_world_put(exact_world *world, uint32_t id, const body *listed);

/// Ends the frame: removes the bodies that it did not list, and finds the pairs and events. Too many pairs
/// are VCN_ERROR_LIMIT. After a failure the world can only be destroyed.
vcn_status exact_world_update(exact_world *world, vcn_error *error);

/// The lists of the last update. One of events lasts until the other is asked for.
vcn_pairs exact_world_pairs(const exact_world *world);
vcn_pairs exact_world_began(const exact_world *world);
vcn_pairs exact_world_ended(const exact_world *world);

/// The ids of the last update's bodies, in the order in which they were listed.
const uint32_t *exact_world_ids(const exact_world *world, size_t *count);

body exact_world_body(const exact_world *world, uint32_t id);

#endif
