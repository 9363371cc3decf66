// Surveys a rank's bodies.
//
// A rank whose particles lie on both sides of the cell's seam would seem to span the cell. So each periodic
// axis is cut in the widest gap between them, and they are wrapped to lie between that cut and its image.
#include "regions.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

// Shifts stay below this, so that two can be subtracted.
#define MOST_CELLS 0x1p29

enum { SLICE_COUNT = 64, SIZE_CLASS_COUNT = 1024 };

typedef struct census {
    uint64_t slices[3]; // A bit for each slice of the cell that has a particle.
    bool has_class[SIZE_CLASS_COUNT];
    double greatest_size;
    size_t largest;
} census;

static double size_at(const survey *bodies, size_t index) {
    const body_input *input = bodies->input;
    return input->are_particles ? particle_size(particle_at(input, index).radius, bodies->options->cutoff)
                                : box_size(box_at(input, index));
}

// Each class spans a factor of four.
static size_t class_of(double size) {
    uint64_t bits;
    memcpy(&bits, &size, sizeof bits);
    return (size_t)(bits >> 53) % SIZE_CLASS_COUNT;
}

static double cells_along(const body_input *input, int axis, size_t index) {
    particle each = particle_at(input, index);
    return coordinate_in(&input->frame, axis, each.position) / input->frame.periods[axis];
}

// For numbers within MOST_CELLS. Without SSE4, floor is a call.
static int32_t round_down(double value) {
    int32_t whole = (int32_t)value;
    return whole - (value < whole);
}

static bool refuse_far(rank_team *team, const body_input *input, size_t index) {
    return vcni_mpi_fail(team, VCN_ERROR_LIMIT, index,
                         "Body %zu, with the id %" PRIu64
                         ", lies too many cells away to tell its images apart.",
                         index, id_at(input, index));
}

static bool take_census(rank_team *team, const survey *bodies, census *result) {
    const body_input *input = bodies->input;
    for (size_t i = 0; i < input->given.count; i++) {
        double size = size_at(bodies, i);
        result->has_class[class_of(size)] = true;
        if (size > result->greatest_size) {
            result->greatest_size = size;
            result->largest = i;
        }
        for (int axis = 0; axis < 3; axis++) {
            if (input->frame.periods[axis] == 0)
                continue;
            double cells = cells_along(input, axis, i);
            if (!(fabs(cells) < MOST_CELLS))
                return refuse_far(team, input, i);
            unsigned slice = (unsigned)((cells - round_down(cells)) * SLICE_COUNT) % SLICE_COUNT;
            result->slices[axis] |= UINT64_C(1) << slice;
        }
    }
    return true;
}

static bool count_layers(rank_team *team, survey *bodies, const census *counted) {
    const body_input *input = bodies->input;
    double length = counted->greatest_size + bodies->options->skin;
    double image_count = 1;
    for (int axis = 0; axis < 3; axis++) {
        if (input->frame.periods[axis] > 0)
            bodies->layers[axis] = ceil(length / input->frame.periods[axis]);
        image_count *= 2 * bodies->layers[axis] + 1;
    }
    if (image_count <= VCN_MPI_MAX_IMAGES || input->given.count == 0)
        return true;
    return vcni_mpi_fail(team, VCN_ERROR_LIMIT, counted->largest,
                         "Body %zu, with the id %" PRIu64
                         ", reaches into %g images of the cell; the limit is %d.",
                         counted->largest, id_at(input, counted->largest), image_count, VCN_MPI_MAX_IMAGES);
}

// The middle of the longest run of empty slices, in cells from -1/2 to 1/2; or 0 if none is empty.
static double find_cut(uint64_t slices) {
    double cut = 0;
    for (int end = 1, run = 0, longest = 0; end <= 2 * SLICE_COUNT; end++) {
        run = slices >> ((end - 1) % SLICE_COUNT) & 1 ? 0 : run + 1;
        if (run > longest) {
            longest = run;
            cut = (end - run / 2.0) / SLICE_COUNT;
        }
    }
    return cut - round(cut);
}

