// A fragment takes its shade from the triangle that it was cut from, so both orders give the same colours.
#include "render/mesh_painter.h"

#include "shell/memory.h"
#include "shell/messages.h"
#include "shell/progress.h"

#include <stdlib.h>
#include <vicinal/view_bsp.h>

static const color PART_COLORS[] = {{236, 222, 200}, {96, 168, 255},  {255, 140, 66}, {120, 205, 165},
                                    {250, 215, 90},  {190, 150, 240}, {240, 115, 130}};
static const color WHITE = {255, 255, 255}, BOX_COLOR = {40, 225, 255};

// Along the view's axes, of length 1.
static const double TOWARDS_LIGHT[3] = {-0.48, -0.64, -0.6}, TOWARDS_EYE[3] = {0, 0, -1};
static const double AMBIENT = 0.2, KEY_LIGHT = 0.58, FILL_LIGHT = 0.26;

typedef struct box_walk {
    const mesh_painter *painter;
    uint32_t depth;
} box_walk;

static vector see(const mesh_painter *painter, const float point[3]) {
    return lens_see(painter->optics, (double[]){point[0], point[1], point[2]});
}

// Whichever side faces the eye is lit.
static double light_on(const mesh_painter *painter, size_t triangle) {
    vector seen[3];
    for (int corner = 0; corner < 3; corner++)
        seen[corner] = see(painter, painter->drawn->corners[triangle][corner]);
    vector normal =
        unit_vector(cross(difference(seen[1].at, seen[0].at).at, difference(seen[2].at, seen[0].at).at).at);
    double side = dot(normal.at, seen[0].at) > 0 ? -1 : 1;
    return fmin(1, AMBIENT + KEY_LIGHT * fmax(0, side * dot(normal.at, TOWARDS_LIGHT)) +
                       FILL_LIGHT * fmax(0, side * dot(normal.at, TOWARDS_EYE)));
}

static brush brush_for(const mesh_painter *painter, size_t triangle) {
    const texture *pattern = painter->drawn->is_textured[triangle] ? painter->pattern : NULL;
    size_t hue = painter->drawn->parts[triangle] % (sizeof PART_COLORS / sizeof *PART_COLORS);
    return (brush){mix_colors((color){0}, pattern ? WHITE : PART_COLORS[hue], light_on(painter, triangle)),
                   .opacity = 1, .pattern = pattern};
}

// A convex piece of `triangle`, or all of it.
static void paint_piece(const mesh_painter *painter, size_t triangle, const float *positions,
                        const float *uvs, size_t count) {
    brush tool = brush_for(painter, triangle);
    raster_corner fan[3] = {0};
    for (size_t i = 0; i < count; i++) {
        raster_corner *corner = &fan[i < 2 ? i : 2];
        corner->seen = see(painter, &positions[3 * i]);
        for (size_t axis = 0; tool.pattern && axis < 2; axis++)
            corner->uv[axis] = uvs[2 * i + axis];
        if (i >= 2) {
            raster_triangle(painter->picture, painter->optics, fan, &tool);
            fan[1] = fan[2];
        }
    }
}

void paint_triangles(const mesh_painter *painter) {
    const render_mesh *drawn = painter->drawn;
    for (size_t i = 0; i < drawn->triangle_count; i++) {
        if (painter->is_kept[i])
            paint_piece(painter, i, (const float *)&drawn->corners[i], (const float *)&drawn->uvs[i], 3);
        progress_show(i, drawn->triangle_count);
    }
}

static bool paint_fragments(const mesh_painter *painter, const vcn_bsp *bsp, const vcn_frustum *frustum) {
    vcn_bsp_fragments fragments = vcn_bsp_get_fragments(bsp);
    uint32_t *order = allocate(fragments.count, sizeof *order);
    size_t count = 0;
    vcn_status status =
        vcn_bsp_order(bsp, frustum, VCN_ORDER_BACK_TO_FRONT, NULL, order, fragments.count, &count);
    for (size_t i = 0; status == VCN_OK && i < count; i++) {
        size_t triangle = fragments.polygons[order[i]], first = fragments.offsets[order[i]];
        if (painter->is_kept[triangle])
            paint_piece(painter, triangle, &fragments.positions[3 * first],
                        painter->pattern ? &fragments.uvs[2 * first] : NULL,
                        fragments.offsets[order[i] + 1] - first);
        progress_show(i, count);
    }
    free(order);
    return status == VCN_OK || report_error("cannot order the triangles: %s", vcn_status_name(status));
}

bool paint_in_bsp_order(const mesh_painter *painter, const vcn_frustum *frustum) {
    const render_mesh *drawn = painter->drawn;
    vcn_bsp_data data = {.polygons = {.positions = (const float *)drawn->corners,
                                      .vertex_count = 3 * drawn->triangle_count,
                                      .polygon_count = drawn->triangle_count},
                         .uvs = painter->pattern ? (const float *)drawn->uvs : NULL};
    vcn_bsp *bsp = NULL;
    vcn_error error;
    if (vcn_bsp_create(&data, NULL, &bsp, &error) != VCN_OK)
        return report_error("cannot build the BSP tree: %s; --order depth needs none", error.message);
    bool succeeded = paint_fragments(painter, bsp, frustum);
    vcn_bsp_destroy(bsp);
    return succeeded;
}

// Bit i of `corner` chooses the side along axis i.
static vector see_box_corner(const mesh_painter *painter, const vcn_box *box, unsigned corner) {
    float point[3];
    for (unsigned axis = 0; axis < 3; axis++)
        point[axis] = corner >> axis & 1 ? box->max[axis] : box->min[axis];
    return see(painter, point);
}

static bool paint_box(void *context, const vcn_region *region) {
    const box_walk *walk = context;
    if (region->depth < walk->depth && !region->is_leaf)
        return true;
    for (unsigned corner = 0; corner < 8; corner++) {
        for (unsigned bit = 1; bit < 8; bit *= 2) {
            if (corner & bit)
                continue;
            vector ends[2] = {see_box_corner(walk->painter, &region->box, corner),
                              see_box_corner(walk->painter, &region->box, corner | bit)};
            raster_line(walk->painter->picture, walk->painter->optics, ends,
                        &(brush){BOX_COLOR, .opacity = 0.7});
        }
    }
    return false;
}

void paint_tree_boxes(const mesh_painter *painter, uint32_t depth) {
    vcn_mesh_walk(painter->drawn->joined.mesh, paint_box, &(box_walk){painter, depth});
}
