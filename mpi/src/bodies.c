// Checks the caller's bodies.
#include "bodies.h"

#include "route.h"
#include "table.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

bool vcni_mpi_check_array(rank_team *team, const void *items, size_t count, size_t *stride, size_t item_size,
                          size_t alignment, const char *name) {
    if (*stride == 0)
        *stride = item_size;
    if (count > VCN_MPI_MAX_BODIES)
        return vcni_mpi_fail(team, VCN_ERROR_LIMIT, 0, "There are %zu %s; the limit is %d.", count, name,
                             VCN_MPI_MAX_BODIES);
    if (!items && count > 0)
        return vcni_mpi_fail(team, VCN_ERROR_ARGUMENT, 0, "The %s are NULL.", name);
    if (*stride < item_size || *stride % alignment != 0)
        return vcni_mpi_fail(team, VCN_ERROR_ARGUMENT, 0,
                             "The %s have a stride of %zu; it must be a multiple of %zu and at least %zu.",
                             name, *stride, alignment, item_size);
    return true;
}

bool vcni_mpi_check_payload(rank_team *team, const void *payload, size_t count, size_t item_size) {
    if (item_size > VCN_MPI_MAX_ITEM_SIZE)
        return vcni_mpi_fail(team, VCN_ERROR_LIMIT, 0, "The payload has %zu bytes a body; the limit is %d.",
                             item_size, VCN_MPI_MAX_ITEM_SIZE);
    return payload || count == 0 || item_size == 0 ||
           vcni_mpi_fail(team, VCN_ERROR_ARGUMENT, 0, "The payload is NULL.");
}

static bool refuse_body(rank_team *team, const body_input *input, size_t index, const char *cause) {
    return vcni_mpi_fail(team, VCN_ERROR_GEOMETRY, index, "Body %zu, with the id %" PRIu64 ", has %s.", index,
                         id_at(input, index), cause);
}

static bool check_boxes(rank_team *team, body_input *input) {
    vcn_mpi_bodies *given = &input->given;
    if (given->positions || given->radii || given->cell)
        return vcni_mpi_fail(team, VCN_ERROR_ARGUMENT, 0,
                             "A domain of boxes takes no positions, radii or cell.");
    if (!vcni_mpi_check_array(team, given->boxes, given->count, &given->box_stride, sizeof(vcn_box),
                              sizeof(float), "boxes"))
        return false;
    for (size_t i = 0; i < given->count; i++) {
        const vcn_box *box = box_at(input, i);
        for (int c = 0; c < 3; c++)
            if (!(-FLT_MAX <= box->min[c] && box->min[c] <= box->max[c] && box->max[c] <= FLT_MAX))
                return refuse_body(team, input, i, "a box that is not finite, or whose min is above its max");
        const vcn_body_options *options = given->options ? &given->options[i] : NULL;
        if (options && (options->reserved[0] | options->reserved[1] | options->reserved[2]))
            return vcni_mpi_fail(team, VCN_ERROR_ARGUMENT, i,
                                 "The reserved words in the options of body %zu must be zero.", i);
    }
    return true;
}

static bool check_particles(rank_team *team, body_input *input) {
    vcn_mpi_bodies *given = &input->given;
    if (given->boxes || given->options)
        return vcni_mpi_fail(team, VCN_ERROR_ARGUMENT, 0, "A domain of particles takes no boxes or options.");
    if (!vcni_mpi_check_array(team, given->positions, given->count, &given->position_stride,
                              (input->has_z ? 3 : 2) * sizeof(double), sizeof(double), "positions") ||
        !vcni_mpi_check_array(team, given->radii, 0, &given->radius_stride, sizeof(double), sizeof(double),
                              "radii"))
        return false;
    for (size_t i = 0; i < given->count; i++) {
        particle each = particle_at(input, i);
        for (int c = 0; c < 3; c++)
            if (!(fabs(each.position[c]) <= VCN_PARTICLES_MAX_LENGTH))
                return refuse_body(team, input, i, "a position that is not finite and within 1e100");
        if (!(each.radius >= 0 && each.radius <= VCN_PARTICLES_MAX_LENGTH))
            return refuse_body(team, input, i, "a radius that is not from 0 to 1e100");
    }
    return true;
}

bool vcni_mpi_read_bodies(rank_team *team, const vcn_mpi_domain_options *options,
                          const vcn_mpi_bodies *bodies, body_input *input) {
    *input =
        (body_input){.are_particles = options->kind == VCN_MPI_PARTICLES, .has_z = options->dimensions == 3};
    if (!bodies)
        return vcni_mpi_fail(team, VCN_ERROR_ARGUMENT, 0, "The bodies are NULL.");
    vcn_mpi_bodies *given = &input->given;
    *given = *bodies;
    bool is_good = vcni_mpi_check_reserved(team, given->reserved, sizeof given->reserved, "vcn_mpi_bodies") &&
                   vcni_mpi_check_array(team, given->ids, given->count, &given->id_stride, sizeof(uint64_t),
                                        sizeof(uint64_t), "ids") &&
                   (input->are_particles ? check_particles : check_boxes)(team, input) &&
                   vcni_mpi_set_frame(team, &input->frame, given->cell, options->dimensions);
    if (!is_good)
        given->count = 0;
    return is_good;
}

// Each id goes to the rank that its hash names, so that every rank checks an equal share.
bool vcni_mpi_check_ids(rank_team *team, const body_input *input) {
    typedef struct claim {
        uint64_t id, index;
    } claim;
    uint64_t *counts = vcni_mpi_start_counting(team);
    for (size_t i = 0; i < input->given.count; i++)
        counts[home_of(team, (const uint64_t[]){id_at(input, i)}, 1)]++;
    route plan = vcni_mpi_open_route(team, &team->scratch);
    claim *sent = vcni_mpi_allocate(team, &team->scratch, plan.out_count, sizeof *sent);
    claim *claims = vcni_mpi_allocate(team, &team->scratch, plan.in_count, sizeof *claims);
    key_table table = make_table(team, (const uint64_t *)claims, plan.in_count, 2, 1);
    if (!vcni_mpi_agree(team))
        return false;
    for (size_t i = 0; i < input->given.count; i++) {
        claim own = {id_at(input, i), i};
        sent[next_place(team, home_of(team, &own.id, 1))] = own;
    }
    vcni_mpi_send(team, &plan, sent, claims, sizeof *claims);
    for (size_t i = 0; i < plan.in_count && is_sound(team); i++) {
        size_t twin = enter(&table, i);
        if (twin != NOT_FOUND)
            vcni_mpi_blame(team, vcni_mpi_sender(&plan, i), VCN_ERROR_ID, (size_t)claims[i].index,
                           "Body %" PRIu64 " has the id %" PRIu64 ", as body %" PRIu64 " of rank %d does.",
                           claims[i].index, claims[i].id, claims[twin].index, vcni_mpi_sender(&plan, twin));
    }
    vcni_mpi_release(team, &team->scratch);
    return vcni_mpi_agree(team);
}

// Two units of a float's last place, and the least float, make up for rounding to the nearest.
static float float_beyond(double value, double direction) {
    double beyond = value + direction * (fabs(value) * 0x1p-22 + 0x1p-148);
    return (float)lesser(greater(beyond, -FLT_MAX), FLT_MAX);
}

vcn_box vcni_mpi_box_around(const vcn_rect *rect) {
    vcn_box box;
    for (int c = 0; c < 3; c++) {
        box.min[c] = float_beyond(rect->min[c], -1);
        box.max[c] = float_beyond(rect->max[c], 1);
    }
    return box;
}
