// Collects a frame's particles and orders them, so that no result depends on the order of a file's lines.
#include "particles/frame.h"

#include "shell/memory.h"

#include <inttypes.h>
#include <stdlib.h>

void frame_release(particle_frame *frame) {
    free(frame->particles);
}

void frame_clear(particle_frame *frame) {
    *frame = (particle_frame){.particles = frame->particles, .capacity = frame->capacity};
}

particle *frame_add(particle_frame *frame, size_t line) {
    frame->particles = reserve(frame->particles, &frame->capacity, frame->count + 1, sizeof(particle));
    particle *added = &frame->particles[frame->count];
    *added = (particle){.id = frame->count++, .line = line};
    return added;
}

static int compare_particles(const void *a, const void *b) {
    const particle *left = a, *right = b;
    if (left->id != right->id)
        return left->id < right->id ? -1 : 1;
    return (left->line > right->line) - (left->line < right->line);
}

// The first particle whose id is not above that of the one before it, or NULL.
static const particle *find_disorder(const particle_frame *frame) {
    for (size_t i = 1; i < frame->count; i++)
        if (frame->particles[i].id <= frame->particles[i - 1].id)
            return &frame->particles[i];
    return NULL;
}

bool frame_sort(particle_frame *frame) {
    if (!find_disorder(frame))
        return true;
    qsort(frame->particles, frame->count, sizeof(particle), compare_particles);
    const particle *twin = find_disorder(frame);
    return !twin ||
           report_error_at((place){frame->where.file, twin->line, "id"},
                           "%" PRIu64 " is already on line %zu, in the same frame", twin->id, twin[-1].line);
}
