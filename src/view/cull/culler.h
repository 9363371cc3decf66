// A frustum in the two forms that culling uses: `float` for what is clearly in or out, `double` for the rest.
//
// The `float` form never contradicts the other, so no result depends on the instruction set or on a tree.
#ifndef VICINAL_VIEW_CULL_CULLER_H
#define VICINAL_VIEW_CULL_CULLER_H

#include "geometry/triangle.h"
#include "view/planes.h"

// Far wider than the dozen roundings of 2^-53 in a moved plane and a height above it.
#define VCNI_CULL_SLACK 0x1p-46

// Scaled so that the magnitudes of the normal add up to at most an eighth. No height then overflows, and one
// margin serves all planes.
typedef struct vcni_rough_plane {
    float normal[3], offset;
    float length; // Of the normal.

    // For each axis, where the side of eight boxes that lies most to the front starts among the `min` and
    // `max` of a node, and where the other side does.
    uint8_t front_sides[3], back_sides[3];
} vcni_rough_plane;

typedef struct vcni_culler {
    const vcn_plane *planes;
    size_t count;
    vcn_plane units[VCN_FRUSTUM_MAX_PLANES]; // The same, with normals of length 1 or 0.
    vcni_rough_plane rough[VCN_FRUSTUM_MAX_PLANES];
} vcni_culler;

// For plane masking: bit i stands for plane i.
typedef uint32_t vcni_plane_set;

// `planes` must outlive the culler.
void vcni_culler_init(vcni_culler *culler, const vcn_plane *planes, size_t count);

static inline vcni_plane_set vcni_all_planes(const vcni_culler *culler) {
    return (1U << culler->count) - 1;
}

// With a normal of length 1, unless it has none.
vcn_plane vcni_unit_plane(const vcn_plane *plane);

// A unit plane in the space that `transform` starts from. It is moved back by more than the roundings, here
// and in a height, of points with no coordinate beyond `extent`.
vcn_plane vcni_plane_before(const vcn_plane *unit, const vcn_transform *transform, double extent);

// The tests that decide. A thing is kept unless it is wholly behind one of the planes.
bool vcni_culler_keeps_box(const vcni_culler *culler, vcni_plane_set planes, const vcn_box *box);
bool vcni_culler_keeps_ball(const vcni_culler *culler, const vcn_ball *ball);
bool vcni_culler_keeps_triangle(const vcni_culler *culler, vcni_plane_set planes,
                                const vcni_triangle *triangle);

#endif
