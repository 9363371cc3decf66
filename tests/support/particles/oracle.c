// Brute force over all pairs and images, by the formula in particles.h, and the reading of a list to compare.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/particles/system.h"

static const particle *neighbor_of(const particle_system *system, size_t b) {
    return &system->particles[b + (system->is_between ? system->counts[0] : 0)];
}

static double measure(const particle_system *system, const image_pair *pair, double vector[3]) {
    const double(*cell)[3] = system->cell.vectors;
    for (int c = 0; c < 3; c++)
        vector[c] =
            (neighbor_of(system, pair->b)->position[c] - system->particles[pair->a].position[c]) +
            ((pair->shift[0] * cell[0][c] + pair->shift[1] * cell[1][c]) + pair->shift[2] * cell[2][c]);
    return sqrt((vector[0] * vector[0] + vector[1] * vector[1]) + vector[2] * vector[2]);
}

int compare_image_pairs(const void *left, const void *right) {
    const image_pair *p = left;
    const image_pair *q = right;
    if (p->a != q->a || p->b != q->b)
        return (p->a != q->a ? p->a < q->a : p->b < q->b) ? -1 : 1;
    for (int c = 0; c < 3; c++)
        if (p->shift[c] != q->shift[c])
            return p->shift[c] < q->shift[c] ? -1 : 1;
    return 0;
}

static image_pair mirrored(image_pair pair) {
    return (image_pair){pair.b, pair.a, {-pair.shift[0], -pair.shift[1], -pair.shift[2]}};
}

static bool is_wanted(const particle_system *system, image_pair pair) {
    image_pair other = mirrored(pair);
    int order = pair.a == pair.b ? compare_image_pairs(&other, &pair) : compare_image_pairs(&pair, &other);
    return system->is_between || (system->options.is_full ? order != 0 : order < 0);
}

typedef struct search {
    const particle_system *system;
    double inverse[3][3],
        lengths[3]; // A vector's product with a row is its length in that vector of the base.
    image_pairs found;
    size_t capacity;
} search;

