// Has Zoltan cut space.
//
// It gets a weighted sample of the bodies and keeps its cuts, which then place all of them. So its time and
// memory stay small, also when all bodies start on one rank.
#include "balance.h"

#include <zoltan.h>

#include <math.h>

// The regions' weights differ by about one part in the root of this.
#define SAMPLES_PER_RANK 32768

typedef struct sample {
    double center[3];
    float weight;
} sample;

// In the cell's frame, and wrapped into the cell.
static void find_center(const body_input *input, size_t index, double center[3]) {
    if (!input->are_particles) {
        const vcn_box *box = box_at(input, index);
        for (int c = 0; c < 3; c++)
            center[c] = ((double)box->min[c] + box->max[c]) / 2;
        return;
    }
    particle each = particle_at(input, index);
    for (int axis = 0; axis < 3; axis++) {
        double period = input->frame.periods[axis];
        center[axis] = coordinate_in(&input->frame, axis, each.position);
        if (period > 0 && !(center[axis] >= 0 && center[axis] < period))
            center[axis] = fmod(center[axis], period) + (center[axis] < 0 ? period : 0);
    }
}

// Takes a body with a chance in proportion to its weight, and one that is sure to be taken with its excess.
static void take_samples(rank_team *team, const body_input *input, const double *weights, double total,
                         growing *samples) {
    for (size_t i = 0; i < input->given.count; i++) {
        double chance = (weights ? weights[i] : 1) / total * SAMPLES_PER_RANK * team->size;
        if ((double)(mix(CALL_MIGRATE, id_at(input, i)) >> 11) * 0x1p-53 >= chance)
            continue;
        sample *taken = vcni_mpi_make_room(team, samples, 1, sizeof *taken, "samples");
        if (!taken)
            return;
        find_center(input, i, taken->center);
        taken->weight = (float)greater(chance, 1);
        samples->count++;
    }
}

// Zoltan's callbacks, whose types it fixes. A sample's local id is its index.
// NOLINTBEGIN(readability-non-const-parameter, misc-unused-parameters)

static int count_dimensions(void *samples, int *status) {
    (void)samples;
    *status = ZOLTAN_OK;
    return 3;
}

static int count_samples(void *samples, int *status) {
    *status = ZOLTAN_OK;
    return (int)((const growing *)samples)->count;
}

static void list_samples(void *samples, int global_words, int local_words, ZOLTAN_ID_PTR global_ids,
                         ZOLTAN_ID_PTR local_ids, int weight_count, float *weights, int *status) {
    (void)global_words, (void)local_words, (void)weight_count;
    const growing *array = samples;
    // Without lists to return, RCB makes no use of the global ids.
    for (size_t i = 0; i < array->count; i++) {
        global_ids[i] = local_ids[i] = (ZOLTAN_ID_TYPE)i;
        weights[i] = ((const sample *)array->items)[i].weight;
    }
    *status = ZOLTAN_OK;
}

static void list_centers(void *samples, int global_words, int local_words, int count,
                         ZOLTAN_ID_PTR global_ids, ZOLTAN_ID_PTR local_ids, int dimensions, double *centers,
                         int *status) {
    (void)global_words, (void)local_words, (void)global_ids;
    const sample *items = ((const growing *)samples)->items;
    for (size_t i = 0; i < (size_t)count; i++)
        for (int c = 0; c < dimensions; c++)
            centers[i * (size_t)dimensions + (size_t)c] = items[local_ids[i]].center[c];
    *status = ZOLTAN_OK;
}

// NOLINTEND(readability-non-const-parameter, misc-unused-parameters)

static bool check_zoltan(rank_team *team, int status, const char *task) {
    return status == ZOLTAN_OK || status == ZOLTAN_WARN ||
           vcni_mpi_fail(team, status == ZOLTAN_MEMERR ? VCN_ERROR_MEMORY : VCN_ERROR_ARGUMENT, 0,
                         "Zoltan failed to %s.", task);
}

