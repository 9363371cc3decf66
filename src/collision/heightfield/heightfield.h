// A heightfield is a mesh with a grid (mesh/grid.h), so its address is that of a mesh too.
#ifndef VICINAL_COLLISION_HEIGHTFIELD_HEIGHTFIELD_H
#define VICINAL_COLLISION_HEIGHTFIELD_HEIGHTFIELD_H

#include <vicinal/collision_heightfield.h>

#include "mesh/grid.h"

struct vcn_heightfield {
    vcn_mesh surface;
    vcni_grid grid;
};

// Checks the sizes and the options, and makes a level heightfield that is not fitted yet. Reads no array.
vcn_status vcni_heightfield_allocate(const vcn_heightfield_data *data, const vcn_heightfield_options *options,
                                     vcn_heightfield **heightfield, vcn_error *error);

// Checks a caller's region, which may be NULL, of samples or else of cells.
vcn_status vcni_span_of_region(const vcni_grid *grid, const vcn_heightfield_region *region,
                               bool is_of_samples, vcni_cell_span *span, vcn_error *error);

static inline bool vcni_span_is_empty(vcni_cell_span span) {
    return span.first[0] == span.end[0] || span.first[1] == span.end[1];
}

// The cells that have one of the samples as a corner.
vcni_cell_span vcni_cells_around(const vcni_grid *grid, vcni_cell_span samples);

static inline void vcni_heightfield_fit_all(vcn_heightfield *heightfield) {
    vcni_grid_fit(&heightfield->surface,
                  (vcni_cell_span){{0, 0}, {heightfield->grid.columns, heightfield->grid.rows}});
}

#endif
