// Checks the particles of an update, and measures what they cover.
#include "particles/step.h"

static const vcni_spread no_spread = {{INFINITY, INFINITY, INFINITY},
                                      {-INFINITY, -INFINITY, -INFINITY},
                                      {INFINITY, INFINITY, INFINITY},
                                      {-INFINITY, -INFINITY, -INFINITY},
                                      INFINITY,
                                      0};

static vcn_status check_stride(size_t *stride, size_t number_size, size_t numbers, const char *name,
                               vcn_error *error) {
    if (*stride == 0)
        *stride = numbers * number_size;
    if (*stride % number_size == 0 && *stride >= numbers * number_size)
        return VCN_OK;
    return vcni_fail(error, VCN_ERROR_ARGUMENT, 0,
                     "The %s is %zu; it must be a multiple of %zu, and at least %zu.", name, *stride,
                     number_size, numbers * number_size);
}

static vcn_status read_set(vcni_particle_set *set, const vcn_particles *given, bool has_z, vcn_error *error) {
    if (given->count > VCN_PARTICLES_MAX_COUNT)
        return vcni_fail(error, VCN_ERROR_LIMIT, 0, "There are %zu particles; the limit is %d.", given->count,
                         VCN_PARTICLES_MAX_COUNT);
    if ((given->positions && given->float_positions) || (given->radii && given->float_radii))
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "The %s are given both as double and as float.",
                         given->radii && given->float_radii ? "radii" : "positions");
    if (given->count && !given->positions && !given->float_positions)
        return vcni_fail_null(error, "positions");
    *set = (vcni_particle_set){
        .positions = given->positions ? (const char *)given->positions : (const char *)given->float_positions,
        .radii = given->radii ? (const char *)given->radii : (const char *)given->float_radii,
        .stride = given->stride,
        .radius_stride = given->radius_stride,
        .count = given->count,
        .has_float_positions = !given->positions,
        .has_float_radii = !given->radii,
        .has_z = has_z};
    size_t position_size = given->positions ? sizeof(double) : sizeof(float);
    size_t radius_size = given->radii ? sizeof(double) : sizeof(float);
    if (check_stride(&set->stride, position_size, has_z ? 3 : 2, "stride", error) ||
        check_stride(&set->radius_stride, radius_size, 1, "radius_stride", error))
        return VCN_ERROR_ARGUMENT;
    return vcni_check_reserved(given->reserved, sizeof given->reserved, "vcn_particles", error);
}

typedef struct survey {
    const vcni_particle_step *step;
    const vcni_particle_set *set;
    size_t job_count;
    vcni_spread spreads[VCNI_MAX_JOBS];
    bool is_suspect[VCNI_MAX_JOBS];
} survey;

VCNI_ALWAYS_INLINE void widen(double *min, double *max, double low, double high) {
    *min = vcni_lesser(*min, low);
    *max = vcni_greater(*max, high);
}

static void survey_job(void *argument, size_t job) {
    survey *work = argument;
    const vcni_particle_set set = *work->set;
    const vcni_lattice *lattice = work->step->lattice;
    vcni_spread spread = no_spread;
    bool is_suspect = false;
    size_t end = vcni_job_start(set.count, job + 1, work->job_count);
    for (size_t i = vcni_job_start(set.count, job, work->job_count); i < end; i++) {
        double position[3];
        vcni_wrapped_position(work->step, &set, i, position);
        double radius = vcni_particle_radius(&set, i);
        is_suspect |= !(fabs(position[0]) + fabs(position[1]) + fabs(position[2]) + fabs(radius) <=
                        VCN_PARTICLES_MAX_LENGTH);
        widen(&spread.least_radius, &spread.greatest_radius, radius, radius);
        for (int c = 0; c < 3; c++) {
            double cells = vcni_inner(lattice->dual[c], position);
            widen(&spread.min[c], &spread.max[c], position[c], position[c]);
            widen(&spread.first_cell[c], &spread.last_cell[c], cells, cells);
        }
    }
    work->spreads[job] = spread;
    work->is_suspect[job] = is_suspect || spread.least_radius < 0;
}

static void join_spreads(vcni_spread *spread, const vcni_spread *part) {
    widen(&spread->least_radius, &spread->greatest_radius, part->least_radius, part->greatest_radius);
    for (int c = 0; c < 3; c++) {
        widen(&spread->min[c], &spread->max[c], part->min[c], part->max[c]);
        widen(&spread->first_cell[c], &spread->last_cell[c], part->first_cell[c], part->last_cell[c]);
    }
}

