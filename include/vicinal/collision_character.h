// A character: a convex shape that walks through a scene. It slides along walls, climbs gentle slopes and low
// steps, stays on the ground, rides what it stands on, and gets out of what pushes into it.
//
// A move is followed from contact to contact, so one long stride ends where many short ones do. The character
// sees the scene as of the last update or flush, and changes nothing in it. Gravity is the caller's.
#ifndef VICINAL_COLLISION_CHARACTER_H
#define VICINAL_COLLISION_CHARACTER_H

#include <vicinal/collision_scene_query.h>

/// The most hits that one move reports. Later ones stop the character all the same.
#define VCN_CHARACTER_MAX_HITS 8

/// The longest motion of one move, in heights of the character with its skin.
#define VCN_CHARACTER_MAX_STRIDE 1000

#ifdef __cplusplus
extern "C" {
#endif

/// What a character stands on.
typedef enum vcn_footing {
    VCN_FOOTING_AIR = 0, ///< Nothing. This includes any move that goes upwards, as in a jump.
    VCN_FOOTING_GROUND,  ///< A gentle slope, the edge of a step, or steep slopes that it is wedged between.
    VCN_FOOTING_STEEP    ///< A slope that is too steep. A downward motion slides down it.
} vcn_footing;

/// What happened in a move.
typedef struct vcn_character_report {
    vcn_footing footing;

    /// What it stands on. In the air, the id and triangle are VCN_NO_ID and the rest is zero. On the edge of
    /// a step the normal points from the edge to the shape, and may be steep.
    vcn_contact ground;

    float walked[3];  ///< How far the motion took it.
    float carried[3]; ///< How far its ground took it along before that.
    float pushed[3];  ///< How far it had to go to get out of other shapes.
    float turn[4]; ///< How its ground turned about `up`, as a quaternion x, y, z, w. Its shape is not turned.

    bool hit_ceiling; ///< Something overhead stopped it: end the jump.
    bool hit_wall;    ///< Something else that is no ground stopped it or turned it aside.
    bool is_stuck;    ///< It overlaps something and has no way out, as under a closing door.

    /// The shapes that stopped it, turned it aside, pushed it or were landed on, in that order of time and
    /// each triangle once. `t` is the share of the motion that was spent by then.
    uint32_t hit_count;
    vcn_contact hits[VCN_CHARACTER_MAX_HITS];
    uint64_t reserved[4];
} vcn_character_report;

/// Start from `vcn_character_make`. A character is a plain value: copy it to keep it for a rollback. Between
/// moves, change any field above `report`. To make it forget its ground, set its footing to VCN_FOOTING_AIR.
typedef struct vcn_character {
    float position[3]; ///< Writing it teleports the character, which then forgets its ground.
    vcn_shape shape;   ///< One convex shape, so no compound, relative to `position`. A hull is not copied.
    float up[3];       ///< Of any length but 0.

    float max_slope_degrees; ///< The steepest slope that it can stand on and walk up, from 0 to 89.
    float step_height;       ///< The highest step that it walks up.
    float snap_distance;     ///< The deepest step that it walks down without leaving the ground.

    /// The gap that it keeps to everything; above 0. Far from the origin it keeps at least two millionths of
    /// its coordinates.
    float skin;

    vcn_character_report report; ///< Of the last move.
    uint64_t opaque[12];
    uint64_t reserved[4];
} vcn_character;

/// A character in the air, with a slope limit of 45 degrees. `step_height` and `snap_distance` are a sixth of
/// the shape's height along `up`, and `skin` a 180th. A NULL `position` is the origin, and a NULL `up` is y.
/// It checks nothing; a move does.
VCN_API vcn_character vcn_character_make(const vcn_shape *shape, const float position[3], const float up[3]);

/// Carries the character along with its ground, gets it out of what it overlaps, and then moves it by
/// `motion` as far as the scene allows. Allocates nothing. On failure the character is unchanged.
///
/// On the ground, the level part of the motion is followed in full, uphill and downhill, and a downward part
/// is ignored until the ground ends. An upward part leaves the ground.
///
/// `filter` may be NULL, and is as for `vcn_scene_sweep`. Sensors stop no character. If it is in the scene
/// itself, give it a group and skip that. Any number of threads may move different characters at once.
VCN_API vcn_status vcn_character_move(vcn_character *character, const vcn_scene *scene, const float motion[3],
                                      const vcn_filter *filter, vcn_error *error);

/// Does what `count` single moves would, on the batch's threads. `motions` holds three floats for each
/// character, and `filter_count` is 0, 1 or `count`. If one is refused, by position, none moves.
VCN_API vcn_status vcn_character_move_batch(vcn_character *characters, size_t count, const vcn_scene *scene,
                                            const float *motions, const vcn_filter *filters,
                                            size_t filter_count, vcn_batch *batch, vcn_error *error);

/// The shape where the character is: to put in a scene, so that others meet it.
VCN_API vcn_shape vcn_character_shape(const vcn_character *character);

/// Takes `origin` from the position, as `vcn_scene_shift_origin` does from each shape's. The character keeps
/// its ground. Update or flush the shifted scene before the next move. It checks nothing; that move does.
VCN_API void vcn_character_shift_origin(vcn_character *character, const float origin[3]);

#ifdef __cplusplus
}
#endif

#endif
