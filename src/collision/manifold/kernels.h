// The vector code of manifolds, as a table for each instruction set.
#ifndef VICINAL_COLLISION_MANIFOLD_KERNELS_H
#define VICINAL_COLLISION_MANIFOLD_KERNELS_H

#include "base/simd/dispatch.h"
#include "collision/convex/convex.h"
#include "collision/manifold/collide.h"
#include "collision/shape/polytope.h"

// Points are carried along for this share of the smaller shape's size, which is about half its width.
#define VCNI_CARRY_SHARE 0x1p-10F

// Up to eight pairs of the same two kinds, the simpler first. Spare lanes repeat a pair.
typedef struct vcni_lane_pairs {
    const vcni_packed_shape *firsts[8], *seconds[8];
    vcni_collision *results[8];
    unsigned count;
    unsigned reversed; // The lanes whose results are to have the shapes in the other order.
} vcni_lane_pairs;

// Pairs whose normals mostly have a closed form begin with the first of these, and all else with the second.
typedef enum vcni_attempt { VCNI_ATTEMPT_QUICK, VCNI_ATTEMPT_GJK, VCNI_ATTEMPT_EXACT } vcni_attempt;

// Returns the lanes that need the next attempt. The last leaves none.
typedef unsigned vcni_collide_fn(const vcni_collider *collider, const vcni_lane_pairs *pairs,
                                 vcni_attempt attempt);

// The first attempt for checked balls, straight from the caller's arrays, for as long as it settles them.
// Returns how many it did. `second_step` is 0 or 1, and `manifolds` has room for `count`.
typedef size_t vcni_ball_arrays_fn(const vcn_shape *firsts, const vcn_shape *seconds, size_t second_step,
                                   size_t count, float margin, vcn_manifold *manifolds, uint32_t *counts);

// Finds the lowest of the triangles from `first` on whose boxes overlap `box`, and sorts them. Returns their
// number, and sets `*next` to where a next call goes on, or to VCNI_NONE. `ids` has room for eight more.
typedef size_t vcni_gather_fn(const vcn_mesh *mesh, const vcn_box *box, uint32_t first, uint32_t *ids,
                              size_t capacity, uint32_t *next);

// A triangle or a convex target near a shape. Points are relative to the shape's position, normals point to
// the shape, and distances are between the surfaces.
typedef struct vcni_ground_piece {
    float normal[3], distance;
    float point[3]; // Of the piece, where it is nearest or deepest.
    float doubt;    // What rounding may do to its distances.

    float face[3], face_distance; // A triangle's plane, facing the side that has more of the shape, or zero.
    float face_sign;              // 1 if its corners go counter-clockwise from there, else -1.
    float shape_point[3];         // On the feature that the shape's core turns to the piece.

    float corners[3][3];
    float seam_distance;       // For the caller: what `distance` was before it was mended.
    uint32_t target, triangle; // The latter is VCN_NO_ID for a convex target.
    bool has_point;            // Else `point` is only on the triangle's feature, or not even that.
    uint8_t state;             // For the caller.
} vcni_ground_piece;

// Up to eight triangles of `meshes`, by their `target`, whose corners and ids are set. For those that are
// surely beyond the margin it sets only the doubt and a lower bound on the distance. `size` is that of the
// smaller shape. With `is_exact`, it works in `double`.
typedef void vcni_measure_fn(const vcni_packed_shape *shape, const vcni_packed_shape *const *meshes,
                             float margin, float size, bool is_exact, vcni_ground_piece *pieces,
                             size_t count);

typedef struct vcni_clip_request {
    const vcni_ground_piece *piece;
    const float *normal;
    float distance;     // No point is deeper.
    bool is_contact;    // The piece's own point is that deep, and stands in if no other is.
    bool wants_corners; // Only those of the shape.
} vcni_clip_request;

typedef struct vcni_clip_point {
    float point[3]; // On the piece.
    float distance;
    uint32_t feature;
    uint16_t request;
    bool is_corner; // Of the shape.
} vcni_clip_point;

enum { VCNI_MAX_CLIP_POINTS = 8 * (VCNI_FACE_CORNERS + 4) };

// The points within the margin of up to eight triangles, or else of the one convex `target`, by request.
typedef size_t vcni_clip_fn(const vcni_packed_shape *shape, const vcni_packed_shape *target, float margin,
                            float size, const vcni_clip_request *requests, size_t count,
                            vcni_clip_point *points);

enum { VCNI_MAX_REDUCED_POINTS = 24 };

// Writes the positions of up to four of the points, and returns their number.
typedef size_t vcni_reduce_fn(const vcni_clip_point *points, size_t count, const float normal[3], float size,
                              uint32_t chosen[4]);

// The shortcut for boxes and hulls takes triangles within about 30 degrees of their middle normal.
#define VCNI_MIN_SLOPE_COSINE 0.87F

// A convex shape and one mesh. Lengths are the world's.
typedef struct vcni_shortcut_query {
    const vcni_convex *convex; // With its origin at zero.
    const vcn_mesh *mesh;
    const vcn_transform *transform; // The mesh's, or NULL if it only moves.
    vcni_vec center;                // The shape's position in the mesh's space.
    vcn_box box;                    // In that space, around all that is within `reach` of the shape.
    float size, margin, reach, crack;
    float offset; // How far a hull's corners are from its position.
    bool wants_points;
} vcni_shortcut_query;

typedef struct vcni_shortcut_contact {
    vcni_clip_point point;
    float normal[3];
    uint32_t triangle;
    uint64_t key; // They are sorted by it.
} vcni_shortcut_contact;

enum { VCNI_SHORTCUT_POINTS = 64 };

typedef struct vcni_shortcut {
    float nearest,
        doubt; // A bound on the distance that is on its side of the margin, by more than the doubt.
    size_t count;
    vcni_shortcut_contact contacts[VCNI_SHORTCUT_POINTS];
} vcni_shortcut;

// Finds the contacts in the common cases that need no search. Returns false in all others.
typedef bool vcni_shortcut_fn(const vcni_shortcut_query *query, vcni_shortcut *result);

typedef struct vcni_manifold_kernels {
    vcni_collide_fn *collide_lanes;
    vcni_ball_arrays_fn *collide_ball_arrays;
    vcni_gather_fn *gather_triangles;
    vcni_measure_fn *measure_pieces;
    vcni_clip_fn *clip_pieces;
    vcni_reduce_fn *reduce_points;
    vcni_shortcut_fn *take_shortcut;
} vcni_manifold_kernels;

VCNI_DECLARE_KERNELS(vcni_manifold_kernels, manifold_kernels);

#endif
