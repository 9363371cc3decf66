// Checks a cell, reduces its basis, and lists the images that a cutoff can reach.
#include "particles/lattice.h"

#include "base/heap.h"
#include "base/numbers.h"

// A reduced vector may be made of this many given ones. A cell that needs more is as good as flat.
#define MOST_TILT 1e6

// So is one with a reduced vector below this part of the given ones that make it up.
#define LEAST_REMAINDER 0x1p-36

// A vector is replaced only by a clearly shorter one, which bounds the work and leaves most cells as they
// are.
#define CLEARLY_SHORTER 0.95

// Shifts stay below this, so that a few can be added.
#define MOST_SHIFT 0x1p29

static vcn_status read_cell(vcni_lattice *lattice, const vcn_cell *cell, bool has_z, vcn_error *error) {
    if (cell->is_periodic[2] && !has_z)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0,
                         "The cell is periodic on its third axis, but the list is 2D.");
    size_t size = (has_z ? 3 : 2) * sizeof(double);
    for (int i = 0; i < 3; i++) {
        if (!cell->is_periodic[i])
            continue;
        lattice->is_periodic[i] = lattice->has_period = true;
        memcpy(lattice->given[i], cell->vectors[i], size);
        memcpy(lattice->origin, cell->origin, size);
        for (int c = 0; c < 3; c++) {
            if (!(fabs(lattice->origin[c]) <= VCN_PARTICLES_MAX_LENGTH))
                return vcni_fail(
                    error, VCN_ERROR_GEOMETRY, 0,
                    "The cell's origin has the coordinate %g; it must be finite and within 1e100.",
                    lattice->origin[c]);
            if (!(fabs(lattice->given[i][c]) <= VCN_PARTICLES_MAX_LENGTH))
                return vcni_fail(
                    error, VCN_ERROR_GEOMETRY, 0,
                    "The cell's vector %c has the coordinate %g; it must be finite and within 1e100.",
                    'A' + i, lattice->given[i][c]);
        }
        if (vcni_norm(lattice->given[i]) < 1 / VCN_PARTICLES_MAX_LENGTH)
            return vcni_fail(error, VCN_ERROR_GEOMETRY, 0,
                             "The cell is flat: its vector %c is periodic, but has no length.", 'A' + i);
    }
    return vcni_check_reserved(cell->reserved, sizeof cell->reserved, "vcn_cell", error);
}

// The summed lengths of the given vectors that make up reduced vector i, which its rounding follows.
static double length_of_parts(const vcni_lattice *lattice, int i) {
    double sum = 0;
    for (int c = 0; c < 3; c++)
        sum += fabs((double)lattice->to_given[i][c]) * vcni_norm(lattice->given[c]);
    return sum;
}

typedef enum step { STEP_NONE, STEP_SHORTENED, STEP_FLAT } step;

// Adds multiples of the other two vectors to vector i, if that shortens it.
static step try_adding(vcni_lattice *lattice, int i, double of_next, double of_last) {
    double parts[3];
    double vector[3];
    for (int c = 0; c < 3; c++)
        parts[c] = lattice->to_given[i][c] + of_next * lattice->to_given[(i + 1) % 3][c] +
                   of_last * lattice->to_given[(i + 2) % 3][c];
    vcni_combine(((const vcni_lattice *)lattice)->given, parts, vector);
    if (!(vcni_norm(vector) < CLEARLY_SHORTER * vcni_norm(lattice->reduced[i])))
        return STEP_NONE;
    for (int c = 0; c < 3; c++) {
        if (fabs(parts[c]) > MOST_TILT)
            return STEP_FLAT;
        lattice->to_given[i][c] = (int32_t)parts[c];
        lattice->reduced[i][c] = vector[c];
    }
    return vcni_norm(vector) < LEAST_REMAINDER * length_of_parts(lattice, i) ? STEP_FLAT : STEP_SHORTENED;
}

// Takes from `vector` its part along `direction`, which may be zero, and returns how many times that was.
static double remove_along(double vector[3], const double direction[3]) {
    double square = vcni_inner(direction, direction);
    double times = square > 0 ? vcni_inner(vector, direction) / square : 0;
    for (int c = 0; c < 3; c++)
        vector[c] -= times * direction[c];
    return times;
}

static double times_along(const double vector[3], const double direction[3]) {
    return remove_along((double[3]){vector[0], vector[1], vector[2]}, direction);
}

// The part of the last other vector that is square to the next, as Gram and Schmidt would have it.
static void find_across(const vcni_lattice *lattice, int i, double across[3]) {
    memcpy(across, lattice->reduced[(i + 2) % 3], 3 * sizeof *across);
    remove_along(across, lattice->reduced[(i + 1) % 3]);
}

