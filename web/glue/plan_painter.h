// Draws the floor plan from above, and beside or below it what the camera sees.
#ifndef WEB_PLAN_PAINTER_H
#define WEB_PLAN_PAINTER_H

#include "level.h"

#include <vicinal/view_bsp.h>

typedef struct plan_layout {
    spot origin;  ///< Of the plan on the canvas.
    double scale; ///< Pixels to a unit of the plan.
    spot screen_origin, screen_size;
} plan_layout;

/// All that one frame shows.
typedef struct plan_frame {
    const level *plan;
    const vcn_bsp *bsp;
    plan_layout layout;
    vcn_camera camera;
    vcn_frustum frustum;
    vcn_visible_rooms seen;
    const uint32_t *order; ///< The fragments to paint.
    size_t order_count;
} plan_frame;

plan_layout lay_out_plan(double width, double height);

void paint_floors(const plan_frame *frame);
void paint_frusta(const plan_frame *frame);

/// The splitting planes of the first `level_count` levels, each within its node. Returns their number.
size_t paint_splits(const plan_frame *frame, uint32_t level_count);

uint32_t count_split_levels(const vcn_bsp *bsp);

void paint_room_numbers(const plan_frame *frame);
void paint_walls(const plan_frame *frame, bool shows_order);
void paint_camera(const plan_frame *frame);

/// Each fragment over those before it, with no depth buffer.
void paint_screen(const plan_frame *frame, bool shows_order);

#endif
