// Coordinates in which a periodic cell is a box: along the normals of its faces, in units of length.
//
// A ball reaches just its radius along each, and a shift by one cell vector changes only one of them. So
// regions, and Zoltan's cuts, are axis-aligned here however the cell is tilted.
#ifndef VICINAL_MPI_FRAME_H
#define VICINAL_MPI_FRAME_H

#include "team.h"

// Well above the relative error of the few operations between an input and a comparison.
#define ROUNDING 0x1p-46

// Below this, the squares in a distance underflow.
#define LEAST_LENGTH 1e-150

typedef struct cell_frame {
    vcn_cell cell; // With zeros for all that is not read.
    double normals[3][3];
    double periods[3]; // The cell's height along each normal; 0 where it does not repeat.
    double drifts[3];  // How far rounding may move any coordinate for each shift by this axis's vector.
    bool has_period;
} cell_frame;

// `cell` may be NULL. A bad one is a fault.
bool vcni_mpi_set_frame(rank_team *team, cell_frame *frame, const vcn_cell *cell, unsigned dimensions);

// The affine map that takes one cell to another.
typedef struct deformation {
    double gradient[3][3]; // Less the identity.
    double strain;         // No vector changes by more than this part of its length.
    double old_origin[3], origin_move[3];
} deformation;

// The strain is infinite if the periodic axes differ.
deformation vcni_mpi_deformation(const cell_frame *from, const cell_frame *to);

// How far a particle has moved beyond what the map explains, rounded up.
double vcni_mpi_own_move(const deformation *map, const double before[3], const double now[3]);

// The fingerprint of a call with this cell.
uint64_t vcni_mpi_hash_cell(call name, const cell_frame *frame);

static inline double inner(const double a[3], const double b[3]) {
    return (a[0] * b[0] + a[1] * b[1]) + a[2] * b[2];
}

static inline double coordinate_in(const cell_frame *frame, int axis, const double position[3]) {
    const double *origin = frame->cell.origin;
    double inside[3] = {position[0] - origin[0], position[1] - origin[1], position[2] - origin[2]};
    return inner(frame->normals[axis], inside);
}

// One component of a shift's vector, rounded as particles.h says.
static inline double shift_along(const cell_frame *frame, const int32_t shift[3], int c) {
    const double(*vectors)[3] = frame->cell.vectors;
    return (shift[0] * vectors[0][c] + shift[1] * vectors[1][c]) + shift[2] * vectors[2][c];
}

#endif
