// The rim of a flat hull: its corners in the order in which they go round, as 2D needs them.
#ifndef VICINAL_COLLISION_SHAPE_RIM_H
#define VICINAL_COLLISION_SHAPE_RIM_H

#include <vicinal/collision_shape.h>

#include "geometry/vector.h"

// The kernels take polygons of up to this many corners.
enum { VCNI_LANE_CORNERS = 8 };

// A polygon in the plane z = 0, as the kernels load it. Spare corners repeat the first.
typedef struct vcni_lane_polygon {
    float x[VCNI_LANE_CORNERS], y[VCNI_LANE_CORNERS];
    uint32_t count;
} vcni_lane_polygon;

typedef struct vcni_rim {
    uint32_t count;            // 0 unless the hull is flat, to within the rounding of its corners.
    vcni_lane_polygon polygon; // Its count is 0 if the kernels cannot take the hull.
    uint32_t *corners;         // It has room for all of the hull's.
    vcni_vec axes[2];          // They span the plane, about as far as the hull. The rim turns from the first.
    vcni_vec middle;           // The mean of its corners.
} vcni_rim;

// For a hull whose corners and bounds are set. Returns false if memory runs out.
bool vcni_hull_find_rim(vcn_hull *hull);
void vcni_hull_release_rim(vcn_hull *hull);

#endif
