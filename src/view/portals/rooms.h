// A level in memory. Passage 2p + s leads through portal p into its `rooms[s]`.
#ifndef VICINAL_VIEW_PORTALS_ROOMS_H
#define VICINAL_VIEW_PORTALS_ROOMS_H

#include <vicinal/bvh.h>
#include <vicinal/view_portals.h>

#include "base/memory.h"
#include "view/portals/opening.h"

// All zeros is no cells.
typedef struct vcni_cells {
    VCNI_ARRAY(vcn_room_cell) list;
    VCNI_ARRAY(vcn_plane) planes;

    // Cells may be unbounded, so their boxes hold only what is within `reach` of the origin on each axis.
    vcn_bvh *boxes;
    float reach;
} vcni_cells;

typedef struct vcni_portal {
    vcni_opening opening;
    uint32_t rooms[2];
    bool is_open;
} vcni_portal;

struct vcn_rooms {
    vcni_memory memory;
    size_t room_count;
    VCNI_ARRAY(vcni_portal) portals;
    VCNI_ARRAY(vcni_vec) corners;
    double magnitude; // Bounds the coordinates of all portals.

    // The passages out of room r are `exits[exit_starts[r]]` up to `exits[exit_starts[r + 1]]`.
    vcni_u32_array exits, exit_starts;

    vcni_cells cells;
};

static inline uint32_t vcni_room_beyond(const vcn_rooms *rooms, uint32_t passage) {
    return rooms->portals.items[passage / 2].rooms[passage % 2];
}

#endif
