// Turns a frustum into windows, narrows a window to a portal, and turns a window back into a frustum.
#ifndef VICINAL_VIEW_PORTALS_PROJECTION_H
#define VICINAL_VIEW_PORTALS_PROJECTION_H

#include "view/portals/opening.h"
#include "view/portals/polygon.h"

// An image plane: the faces of a box around the eye hold every direction, and a usual view needs only one.
typedef struct vcni_screen {
    vcni_vec right, up, forward;
    vcni_window view; // What the frustum covers of it.
} vcni_screen;

typedef struct vcni_projection {
    bool is_parallel;
    vcni_vec eye;     // Zero in a parallel view. The planes here are relative to it.
    double tolerance; // On a screen: above the roundings of a step, and far below every margin.

    vcni_screen screens[6];
    size_t screen_count;

    // Planes that no sight line crosses on its way, such as the far one.
    vcni_half_space limits[VCN_FRUSTUM_MAX_PLANES];
    size_t limit_count;

    vcn_frustum ends; // The frustum without the sides that windows replace.
} vcni_projection;

// The frustum is valid. `magnitude` bounds the coordinates of the portals.
void vcni_projection_init(vcni_projection *projection, const vcn_frustum *frustum, double magnitude);

// Narrows `window` to the sight lines that pass `opening` after `entry`, which may be NULL. Returns whether
// there may be any.
bool vcni_narrow_window(const vcni_projection *projection, const vcni_screen *screen,
                        const vcni_opening *entry, const vcni_opening *opening, vcni_window *window,
                        vcni_opening_scratch *scratch);

// What shows in `window` beyond `entry`.
vcn_frustum vcni_window_frustum(const vcni_projection *projection, const vcni_screen *screen,
                                const vcni_opening *entry, const vcni_window *window);

#endif
