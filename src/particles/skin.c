// Decides whether a list with a skin can be kept (Verlet, 1967), and picks from it the pairs within the
// cutoff.
#include "particles/list.h"

vcni_deformation vcni_deformation_between(const vcni_lattice *from, const vcni_lattice *to) {
    vcni_deformation result = {.from = from, .to = to};
    double growth[3][3];
    for (int i = 0; i < 3; i++)
        for (int c = 0; c < 3; c++)
            growth[i][c] = to->given[i][c] - from->given[i][c];
    for (int i = 0; i < 3; i++) {
        const int32_t *parts = from->to_given[i];
        double grown[3];
        vcni_combine((const double(*)[3])growth, (const double[3]){parts[0], parts[1], parts[2]}, grown);
        for (int row = 0; row < 3; row++)
            for (int c = 0; c < 3; c++)
                result.change[row][c] += grown[row] * from->dual[i][c];
    }
    return result;
}

// A move of more cells than this is not taken for a jump, which keeps every shift within 32 bits.
#define LONGEST_JUMP 0x1p28

double vcni_own_move(const vcni_deformation *deformation, const double before[3], const double now[3],
                     vcni_shift *jump) {
    const vcni_lattice *from = deformation->from;
    const vcni_lattice *to = deformation->to;
    double inside[3];
    double move[3];
    for (int c = 0; c < 3; c++)
        inside[c] = before[c] - from->origin[c];
    for (int c = 0; c < 3; c++)
        move[c] = (now[c] - before[c]) - (to->origin[c] - from->origin[c]) -
                  vcni_inner(deformation->change[c], inside);
    *jump = (vcni_shift){{0, 0, 0}};
    double length = vcni_norm(move);
    if (length <= to->lone_reach)
        return length;
    for (int c = 0; c < 3; c++) {
        double longest = 0;
        for (int i = 0; i < 3; i++)
            longest += (fabs(vcni_inner(to->dual[i], move)) + 1) * fabs((double)to->to_given[i][c]);
        if (!(longest < LONGEST_JUMP))
            return length;
    }
    *jump = vcni_nearest_image(to, move);
    double rest[3];
    vcni_image_vector(to, move, *jump, rest);
    return vcni_norm(rest) + VCNI_ROUNDING * length * 1e6;
}

// The most by which the map shortens a vector, as a part of its length: by Gershgorin's circles, on the
// symmetric part of the change.
static double greatest_shrinking(const vcni_deformation *deformation) {
    double greatest = 0;
    for (int i = 0; i < 3; i++) {
        double sum = -deformation->change[i][i];
        for (int j = 0; j < 3; j++)
            sum += i == j ? 0 : fabs(deformation->change[i][j] + deformation->change[j][i]) / 2;
        greatest = vcni_greater(greatest, sum);
    }
    return greatest;
}

// The two largest of some numbers.
typedef struct top_two {
    double first, second;
} top_two;

static void offer(top_two *top, double value) {
    top->second = vcni_greater(top->second, vcni_lesser(top->first, value));
    top->first = vcni_greater(top->first, value);
}

typedef struct checking {
    const vcni_particle_set *before, *now;
    vcni_deformation deformation;
    double shrinking;
    size_t job_count;
    top_two losses[VCNI_MAX_JOBS]; // How much of the skin a particle has used up.
    bool has_jumps[VCNI_MAX_JOBS];
} checking;

static void check_job(void *argument, size_t job) {
    checking *work = argument;
    top_two losses = {0, 0};
    bool has_jumps = false;
    size_t end = vcni_job_start(work->now->count, job + 1, work->job_count);
    for (size_t i = vcni_job_start(work->now->count, job, work->job_count); i < end; i++) {
        double before[3];
        double now[3];
        vcni_shift jump;
        vcni_particle_position(work->before, i, before);
        vcni_particle_position(work->now, i, now);
        double radius = vcni_particle_radius(work->now, i);
        double loss = vcni_own_move(&work->deformation, before, now, &jump) + work->shrinking * radius;
        offer(&losses, radius == vcni_particle_radius(work->before, i) && loss >= 0 ? loss : INFINITY);
        has_jumps |= (jump.along[0] | jump.along[1] | jump.along[2]) != 0;
    }
    work->losses[job] = losses;
    work->has_jumps[job] = has_jumps;
}

// What rounding may hide of a move: it follows the moves of the cell and its origin, not the positions
// themselves.
static double rounding_of_moves(const checking *work, const vcni_particle_step *step) {
    const vcni_deformation *map = &work->deformation;
    double sum = 0;
    for (int c = 0; c < 3; c++) {
        double farthest = 0;
        for (int side = 0; side < 2; side++)
            if (step->sets[side].count)
                farthest = vcni_greater(
                    farthest, vcni_greater(-step->spreads[side].min[c], step->spreads[side].max[c]));
        sum += fabs(map->to->origin[c] - map->from->origin[c]);
        for (int row = 0; row < 3; row++)
            sum += fabs(map->change[row][c]) * (farthest + fabs(map->from->origin[c]));
    }
    return VCNI_ROUNDING * sum + 2 * (map->from->slop + map->to->slop);
}

