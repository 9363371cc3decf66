// One frame of a trajectory, as every reader of particles gives it.
#ifndef CLI_PARTICLES_FRAME_H
#define CLI_PARTICLES_FRAME_H

#include "shell/messages.h"

#include <stdint.h>

typedef struct particle {
    double position[3], radius;
    uint64_t id;
    size_t line; ///< 0 if the reader sees to it that ids differ.
} particle;

typedef struct particle_cell {
    double vectors[3][3]; ///< Zero where the file gives none.
    bool is_periodic[3];
} particle_cell;

/// Starts as all zeros, and is reused from frame to frame.
typedef struct particle_frame {
    double number;
    place where;
    particle_cell cell;
    bool is_flat;      ///< The file has no z.
    bool seems_flat;   ///< It has, but looks like a simulation in 2D.
    bool hides_bounds; ///< It has a cell, but does not say which axes are periodic.

    particle *particles;
    size_t count, capacity;
} particle_frame;

/// What the command will do with the frames.
typedef struct particle_needs {
    bool radii;
    bool identities; ///< It follows particles from frame to frame.
} particle_needs;

void frame_release(particle_frame *frame);

/// Forgets all but the memory.
void frame_clear(particle_frame *frame);

/// Its id is its place in the frame until the reader sets another.
particle *frame_add(particle_frame *frame, size_t line);

/// Puts the particles in the order of their ids, and reports an id that is there twice.
bool frame_sort(particle_frame *frame);

#endif
