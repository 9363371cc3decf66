// Compounds: many shapes, the children, that are placed and tested as one. A table is five boxes.
//
// A compound works in every query and in scenes. It may move in a sweep or ask for contacts if all its
// children are convex. Its own children never collide with each other.
//
// A manifold names the child of each side in `children`, and a triangle of that child in `triangles`. Where
// children that touch along one normal share a manifold, those are the ones under its deepest point.
//
// Hits, contacts, separations and filters have only one number, so for a compound their `triangle` is a part:
// one convex child, or one triangle of another child. Parts are numbered child by child, so if all children
// are convex, the part is the child. `vcn_compound_find_part` decodes any other.
#ifndef VICINAL_COLLISION_COMPOUND_H
#define VICINAL_COLLISION_COMPOUND_H

#include <vicinal/collision_shape.h>

/// The most children of a compound, with those of the compounds that it was made from.
#define VCN_COMPOUND_MAX_CHILDREN 1000000

/// The most levels of compounds within compounds, the outermost included. Each level rounds the transforms.
#define VCN_COMPOUND_MAX_DEPTH 8

#ifdef __cplusplus
extern "C" {
#endif

typedef struct vcn_compound_options {
    const vcn_allocator *allocator; ///< NULL: the C library's. The struct is copied.
    uint64_t reserved[5];
} vcn_compound_options;

/// Copies one or more shapes of any kind but planes, whose transforms place them within the compound. The
/// hulls and meshes that they point to are shared, and must outlive it. Any number of shapes and threads may
/// share the compound.
///
/// Each shape becomes a child, numbered from 0 in this order. A shape that is itself a compound is replaced
/// by its children, which take a number each, and it may be destroyed afterwards.
VCN_API vcn_status vcn_compound_create(const vcn_shape *shapes, size_t count,
                                       const vcn_compound_options *options, vcn_compound **compound,
                                       vcn_error *error);

/// Accepts NULL.
VCN_API void vcn_compound_destroy(vcn_compound *compound);

/// Call it after refitting a child's mesh or editing its heightfield, before any query. A scene must then be
/// told as of a refitted mesh. Allocates nothing.
VCN_API vcn_status vcn_compound_refit(vcn_compound *compound, vcn_error *error);

/// If any child has a radius, the transform must scale evenly. Checks nothing, and NULL is the identity.
VCN_API vcn_shape vcn_shape_compound(const vcn_compound *compound, const vcn_transform *transform);

/// 0 for NULL.
VCN_API size_t vcn_compound_child_count(const vcn_compound *compound);

/// A child of the compound at `transform`, exactly as the queries place it. NULL is the identity. A number
/// that is no child's is VCN_ERROR_ID.
VCN_API vcn_status vcn_compound_get_child(const vcn_compound *compound, uint32_t child,
                                          const vcn_transform *transform, vcn_shape *shape);

/// The position among the `shapes` of `vcn_compound_create` that a child came from: its own number, unless
/// compounds were among them. VCN_NO_ID for a number that is no child's.
VCN_API uint32_t vcn_compound_child_source(const vcn_compound *compound, uint32_t child);

typedef struct vcn_compound_part {
    uint32_t child;    ///< VCN_NO_ID if there is no such part.
    uint32_t triangle; ///< Of that child; VCN_NO_ID for a convex one.
} vcn_compound_part;

/// Decodes the `triangle` of a hit, a contact or a separation on a compound.
VCN_API vcn_compound_part vcn_compound_find_part(const vcn_compound *compound, uint32_t part);

#ifdef __cplusplus
}
#endif

#endif
