// Mesh against mesh, as for checking an assembly: which triangles meet, and how two parts clash.
//
// All is decided exactly, on the vertices as placed and rounded to `float`, so faces that lie in one plane or
// only touch are no special case. Both shapes must be meshes.
#ifndef VICINAL_COLLISION_CLASH_H
#define VICINAL_COLLISION_CLASH_H

#include <vicinal/collision_shape.h>
#include <vicinal/mesh_tools.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct vcn_triangle_pair {
    uint32_t a, b;
} vcn_triangle_pair;

// These write pairs sorted by a, then b, set `*count`, and allocate nothing. If there are more than
// `capacity`, the status is VCN_ERROR_BUFFER and only `*count` is valid. `pairs` may be NULL when `capacity`
// is 0.

/// Each triangle of `a` and triangle of `b` that cross or touch.
VCN_API vcn_status vcn_shape_intersections(const vcn_shape *a, const vcn_shape *b, vcn_triangle_pair *pairs,
                                           size_t capacity, size_t *count);

/// The triangles, with a < b, that share more than the corner or edge which they have in common by position.
/// Triangles with no area are left out.
VCN_API vcn_status vcn_shape_self_intersections(const vcn_shape *shape, vcn_triangle_pair *pairs,
                                                size_t capacity, size_t *count);

/// A mesh counts here as `vcn_mesh_repair` would make it: what it encloses is a solid, and the rest a
/// surface.
typedef enum vcn_clash_kind {
    VCN_CLASH_NONE = 0,
    VCN_CLASH_NEAR,     ///< Apart, but within the clearance.
    VCN_CLASH_TOUCH,    ///< They share only surface.
    VCN_CLASH_OVERLAP,  ///< They share volume, a surface enters a solid, or one passes through.
    VCN_CLASH_CONTAINS, ///< One lies within the other, which is a solid. They may touch.
    VCN_CLASH_DUPLICATE ///< The same surface, however it is cut into triangles.
} vcn_clash_kind;

typedef struct vcn_clash_options {
    /// Parts that are apart by at most this are NEAR, with their distance. It may be INFINITY.
    float clearance;

    /// For parts that only nearly line up: surfaces within this distance of each other count as coinciding.
    /// So a gap or an overlap this thin is a touch, a copy that is off by this much is a duplicate, and a
    /// part that sticks out by this much is contained. Parts that were turned need a few roundings of their
    /// coordinates here.
    ///
    /// It forgives only what moving the parts' points by about this much would undo. A point of one surface
    /// coincides if it is within the tolerance of the other, and never beyond 1.74 times that. A part that
    /// passes through the other, to more than the tolerance on both sides and more than that from its edge,
    /// overlaps it however thin either is. Below 2^-40 of the largest coordinate, a tolerance acts as up to
    /// that much. With one, a flat fan may be cut anew, which moves it by at most a quarter of the tolerance
    /// and 2^-17 of the largest coordinate.
    float tolerance;

    const vcn_mesh_measures *measures[2]; ///< Optional, of each mesh: saves repairing a sound one.
    const vcn_allocator *allocator;       ///< For scratch memory. NULL: the C library's.

    /// Optional, for a mesh that `vcn_mesh_repair` made: its report, which saves repairing it again.
    const vcn_repair_report *repairs[2];
    uint64_t reserved[2];
} vcn_clash_options;

typedef struct vcn_clash {
    vcn_clash_kind kind;
    float distance;  ///< Between the parts: INFINITY for NONE, else 0 unless they are apart.
    float point[3];  ///< Where they meet or are nearest, or on the inner part. Zeros for NONE.
    bool a_is_inner; ///< For CONTAINS.
    uint64_t reserved[2];
} vcn_clash;

/// The kind is the same in either order. `options` may be NULL. The index in `error` is 0 for `a` and 1 for
/// `b`. Any number of threads may call it at once.
///
/// Shells that overlap stand for their union, and a cavity is outside its solid. Triangles with no area count
/// only for the distance, so they can touch or be near.
VCN_API vcn_status vcn_shape_clash(const vcn_shape *a, const vcn_shape *b, const vcn_clash_options *options,
                                   vcn_clash *clash, vcn_error *error);

/// "none", "near", "touch", "overlap", "contains", "duplicate" or "unknown".
VCN_API const char *vcn_clash_kind_name(vcn_clash_kind kind);

#ifdef __cplusplus
}
#endif

#endif
