// A scene is a world whose bodies carry their shapes as payloads, so the world's queue, rollback and copy
// serve the shapes too.
#ifndef VICINAL_COLLISION_SCENE_SCENE_H
#define VICINAL_COLLISION_SCENE_SCENE_H

#include <vicinal/collision_scene_query.h>

#include "collision/shape/shape.h"
#include "world/access.h"

struct vcn_scene {
    vcn_world *world; // Its memory holds this struct too.
    const struct vcni_scene_kernels *kernels;
    float margin;
    float extent; // No coordinate of a box that queries see is larger.
};

// A shape without the fields that its kind does not use.
typedef struct vcni_packed_shape {
    _Alignas(8) vcn_transform transform; // So its size suits a payload with 32-bit pointers too.
    union {
        float half_size[3];
        const vcn_hull *hull;
        const vcn_mesh *mesh;
    };
    float radius;
    vcn_shape_kind kind;
} vcni_packed_shape;

static inline vcn_shape vcni_unpack_shape(const vcni_packed_shape *packed) {
    vcn_shape shape = {.kind = packed->kind, .radius = packed->radius, .transform = packed->transform};
    if (shape.kind == VCN_SHAPE_MESH)
        shape.mesh = packed->mesh;
    else if (shape.kind == VCN_SHAPE_HULL)
        shape.hull = packed->hull;
    else
        memcpy(shape.half_size, packed->half_size, sizeof shape.half_size);
    return shape;
}

// The shape that queries see in a slot.
static inline const vcni_packed_shape *vcni_visible_shape(const vcni_world_view *view, uint32_t slot) {
    return (const vcni_packed_shape *)view->payloads + slot;
}

#endif
