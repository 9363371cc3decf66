// One polygon on its way to triangles: its corners, the plane that it is seen in, and where the triangles go.
#ifndef VICINAL_MESH_TOOLS_POLYGON_H
#define VICINAL_MESH_TOOLS_POLYGON_H

#include <stdint.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "geometry/orientation.h"

typedef struct vcni_polygon {
    float (*points)[3];
    uint32_t count;

    // Seen along `axis` from the side of `sign`, 1 or -1, the polygon goes counter-clockwise.
    int axis, sign;

    uint32_t (*triangles)[3]; // Of corners, with room for `count - 2`.
    uint32_t triangle_count;
} vcni_polygon;

// 1 if three corners go round as the polygon does, -1 if the other way, 0 if they are in line.
static inline int vcni_polygon_turn(const vcni_polygon *polygon, uint32_t a, uint32_t b, uint32_t c) {
    return polygon->sign *
           vcni_orient_2d(polygon->points[a], polygon->points[b], polygon->points[c], polygon->axis);
}

// A number that orders corners in the plane by one coordinate and then the other. Equal if they coincide.
static inline uint64_t vcni_polygon_place(const vcni_polygon *polygon, uint32_t corner) {
    const float *point = polygon->points[corner];
    // Adding zero turns -0 into +0.
    return (uint64_t)vcni_float_order(point[(polygon->axis + 1) % 3] + 0.0F) << 32 |
           vcni_float_order(point[(polygon->axis + 2) % 3] + 0.0F);
}

static inline void vcni_polygon_add_triangle(vcni_polygon *polygon, uint32_t a, uint32_t b, uint32_t c) {
    uint32_t *triangle = polygon->triangles[polygon->triangle_count++];
    triangle[0] = a;
    triangle[1] = b;
    triangle[2] = c;
}

// The sweep line, which triangulates any polygon in n log n time.

// Memory for one polygon after another.
typedef struct vcni_sweep_line_scratch {
    size_t capacity; // In corners.
    struct vcni_sweep_node *nodes;
    struct vcni_sweep_strip *strips;
    struct vcni_treap_node *strip_order;
    uint64_t *events;
} vcni_sweep_line_scratch;

// Returns false if memory ran out. Release it in either case.
bool vcni_sweep_line_allocate(vcni_sweep_line_scratch *scratch, vcni_memory *memory, size_t capacity);
void vcni_sweep_line_release(vcni_sweep_line_scratch *scratch, vcni_memory *memory);

// Adds all `count - 2` triangles to a polygon whose plane is chosen.
void vcni_sweep_line_triangulate(vcni_polygon *polygon, const vcni_sweep_line_scratch *scratch);

#endif
