// Rollback as a networked game does it: restore a copy, and play the same input again.
#include "timeline.h"

#include "support.h"

#include <string.h>

static const float PULL_RATE = 12, MAX_PULL_SPEED = 9; // A second, and in metres a second.

static void copy_state(simulation *to, const simulation *from) {
    // Shown as physics:
    // To save or rewind. The copy holds the manifolds and their impulses.
    check(vcn_scene_copy(to->scene, from->scene, &error));
    // End.
    to->body_count = from->body_count;
    memcpy(to->bodies, from->bodies, from->body_count * sizeof *to->bodies);
}

static simulation *copy_at(timeline *line, uint32_t step) {
    return &line->copies[step / STEPS_PER_COPY % COPY_COUNT];
}

static void play_step(timeline *line) {
    pull input = line->pulls[line->step++ % KEPT_STEPS];
    if (input.body != VCN_NO_ID) {
        body *pulled = &line->now.bodies[input.body];
        vec way = plus(input.target, -1, pulled->position);
        pulled->velocity = scaled(fminf(PULL_RATE, MAX_PULL_SPEED / sqrtf(dot(way, way) + 1e-6F)), way);
    }
    take_step(&line->now);
}

static void take_hash(timeline *line) {
    const vcn_scene *scene = line->now.scene;
    // Shown as physics:
    // The same on every machine, and in every replay
    uint64_t hash = vcn_scene_hash(scene, NULL);
    // End.
    line->hash = hash;
}

static void record(timeline *line) {
    line->last_step = line->step;
    line->hashes[line->step % KEPT_STEPS] = line->hash;
    if (line->step % STEPS_PER_COPY != 0)
        return;
    copy_state(copy_at(line, line->step), &line->now);
    if (line->step >= line->first_step + KEPT_STEPS)
        line->first_step += STEPS_PER_COPY;
}

void timeline_start(timeline *line, simulation sim) {
    destroy_simulation(&line->now);
    line->now = sim;
    for (size_t i = 0; i < COPY_COUNT; i++)
        if (!line->copies[i].scene)
            line->copies[i] = create_simulation();
    line->step = line->first_step = 0;
    take_hash(line);
    record(line);
}

void timeline_advance(timeline *line, pull input) {
    bool is_new = input.body != VCN_NO_ID || line->step == line->last_step;
    if (is_new)
        line->pulls[line->step % KEPT_STEPS] = input;
    play_step(line);
    take_hash(line);
    if (is_new)
        record(line);
}

void timeline_seek(timeline *line, uint32_t step) {
    // From the copy before, even if there is one of this very step, so that there is always a replay to
    // check.
    uint32_t from = step > line->first_step ? (step - 1) / STEPS_PER_COPY * STEPS_PER_COPY : step;
    copy_state(&line->now, copy_at(line, from));
    for (line->step = from; line->step < step;)
        play_step(line);
    take_hash(line);
}

uint64_t timeline_first_hash(const timeline *line) {
    return line->hashes[line->step % KEPT_STEPS];
}