static void invert_base(search *work) {
    const double(*base)[3] = work->system->base;
    for (int i = 0; i < 3; i++) {
        const double *u = base[(i + 1) % 3];
        const double *v = base[(i + 2) % 3];
        double normal[3] = {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
        double volume = normal[0] * base[i][0] + normal[1] * base[i][1] + normal[2] * base[i][2];
        for (int c = 0; c < 3; c++)
            work->inverse[i][c] = normal[c] / volume;
        work->lengths[i] = hypot(work->inverse[i][0], hypot(work->inverse[i][1], work->inverse[i][2]));
    }
}

// The tilts have the determinant 1, so their cofactors invert them.
static void try_image(search *work, image_pair pair, const int cells[3], double reach) {
    const int(*tilts)[3] = work->system->tilts;
    for (int i = 0; i < 3; i++) {
        const int *u = tilts[(i + 1) % 3];
        const int *v = tilts[(i + 2) % 3];
        int64_t sum = 0;
        for (int c = 0; c < 3; c++)
            sum += cells[c] *
                   ((int64_t)u[(c + 1) % 3] * v[(c + 2) % 3] - (int64_t)u[(c + 2) % 3] * v[(c + 1) % 3]);
        pair.shift[i] = (int32_t)sum;
    }
    double vector[3];
    if (measure(work->system, &pair, vector) > reach || !is_wanted(work->system, pair))
        return;
    if (work->found.count == work->capacity)
        work->found.items = resize_array(work->found.items, work->capacity *= 2, sizeof pair);
    work->found.items[work->found.count++] = pair;
}

static void try_images(search *work, uint32_t a, uint32_t b, double skin) {
    const particle_system *system = work->system;
    const particle *from = &system->particles[a];
    const particle *to = neighbor_of(system, b);
    double radii =
        (system->has_radii[0] ? from->radius : 0) + (system->has_radii[system->is_between] ? to->radius : 0);
    double reach = (radii + system->options.cutoff) + skin;
    int first[3] = {0, 0, 0};
    int last[3] = {0, 0, 0};
    for (int i = 0; i < 3; i++) {
        double cells = 0;
        for (int c = 0; c < 3; c++)
            cells += work->inverse[i][c] * (from->position[c] - to->position[c]);
        if (system->cell.is_periodic[i]) {
            first[i] = (int)ceil(cells - reach * work->lengths[i] - 0.01);
            last[i] = (int)floor(cells + reach * work->lengths[i] + 0.01);
        }
        if (first[i] > last[i])
            return;
    }
    for (int i = first[0]; i <= last[0]; i++)
        for (int j = first[1]; j <= last[1]; j++)
            for (int k = first[2]; k <= last[2]; k++)
                try_image(work, (image_pair){.a = a, .b = b}, (const int[3]){i, j, k}, reach);
}

image_pairs brute_force_pairs(const particle_system *system, double skin) {
    search work = {.system = system, .found.items = allocate_array(1, sizeof(image_pair)), .capacity = 1};
    invert_base(&work);
    for (uint32_t a = 0; a < system->counts[0]; a++) {
        size_t first = work.found.count;
        for (uint32_t b = 0; b < system->counts[system->is_between]; b++)
            try_images(&work, a, b, skin);
        qsort(work.found.items + first, work.found.count - first, sizeof(image_pair), compare_image_pairs);
    }
    return work.found;
}

static void require_permutation(const uint32_t *order, size_t count) {
    bool *is_seen = allocate_array(count + 1, sizeof(bool));
    for (size_t i = 0; i < count; i++) {
        require(order[i] < count && !is_seen[order[i]]);
        is_seen[order[i]] = true;
    }
    free(is_seen);
}

image_pairs listed_pairs(const vcn_neighbor_list *list, const particle_system *system) {
    vcn_neighbor_rows rows = vcn_neighbor_list_rows(list);
    require(rows.row_count == system->counts[0]);
    require(rows.offsets[0] == 0 && rows.offsets[rows.row_count] == rows.pair_count);
    require_permutation(vcn_neighbor_list_order(list), rows.row_count);
    image_pairs pairs = {allocate_array(rows.pair_count + 1, sizeof(image_pair)), rows.pair_count};
    int32_t *shifts = allocate_array(3 * rows.longest_row + 1, sizeof(int32_t));
    double *vectors = allocate_array(3 * rows.longest_row + 1, sizeof(double));
    double *distances = allocate_array(rows.longest_row + 1, sizeof(double));
    size_t longest = 0;
    for (uint32_t a = 0; a < rows.row_count; a++) {
        require_ok(vcn_neighbor_list_read(list, a, 1, shifts, vectors, distances, rows.longest_row));
        size_t length = rows.offsets[a + 1] - rows.offsets[a];
        longest = length > longest ? length : longest;
        for (size_t i = 0; i < length; i++) {
            image_pair *pair = &pairs.items[rows.offsets[a] + i];
            *pair = (image_pair){.a = a, .b = rows.neighbors[rows.offsets[a] + i]};
            require(pair->b < system->counts[system->is_between]);
            memcpy(pair->shift, shifts + 3 * i, sizeof pair->shift);
            double vector[3];
            require(distances[i] == measure(system, pair, vector));
            require(vector[0] == vectors[3 * i] && vector[1] == vectors[3 * i + 1] &&
                    vector[2] == vectors[3 * i + 2]);
            if (system->options.is_unsorted && !is_wanted(system, *pair))
                *pair = mirrored(*pair);
        }
    }
    require(longest == rows.longest_row);
    if (system->options.is_unsorted)
        qsort(pairs.items, pairs.count, sizeof(image_pair), compare_image_pairs);
    for (size_t i = 1; i < pairs.count; i++)
        require(compare_image_pairs(&pairs.items[i - 1], &pairs.items[i]) < 0);
    free(shifts);
    free(vectors);
    free(distances);
    return pairs;
}

void require_brute_force_pairs(const vcn_neighbor_list *list, const particle_system *system, double skin) {
    image_pairs expected = brute_force_pairs(system, skin);
    image_pairs listed = listed_pairs(list, system);
    if (listed.count != expected.count)
        fail_test("The list has %zu pairs, and brute force %zu.", listed.count, expected.count);
    require(same_bytes(listed.items, expected.items, listed.count * sizeof(image_pair)));
    free(expected.items);
    free(listed.items);
}

static uint64_t hash_words(uint64_t hash, const void *words, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)words + at, sizeof word);
        hash = (hash ^ (hash >> 29) ^ word) * 0x9e3779b97f4a7c15U;
    }
    return scramble(hash, size);
}

uint64_t neighbor_list_hash(const vcn_neighbor_list *list) {
    vcn_neighbor_rows rows = vcn_neighbor_list_rows(list);
    int32_t *shifts = allocate_array(3 * rows.pair_count + 1, sizeof(int32_t));
    double *vectors = allocate_array(3 * rows.pair_count + 1, sizeof(double));
    require_ok(vcn_neighbor_list_read(list, 0, rows.row_count, shifts, vectors, NULL, rows.pair_count));
    uint64_t hash =
        hash_words(vcn_neighbor_list_was_rebuilt(list), rows.offsets, (rows.row_count + 1) * sizeof(size_t));
    hash = hash_words(hash, rows.neighbors, rows.pair_count * sizeof(uint32_t));
    hash = hash_words(hash, shifts, 3 * rows.pair_count * sizeof(int32_t));
    hash = hash_words(hash, vectors, 3 * rows.pair_count * sizeof(double));
    hash = hash_words(hash, vcn_neighbor_list_order(list), rows.row_count * sizeof(uint32_t));
    for (int i = 0; i < 2; i++) {
        vcn_particle_pairs events = i ? vcn_neighbor_list_ended(list) : vcn_neighbor_list_began(list);
        hash = hash_words(hash, events.items, events.count * sizeof *events.items);
    }
    free(shifts);
    free(vectors);
    return hash;
}
