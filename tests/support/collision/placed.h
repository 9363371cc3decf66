// Seeded random transforms, point clouds and placed shapes of every kind, degenerate ones too.
#ifndef TESTS_SUPPORT_COLLISION_PLACED_H
#define TESTS_SUPPORT_COLLISION_PLACED_H

#include <vicinal/collision_shape.h>

#include "support/mesh/shapes.h"

typedef enum transform_kind {
    TRANSFORM_LATTICE, ///< Swaps and flips axes and moves by halves, so shapes often touch exactly.
    TRANSFORM_RIGID,
    TRANSFORM_MIRRORED, ///< Also scaled evenly, by 0.5 to 2.
    TRANSFORM_UNEVEN,   ///< This and the next allow no radius.
    TRANSFORM_SHEARED,
    TRANSFORM_KIND_COUNT
} transform_kind;

/// Moves the origin by at most `reach` on each axis.
vcn_transform draw_transform(transform_kind kind, double reach, rng *random);

/// Of length 1.
void draw_direction(rng *random, double direction[3]);

/// In `double`, without the library.
void place_point(const vcn_transform *transform, const float point[3], double placed[3]);

/// About the origin, so its position is scaled too.
vcn_shape scaled_by(vcn_shape placed, float factor);

typedef enum cloud_kind {
    CLOUD_BALL,
    CLOUD_SPHERE,
    CLOUD_LATTICE, ///< Halves from -1 to 1, with repeats.
    CLOUD_CYLINDER,
    CLOUD_CONE,
    CLOUD_CIRCLE,      ///< In z = 0.
    CLOUD_PLANE,       ///< Eighths, exactly in a tilted plane.
    CLOUD_NEARLY_FLAT, ///< A tilted disc, rounded.
    CLOUD_LINE,
    CLOUD_POINT,
    CLOUD_KIND_COUNT
} cloud_kind;

/// `count` vertices from -1 to 1 on each axis, and no triangles. Free it with `shape_free`.
shape make_cloud(cloud_kind kind, size_t count, rng *random);

/// Owns the hulls and meshes of shapes. Start from `{0}`.
typedef struct shape_store {
    vcn_hull **hulls;
    vcn_mesh **meshes;
    size_t hull_count, mesh_count;
} shape_store;

void shape_store_free(shape_store *store);

/// These copy `made`.
const vcn_hull *store_hull(shape_store *store, const shape *made);
const vcn_mesh *store_mesh(shape_store *store, const shape *made);

/// A valid shape, placed by `draw_transform`. Convex ones reach about 1 from their origin; some have sizes of
/// zero, and some boxes and hulls a radius. Meshes have up to about 60 triangles, and are neither far off nor
/// of mixed scales. A ball or capsule is mirrored in place of an uneven or sheared transform.
vcn_shape draw_placed(shape_store *store, vcn_shape_kind kind, transform_kind placing, double reach,
                      rng *random);

/// The same, of a random kind.
vcn_shape draw_convex(shape_store *store, transform_kind placing, double reach, rng *random);
vcn_shape draw_any_placed(shape_store *store, transform_kind placing, double reach, rng *random);

/// A mesh of one triangle.
vcn_shape draw_lone_triangle(shape_store *store, transform_kind placing, rng *random);

#endif
