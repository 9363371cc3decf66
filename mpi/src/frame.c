// Checks a cell and finds its frame.
#include "frame.h"

#include <math.h>
#include <string.h>

// A cell is flat if a vector is this many times its height over the other two.
#define MOST_TILT 1000000.0

// Returns the length that it had.
static double normalise(double vector[3]) {
    double length = sqrt(inner(vector, vector));
    for (int c = 0; c < 3 && length > 0; c++)
        vector[c] /= length;
    return length;
}

static bool read_cell(rank_team *team, vcn_cell *copy, const vcn_cell *cell, unsigned dimensions) {
    if (cell->is_periodic[2] && dimensions == 2)
        return vcni_mpi_fail(team, VCN_ERROR_ARGUMENT, 0,
                             "The cell is periodic on its third axis, but the domain is 2D.");
    for (int i = 0; i < 3; i++) {
        copy->is_periodic[i] = cell->is_periodic[i];
        for (unsigned c = 0; c < dimensions && cell->is_periodic[i]; c++) {
            if (!(fabs(cell->vectors[i][c]) <= VCN_PARTICLES_MAX_LENGTH &&
                  fabs(cell->origin[c]) <= VCN_PARTICLES_MAX_LENGTH))
                return vcni_mpi_fail(team, VCN_ERROR_GEOMETRY, 0,
                                     "The cell's origin and its vector %c must be finite and within 1e100.",
                                     'A' + i);
            // Adding 0 turns -0 into 0.
            copy->vectors[i][c] = cell->vectors[i][c] + 0.0;
            copy->origin[c] = cell->origin[c] + 0.0;
        }
    }
    return vcni_mpi_check_reserved(team, cell->reserved, sizeof cell->reserved, "vcn_cell");
}

// Takes from `vector` its parts along `count` orthonormal ones, as Gram and Schmidt do, and normalises the
// rest. Returns that rest's length.
static double keep_rest(double vector[3], double basis[3][3], int count) {
    for (int i = 0; i < count; i++) {
        double part = inner(vector, basis[i]);
        for (int c = 0; c < 3; c++)
            vector[c] -= part * basis[i][c];
    }
    return normalise(vector);
}

// The directions of the periodic vectors, and for the other axes ones that are square to them.
static void find_directions(const vcn_cell *cell, double directions[3][3]) {
    double basis[3][3];
    int count = 0;
    for (int i = 0; i < 3; i++) {
        if (!cell->is_periodic[i])
            continue;
        memcpy(directions[i], cell->vectors[i], sizeof directions[i]);
        normalise(directions[i]);
        memcpy(basis[count], directions[i], sizeof basis[count]);
        keep_rest(basis[count], basis, count);
        count++;
    }
    for (int i = 0; i < 3; i++) {
        if (cell->is_periodic[i])
            continue;
        double longest = -1;
        for (int c = 0; c < 3; c++) {
            double rest[3] = {c == 0, c == 1, c == 2};
            double length = keep_rest(rest, basis, count);
            if (length > longest) {
                longest = length;
                memcpy(directions[i], rest, sizeof rest);
            }
        }
        memcpy(basis[count++], directions[i], sizeof directions[i]);
    }
}

bool vcni_mpi_set_frame(rank_team *team, cell_frame *frame, const vcn_cell *cell, unsigned dimensions) {
    memset(frame, 0, sizeof *frame);
    if (cell && !read_cell(team, &frame->cell, cell, dimensions))
        return false;
    double directions[3][3] = {{0}};
    find_directions(&frame->cell, directions);
    double least_sine = 1;
    for (int i = 0; i < 3; i++) {
        const double *next = directions[(i + 1) % 3];
        const double *last = directions[(i + 2) % 3];
        double *normal = frame->normals[i];
        for (int c = 0; c < 3; c++)
            normal[c] = next[(c + 1) % 3] * last[(c + 2) % 3] - next[(c + 2) % 3] * last[(c + 1) % 3];
        normalise(normal);
        double sine = inner(normal, directions[i]);
        for (int c = 0; c < 3 && sine < 0; c++)
            normal[c] = -normal[c];
        least_sine = fmin(least_sine, fabs(sine));
        frame->periods[i] = inner(normal, frame->cell.vectors[i]);
        frame->has_period |= frame->cell.is_periodic[i];
        if (least_sine < 1 / MOST_TILT ||
            (frame->cell.is_periodic[i] && frame->periods[i] < 1 / VCN_PARTICLES_MAX_LENGTH))
            return vcni_mpi_fail(team, VCN_ERROR_GEOMETRY, 0,
                                 "The cell is flat: its periodic vectors lie in one plane, line or point, or "
                                 "nearly so.");
    }
    for (int i = 0; i < 3; i++)
        frame->drifts[i] =
            ROUNDING / least_sine * sqrt(inner(frame->cell.vectors[i], frame->cell.vectors[i]));
    return true;
}

// An axis is periodic just if its vector is not zero.
uint64_t vcni_mpi_hash_cell(call name, const cell_frame *frame) {
    const vcn_cell *cell = &frame->cell;
    return mix(vcni_mpi_fingerprint(name, cell->vectors, sizeof cell->vectors),
               vcni_mpi_fingerprint(CALL_CREATE, cell->origin, sizeof cell->origin));
}

deformation vcni_mpi_deformation(const cell_frame *from, const cell_frame *to) {
    deformation map = {0};
    double square = 0;
    for (int row = 0; row < 3; row++) {
        map.old_origin[row] = from->cell.origin[row];
        map.origin_move[row] = to->cell.origin[row] - from->cell.origin[row];
        for (int axis = 0; axis < 3; axis++) {
            double growth = to->cell.vectors[axis][row] - from->cell.vectors[axis][row];
            for (int c = 0; c < 3 && from->cell.is_periodic[axis]; c++)
                map.gradient[row][c] += growth * from->normals[axis][c] / from->periods[axis];
        }
        square += from->cell.is_periodic[row] == to->cell.is_periodic[row]
                      ? inner(map.gradient[row], map.gradient[row])
                      : INFINITY;
    }
    map.strain = sqrt(square) * (1 + ROUNDING * MOST_TILT);
    return map;
}

double vcni_mpi_own_move(const deformation *map, const double before[3], const double now[3]) {
    double inside[3];
    double move[3];
    double error = 0;
    for (int c = 0; c < 3; c++) {
        inside[c] = before[c] - map->old_origin[c];
        error += fabs(inside[c]) * map->strain * MOST_TILT + fabs(map->origin_move[c]);
    }
    for (int c = 0; c < 3; c++)
        move[c] = (now[c] - before[c]) - map->origin_move[c] - inner(map->gradient[c], inside);
    return sqrt(inner(move, move)) + ROUNDING * error;
}
