// Draws a mesh: shaded flat, in a colour for each part or with a texture.
#ifndef CLI_RENDER_MESH_PAINTER_H
#define CLI_RENDER_MESH_PAINTER_H

#include "render/raster.h"
#include "render/render_mesh.h"

#include <vicinal/view_frustum.h>

typedef struct mesh_painter {
    const render_mesh *drawn;
    const bool *is_kept; ///< For each triangle.
    const lens *optics;
    const texture *pattern; ///< Optional.
    canvas *picture;
} mesh_painter;

/// In the file's order, for a canvas with a depth buffer.
void paint_triangles(const mesh_painter *painter);

/// Builds a BSP tree and paints its fragments from back to front, which needs no depth buffer.
bool paint_in_bsp_order(const mesh_painter *painter, const vcn_frustum *frustum);

/// The boxes of the mesh's tree at this depth, and of the leaves above it.
void paint_tree_boxes(const mesh_painter *painter, uint32_t depth);

#endif
