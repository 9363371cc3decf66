// The readers of simulations' own formats. Each adds the next frame to a clear one, in the file's order.
#ifndef CLI_PARTICLES_READERS_H
#define CLI_PARTICLES_READERS_H

#include "particles/frame.h"
#include "particles/word_input.h"

read_result read_lammps_frame(word_input *reader, particle_needs needs, particle_frame *frame);

/// Leaves the frame's number alone.
read_result read_xyz_frame(word_input *reader, particle_needs needs, particle_frame *frame);

#endif
