// Gathers the candidates of one leaf, the home: the particles and images that may be near any of its own.
//
// They are given in `float`, from the home's centre and in a unit that brings them all within 1. So their
// precision does not depend on where the home lies, nor on how large the cell is.
#ifndef VICINAL_PARTICLES_KERNELS_CANDIDATES_H
#define VICINAL_PARTICLES_KERNELS_CANDIDATES_H

#include "base/simd/simd.h"
#include "particles/search.h"

// More than this are worked off in several rounds.
enum { MOST_NEAR_LEAVES = 256, MOST_CANDIDATES = 384, PADDED_CANDIDATES = MOST_CANDIDATES + 16 };

// The floats of a leaf whose unit is this many times the home's are too coarse, so its positions are read
// anew.
#define COARSE_UNIT 4.0

// A coordinate is then off by at most 19 * 2^-24, a distance by 36 * 2^-24, and its square by 88 * 2^-24.
#define FLOAT_MARGIN 0x1p-17

// Marks the keys of the home's own particles under VCNI_ROW_OF_LATER_LEAVES, which puts them below all
// others.
#define OWN_TAG 0x80000000U

typedef struct candidates {
    float columns[4][PADDED_CANDIDATES]; // x, y, z and radius.
    uint32_t keys[PADDED_CANDIDATES];    // Ids. A row holds only keys above its floor, as signed numbers.
    size_t count;
    size_t first_own;                // Where the home's own particles are, unshifted, or SIZE_MAX.
    size_t first_near;               // The near leaves from this one on gave the candidates...
    uint16_t ends[MOST_NEAR_LEAVES]; // ...up to here.
} candidates;

typedef struct home {
    vcni_particle_search *search;
    const vcni_particle_tree *tree; // Of the candidates.
    const vcni_particle_leaf *leaf;
    uint32_t index;
    bool has_radii;
    double gap;          // The cutoff and the skin.
    int32_t lowest_rank; // Items of the tree that are not above it can hold no neighbour.
    int32_t lowest_floor;

    uint32_t near[MOST_NEAR_LEAVES];
    uint32_t near_cells[3][MOST_NEAR_LEAVES]; // The image of each, in reduced vectors.
    size_t near_count;
    double greatest_radius; // Among the near leaves.

    double scale;
    float margin;                          // Of a squared distance.
    float columns[4][VCNI_LEAF_PARTICLES]; // x, y, z, and the radius with the gap.
    uint32_t floors[VCNI_LEAF_PARTICLES];
} home;

static inline void image_of_near_leaf(const home *own, size_t near, double cells[3]) {
    for (int i = 0; i < 3; i++)
        cells[i] = (int32_t)own->near_cells[i][near];
}

static inline void set_floors(home *own) {
    vcni_row_rule rule = own->search->rule;
    const uint32_t *ids = own->search->trees[0].ids.items + own->leaf->first;
    i8 tag = i8_set(rule == VCNI_ROW_OF_HIGHER_IDS     ? 0
                    : rule == VCNI_ROW_OF_LATER_LEAVES ? OWN_TAG
                                                       : UINT32_MAX);
    for (size_t i = 0; i < own->leaf->count; i += 8)
        i8_store(own->floors + i, i8_or(i8_load(ids + i), tag));
    own->lowest_floor = INT32_MAX;
    for (size_t i = 0; i < own->leaf->count; i++)
        own->lowest_floor =
            (int32_t)own->floors[i] < own->lowest_floor ? (int32_t)own->floors[i] : own->lowest_floor;
    own->lowest_rank = rule == VCNI_ROW_OF_LATER_LEAVES ? (int32_t)own->index - 1 : own->lowest_floor;
}

// Chooses the unit for the near leaves at hand, and gives the home's particles in it.
static inline void set_scale(home *own) {
    const vcni_particle_leaf *leaf = own->leaf;
    const vcni_particle_step *step = own->search->step;
    double slop = step->lattice->slop;
    if (step->is_wrapped)
        slop += VCNI_ROUNDING * vcni_norm(leaf->center);
    own->scale =
        1 / (vcni_norm(leaf->half) + leaf->greatest_radius + own->gap + own->greatest_radius + 2 * slop);
    own->margin = (float)(FLOAT_MARGIN + 4 * slop * own->scale);
    f8 factor = f8_set((float)(leaf->unit * own->scale));
    f8 gap = f8_set((float)(own->gap * own->scale));
    const vcni_particle_tree *tree = &own->search->trees[0];
    for (size_t i = 0; i < leaf->count; i += 8) {
        for (int c = 0; c < 3; c++)
            f8_store(own->columns[c] + i, f8_mul(f8_load(tree->columns[c].items + leaf->first + i), factor));
        f8 radii = step->sets[0].radii ? f8_load(tree->columns[3].items + leaf->first + i) : f8_set(0);
        f8_store(own->columns[3] + i, f8_rough_mul_add(radii, factor, gap));
    }
}

// A leaf's floats, and what takes them to the home's centre and unit.
typedef struct leaf_floats {
    const float *columns[4];
    float factor, offset[3];
} leaf_floats;