static void set_up(rank_team *team, struct Zoltan_Struct *cuts, growing *samples) {
    static const char *const parameters[][2] = {{"DEBUG_LEVEL", "0"},       {"LB_METHOD", "RCB"},
                                                {"OBJ_WEIGHT_DIM", "1"},    {"RETURN_LISTS", "NONE"},
                                                {"KEEP_CUTS", "1"},         {"AVERAGE_CUTS", "1"},
                                                {"RCB_RECOMPUTE_BOX", "1"}, {"REMAP", "0"},
                                                {"RCB_OUTPUT_LEVEL", "0"},  {"CHECK_GEOM", "0"}};
    for (size_t i = 0; i < sizeof parameters / sizeof *parameters; i++)
        check_zoltan(team, Zoltan_Set_Param(cuts, parameters[i][0], parameters[i][1]), "take a parameter");
    Zoltan_Set_Num_Geom_Fn(cuts, count_dimensions, samples);
    Zoltan_Set_Num_Obj_Fn(cuts, count_samples, samples);
    Zoltan_Set_Obj_List_Fn(cuts, list_samples, samples);
    Zoltan_Set_Geom_Multi_Fn(cuts, list_centers, samples);
}

static void partition(rank_team *team, struct Zoltan_Struct *cuts) {
    int has_changed;
    int words[2];
    struct {
        int count;
        ZOLTAN_ID_PTR global_ids, local_ids;
        int *ranks, *parts;
    } in = {0}, out = {0};
    check_zoltan(team,
                 Zoltan_LB_Partition(cuts, &has_changed, &words[0], &words[1], &in.count, &in.global_ids,
                                     &in.local_ids, &in.ranks, &in.parts, &out.count, &out.global_ids,
                                     &out.local_ids, &out.ranks, &out.parts),
                 "cut space");
    Zoltan_LB_Free_Part(&in.global_ids, &in.local_ids, &in.ranks, &in.parts);
    Zoltan_LB_Free_Part(&out.global_ids, &out.local_ids, &out.ranks, &out.parts);
}

bool vcni_mpi_cut_space(rank_team *team, const body_input *input, const double *weights,
                        struct Zoltan_Struct **cuts) {
    double totals[2] = {0, (double)input->given.count};
    for (size_t i = 0; i < input->given.count; i++)
        totals[0] += weights ? weights[i] : 1;
    MPI_Allreduce(MPI_IN_PLACE, totals, 2, MPI_DOUBLE, MPI_SUM, team->communicator);
    if (team->size == 1 || totals[1] == 0)
        return true;
    growing samples = {0};
    if (totals[0] > 0)
        take_samples(team, input, weights, totals[0], &samples);
    else
        take_samples(team, input, NULL, totals[1], &samples);
    float version;
    check_zoltan(team, Zoltan_Initialize(0, NULL, &version), "start");
    uint64_t has_samples = samples.count > 0;
    if (!vcni_mpi_agree_on(team, 0, "fallen out of step", &has_samples) || !has_samples)
        return is_sound(team);
    *cuts = Zoltan_Create(team->communicator);
    if (check_zoltan(team, *cuts ? ZOLTAN_OK : ZOLTAN_MEMERR, "start"))
        set_up(team, *cuts, &samples);
    if (!vcni_mpi_agree(team))
        return false;
    partition(team, *cuts);
    return vcni_mpi_agree(team);
}

int vcni_mpi_rank_for(rank_team *team, struct Zoltan_Struct *cuts, const body_input *input, size_t index) {
    double center[3];
    find_center(input, index, center);
    int rank = -1;
    int status = Zoltan_LB_Point_PP_Assign(cuts, center, &rank, NULL);
    return check_zoltan(team, rank >= 0 && rank < team->size ? status : ZOLTAN_FATAL, "place a body") ? rank
                                                                                                      : 0;
}

void vcni_mpi_destroy_cuts(struct Zoltan_Struct *cuts) {
    if (cuts)
        Zoltan_Destroy(&cuts);
}
