// Draws triangles and boxes in perspective, with the tool's rasteriser.
#ifndef WEB_MESH_PAINTER_H
#define WEB_MESH_PAINTER_H

#include "page.h"

#include <vicinal/mesh.h>
#include <vicinal/view_frustum.h>

/// Starts an empty picture over a canvas of this size, with `density` samples along a pixel. The camera has y
/// up.
void begin_shot(const vcn_camera *camera, double width, double height, double density);

/// From the eye through a place on the canvas.
vcn_ray ray_through(spot place);

spot place_on_canvas(const float point[3]);

/// Fronts and backs get different colours, and triangle `picked` a third.
void paint_triangles(const vcn_mesh *mesh, const uint32_t *triangles, size_t count, uint32_t picked);

/// A triangle by its nine coordinates, unless it faces away.
void paint_front(const float *corners, uint32_t pixel);

/// Its edges, over all that is there.
void paint_box(const vcn_box *box, uint32_t pixel, double opacity);

void show_shot(void);

#endif
