// A small scene with a little of all that a saved one can hold, and names for hulls and meshes.
#ifndef TESTS_SUPPORT_COLLISION_SCENE_SAMPLE_H
#define TESTS_SUPPORT_COLLISION_SCENE_SAMPLE_H

#include <vicinal/collision_scene_state.h>

#include "support/collision/placed.h"
#include "support/test.h"

/// A hull or mesh is named by its position in the store.
vcn_geometry_names names_in(shape_store *store);

/// A hull and a mesh, each named 0.
shape_store make_sample_store(void);

enum {
    SAMPLE_FLOOR = 0,        ///< The mesh, static.
    SAMPLE_CRATE = 1,        ///< On the floor, with a move that was flushed and another in the queue.
    SAMPLE_ROCK = 5,         ///< The hull, which rests on the floor.
    SAMPLE_BALL = 6,         ///< In the crate, and excluded from it.
    SAMPLE_SENSOR = 70,      ///< A capsule through the rock.
    SAMPLE_GONE = 2000000000 ///< A ball on the floor, whose removal is in the queue.
};

/// The first carried value of each point is its pair's higher id. tests/data/scene-format-1.bin holds this.
vcn_scene *make_sample_scene(const shape_store *store);

/// The caller frees `bytes`.
byte_array save_scene(const vcn_scene *scene, shape_store *store);

#endif
