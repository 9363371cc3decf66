// The triangles of one mesh near a shape, all in lanes at once, and the shortcuts that work on them.
//
// Lengths are relative to the shape's position, and scaled by a power of two that makes its size about 1. The
// order of the lanes depends on the mesh's tree, so every tie goes by the triangles' ids.
#ifndef VICINAL_COLLISION_MANIFOLD_KERNELS_SOUP_H
#define VICINAL_COLLISION_MANIFOLD_KERNELS_SOUP_H

#include "collision/manifold/kernels/links.h"
#include "mesh/grid.h"

enum { SOUP_BLOCKS = 16, SOUP_TRIANGLES = 8 * SOUP_BLOCKS };

// As they are in the mesh: nine rows of coordinates, and one of ids.
typedef struct raw_triangles {
    size_t count;
    bool has_no_rim; // Known without a look at the triangles.
    float rows[10][SOUP_TRIANGLES + 16];
} raw_triangles;

// Spare lanes repeat a triangle.
typedef struct triangle8 {
    v8 corners[3], face;
    i8 ids;
    unsigned lanes;
} triangle8;

typedef struct soup {
    const vcni_shortcut_query *query;
    float scale, unit;
    float size, margin, radius, crack;
    float error[3], doubt; // As in a `pair8`.
    size_t block_count;
    triangle8 blocks[SOUP_BLOCKS];
    raw_triangles raw;

    vcni_shortcut *result;
    bool is_full;
} soup;

typedef struct vec3 {
    float x, y, z;
} vec3;

VCNI_ALWAYS_INLINE vec3 vec3_at(const v8 *vector, unsigned lane) {
    return (vec3){f8_lane(&vector->x, lane), f8_lane(&vector->y, lane), f8_lane(&vector->z, lane)};
}

VCNI_ALWAYS_INLINE vec3 vec3_of(vcni_vec a, double scale) {
    return (vec3){(float)(a.x * scale), (float)(a.y * scale), (float)(a.z * scale)};
}

VCNI_ALWAYS_INLINE v8 v8_of(vec3 a) {
    return (v8){f8_set(a.x), f8_set(a.y), f8_set(a.z)};
}

VCNI_ALWAYS_INLINE vec3 vec3_times(vec3 a, float factor) {
    return (vec3){a.x * factor, a.y * factor, a.z * factor};
}

VCNI_ALWAYS_INLINE vec3 vec3_along(vec3 start, vec3 direction, float length) {
    return (vec3){start.x + direction.x * length, start.y + direction.y * length,
                  start.z + direction.z * length};
}

VCNI_ALWAYS_INLINE float vec3_dot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

VCNI_ALWAYS_INLINE vec3 vec3_cross(vec3 a, vec3 b) {
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

VCNI_ALWAYS_INLINE vec3 vec3_unit(vec3 a) {
    float length = sqrtf(vec3_dot(a, a));
    return (vec3){a.x / length, a.y / length, a.z / length};
}

// What rounding may have done to a length along `normal`.
VCNI_ALWAYS_INLINE float error_along(const soup *near, vec3 normal) {
    return fabsf(normal.x) * near->error[0] + fabsf(normal.y) * near->error[1] +
           fabsf(normal.z) * near->error[2];
}

// Whether a distance between the surfaces is too near the margin to tell its side.
VCNI_ALWAYS_INLINE bool is_borderline(const soup *near, float distance) {
    return !(fabsf(distance - near->margin) > near->doubt + 0x1p-13F * near->size);
}

// Whether one of the contacts is at least that near.
VCNI_ALWAYS_INLINE bool has_contact_at(const soup *near, float distance) {
    bool has_one = false;
    for (size_t i = 0; i < near->result->count; i++)
        has_one |= near->result->contacts[i].point.distance <= distance * near->unit;
    return has_one;
}

// pieces.c: returns false if they do not fit.
bool VCNI_KERNEL(copy_triangles)(const vcn_mesh *mesh, const vcn_box *box, raw_triangles *raw);

// cells.c: the same for the cells of a heightfield that lie beneath the box. It stops when `raw` is full.
void VCNI_KERNEL(copy_cells)(const vcni_grid *grid, vcni_cell_span span, const vcn_box *box,
                             raw_triangles *raw);

// soup.c

// Checks the normal of a contact at `point` on an edge or a corner. If a triangle there rises along it, that
// one and its normal take their place where the normals are alike, and else the result is false: it is a
// ghost.
bool VCNI_KERNEL(settle_normal)(const soup *near, vec3 point, vec3 *normal, uint32_t *triangle);

// `point` is on the shape. Contacts are sorted by their keys, which must all differ.
void VCNI_KERNEL(add_contact)(soup *near, vec3 point, vec3 normal, float distance, uint32_t triangle,
                              uint32_t feature, uint64_t key, bool is_corner);

// round.c and slopes.c: as `vcni_shortcut_fn`.
bool VCNI_KERNEL(collide_round)(soup *near);
bool VCNI_KERNEL(collide_with_slopes)(soup *near);

#endif
