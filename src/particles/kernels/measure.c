// Works on a block of a row at a time, in plain loops over its columns, which the compiler turns into vector
// code. Each step is rounded as in lattice.h, so every instruction set gives the same bits.
#include "particles/measure.h"

#include "base/numbers.h"
#include "base/simd/simd.h"

enum { BLOCK = 64 };

typedef struct block {
    size_t count, padded_count;
    bool is_shifted; // If not, `shifts` is not set.
    double vectors[3][BLOCK], shifts[3][BLOCK];
} block;

static void shift_to_nearest(block *pairs, const vcni_lattice *lattice) {
    double dual[3][3];
    double to_given[3][3];
    double given[3][3];
    memcpy(dual, lattice->dual, sizeof dual);
    memcpy(given, lattice->given, sizeof given);
    for (int i = 0; i < 3; i++)
        for (int c = 0; c < 3; c++)
            to_given[i][c] = lattice->to_given[i][c];
    for (size_t i = 0; i < pairs->padded_count; i++) {
        double difference[3] = {pairs->vectors[0][i], pairs->vectors[1][i], pairs->vectors[2][i]};
        double cells[3];
        double shift[3];
        double offset[3];
        for (int c = 0; c < 3; c++)
            cells[c] = -vcni_nearest_whole(vcni_inner(dual[c], difference));
        vcni_combine((const double(*)[3])to_given, cells, shift);
        vcni_combine((const double(*)[3])given, shift, offset);
        for (int c = 0; c < 3; c++) {
            pairs->shifts[c][i] = shift[c];
            pairs->vectors[c][i] = difference[c] + offset[c];
        }
    }
}

// Sets the differences of the positions, and returns the greatest of their squares.
VCNI_ALWAYS_INLINE double subtract(block *pairs, const vcni_particle_set *others, const uint32_t *neighbors,
                                   const double center[3]) {
    double greatest = 0;
    for (size_t i = 0; i < pairs->count; i++) {
        double vector[3];
        vcni_particle_position(others, neighbors[i], vector);
        for (int c = 0; c < 3; c++)
            pairs->vectors[c][i] = vector[c] = vector[c] - center[c];
        greatest = vcni_greater(greatest, vcni_inner(vector, vector));
    }
    return greatest;
}

VCNI_ALWAYS_INLINE void measure_block(block *pairs, const vcni_nearest_row *row, size_t first) {
    pairs->count = vcni_min_size(row->length - first, BLOCK);
    pairs->padded_count = (pairs->count + 3) / 4 * 4;
    for (int c = 0; c < 3; c++)
        d4_store(pairs->vectors[c] + pairs->padded_count - 4, d4_set(0));
    double center[3];
    vcni_particle_position(&row->sets[0], row->index, center);
    const vcni_particle_set others = row->sets[1];
    double lone_reach = row->lattice->lone_reach;
    pairs->is_shifted = subtract(pairs, &others, row->neighbors + first, center) >= lone_reach * lone_reach;
    if (pairs->is_shifted)
        shift_to_nearest(pairs, row->lattice);
}

VCNI_ALWAYS_INLINE void find_distances(const block *pairs, double *restrict distances) {
    for (size_t i = 0; i < pairs->count; i++)
        distances[i] =
            vcni_norm((const double[3]){pairs->vectors[0][i], pairs->vectors[1][i], pairs->vectors[2][i]});
}

static void read_row(const vcni_nearest_row *row, int32_t *shifts, double *vectors, double *distances) {
    for (size_t first = 0; first < row->length; first += BLOCK) {
        block pairs;
        measure_block(&pairs, row, first);
        if (shifts && !pairs.is_shifted)
            memset(shifts + 3 * first, 0, 3 * pairs.count * sizeof *shifts);
        for (size_t i = 0; shifts && pairs.is_shifted && i < pairs.count; i++)
            for (size_t c = 0; c < 3; c++)
                shifts[3 * (first + i) + c] = (int32_t)pairs.shifts[c][i];
        // Adding zero turns -0 into 0.
        for (size_t i = 0; vectors && i < pairs.count; i++)
            for (size_t c = 0; c < 3; c++)
                vectors[3 * (first + i) + c] = pairs.vectors[c][i] + 0.0;
        if (distances)
            find_distances(&pairs, distances + first);
    }
}

static uint32_t *keep_row(const vcni_nearest_row *row, double cutoff, uint32_t *kept) {
    const vcni_particle_set others = row->sets[1];
    double radius = vcni_particle_radius(&row->sets[0], row->index);
    for (size_t first = 0; first < row->length; first += BLOCK) {
        block pairs;
        double distances[BLOCK];
        measure_block(&pairs, row, first);
        find_distances(&pairs, distances);
        for (size_t i = 0; i < pairs.count; i++) {
            uint32_t b = *kept = row->neighbors[first + i];
            kept += distances[i] <= (radius + vcni_particle_radius(&others, b)) + cutoff;
        }
    }
    return kept;
}

const vcni_measure_kernels VCNI_KERNEL(measure_kernels) = {read_row, keep_row};
