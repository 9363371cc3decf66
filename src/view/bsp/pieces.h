// Convex polygons in `double` while a tree is built: the fragments to be, and how they lie to a plane.
#ifndef VICINAL_VIEW_BSP_PIECES_H
#define VICINAL_VIEW_BSP_PIECES_H

#include "view/bsp/bsp.h"
#include "view/planes.h"

typedef struct vcni_bsp_corner {
    vcni_vec point;
    double uv[2];
} vcni_bsp_corner;

// A flat and convex polygon of the input, or one triangle of another.
typedef struct vcni_bsp_face {
    vcn_plane plane;
    uint32_t polygon;
} vcni_bsp_face;

typedef struct vcni_bsp_piece {
    size_t first; // Corner.
    uint32_t count, face;
    double slack; // How far the roundings of all cuts may have moved a corner.
} vcni_bsp_piece;

typedef VCNI_ARRAY(vcni_bsp_piece) vcni_bsp_piece_array;

typedef struct vcni_bsp_pieces {
    vcni_memory memory;
    VCNI_ARRAY(vcni_bsp_corner) corners;
    VCNI_ARRAY(vcni_bsp_face) faces;
    vcni_bsp_piece_array stack; // The sets that wait for a node, the next one last.
} vcni_bsp_pieces;

#define VCNI_NO_FACE UINT32_MAX

typedef struct vcni_splitter {
    vcn_plane plane; // With a normal of length 1.
    uint32_t face;   // That the plane is taken from, whose pieces lie in it whatever the rounding.
} vcni_splitter;

// A point is on a plane if rounding it to `float` might move it that far. So the tolerance follows each
// point's own size, and a huge polygon does not blur the small ones.
static inline unsigned vcni_place_point(const vcn_plane *plane, vcni_vec point, double slack) {
    vcni_vec terms = {plane->normal[0] * point.x, plane->normal[1] * point.y, plane->normal[2] * point.z};
    double height = terms.x + terms.y + terms.z + plane->offset;
    double tolerance = 0x1p-24 * vcni_size(terms) + slack;
    return (unsigned)(height > tolerance) * VCN_PLACEMENT_FRONT |
           (unsigned)(height < -tolerance) * VCN_PLACEMENT_BEHIND;
}

static inline vcn_placement vcni_place_piece(const vcni_bsp_pieces *pieces, vcni_bsp_piece piece,
                                             const vcni_splitter *splitter) {
    unsigned placement = VCN_PLACEMENT_COINCIDENT;
    if (piece.face != splitter->face)
        for (size_t i = piece.first; i < piece.first + piece.count; i++)
            placement |= vcni_place_point(&splitter->plane, pieces->corners.items[i].point, piece.slack);
    return (vcn_placement)placement;
}

static inline vcni_splitter vcni_splitter_of(const vcni_bsp_pieces *pieces, vcni_bsp_piece piece) {
    return (vcni_splitter){pieces->faces.items[piece.face].plane, piece.face};
}

// Checks the data, puts a piece for each face on the stack, and makes the tree's `surface`.
vcn_status vcni_bsp_read_polygons(const vcn_bsp_data *data, vcni_bsp_pieces *pieces, vcn_bsp *bsp,
                                  vcn_error *error);

#endif
