// A scene is a world whose bodies carry their shapes as payloads, so the world's queue, rollback and copy
// serve the shapes too.
#ifndef VICINAL_COLLISION_SCENE_SCENE_H
#define VICINAL_COLLISION_SCENE_SCENE_H

#include <vicinal/collision_scene_query.h>

#include "collision/scene/exclusions.h"
#include "collision/scene/narrow_phase.h"
#include "collision/shape/kernels.h"
#include "collision/shape/shape.h"
#include "world/access.h"

struct vcn_scene {
    vcn_world *world; // Its memory holds this struct too.
    const struct vcni_scene_kernels *kernels;
    float margin;
    float extent;               // No coordinate of a box that queries see is larger, but for a plane's.
    vcni_exclusions exclusions; // As last given, which is how an update applies them.
    vcni_narrow_phase narrow;
};

// Call it when the boxes that queries see have changed.
void vcni_scene_measure_extent(vcn_scene *scene);

static inline const vcni_shape_kernels *vcni_scene_shape_kernels(const vcn_scene *scene) {
    return VCNI_KERNELS(shape_kernels, vcni_world_settings(scene->world)->simd);
}

// The shape that queries see in a slot.
static inline const vcni_packed_shape *vcni_visible_shape(const vcni_world_view *view, uint32_t slot) {
    return (const vcni_packed_shape *)view->payloads + slot;
}

#endif
