// The neighbour list rounds its distances and has a range, so it is given balls that are a hair larger and
// clamped into that range. It then misses no pair, and the exact test strikes out the rare one too many.
#include "bodies/ball_pairs.h"

#include "bodies/pair_list.h"
#include "shell/memory.h"

#include <stdlib.h>
#include <vicinal/particles.h>

// The list's distances are off by a few units in the last place, and by more only where squares underflow.
static const double GROWTH = 1 + 0x1p-44, GAP = 1e-60;

// Clamping brings no two centres farther apart, and a clamped radius reaches every centre.
static const double FARTHEST_CENTER = 1e60, LARGEST_RADIUS = 4e60;

// The second balls of sorted pairs lie all over memory, so they are fetched this many pairs ahead.
enum { PAIRS_AHEAD = 32 };

struct ball_pairs {
    vcn_neighbor_list_options options;
    vcn_neighbor_list *list;
    uint32_t *ids; // Ascending, so that the list's sorted rows are sorted by id too.
    exact_ball *grown;
    size_t id_capacity, grown_capacity;
    pair_list now, before, changed;
};

ball_pairs *ball_pairs_create(size_t max_candidates, const vcn_tasks *tasks) {
    ball_pairs *search = allocate(1, sizeof *search);
    search->options = (vcn_neighbor_list_options){.cutoff = GAP, .max_pairs = max_candidates, .tasks = tasks};
    return search;
}

void ball_pairs_destroy(ball_pairs *search) {
    if (!search)
        return;
    vcn_neighbor_list_destroy(search->list);
    free(search->ids);
    free(search->grown);
    free(search->now.items);
    free(search->before.items);
    free(search->changed.items);
    free(search);
}

static int compare_ids(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

static void sort_ids(ball_pairs *search, const ball_frame *frame) {
    search->ids = reserve(search->ids, &search->id_capacity, frame->count, sizeof *search->ids);
    bool is_sorted = true;
    for (size_t i = 0; i < frame->count; i++) {
        search->ids[i] = frame->ids[i];
        is_sorted &= i == 0 || frame->ids[i - 1] < frame->ids[i];
    }
    if (!is_sorted)
        qsort(search->ids, frame->count, sizeof *search->ids, compare_ids);
}

static vcn_particles grow_balls(ball_pairs *search, const ball_frame *frame) {
    search->grown = reserve(search->grown, &search->grown_capacity, frame->count + 1, sizeof(exact_ball));
    for (size_t i = 0; i < frame->count; i++) {
        const exact_ball *ball = &frame->balls[search->ids[i]];
        for (int axis = 0; axis < 3; axis++)
            search->grown[i].center[axis] =
                clamp(ball->center[axis] * frame->scale, -FARTHEST_CENTER, FARTHEST_CENTER);
        search->grown[i].radius = clamp(ball->radius * frame->scale * GROWTH, 0, LARGEST_RADIUS);
    }
    return (vcn_particles){frame->count, search->grown->center, .stride = sizeof(exact_ball),
                           .radii = &search->grown->radius, .radius_stride = sizeof(exact_ball)};
}

static void confirm_rows(const ball_pairs *search, const exact_ball *balls, pair_list *found) {
    vcn_neighbor_rows rows = vcn_neighbor_list_rows(search->list);
    found->items = reserve(found->items, &found->capacity, rows.pair_count, sizeof *found->items);
    for (size_t row = 0; row < rows.row_count; row++)
        for (size_t i = rows.offsets[row]; i < rows.offsets[row + 1]; i++)
            found->items[i] = (vcn_pair){search->ids[row], search->ids[rows.neighbors[i]]};
    found->count = 0;
    for (size_t i = 0; i < rows.pair_count; i++) {
        if (i + PAIRS_AHEAD < rows.pair_count)
            __builtin_prefetch(&balls[found->items[i + PAIRS_AHEAD].b]);
        vcn_pair pair = found->items[i];
        if (balls_touch(&balls[pair.a], &balls[pair.b]))
            found->items[found->count++] = pair;
    }
}

vcn_status ball_pairs_update(ball_pairs *search, const ball_frame *frame, vcn_error *error) {
    vcn_status status =
        search->list ? VCN_OK : vcn_neighbor_list_create(&search->options, &search->list, error);
    if (status != VCN_OK)
        return status;
    sort_ids(search, frame);
    vcn_particles particles = grow_balls(search, frame);
    status = vcn_neighbor_list_update(search->list, &particles, NULL, error);
    if (status != VCN_OK)
        return status;
    pair_list found = search->before;
    confirm_rows(search, frame->balls, &found);
    search->before = search->now;
    search->now = found;
    return VCN_OK;
}

vcn_pairs ball_pairs_all(const ball_pairs *search) {
    return (vcn_pairs){search->now.items, search->now.count};
}

vcn_pairs ball_pairs_changed(ball_pairs *search, bool began) {
    subtract_pairs(began ? &search->now : &search->before, began ? &search->before : &search->now,
                   &search->changed);
    return (vcn_pairs){search->changed.items, search->changed.count};
}
