// The nearest points of points, segments and triangles, in closed form.
#ifndef VICINAL_COLLISION_MANIFOLD_KERNELS_LINKS_H
#define VICINAL_COLLISION_MANIFOLD_KERNELS_LINKS_H

#include "collision/manifold/kernels/lanes.h"

typedef struct link8 {
    v8 start, way; // On the first, and from there to the second.
    f8 squared;
} link8;

VCNI_ALWAYS_INLINE link8 link_of(v8 start, v8 way) {
    return (link8){start, way, v8_dot(way, way)};
}

VCNI_ALWAYS_INLINE link8 shorter(link8 a, link8 b) {
    m8 is_b = f8_less(b.squared, a.squared);
    return (link8){v8_select(is_b, b.start, a.start), v8_select(is_b, b.way, a.way),
                   f8_min(b.squared, a.squared)};
}

// Where a segment from -half to half comes nearest to `offset`, from -1 to 1.
VCNI_ALWAYS_INLINE f8 nearest_on(v8 half, f8 inverse_square, v8 offset) {
    return f8_clamp(f8_mul(v8_dot(offset, half), inverse_square), f8_set(-1), f8_set(1));
}

VCNI_ALWAYS_INLINE f8 inverse_square(v8 a) {
    return f8_div(f8_set(1), v8_dot(a, a));
}

// To the segment `middle` plus or minus `half`.
VCNI_ALWAYS_INLINE link8 link_from_point(v8 point, v8 middle, v8 half) {
    v8 offset = v8_sub(middle, point);
    return link_of(point, v8_along(offset, half, nearest_on(half, inverse_square(half), v8_negate(offset))));
}

// The same from the segment `origin` plus or minus `own`. `*place` is where on that, from -1 to 1.
VCNI_ALWAYS_INLINE link8 link_from_segment(v8 origin, v8 own, v8 middle, v8 half, f8 *place) {
    v8 offset = v8_sub(middle, origin);
    v8 across = v8_cross(own, half);
    f8 s = nearest_on(across, inverse_square(across), v8_cross(offset, half));
    v8 end = v8_along(offset, half, nearest_on(half, inverse_square(half), v8_sub(v8_times(own, s), offset)));
    *place = nearest_on(own, inverse_square(own), end);
    v8 start = v8_times(own, *place);
    return link_of(v8_add(origin, start), v8_sub(end, start));
}

VCNI_ALWAYS_INLINE m8 is_over_triangle(v8 point, const v8 corners[3], const v8 inwards[3]) {
    f8 least = v8_dot(v8_sub(point, corners[0]), inwards[0]);
    for (int i = 1; i < 3; i++)
        least = f8_min(v8_dot(v8_sub(point, corners[i]), inwards[i]), least);
    return f8_at_most(f8_set(0), least);
}

// Sets the normals of triangles, square to the longest edge however thin they are. Returns the lanes that
// have one: a sliver gets zero.
VCNI_ALWAYS_INLINE unsigned find_faces(const v8 corners[3], v8 *face) {
    v8 base = v8_sub(corners[1], corners[0]);
    v8 side = v8_sub(corners[2], corners[1]);
    f8 longest = v8_dot(base, base);
    for (int i = 1; i < 3; i++) {
        v8 edge = v8_sub(corners[(i + 1) % 3], corners[i]);
        m8 is_longer = f8_less(longest, v8_dot(edge, edge));
        longest = f8_max(v8_dot(edge, edge), longest);
        base = v8_select(is_longer, edge, base);
        side = v8_select(is_longer, v8_sub(corners[(i + 2) % 3], corners[(i + 1) % 3]), side);
    }
    v8 area = v8_cross(base, v8_along(side, base, f8_div(f8_negate(v8_dot(side, base)), longest)));
    f8 length = f8_sqrt(v8_dot(area, area));
    m8 has_face = f8_less(f8_max(f8_scale(longest, 0x1p-14F), f8_set(0x1p-60F)), length);
    *face = v8_select(has_face, (v8){f8_div(area.x, length), f8_div(area.y, length), f8_div(area.z, length)},
                      v8_zero());
    return m8_bits(has_face);
}

#endif
