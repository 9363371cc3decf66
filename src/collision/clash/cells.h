// Cuts a triangle into convex cells, each of which is covered by another part's surface or clear of it.
//
// With no reach this is exact: a covered cell lies in that surface, and a clear one meets it at most with its
// border. Otherwise a clear cell is beyond the reach, and a covered one within sqrt(3) times the reach.
#ifndef VICINAL_COLLISION_CLASH_CELLS_H
#define VICINAL_COLLISION_CLASH_CELLS_H

#include "collision/clash/part.h"

typedef struct vcni_corner {
    vcni_vertex vertex;
    vcni_plane edge; // That cut the edge to the next corner. With a reach, only its triangle is set.
    int side;        // Of the latest cut.
} vcni_corner;

typedef VCNI_ARRAY(vcni_corner) vcni_corner_array;

// Starts as zeros but for `scratch` and `reach`.
typedef struct vcni_cutter {
    vcni_obb_search search; // For the triangles that cut the cell.
    vcni_scratch *scratch;
    double reach;

    vcni_corner_array cell; // What `vcni_next_cell` found.
    bool is_covered;
    bool is_alone; // No triangle of the other part is anywhere near the whole triangle.

    const vcni_triangle *triangle;
    int axis; // That the triangle faces.
    vcni_part *other;
    bool is_all_covered;
    bool was_alone; // The triangle before, and so most likely this one.
    vcni_corner_array spare;

    // A stack of the pieces that were cut off: where each starts among the corners.
    VCNI_ARRAY(size_t) waiting;
    vcni_corner_array waiting_corners;
} vcni_cutter;

// `hint` is a triangle of `other` that may cover it all, which saves a search. It need not exist.
void vcni_start_cutting(vcni_cutter *cutter, const vcni_triangle *triangle, vcni_part *other, size_t hint);

// Returns false when there are no more, or memory has run out.
bool vcni_next_cell(vcni_cutter *cutter);

vcni_vec vcni_cell_center(const vcni_cutter *cutter);
void vcni_cutter_release(vcni_cutter *cutter);

#endif