// Tries each of the other vectors alone, as Lagrange did, then both by Babai's nearest plane.
static step shorten(vcni_lattice *lattice, int i) {
    const double *vector = lattice->reduced[i];
    const double *next = lattice->reduced[(i + 1) % 3];
    const double *last = lattice->reduced[(i + 2) % 3];
    step result = try_adding(lattice, i, -floor(times_along(vector, next) + 0.5), 0);
    if (result == STEP_NONE)
        result = try_adding(lattice, i, 0, -floor(times_along(vector, last) + 0.5));
    if (result != STEP_NONE)
        return result;
    double across[3];
    find_across(lattice, i, across);
    double of_last = -floor(times_along(vector, across) + 0.5);
    double of_next = -floor(times_along(vector, next) + of_last * times_along(last, next) + 0.5);
    return try_adding(lattice, i, of_next, of_last);
}

// Returns false for a flat cell.
static bool reduce(vcni_lattice *lattice) {
    memcpy(lattice->reduced, lattice->given, sizeof lattice->given);
    for (int i = 0; i < 3; i++)
        lattice->to_given[i][i] = lattice->is_periodic[i];
    for (int i = 0, unchanged = 0; unchanged < 3; i = (i + 1) % 3) {
        step result = lattice->is_periodic[i] ? shorten(lattice, i) : STEP_NONE;
        if (result == STEP_FLAT)
            return false;
        unchanged = result == STEP_NONE ? unchanged + 1 : 0;
    }
    for (int i = 0; i < 3; i++) {
        if (!lattice->is_periodic[i])
            continue;
        double across[3];
        double height[3];
        find_across(lattice, i, across);
        memcpy(height, lattice->reduced[i], sizeof height);
        remove_along(height, lattice->reduced[(i + 1) % 3]);
        remove_along(height, across);
        // A reduced basis is nearly square.
        if (!(vcni_norm(height) > vcni_norm(lattice->reduced[i]) / 8))
            return false;
        for (int c = 0; c < 3; c++)
            lattice->dual[i][c] = height[c] / vcni_inner(height, height);
        lattice->per_length[i] = vcni_norm(lattice->dual[i]);
    }
    return true;
}

vcn_status vcni_lattice_set(vcni_lattice *lattice, const vcn_cell *cell, bool has_z, vcn_error *error) {
    *lattice = (vcni_lattice){.around = lattice->around};
    vcn_status status = cell ? read_cell(lattice, cell, has_z, error) : VCN_OK;
    if (status == VCN_OK && !reduce(lattice))
        return vcni_fail(error, VCN_ERROR_GEOMETRY, 0,
                         "The cell is flat: its periodic vectors lie in one plane or line, or nearly so.");
    return status;
}

static inline bool comes_before(const void *first, const void *second) {
    const vcni_image *a = first, *b = second;
    int c = a->shift.along[0] != b->shift.along[0] ? 0 : a->shift.along[1] != b->shift.along[1] ? 1 : 2;
    return a->shift.along[c] < b->shift.along[c];
}

static void list_around(vcni_lattice *lattice, const int layers[3]) {
    vcni_image *images = lattice->around.items;
    size_t count = 0;
    bool is_sorted = true;
    for (int i = -layers[0]; i <= layers[0]; i++) {
        for (int j = -layers[1]; j <= layers[1]; j++) {
            for (int k = -layers[2]; k <= layers[2]; k++, count++) {
                images[count].shift = vcni_shift_of_cells(lattice, (const double[3]){i, j, k});
                vcni_image_vector(lattice, (const double[3]){0}, images[count].shift, images[count].offset);
                is_sorted = is_sorted && (count == 0 || comes_before(&images[count - 1], &images[count]));
            }
        }
    }
    if (!is_sorted)
        vcni_heapsort((vcni_heap_order){sizeof *images, comes_before}, images, count, &(vcni_image){0});
}

// Sets `slop`, `fuzz` and `lone_reach`, and how many cells apart a pair can lie without wrapping.
static void bound_rounding(vcni_lattice *lattice, const vcni_spread *spread, double reach, double apart[3]) {
    double sizes[3];
    for (int c = 0; c < 3; c++)
        sizes[c] = vcni_greater(fabs(spread->min[c]), fabs(spread->max[c]));
    lattice->slop = VCNI_LEAST_DISTANCE;
    for (int i = 0; i < 3; i++) {
        const double *dual = lattice->dual[i];
        double covered = spread->last_cell[i] - spread->first_cell[i];
        apart[i] = floor(covered + reach * lattice->per_length[i] + 0.25);
        double wrapped = covered > VCNI_MOST_UNWRAPPED_CELLS ? covered + 1 : 0;
        lattice->slop += VCNI_ROUNDING * (apart[i] + 2 * wrapped) * length_of_parts(lattice, i);
        lattice->fuzz[i] =
            VCNI_ROUNDING * vcni_inner(sizes, (const double[3]){fabs(dual[0]), fabs(dual[1]), fabs(dual[2])});
    }
    lattice->lone_reach = INFINITY;
    for (int i = 0; i < 3; i++) {
        lattice->fuzz[i] += (lattice->slop + VCNI_ROUNDING * reach) * lattice->per_length[i] + VCNI_ROUNDING;
        if (lattice->is_periodic[i])
            lattice->lone_reach =
                vcni_lesser(lattice->lone_reach, (0.5 - 2 * lattice->fuzz[i]) / lattice->per_length[i]);
    }
}

