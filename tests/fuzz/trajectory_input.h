// Reads a harness's input as a trajectory, and checks each frame that comes of it.
#ifndef TESTS_FUZZ_TRAJECTORY_INPUT_H
#define TESTS_FUZZ_TRAJECTORY_INPUT_H

#include "fuzz/tool_input.h"
#include "particles/trajectory.h"

#include <math.h>

static inline void check_frame(const particle_frame *frame) {
    require(isfinite(frame->number) && !(frame->is_flat && frame->cell.is_periodic[2]));
    for (int i = 0; i < 9; i++)
        require(isfinite(frame->cell.vectors[i / 3][i % 3]));
    for (size_t i = 0; i < frame->count; i++) {
        const particle *atom = &frame->particles[i];
        require(isfinite(atom->position[0]) && isfinite(atom->position[1]) && isfinite(atom->position[2]));
        require(atom->radius >= 0 && isfinite(atom->radius) && (i == 0 || atom[-1].id < atom->id));
    }
}

/// The first byte stands for the options.
static inline void try_trajectory(int format, const uint8_t *data, size_t size) {
    if (size == 0)
        return;
    trajectory_options options = {.format = data[0] & 4 ? TRAJECTORY_BY_CONTENT : format,
                                  .periodic_axes = data[0] & 8 ? "xy" : NULL,
                                  .table.encoding = chosen_encoding(data[0]),
                                  .needs = {.radii = data[0] & 16, .identities = data[0] & 32}};
    feed_standard_input(data + 1, size - 1);
    trajectory *file = trajectory_open("-", &options);
    particle_frame frame = {0};
    while (file && trajectory_next_frame(file, &frame) == READ_OK)
        check_frame(&frame);
    frame_release(&frame);
    trajectory_close(file);
}

#endif
