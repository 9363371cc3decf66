// Counts distances in bins. Lengths are taken in units of the cutoff, so that no volume overflows.
#include "particles/radial_distribution.h"

#include "models/vector.h"
#include "render/line_plot.h"
#include "shell/memory.h"

#include <math.h>
#include <stdlib.h>

struct radial_distribution {
    double cutoff;
    size_t bin_count;
    uint64_t *pair_counts;
    double ideal_pairs[2]; // Within the cutoff, in the frames in 2D and in those in 3D.
};

radial_distribution *distribution_create(double cutoff, size_t bin_count) {
    radial_distribution *sums = allocate(1, sizeof *sums);
    *sums = (radial_distribution){cutoff, bin_count, .pair_counts = allocate(bin_count, sizeof(uint64_t))};
    return sums;
}

void distribution_destroy(radial_distribution *sums) {
    if (sums)
        free(sums->pair_counts);
    free(sums);
}

static double extent_along(const particle_frame *frame, int axis) {
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < frame->count; i++) {
        least = fmin(least, frame->particles[i].position[axis]);
        most = fmax(most, frame->particles[i].position[axis]);
    }
    return most - least;
}

// Where the cell has no vector, the particles' own extent along that axis stands in.
static double measure_volume(const particle_frame *frame, double unit) {
    double sides[3][3] = {{0}, {0}, {0, 0, 1}};
    for (int axis = 0; axis < 3 - frame->is_flat; axis++) {
        const double *given = frame->cell.vectors[axis];
        for (int i = 0; i < 3; i++)
            sides[axis][i] = given[i] / unit;
        if (given[0] == 0 && given[1] == 0 && given[2] == 0)
            sides[axis][axis] = extent_along(frame, axis) / unit;
    }
    return fabs(dot(cross(sides[0], sides[1]).at, sides[2]));
}

bool distribution_add_frame(radial_distribution *sums, const particle_frame *frame) {
    if (frame->count == 0)
        return true;
    double count = (double)frame->count, unit_ball = frame->is_flat ? M_PI : 4 * M_PI / 3;
    double ideal_pairs = count * count / 2 * unit_ball / measure_volume(frame, sums->cutoff);
    sums->ideal_pairs[!frame->is_flat] += ideal_pairs;
    return (ideal_pairs > 1e-200 && ideal_pairs < 1e200) ||
           report_error_at(frame->where, "the radial distribution needs a density, but the volume is zero or "
                                         "out of range; give --cell, with --periodic none if nothing wraps");
}

void distribution_add_pairs(radial_distribution *sums, const double *distances, size_t count) {
    double bin_count = (double)sums->bin_count;
    for (size_t i = 0; i < count; i++)
        sums->pair_counts[(size_t)fmin(distances[i] / sums->cutoff * bin_count, bin_count - 1)]++;
}

static double value_of(const radial_distribution *sums, size_t bin) {
    double inner = (double)bin / (double)sums->bin_count, outer = (double)(bin + 1) / (double)sums->bin_count;
    double ideal = sums->ideal_pairs[0] * (outer * outer - inner * inner) +
                   sums->ideal_pairs[1] * (outer * outer * outer - inner * inner * inner);
    return ideal > 0 ? (double)sums->pair_counts[bin] / ideal : 0;
}

bool distribution_write(const radial_distribution *sums, result_writer *results) {
    for (size_t bin = 0; bin < sums->bin_count; bin++) {
        results_add_number(results, sums->cutoff * ((double)bin + 0.5) / (double)sums->bin_count);
        results_add_number(results, value_of(sums, bin));
        results_add_whole(results, sums->pair_counts[bin]);
        if (!results_end_row(results))
            return false;
    }
    return true;
}

bool distribution_plot(const radial_distribution *sums, output_file *file) {
    double *values = allocate(sums->bin_count, sizeof *values);
    for (size_t bin = 0; bin < sums->bin_count; bin++)
        values[bin] = value_of(sums, bin);
    bool is_written = write_line_plot(&(line_plot){values, sums->bin_count, sums->cutoff, "r", "g(r)"}, file);
    free(values);
    return is_written;
}