// Returns false if some number may be out of range.
static bool survey_sets(vcni_particle_step *step, const vcn_tasks *tasks) {
    bool is_sound = true;
    for (size_t side = 0; side < vcni_set_count(step); side++) {
        survey work;
        work.step = step;
        work.set = &step->sets[side];
        work.job_count = vcni_job_count(tasks, work.set->count, VCNI_PARTICLE_GRAIN);
        vcni_run_jobs(tasks, survey_job, &work, work.job_count);
        step->spreads[side] = no_spread;
        for (size_t job = 0; job < work.job_count; job++) {
            join_spreads(&step->spreads[side], &work.spreads[job]);
            is_sound = is_sound && !work.is_suspect[job];
        }
    }
    step->spreads[1] = step->spreads[vcni_set_count(step) - 1];
    return is_sound;
}

// Both sets together. Without particles it is all zero.
static vcni_spread whole_spread(const vcni_particle_step *step) {
    vcni_spread spread = step->spreads[0];
    join_spreads(&spread, &step->spreads[1]);
    return spread.min[0] <= spread.max[0] ? spread : (vcni_spread){.least_radius = 0};
}

// Beyond this many cells from the origin, a position is taken for a particle that has flown off.
#define MOST_CELLS_AWAY 1e8

static bool is_far_away(const vcni_lattice *lattice, int axis, double cells) {
    return fabs(cells - vcni_inner(lattice->dual[axis], lattice->origin)) > MOST_CELLS_AWAY;
}

static vcn_status check_each(const vcni_particle_step *step, size_t side, vcn_error *error) {
    const char *whose = side ? " of the second set" : "";
    for (size_t i = 0; i < step->sets[side].count; i++) {
        double position[3];
        vcni_particle_position(&step->sets[side], i, position);
        double radius = vcni_particle_radius(&step->sets[side], i);
        if (!(radius >= 0 && radius <= VCN_PARTICLES_MAX_LENGTH))
            return vcni_fail(error, VCN_ERROR_GEOMETRY, i,
                             "Particle %zu%s has the radius %g; it must be from 0 to 1e100.", i, whose,
                             radius);
        for (int c = 0; c < 3; c++)
            if (!(fabs(position[c]) <= VCN_PARTICLES_MAX_LENGTH))
                return vcni_fail(error, VCN_ERROR_GEOMETRY, i,
                                 "Particle %zu%s has %c = %g; it must be finite and within 1e100.", i, whose,
                                 'x' + c, position[c]);
        for (int c = 0; c < 3; c++)
            if (is_far_away(step->lattice, c, vcni_inner(step->lattice->dual[c], position)))
                return vcni_fail(error, VCN_ERROR_LIMIT, i,
                                 "Particle %zu%s lies more than 100 million cells from the cell's origin.", i,
                                 whose);
    }
    return VCN_OK;
}

vcn_status vcni_particle_step_begin(vcni_particle_step *step, vcni_particle_settings *settings,
                                    const vcn_particles *particles, const vcn_particles *others,
                                    const vcn_cell *cell, vcni_lattice *lattice, vcn_error *error) {
    *step = (vcni_particle_step){.is_between = others != NULL, .lattice = lattice};
    vcn_status status = read_set(&step->sets[0], particles, settings->has_z, error);
    if (status == VCN_OK)
        status = read_set(&step->sets[1], others ? others : particles, settings->has_z, error);
    if (status == VCN_OK)
        status = vcni_lattice_set(lattice, cell, settings->has_z, error);
    if (status != VCN_OK)
        return status;
    bool is_sound = survey_sets(step, &settings->tasks);
    vcni_spread spread = whole_spread(step);
    for (int i = 0; i < 3; i++)
        if (is_far_away(lattice, i, spread.first_cell[i]) || is_far_away(lattice, i, spread.last_cell[i]))
            is_sound = false;
    for (size_t side = 0; side < vcni_set_count(step) && !is_sound && status == VCN_OK; side++)
        status = check_each(step, side, error);
    if (status != VCN_OK)
        return status;
    double radii = step->spreads[0].greatest_radius + step->spreads[1].greatest_radius;
    return vcni_lattice_fit(lattice, &spread, (radii + settings->cutoff) + settings->skin, &settings->memory,
                            error);
}

void vcni_particle_step_wrap(vcni_particle_step *step, const vcn_tasks *tasks) {
    vcni_spread spread = whole_spread(step);
    for (int i = 0; i < 3; i++) {
        // A copy of the caller's cell among the particles, so that none is moved farther than it must be.
        double origin = vcni_inner(step->lattice->dual[i], step->lattice->origin);
        step->first_cell[i] = origin + ceil(spread.first_cell[i] - origin);
        step->wraps[i] = spread.last_cell[i] - spread.first_cell[i] > VCNI_MOST_UNWRAPPED_CELLS;
        step->is_wrapped |= step->wraps[i];
    }
    if (step->is_wrapped)
        (void)survey_sets(step, tasks);
}
