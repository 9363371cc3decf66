// A file of particles in any format, read frame by frame, with the cell that the options may replace.
#ifndef CLI_PARTICLES_TRAJECTORY_H
#define CLI_PARTICLES_TRAJECTORY_H

#include "formats/results.h"
#include "formats/table_header.h"
#include "particles/frame.h"

enum { TRAJECTORY_BY_CONTENT, TRAJECTORY_LAMMPS, TRAJECTORY_XYZ, TRAJECTORY_TABLE };

typedef struct trajectory_options {
    int format; ///< One of the above.
    const char *cell, *periodic_axes;
    table_options table; ///< Its encoding serves every format.
    particle_needs needs;
} trajectory_options;

typedef struct trajectory trajectory;

void add_trajectory_options(command_line *line, trajectory_options *options);

/// `options` must outlive the result, which is NULL on failure.
trajectory *trajectory_open(const char *path, const trajectory_options *options);

/// Accepts NULL.
void trajectory_close(trajectory *file);

/// The particles come in the order of their ids, which for a table count the names as they first appear.
read_result trajectory_next_frame(trajectory *file, particle_frame *frame);

/// Adds a cell with what the file calls the particle.
void trajectory_write_id(const trajectory *file, uint64_t id, result_writer *results);

#endif
