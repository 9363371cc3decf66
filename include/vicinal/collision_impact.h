// Time of impact: when shapes that move and turn first meet. No contact is stepped past, however thin the
// shapes or fast the motion. A single query allocates nothing, and any number of threads may query at once.
#ifndef VICINAL_COLLISION_IMPACT_H
#define VICINAL_COLLISION_IMPACT_H

#include <vicinal/collision_distance.h>

/// The longest `turn` of a motion, in radians.
#define VCN_MAX_TURN 1000.0F

#ifdef __cplusplus
extern "C" {
#endif

/// A shape of any kind whose pivot moves along a line while it turns about that pivot, both at a steady rate.
/// With c for the pivot as placed, a point p of the shape is at `c + t * shift + R(t * turn) * (p - c)` for t
/// from 0 to 1. R(v) turns about v by its length in radians, counter-clockwise as seen from its tip.
///
/// So `shift` and `turn` are a body's linear and angular velocity times the time step. With only `shape` set,
/// it stands still. NaN, a longer turn than VCN_MAX_TURN, and a shift or a placed pivot beyond
/// VCN_MAX_COORDINATE are VCN_ERROR_GEOMETRY.
typedef struct vcn_motion {
    vcn_shape shape; ///< At t = 0.
    float shift[3];  ///< In world space.
    float turn[3];   ///< In world space. It may be more than a full turn.

    /// A centre of mass, or a hinge. It is in the shape's own space, so the transform moves and scales it.
    /// Zero is the transform's position, which for `vcn_shape_ball`, `_capsule` and `_from_box` is the
    /// shape's middle.
    float pivot[3];
    uint32_t reserved[3];
} vcn_motion;

/// Sets `shift` and `turn` so that the motion ends at the transform `end`, by the shortest turn. `shape` and
/// `pivot` must be set. An `end` that scales, shears or mirrors the shape otherwise than its own transform
/// does, by more than a thousandth, is VCN_ERROR_GEOMETRY.
VCN_API vcn_status vcn_motion_aim(vcn_motion *motion, const vcn_transform *end, vcn_error *error);

/// The shape's transform at a `t` from 0 to 1.
VCN_API vcn_status vcn_motion_transform(const vcn_motion *motion, float t, vcn_transform *transform);

/// Says in `error` why a motion is refused, which the single queries do not.
VCN_API vcn_status vcn_motion_check(const vcn_motion *motion, vcn_error *error);

typedef enum vcn_impact_state {
    VCN_IMPACT_FREE = 0, ///< Nothing stops the motion. `t` is 1.
    VCN_IMPACT_HIT,      ///< The shapes meet at `t`.
    VCN_IMPACT_INSIDE,   ///< They overlap at the start. `t` is 0, and the proximity is the way out.
    VCN_IMPACT_UNDECIDED ///< The search ran out of steps. The motion is free up to `t`; ask again from there.
} vcn_impact_state;

typedef struct vcn_impact {
    vcn_impact_state state;
    float t;                 ///< In every state, it is safe to move this far. Rounded down.
    vcn_proximity proximity; ///< Where and along which normal, at `t`. Out of range if the motion is free.
    uint32_t reserved[4];
} vcn_impact;

/// Finds when the shapes first come within `skin` of each other. With a skin of 0 they stop a few roundings
/// of `float` apart. At most one may be a plane. A closed mesh is solid, as for a signed distance.
///
/// Shapes that start within the skin, or touching, may slide, roll, spin and leave. They are stopped only by
/// a motion that would take them nearer than half the skin and nearer than they start.
VCN_API vcn_status vcn_shape_time_of_impact(const vcn_motion *motion, const vcn_motion *target, float skin,
                                            vcn_impact *impact);

/// The same for a shape, which is no plane, against all shapes of a scene, which stand still. Equal times go
/// by id. `filter` may be NULL; its `layers`, `skip_group` and `accept` apply, to the scene's shapes.
VCN_API vcn_status vcn_scene_time_of_impact(const vcn_scene *scene, const vcn_motion *motion, float skin,
                                            const vcn_filter *filter, vcn_impact *impact);

// Batches write the `count` impacts that single queries would. `target_count` is 1 for a target that all
// queries share, or `count` for one each; `filter_count` is likewise, or 0.

VCN_API vcn_status vcn_shape_time_of_impact_batch(const vcn_motion *motions, size_t count,
                                                  const vcn_motion *targets, size_t target_count, float skin,
                                                  vcn_impact *impacts, vcn_batch *batch, vcn_error *error);

VCN_API vcn_status vcn_scene_time_of_impact_batch(const vcn_scene *scene, const vcn_motion *motions,
                                                  size_t count, float skin, const vcn_filter *filters,
                                                  size_t filter_count, vcn_impact *impacts, vcn_batch *batch,
                                                  vcn_error *error);

#ifdef __cplusplus
}
#endif

#endif
