// Seeded random compounds, and their children as the separate shapes that the tests compare them with.
#ifndef TESTS_SUPPORT_COLLISION_COMPOUND_SAMPLE_H
#define TESTS_SUPPORT_COLLISION_COMPOUND_SAMPLE_H

#include "support/collision/placed.h"
#include "support/test.h"

enum { SAMPLE_CHILDREN = 40 };

typedef struct compound_sample {
    vcn_compound *compound; ///< NULL if the sample is one plain shape, which is then its only child.
    vcn_heightfield *heightfield;
    vcn_shape whole;
    size_t count;
    vcn_shape children[SAMPLE_CHILDREN]; ///< Placed without the compound's help.
    uint32_t first_parts[SAMPLE_CHILDREN];
} compound_sample;

/// Takes what was drawn around the origin at about unit size to a scale and place: often its own, and else
/// huge, tiny or far off. It only scales by a power of two and moves.
vcn_transform draw_frame(rng *random);

/// Up to `most` children within about 3 of a point near the origin, under any kind of transform that they
/// allow, and then `frame`.
compound_sample draw_compound(shape_store *store, size_t most, bool has_surfaces, const vcn_transform *frame,
                              rng *random);

/// A convex shape, or with `has_surfaces` also a mesh or a plane.
compound_sample draw_plain_sample(shape_store *store, bool has_surfaces, const vcn_transform *frame,
                                  rng *random);

void compound_sample_free(const compound_sample *sample);

/// What the whole has in `triangle` for a triangle of a child.
uint32_t part_in(const compound_sample *sample, uint32_t child, uint32_t triangle);

vcn_compound *create_compound(const vcn_shape *shapes, size_t count);
vcn_shape box_at(float x, float y, float z, float half_x, float half_y, float half_z);

/// Square tiles with their tops in y = 0, side by side around the origin. The caller frees them.
vcn_shape *make_tiles(size_t across, float width);

#endif
