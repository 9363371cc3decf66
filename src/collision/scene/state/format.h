// The layout of a saved scene, which docs/formats.md describes.
#ifndef VICINAL_COLLISION_SCENE_STATE_FORMAT_H
#define VICINAL_COLLISION_SCENE_STATE_FORMAT_H

#include <vicinal/collision_scene_state.h>

#include "collision/scene/scene.h"

enum {
    VCNI_SCENE_HEADER_SIZE = 48,
    VCNI_EXCLUSION_SIZE = 8,
    VCNI_SHAPE_SIZE = 72,
    VCNI_FLUSHED_SIZE = 8 + VCNI_SHAPE_SIZE,
    VCNI_ENTRY_SIZE = 16,    // A pair, its slack and the number of manifolds that follow.
    VCNI_MANIFOLD_SIZE = 32, // Its points follow.
    VCNI_POINT_SIZE = 32
};

enum { VCNI_SAVED_KEEPS_MANIFOLDS = 1 };

// Of a flushed shape: only its transform is known.
enum { VCNI_SAVED_FORGOTTEN = 1 };

extern const vcni_format vcni_scene_format;

static inline vcn_status vcni_check_names(const vcn_geometry_names *names, vcn_error *error) {
    return names ? vcni_check_reserved(names->reserved, sizeof names->reserved, "vcn_geometry_names", error)
                 : VCN_OK;
}

// Whether an update may read more of a shape from before a flush than its transform.
static inline bool vcni_can_be_carried(vcn_shape_kind kind) {
    return vcni_is_convex(kind) || kind == VCN_SHAPE_COMPOUND;
}

// Whether the last update had a shape with this id, and it was not removed since.
static inline bool vcni_shape_lasts(const vcni_bodies *bodies, uint32_t id) {
    uint32_t slot = vcni_find_slot_with(bodies, id, VCNI_SETTLED);
    return slot != VCNI_NONE && !vcni_is(bodies, VCNI_REMOVED, slot);
}

#endif