reach vcni_mpi_reach_of(const survey *bodies, size_t index) {
    const body_input *input = bodies->input;
    reach result = {.size = size_at(bodies, index)};
    if (!input->are_particles) {
        vcn_box fat = fat_box(box_at(input, index), bodies->options->skin);
        result.bounds = rect_of(&fat, 0);
        return result;
    }
    const cell_frame *frame = &input->frame;
    const int32_t *wrap = bodies->wraps ? bodies->wraps[index] : (const int32_t[3]){0};
    particle each = particle_at(input, index);
    double radius = (result.size + bodies->options->skin) / 2 * (1 + ROUNDING) + LEAST_LENGTH;
    double away[3];
    for (int c = 0; c < 3; c++) {
        radius += (fabs((double)wrap[c]) + bodies->layers[c] + 4) * frame->drifts[c];
        away[c] = fabs(each.position[c] - frame->cell.origin[c]);
    }
    for (int axis = 0; axis < 3; axis++) {
        const double *normal = frame->normals[axis];
        double error =
            ROUNDING * inner(away, (const double[3]){fabs(normal[0]), fabs(normal[1]), fabs(normal[2])});
        double center = coordinate_in(frame, axis, each.position) + wrap[axis] * frame->periods[axis];
        result.bounds.min[axis] = center - (radius + error);
        result.bounds.max[axis] = center + (radius + error);
    }
    return result;
}

// Whether rounding has widened a particle's reach by less than a cell, which keeps its images few.
static bool is_sharp(const survey *bodies, const reach *body) {
    for (int axis = 0; axis < 3; axis++) {
        double period = bodies->input->frame.periods[axis];
        if (period > 0 &&
            body->bounds.max[axis] - body->bounds.min[axis] > (bodies->layers[axis] + 1) * period)
            return false;
    }
    return true;
}

static bool fill_regions(rank_team *team, survey *bodies, const census *counted, territory *own) {
    // The smallest classes share the last region.
    uint8_t region_of[SIZE_CLASS_COUNT];
    for (int size_class = SIZE_CLASS_COUNT - 1, next = 0; size_class >= 0; size_class--) {
        region_of[size_class] = (uint8_t)next;
        next += counted->has_class[size_class] && next < REGION_COUNT - 1;
    }
    const body_input *input = bodies->input;
    double cuts[3] = {find_cut(counted->slices[0]), find_cut(counted->slices[1]),
                      find_cut(counted->slices[2])};
    for (size_t i = 0; i < input->given.count; i++) {
        for (int axis = 0; axis < 3 && bodies->wraps; axis++)
            bodies->wraps[i][axis] =
                input->frame.periods[axis] > 0 ? -round_down(cells_along(input, axis, i) - cuts[axis]) : 0;
        reach body = vcni_mpi_reach_of(bodies, i);
        if (!is_sharp(bodies, &body))
            return refuse_far(team, input, i);
        reach *region = &own->regions[region_of[class_of(body.size)]];
        enclose(&region->bounds, &body.bounds);
        region->size = lesser(region->size, body.size);
    }
    own->body_count = input->given.count;
    return true;
}

void vcni_mpi_survey(rank_team *team, const vcn_mpi_domain_options *options, const body_input *input,
                     survey *result) {
    *result = (survey){.options = options, .input = input};
    for (int i = 0; i < REGION_COUNT; i++)
        result->own.regions[i] = (reach){EMPTY_RECT, INFINITY};
    if (input->frame.has_period)
        result->wraps = vcni_mpi_allocate(team, &team->scratch, input->given.count, sizeof *result->wraps);
    census counted = {0};
    territory own = result->own;
    if (is_sound(team) && take_census(team, result, &counted) && count_layers(team, result, &counted) &&
        fill_regions(team, result, &counted, &own))
        result->own = own;
}
