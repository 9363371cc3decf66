// What the page may call. page/library.ts has the same list.
//
// Each `draw` gets the size of the canvas and the place of the pointer, and paints one frame. The page shows
// the lines between "Shown as NAME:" and "End." beside the view that they drive.
#ifndef WEB_VIEWS_H
#define WEB_VIEWS_H

#include "page.h"

void FOR_PAGE(physics_draw)(double width, double height, double x, double y);

/// A drag that starts on a body pulls it, and any other turns the camera. These two say whether they met one.
bool FOR_PAGE(physics_press)(double x, double y);
bool FOR_PAGE(physics_toss)(void); ///< At the pointer.
void FOR_PAGE(physics_drag)(double x, double y, double across, double down);
void FOR_PAGE(physics_release)(void);
void FOR_PAGE(physics_restart)(void);

void FOR_PAGE(particles_draw)(double width, double height, double x, double y);

void FOR_PAGE(bodies_draw)(double width, double height, double x, double y);

void FOR_PAGE(mesh_draw)(double width, double height, double x, double y);
void FOR_PAGE(mesh_turn)(double across, double down);

/// Returns room for the nine coordinates of each triangle. `mesh_take_file` makes them the user's model.
float *FOR_PAGE(mesh_reserve_file)(size_t triangle_count);
void FOR_PAGE(mesh_take_file)(void);

void FOR_PAGE(points_draw)(double width, double height, double x, double y);

void FOR_PAGE(trees_draw)(double width, double height, double x, double y);
void FOR_PAGE(trees_insert)(void); ///< At the pointer.
void FOR_PAGE(trees_insert_until_split)(void);
void FOR_PAGE(trees_restart)(void);

void FOR_PAGE(plan_draw)(double width, double height);

/// A drag that starts on the camera moves it, and any other aims it.
void FOR_PAGE(plan_press)(double x, double y);
void FOR_PAGE(plan_drag)(double x, double y);
void FOR_PAGE(plan_walk)(double forward, double turn);

#endif