bool vcni_skin_holds(const vcn_neighbor_list *list, const vcni_particle_step *step, bool *has_jumps,
                     double *longest_pair) {
    const vcni_particle_settings *settings = &list->settings;
    if (!list->is_reusable || list->is_between != step->is_between ||
        memcmp(list->built.lattice.is_periodic, step->lattice->is_periodic,
               sizeof step->lattice->is_periodic) != 0)
        return false;
    vcni_particle_set before[2];
    vcni_view_snapshot(list, &list->built, before);
    checking work = {.deformation = vcni_deformation_between(&list->built.lattice, step->lattice)};
    work.shrinking = greatest_shrinking(&work.deformation);
    top_two losses[2] = {{0, 0}, {0, 0}};
    for (size_t side = 0; side < vcni_set_count(step); side++) {
        work.before = &before[side];
        work.now = &step->sets[side];
        if (work.before->count != work.now->count)
            return false;
        work.job_count = vcni_job_count(&settings->tasks, work.now->count, VCNI_PARTICLE_GRAIN);
        vcni_run_jobs(&settings->tasks, check_job, &work, work.job_count);
        for (size_t job = 0; job < work.job_count; job++) {
            offer(&losses[side], work.losses[job].first);
            offer(&losses[side], work.losses[job].second);
            *has_jumps |= work.has_jumps[job];
        }
    }
    double radii = step->spreads[0].greatest_radius + step->spreads[1].greatest_radius;
    double gap = settings->cutoff + settings->skin;
    double moves = losses[0].first + (step->is_between ? losses[1].first : losses[0].second);
    // A particle nears its own images by the cell's shrinking alone, which acts on both radii.
    if (!step->is_between)
        moves = vcni_greater(moves, work.shrinking * radii);
    moves += VCNI_ROUNDING * (gap + radii) + rounding_of_moves(&work, step);
    double stretch = 1;
    for (int c = 0; c < 3; c++)
        stretch += vcni_norm(work.deformation.change[c]);
    *longest_pair = (radii + gap) * stretch + moves;
    return moves + work.shrinking * gap <= settings->skin;
}

typedef struct keeping {
    const vcni_particle_settings *settings;
    const vcni_particle_step *step;
    const vcni_rows *wide;
    vcni_rows *exact;
    bool has_only_nearest;
    size_t job_count;
    size_t ends[VCNI_MAX_JOBS], longest[VCNI_MAX_JOBS];
} keeping;

// Takes the images of one neighbour, which follow each other, from `*from`. Returns the end of what it wrote.
static uint32_t *keep_images(const keeping *work, size_t a, const uint32_t **from, const uint32_t *end,
                             uint32_t *to) {
    uint32_t b = **from;
    double difference[3];
    double reach = vcni_pair_difference(work->step->sets, a, b, work->settings->cutoff, difference);
    size_t count =
        vcni_count_images(work->step->lattice, difference, reach,
                          vcni_images_to_list(a == b && !work->step->is_between, work->settings->is_full));
    for (size_t i = 0; *from < end && **from == b; ++*from, i++)
        if (i < count)
            *to++ = b;
    return to;
}

static uint32_t *keep_row(const keeping *work, size_t a, uint32_t *to) {
    const uint32_t *from = work->wide->neighbors.items + work->wide->offsets.items[a];
    const uint32_t *end = work->wide->neighbors.items + work->wide->offsets.items[a + 1];
    if (work->has_only_nearest) {
        vcni_nearest_row row = {work->step->lattice, work->step->sets, a, from, (size_t)(end - from)};
        return work->settings->measure->keep_row(&row, work->settings->cutoff, to);
    }
    while (from < end)
        to = keep_images(work, a, &from, end, to);
    return to;
}

// A job packs its rows from where the first of them starts in the wide list.
static void keep_job(void *argument, size_t job) {
    keeping *work = argument;
    size_t row_count = vcni_row_count(work->wide);
    size_t first = vcni_job_start(row_count, job, work->job_count);
    uint32_t *neighbors = work->exact->neighbors.items;
    uint32_t *to = neighbors + work->wide->offsets.items[first];
    size_t longest = 0;
    for (size_t a = first; a < vcni_job_start(row_count, job + 1, work->job_count); a++) {
        uint32_t *start = to;
        to = keep_row(work, a, to);
        work->exact->offsets.items[a] = (size_t)(start - neighbors);
        longest = vcni_max_size(longest, (size_t)(to - start));
    }
    work->ends[job] = (size_t)(to - neighbors);
    work->longest[job] = longest;
}

void vcni_keep_exact_pairs(const vcni_particle_settings *settings, const vcni_particle_step *step,
                           const vcni_rows *wide, bool was_small, vcni_rows *exact) {
    size_t row_count = vcni_row_count(wide);
    keeping work = {.settings = settings, .step = step, .wide = wide, .exact = exact};
    work.has_only_nearest = !was_small && !step->lattice->is_small;
    work.job_count = vcni_job_count(&settings->tasks, row_count, VCNI_PARTICLE_GRAIN / 4);
    vcni_run_jobs(&settings->tasks, keep_job, &work, work.job_count);
    size_t total = work.ends[0];
    exact->longest = work.longest[0];
    for (size_t job = 1; job < work.job_count; job++) {
        size_t first = vcni_job_start(row_count, job, work.job_count);
        size_t end = vcni_job_start(row_count, job + 1, work.job_count);
        size_t start = wide->offsets.items[first];
        memmove(exact->neighbors.items + total, exact->neighbors.items + start,
                (work.ends[job] - start) * sizeof(uint32_t));
        for (size_t a = first; a < end; a++)
            exact->offsets.items[a] -= start - total;
        total += work.ends[job] - start;
        exact->longest = vcni_max_size(exact->longest, work.longest[job]);
    }
    exact->offsets.items[row_count] = total;
    exact->offsets.count = row_count + 1;
    exact->neighbors.count = total;
}
