// The vector code of culling, as a table for each instruction set.
#ifndef VICINAL_VIEW_CULL_KERNELS_H
#define VICINAL_VIEW_CULL_KERNELS_H

#include "mesh/mesh.h"
#include "view/cull/culler.h"

// A part of the caller's array of boxes or balls.
typedef struct vcni_cull_range {
    const vcni_culler *culler;
    const char *items; // The whole array.
    size_t stride;
    size_t next, end; // A bad item stops `next` at its position.
    uint32_t *kept;   // Has room for the whole part.
    size_t kept_count;
} vcni_cull_range;

enum { VCNI_CULL_QUEUE_SIZE = 64 };

// References from the lanes of nodes, each with the planes that its box may not be wholly in front of.
typedef struct vcni_cull_queue {
    uint32_t refs[VCNI_CULL_QUEUE_SIZE + VCNI_LANES];
    vcni_plane_set planes[VCNI_CULL_QUEUE_SIZE + VCNI_LANES];
    size_t count;
} vcni_cull_queue;

typedef struct vcni_cull_walk {
    const vcni_culler *culler;
    uint64_t layers; // Nodes whose summary has none of these are skipped.

    // Gets the item lanes that are not clearly behind a plane: a world's slots, or a hierarchy's leaves.
    void (*meet)(void *context, const vcni_cull_queue *items);
    void *context;
} vcni_cull_walk;

typedef struct vcni_cull_kernels {
    void (*cull_boxes)(vcni_cull_range *range);
    void (*cull_balls)(vcni_cull_range *range);
    void (*walk)(const vcni_cull_walk *walk, const vcni_node *nodes, uint32_t root);

    // The lanes of a leaf that the culler keeps. Spare lanes of triangles may be among them.
    unsigned (*kept_boxes)(const vcni_culler *culler, vcni_plane_set planes, const vcni_node *leaf);
    unsigned (*kept_triangles)(const vcni_culler *culler, vcni_plane_set planes,
                               const vcni_triangle_leaf *leaf);
} vcni_cull_kernels;

VCNI_DECLARE_KERNELS(vcni_cull_kernels, cull_kernels);

#endif