// Particles far out of reach are brought nearer, so that no square overflows.
static inline void read_anew(const home *own, const vcni_particle_leaf *leaf, const double shift[3],
                             float columns[4][VCNI_LEAF_PARTICLES]) {
    const vcni_particle_step *step = own->search->step;
    memset(columns, 0, 4 * sizeof *columns);
    for (size_t i = 0; i < leaf->count; i++) {
        uint32_t id = own->tree->ids.items[leaf->first + i];
        double position[3];
        vcni_wrapped_position(step, &step->sets[1], id, position);
        for (int c = 0; c < 3; c++) {
            double scaled = ((position[c] - own->leaf->center[c]) + shift[c]) * own->scale;
            columns[c][i] = (float)vcni_greater(-16, vcni_lesser(scaled, 16));
        }
        columns[3][i] = (float)(vcni_particle_radius(&step->sets[1], id) * own->scale);
    }
}

// Adds the particles of near leaves from `found->first_near` on that are within reach of the home's box,
// until there is no room for another leaf. Returns the first that is left.
VCNI_ALWAYS_INLINE size_t gather(const home *own, candidates *found, bool has_radii) {
    const vcni_particle_tree *tree = own->tree;
    const vcni_particle_leaf *center = own->leaf;
    f8 half[3];
    for (int c = 0; c < 3; c++)
        half[c] = f8_set((float)(center->half[c] * own->scale));
    f8 reach = f8_set((float)((center->greatest_radius + own->gap) * own->scale) + own->margin);
    i8 lowest_floor = i8_set((uint32_t)own->lowest_floor);
    bool is_same_set = !own->search->step->is_between;
    uint32_t own_tag = own->search->rule == VCNI_ROW_OF_LATER_LEAVES ? OWN_TAG : 0;
    size_t count = 0;
    size_t next = found->first_near;
    found->first_own = SIZE_MAX;
    for (; next < own->near_count && count + VCNI_LEAF_PARTICLES <= MOST_CANDIDATES; next++) {
        const vcni_particle_leaf *leaf = &tree->leaves.items[own->near[next]];
        bool is_own = is_same_set && own->near[next] == own->index;
        double shift[3] = {0, 0, 0};
        if (own->near_cells[0][next] | own->near_cells[1][next] | own->near_cells[2][next]) {
            double cells[3];
            image_of_near_leaf(own, next, cells);
            vcni_combine(own->search->step->lattice->reduced, cells, shift);
        } else {
            found->first_own = is_own ? count : found->first_own;
        }

        float anew[4][VCNI_LEAF_PARTICLES];
        leaf_floats from = {{anew[0], anew[1], anew[2], anew[3]}, 1, {0, 0, 0}};
        if (leaf->unit * own->scale > COARSE_UNIT) {
            read_anew(own, leaf, shift, anew);
        } else {
            from.factor = (float)(leaf->unit * own->scale);
            for (int c = 0; c < (has_radii ? 4 : 3); c++)
                from.columns[c] = tree->columns[c].items + leaf->first;
            for (int c = 0; c < 3; c++)
                from.offset[c] = (float)(((leaf->center[c] - center->center[c]) + shift[c]) * own->scale);
        }
        f8 factor = f8_set(from.factor);
        i8 tag = i8_set(is_own ? own_tag : 0);
        const uint32_t *ids = tree->ids.items + leaf->first;
        uint32_t live = UINT32_MAX >> (VCNI_LEAF_PARTICLES - leaf->count);
        // Testing lanes in vain is cheaper than a branch on the leaf's size.
        for (size_t i = 0; i < VCNI_LEAF_PARTICLES; i += 8, live >>= 8) {
            float lanes[4][8];
            uint32_t keys[8];
            f8 square = f8_set(0);
            for (int c = 0; c < 3; c++) {
                f8 along = f8_rough_mul_add(f8_load(from.columns[c] + i), factor, f8_set(from.offset[c]));
                f8 outside = f8_max(f8_sub(f8_abs(along), half[c]), f8_set(0));
                square = f8_rough_mul_add(outside, outside, square);
                f8_store(lanes[c], along);
            }
            f8 limit = reach;
            if (has_radii) {
                f8_store(lanes[3], f8_mul(f8_load(from.columns[3] + i), factor));
                limit = f8_add(limit, f8_load(lanes[3]));
            }
            i8_store(keys, i8_or(i8_load(ids + i), tag));
            m8 is_near =
                m8_and(f8_at_most(square, f8_mul(limit, limit)), i8_less(lowest_floor, i8_load(keys)));
            unsigned bits = m8_bits(is_near) & live;
            for (int c = 0; c < (has_radii ? 4 : 3); c++)
                copy_set_lanes(found->columns[c] + count, lanes[c], bits);
            copy_set_lanes(found->keys + count, keys, bits);
            count += lane_count(bits);
        }
        found->ends[next] = (uint16_t)count;
    }
    found->count = count;
    return next;
}

#endif
