// Picks the pairs from the candidates, with the same decisions as a world or a neighbour list.
#include "layout.h"

#include <math.h>

void vcni_mpi_place_particles(local_layout *layout) {
    const particle *particles = layout->shapes;
    bool has_radii = false;
    for (size_t i = 0; i < layout->count; i++) {
        for (int c = 0; c < 3; c++)
            layout->positions[i][c] =
                particles[i].position[c] + shift_along(&layout->frame, layout->shifts[i], c);
        layout->radii[i] = particles[i].radius;
        has_radii |= particles[i].radius > 0;
    }
    layout->has_radii = has_radii;
}

void vcni_mpi_find_slop(local_layout *layout, double skin) {
    const particle *particles = layout->shapes;
    double greatest = 0;
    for (size_t i = 0; i < layout->count && layout->frame.has_period; i++) {
        double sum = 0;
        for (int c = 0; c < 3; c++) {
            double moved = 0;
            for (int axis = 0; axis < 3; axis++)
                moved += fabs(layout->shifts[i][axis] * layout->frame.cell.vectors[axis][c]);
            sum += moved > 0 ? moved + fabs(particles[i].position[c]) + skin : 0;
        }
        greatest = greater(greatest, sum);
    }
    layout->slop = ROUNDING * greatest + LEAST_LENGTH;
}

// The formula of particles.h, on the positions as they were given. It gives the same with a and b exchanged.
static bool is_exactly_within(const local_layout *layout, size_t a, size_t b, double reach) {
    const particle *particles = layout->shapes;
    int32_t shift[3];
    double vector[3];
    for (int c = 0; c < 3; c++)
        shift[c] = layout->shifts[b][c] - layout->shifts[a][c];
    for (int c = 0; c < 3; c++)
        vector[c] =
            (particles[b].position[c] - particles[a].position[c]) + shift_along(&layout->frame, shift, c);
    return sqrt(inner(vector, vector)) <= reach;
}

// The shifted positions decide, except where their rounding leaves doubt. Returns how many pairs it wrote.
static inline size_t pick_particles(const local_layout *layout, size_t a, double cutoff, bool has_radii,
                                    uint32_t *pairs) {
    const uint32_t *candidates = layout->candidates.items;
    const double *positions = *layout->positions;
    const double *radii = layout->radii;
    const double center[3] = {positions[3 * a], positions[3 * a + 1], positions[3 * a + 2]};
    double slop = layout->slop;
    size_t count = 0;
    for (size_t i = layout->candidates.offsets[a], end = layout->candidates.offsets[a + 1]; i < end; i++) {
        size_t b = candidates[i];
        const double *other = positions + 3 * b;
        double vector[3] = {other[0] - center[0], other[1] - center[1], other[2] - center[2]};
        double reach = has_radii ? (radii[a] + radii[b]) + cutoff : cutoff;
        double excess = inner(vector, vector) - reach * reach;
        pairs[count] = (uint32_t)b;
        if (fabs(excess) <= (ROUNDING * reach + 4 * slop) * (reach + slop))
            count += is_exactly_within(layout, a, b, reach);
        else
            count += excess < 0;
    }
    return count;
}

static size_t pick_boxes(const local_layout *layout, size_t a, uint32_t *pairs) {
    const vcn_box *boxes = layout->shapes;
    size_t count = 0;
    for (size_t i = layout->candidates.offsets[a], end = layout->candidates.offsets[a + 1]; i < end; i++) {
        uint32_t b = layout->candidates.items[i];
        bool overlaps = true;
        for (int c = 0; c < 3; c++)
            overlaps &= (boxes[a].min[c] <= boxes[b].max[c]) & (boxes[b].min[c] <= boxes[a].max[c]);
        pairs[count] = b;
        count += overlaps;
    }
    return count;
}

void vcni_mpi_pick_pairs(const vcn_mpi_domain_options *options, local_layout *layout) {
    size_t *offsets = layout->pairs.offsets;
    offsets[0] = layout->longest_row = 0;
    for (size_t a = 0; a < layout->owned_count; a++) {
        uint32_t *row = layout->pairs.items + offsets[a];
        size_t count = options->kind == VCN_MPI_BOXES ? pick_boxes(layout, a, row)
                       : layout->has_radii            ? pick_particles(layout, a, options->cutoff, true, row)
                                           : pick_particles(layout, a, options->cutoff, false, row);
        offsets[a + 1] = offsets[a] + count;
        if (count > layout->longest_row)
            layout->longest_row = count;
    }
}
