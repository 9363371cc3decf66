// The radial distribution function g(r) over many frames: the pairs at each distance, divided by those of an
// ideal gas with as many particles in the same cell.
#ifndef CLI_PARTICLES_RADIAL_DISTRIBUTION_H
#define CLI_PARTICLES_RADIAL_DISTRIBUTION_H

#include "formats/output_file.h"
#include "formats/results.h"
#include "particles/frame.h"

typedef struct radial_distribution radial_distribution;

radial_distribution *distribution_create(double cutoff, size_t bin_count);

/// Accepts NULL.
void distribution_destroy(radial_distribution *sums);

/// Call it once for each frame. Reports an error if the frame has no volume.
bool distribution_add_frame(radial_distribution *sums, const particle_frame *frame);

/// The distances of a half list, none above the cutoff.
void distribution_add_pairs(radial_distribution *sums, const double *distances, size_t count);

/// Rows of r, g and pairs.
bool distribution_write(const radial_distribution *sums, result_writer *results);
bool distribution_plot(const radial_distribution *sums, output_file *file);

#endif
