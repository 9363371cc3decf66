// 2D: circles, capsules, rectangles, polygons and chains in the plane z = 0.
//
// They are ordinary shapes, for every call that takes one. A circle is a ball, a rectangle a box with no
// thickness, and a polygon a flat hull; set a shape's `radius` to round its corners. Two shapes that lie in
// one plane collide within that plane, whichever calls made them: normals have no part across it, and a
// manifold has one or two points. docs/2d.md has the rules for other planes than those of constant z.
#ifndef VICINAL_COLLISION_2D_H
#define VICINAL_COLLISION_2D_H

#include <vicinal/collision_shape.h>

/// The most points of a chain.
#define VCN_CHAIN_MAX_POINTS 10000000

#ifdef __cplusplus
extern "C" {
#endif

/// Turns counter-clockwise about z by the angle with this cosine and sine, then moves to (x, y, 0). The two
/// may have any common factor above 0. Two zeros give NaN, which every call that takes it refuses.
VCN_API vcn_transform vcn_transform_2d(float x, float y, float cosine, float sine);

// These check nothing; the call that gets the shape does. A NULL `transform` is the identity.

VCN_API vcn_shape vcn_shape_circle(float radius, const vcn_transform *transform);

VCN_API vcn_shape vcn_shape_rectangle(float half_width, float half_height, const vcn_transform *transform);

/// A capsule around the segment between two points, each an x and a y before the transform. With a `radius`
/// of 0 it is that segment, which has two sides.
///
/// Like any capsule it is centred on its own transform, which is `transform` moved to the segment's middle. A
/// new transform replaces that offset. To keep it, make the shape again, or use a hull of the two points with
/// a radius.
VCN_API vcn_shape vcn_shape_segment(const float from[2], const float to[2], float radius,
                                    const vcn_transform *transform);

/// As `vcn_hull_create`, for points that are each an x and a y, in any order. Polygons of up to eight corners
/// are the fastest. Use it with `vcn_shape_hull`, and free it with `vcn_hull_destroy`.
VCN_API vcn_status vcn_hull_create_2d(const float *points, size_t stride, size_t count,
                                      const vcn_hull_options *options, vcn_hull **hull, vcn_error *error);

/// The corners of a flat hull in the order in which they go round, counter-clockwise in the plane xy:
/// `*count` indices into the positions of `vcn_hull_get_data`. NULL and 0 for a hull that is NULL or not
/// flat. Valid until the hull is destroyed.
VCN_API const uint32_t *vcn_hull_get_outline(const vcn_hull *hull, size_t *count);

typedef struct vcn_chain_options {
    const vcn_allocator *allocator; ///< NULL: the C library's. The struct is copied.
    uint64_t reserved[5];
    bool is_loop; ///< One more segment leads from the last point to the first.
    uint8_t reserved_bytes[7];
} vcn_chain_options;

/// A line of segments, over whose joints shapes slide without catching. Segment i starts at point i, and
/// results give its number as their triangle. Any number of shapes and threads may share one.
///
/// Its front is on the right as you go from point to point. So a loop that goes counter-clockwise faces out,
/// and a floor goes from right to left. A segment gives contacts, and stops a sweep, only if the middle of
/// the other shape is in front of it; and it lets a shape that already overlaps it move out to the front.
/// Overlaps, distances and a scene's pairs count both sides. Rays and closest points do too, and say which
/// they found.
///
/// Each point is an x and a y. `stride` is the bytes from one to the next; 0 means packed. They are copied.
/// It takes two points, or three for a loop. One that is NaN, beyond VCN_MAX_COORDINATE or the same as the
/// one before it is VCN_ERROR_GEOMETRY with its index in `error`.
VCN_API vcn_status vcn_chain_create(const float *points, size_t stride, size_t count,
                                    const vcn_chain_options *options, vcn_chain **chain, vcn_error *error);

/// Accepts NULL.
VCN_API void vcn_chain_destroy(vcn_chain *chain);

/// A chain is not convex, so it serves wherever a mesh does. A mirrored chain keeps its front.
VCN_API vcn_shape vcn_shape_chain(const vcn_chain *chain, const vcn_transform *transform);

#ifdef __cplusplus
}
#endif

#endif
