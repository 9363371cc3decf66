// A scene as plain arrays, which answers by asking about every shape and every pair.
#ifndef TESTS_SUPPORT_COLLISION_SCENE_MODEL_H
#define TESTS_SUPPORT_COLLISION_SCENE_MODEL_H

#include <vicinal/collision_scene_query.h>

#include "support/collision/scene_layout.h"

enum { MODEL_SHAPES = 40, MODEL_PAIRS = MODEL_SHAPES * MODEL_SHAPES / 2 };

typedef struct model_shape {
    bool is_present, is_sensor;
    vcn_shape shape;
    vcn_body_options options;
} model_shape;

typedef struct model_pairs {
    vcn_pair items[MODEL_PAIRS];
    size_t count;
} model_pairs;

/// A plain value. The arrays are indexed alike, in the order of the ids.
typedef struct scene_model {
    float margin;
    uint32_t ids[MODEL_SHAPES];
    model_shape latest[MODEL_SHAPES], visible[MODEL_SHAPES];
    bool was_removed[MODEL_SHAPES]; ///< Since the last update.
    bool is_paired[MODEL_SHAPES][MODEL_SHAPES], is_excluded[MODEL_SHAPES][MODEL_SHAPES]; ///< Lower one first.
    model_pairs pairs, began, ended;

    /// Those with a gap so small that it may count as touching, in this update or the last. The lists leave
    /// them out.
    bool is_in_doubt[MODEL_SHAPES][MODEL_SHAPES], was_in_doubt[MODEL_SHAPES][MODEL_SHAPES];
} scene_model;

/// If so the shapes are apart too, even by a gap that a test of the pair takes for touching.
bool are_bounds_apart(const vcn_shape *a, const vcn_shape *b, float margin);

void scene_model_flush(scene_model *model);
void scene_model_update(scene_model *model);

/// The bodies as last given, the three lists, and the invariants of the scene's world.
void require_scene_equals(const vcn_scene *scene, const scene_model *model);

enum { QUESTION_COUNT = 4, MOST_ANSWERS = 5 };

/// Some queries of each kind, and what they must give.
typedef struct scene_questions {
    vcn_filter filters[QUESTION_COUNT];
    size_t max_results;
    float margin;
    vcn_ray rays[QUESTION_COUNT];
    vcn_ball reaches[QUESTION_COUNT];
    vcn_shape shapes[QUESTION_COUNT], convex_shapes[QUESTION_COUNT];
    vcn_sweep sweeps[QUESTION_COUNT];
    struct scene_answer {
        vcn_surface_hit hits[MOST_ANSWERS], nearest[MOST_ANSWERS];
        uint32_t overlaps[MODEL_SHAPES];
        vcn_contact contacts[MOST_ANSWERS], stop;
        size_t hit_count, nearest_count, overlap_count, contact_count, stop_count;
    } answers[QUESTION_COUNT];
} scene_questions;

scene_questions draw_scene_questions(const scene_model *model, shape_store *store, scene_layout *layout,
                                     rng *random);

void require_single_answers(const vcn_scene *scene, const scene_questions *questions);
void require_batch_answers(const vcn_scene *scene, const scene_questions *questions, vcn_batch *batch);

#endif
