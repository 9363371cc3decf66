// Finds the pairs that began and ended, by merging each sorted row with what it was.
#include "particles/list.h"

typedef struct comparing {
    const vcni_rows *rows[2]; // Now, and before.
    bool has_lower_twins;     // Each pair is in the row of its higher particle too.
    size_t row_count, job_count;
    vcn_particle_pair *events[2]; // Those that began, and ended. NULL while they are counted.
    size_t starts[2][VCNI_MAX_JOBS + 1];
} comparing;

typedef struct cursor {
    const uint32_t *at;
    size_t left;
} cursor;

static cursor open_row(const vcni_rows *rows, size_t a) {
    if (a >= vcni_row_count(rows))
        return (cursor){NULL, 0};
    return (cursor){rows->neighbors.items + rows->offsets.items[a],
                    rows->offsets.items[a + 1] - rows->offsets.items[a]};
}

static void compare_row(const comparing *work, size_t a, size_t places[2]) {
    cursor rows[2] = {open_row(work->rows[0], a), open_row(work->rows[1], a)};
    while (rows[0].left || rows[1].left) {
        uint32_t heads[2] = {rows[0].left ? *rows[0].at : UINT32_MAX,
                             rows[1].left ? *rows[1].at : UINT32_MAX};
        int side = heads[1] < heads[0];
        uint32_t b = heads[side];
        if (heads[0] != heads[1] && !(work->has_lower_twins && b < a)) {
            if (work->events[side])
                work->events[side][places[side]] = (vcn_particle_pair){(uint32_t)a, b};
            places[side]++;
        }
        for (int i = 0; i < 2; i++)
            for (; rows[i].left && *rows[i].at == b; rows[i].left--)
                rows[i].at++;
    }
}

static void compare_rows(const comparing *work, size_t job, size_t places[2]) {
    size_t end = vcni_job_start(work->row_count, job + 1, work->job_count);
    for (size_t a = vcni_job_start(work->row_count, job, work->job_count); a < end; a++)
        compare_row(work, a, places);
}

static void count_job(void *argument, size_t job) {
    comparing *work = argument;
    size_t counts[2] = {0, 0};
    compare_rows(work, job, counts);
    work->starts[0][job + 1] = counts[0];
    work->starts[1][job + 1] = counts[1];
}

static void write_job(void *argument, size_t job) {
    const comparing *work = argument;
    compare_rows(work, job, (size_t[2]){work->starts[0][job], work->starts[1][job]});
}

bool vcni_find_particle_events(vcni_particle_settings *settings, const vcni_rows *before,
                               const vcni_rows *now, bool is_between, vcni_particle_events *events) {
    comparing work = {.rows = {now, before},
                      .has_lower_twins = settings->is_full && !is_between,
                      .row_count = vcni_max_size(vcni_row_count(before), vcni_row_count(now))};
    work.job_count = vcni_job_count(&settings->tasks, work.row_count, VCNI_PARTICLE_GRAIN / 4);
    vcni_run_jobs(&settings->tasks, count_job, &work, work.job_count);
    for (int side = 0; side < 2; side++) {
        vcni_particle_pair_array *list = side ? &events->ended : &events->began;
        for (size_t job = 0; job < work.job_count; job++)
            work.starts[side][job + 1] += work.starts[side][job];
        list->count = 0;
        if (!VCNI_RESIZE(&settings->memory, list, work.starts[side][work.job_count]))
            return false;
        work.events[side] = list->items;
    }
    if (events->began.count || events->ended.count)
        vcni_run_jobs(&settings->tasks, write_job, &work, work.job_count);
    return true;
}
