// Works out the shifts, vectors and distances of rows.
#include "base/float_guard.h"
#include "particles/list.h"

typedef struct reading {
    const vcn_neighbor_list *list;
    vcni_particle_set listed[2], now[2]; // The particles as the rows were made for them, and as they are.
    const vcni_lattice *listed_lattice, *lattice;
    double skin;
    vcni_deformation deformation; // With jumps.
    int32_t *shifts;
    double *vectors, *distances;
} reading;

static void write_pair(const reading *work, size_t place, vcni_shift shift, const double vector[3]) {
    if (work->shifts)
        memcpy(work->shifts + 3 * place, shift.along, sizeof shift.along);
    for (int c = 0; c < 3 && work->vectors; c++)
        work->vectors[3 * place + c] = vector[c];
    if (work->distances)
        work->distances[place] = vcni_norm(vector);
}

// The shift that undoes what a particle was wrapped by since the rows were made.
static vcni_shift jump_of(const reading *work, size_t side, size_t index) {
    vcni_shift jump = {{0, 0, 0}};
    if (work->deformation.from) {
        double before[3];
        double now[3];
        vcni_particle_position(&work->listed[side], index, before);
        vcni_particle_position(&work->now[side], index, now);
        (void)vcni_own_move(&work->deformation, before, now, &jump);
    }
    return jump;
}

// Writes the `count` images of b in row a.
static void read_images(const reading *work, size_t a, size_t b, size_t count, size_t place) {
    const vcn_neighbor_list *list = work->list;
    double difference[3];
    double reach = vcni_pair_difference(work->listed, a, b, list->settings.cutoff, difference) + work->skin;
    vcni_images images =
        vcni_images_within(work->listed_lattice, difference, reach,
                           vcni_images_to_list(a == b && !list->is_between, list->settings.is_full));
    vcni_shift of_a = jump_of(work, 0, a);
    vcni_shift of_b = jump_of(work, 1, b);
    (void)vcni_pair_difference(work->now, a, b, 0, difference);
    for (size_t i = 0; i < count; i++) {
        vcni_shift shift = images.nearest;
        if (work->listed_lattice->is_small)
            (void)vcni_next_image(&images, &shift);
        for (int c = 0; c < 3; c++)
            shift.along[c] += of_b.along[c] - of_a.along[c];
        double vector[3];
        vcni_image_vector(work->lattice, difference, shift, vector);
        write_pair(work, place + i, shift, vector);
    }
}

static void read_any_row(const reading *work, size_t a, const uint32_t *row, size_t length, size_t place) {
    for (size_t first = 0, end = 0; first < length; first = end) {
        while (end < length && row[end] == row[first])
            end++;
        read_images(work, a, row[first], end - first, place + first);
    }
}

// For rows in which every pair is the nearest image, as the particles are now.
static void read_nearest_row(const reading *work, size_t a, const uint32_t *row, size_t length,
                             size_t place) {
    work->list->settings.measure->read_row(&(vcni_nearest_row){work->lattice, work->now, a, row, length},
                                           work->shifts ? work->shifts + 3 * place : NULL,
                                           work->vectors ? work->vectors + 3 * place : NULL,
                                           work->distances ? work->distances + place : NULL);
}

vcn_status vcn_neighbor_list_read(const vcn_neighbor_list *list, size_t first_row, size_t row_count,
                                  int32_t *shifts, double *vectors, double *distances, size_t capacity) {
    VCNI_GUARD_FLOATS(
        vcn_status, vcn_neighbor_list_read(list, first_row, row_count, shifts, vectors, distances, capacity));
    if (!list || first_row > vcni_row_count(&list->rows) ||
        row_count > vcni_row_count(&list->rows) - first_row)
        return VCN_ERROR_ARGUMENT;
    if (row_count == 0)
        return VCN_OK;
    const size_t *offsets = list->rows.offsets.items;
    if (offsets[first_row + row_count] - offsets[first_row] > capacity)
        return VCN_ERROR_BUFFER;
    const vcni_snapshot *latest = vcni_latest_snapshot(list);
    reading work;
    work.list = list;
    work.lattice = &latest->lattice;
    work.shifts = shifts;
    work.vectors = vectors;
    work.distances = distances;
    vcni_view_snapshot(list, latest, work.now);
    bool is_nearest = vcni_has_only_nearest(list);
    if (!is_nearest) {
        const vcni_snapshot *listed = list->settings.is_exact ? latest : &list->built;
        vcni_view_snapshot(list, listed, work.listed);
        work.listed_lattice = &listed->lattice;
        work.skin = list->settings.is_exact ? 0 : list->settings.skin;
        work.deformation.from = NULL;
        if (list->has_jumps && listed != latest)
            work.deformation = vcni_deformation_between(work.listed_lattice, work.lattice);
    }
    for (size_t a = first_row; a < first_row + row_count; a++)
        (is_nearest ? read_nearest_row : read_any_row)(&work, a, list->rows.neighbors.items + offsets[a],
                                                       offsets[a + 1] - offsets[a],
                                                       offsets[a] - offsets[first_row]);
    return VCN_OK;
}