vcn_status vcni_lattice_fit(vcni_lattice *lattice, const vcni_spread *spread, double reach,
                            vcni_memory *memory, vcn_error *error) {
    double apart[3];
    double layers[3];
    double image_count = 1;
    bound_rounding(lattice, spread, reach, apart);
    for (int i = 0; i < 3; i++) {
        layers[i] = floor(reach * lattice->per_length[i] + 0.5 + vcni_lesser(lattice->fuzz[i], 0.25));
        image_count *= 2 * layers[i] + 1;
    }
    if (image_count > VCN_PARTICLES_MAX_IMAGES)
        return vcni_fail(error, VCN_ERROR_LIMIT, 0,
                         "A cutoff of %g reaches into %g images of the cell; the limit is %d.", reach,
                         image_count, VCN_PARTICLES_MAX_IMAGES);
    for (int i = 0; i < 3; i++) {
        double longest_shift = 0;
        for (int j = 0; j < 3; j++)
            longest_shift += (apart[j] + 2) * fabs((double)lattice->to_given[j][i]);
        if (!(longest_shift < MOST_SHIFT && lattice->fuzz[i] < 0.125))
            return vcni_fail(
                error, VCN_ERROR_LIMIT, 0,
                "The particles lie too many cells apart, or from zero, to tell their images apart.");
        double covered = vcni_lesser(spread->last_cell[i] - spread->first_cell[i], VCNI_MOST_UNWRAPPED_CELLS);
        lattice->span[i] = (int32_t)(covered + reach * lattice->per_length[i] + 2 * lattice->fuzz[i]);
    }
    lattice->is_small = image_count > 1;
    lattice->around.count = 0;
    if (!VCNI_RESIZE(memory, &lattice->around, (size_t)image_count))
        return vcni_fail_memory(error);
    list_around(lattice, (const int[3]){(int)layers[0], (int)layers[1], (int)layers[2]});
    return VCN_OK;
}

vcni_images vcni_images_within(const vcni_lattice *lattice, const double difference[3], double reach,
                               vcni_image_choice choice) {
    // The list is symmetric, so the zero shift is in its middle.
    size_t zero = lattice->around.count / 2;
    bool is_lone = reach <= lattice->lone_reach;
    vcni_images images = {.lattice = lattice,
                          .difference = {difference[0], difference[1], difference[2]},
                          .reach = reach,
                          .nearest = vcni_nearest_image(lattice, difference),
                          .next = is_lone || choice == VCNI_POSITIVE_IMAGES ? zero : 0,
                          .end = is_lone ? zero + 1 : lattice->around.count,
                          .skipped = choice == VCNI_ALL_IMAGES ? SIZE_MAX : zero};
    vcni_image_vector(lattice, difference, images.nearest, images.to_nearest);
    return images;
}

bool vcni_next_image(vcni_images *images, vcni_shift *shift) {
    const vcni_lattice *lattice = images->lattice;
    double rough_reach = images->reach * (1 + VCNI_ROUNDING) + 4 * lattice->slop;
    for (size_t i = images->next; i < images->end; i++) {
        double rough[3];
        for (int c = 0; c < 3; c++)
            rough[c] = images->to_nearest[c] + lattice->around.items[i].offset[c];
        if (vcni_inner(rough, rough) > rough_reach * rough_reach)
            continue;
        vcni_shift image = lattice->around.items[i].shift;
        for (int c = 0; c < 3; c++)
            image.along[c] += images->nearest.along[c];
        if (vcni_image_is_within(lattice, images->difference, image, images->reach) && i != images->skipped) {
            images->next = i + 1;
            *shift = image;
            return true;
        }
    }
    return false;
}

size_t vcni_count_images(const vcni_lattice *lattice, const double difference[3], double reach,
                         vcni_image_choice choice) {
    vcni_images images = vcni_images_within(lattice, difference, reach, choice);
    vcni_shift shift;
    size_t count = 0;
    while (vcni_next_image(&images, &shift))
        count++;
    return count;
}
