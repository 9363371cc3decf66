// Gathers the candidates of one leaf, the home: the particles and images that may be near any of its own.
//
// They are given in `float`, from the home's centre and in a unit that brings them all within 1. So their
// precision does not depend on where the home lies, nor on how large the cell is.
#ifndef VICINAL_PARTICLES_KERNELS_CANDIDATES_H
#define VICINAL_PARTICLES_KERNELS_CANDIDATES_H

#include "base/simd/simd.h"
#include "particles/search.h"

// More than this are worked off in several rounds.
enum { MOST_NEAR_LEAVES = 192, MOST_CANDIDATES = 384, PADDED_CANDIDATES = MOST_CANDIDATES + 16 };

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

static inline void swap_near_leaves(home *own, size_t a, size_t b) {
    for (int i = 0; i < 4; i++) {
        uint32_t *column = i < 3 ? own->near_cells[i] : own->near;
        uint32_t kept = column[a];
        column[a] = column[b];
        column[b] = kept;
    }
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
        1 / (vcni_norm(leaf->half) + leaf->least_radius + own->gap + own->greatest_radius + 2 * slop);
    own->margin = (float)(FLOAT_MARGIN + 4 * slop * own->scale);
    f8 factor = f8_set((float)(leaf->unit * own->scale));
    f8 gap = f8_set((float)(own->gap * own->scale));
    const vcni_particle_tree *tree = &own->search->trees[0];
    for (size_t i = 0; i < leaf->count; i += 8) {
        for (int c = 0; c < 3; c++)
            f8_store(own->columns[c] + i, f8_mul(f8_load(tree->columns[c] + leaf->first + i), factor));
        f8 radii = step->sets[0].radii ? f8_load(tree->columns[3] + leaf->first + i) : f8_set(0);
        f8_store(own->columns[3] + i, f8_rough_mul_add(radii, factor, gap));
    }
}

static inline bool is_unshifted(const home *own, size_t near) {
    return !(own->near_cells[0][near] | own->near_cells[1][near] | own->near_cells[2][near]);
}

VCNI_ALWAYS_INLINE void shift_of_near_leaf(const home *own, size_t near, double shift[3]) {
    shift[0] = shift[1] = shift[2] = 0;
    if (is_unshifted(own, near))
        return;
    double cells[3];
    image_of_near_leaf(own, near, cells);
    vcni_combine(own->search->step->lattice->reduced, cells, shift);
}

// A near leaf as the home sees it.
typedef struct leaf_view {
    float factor, offset[3]; // Take its floats to the home's centre and unit.
    uint32_t first, tag;
    uint32_t chosen; // A bit for each particle that is a candidate.
    bool is_coarse, is_home;
} leaf_view;

// The three steps below are loops of their own, since in one the processor would mostly wait for results.
static inline void view_near_leaves(const home *own, leaf_view *views) {
    uint32_t own_index = own->search->step->is_between ? UINT32_MAX : own->index;
    uint32_t own_tag = own->search->rule == VCNI_ROW_OF_LATER_LEAVES ? OWN_TAG : 0;
    for (size_t near = 0; near < own->near_count; near++) {
        const vcni_particle_leaf *leaf = &own->tree->leaves.items[own->near[near]];
        leaf_view *view = &views[near];
        view->first = leaf->first;
        view->tag = own->near[near] == own_index ? own_tag : 0;
        view->chosen = UINT32_MAX >> (VCNI_LEAF_PARTICLES - leaf->count);
        view->is_home = (own->near[near] == own_index) & is_unshifted(own, near);
        view->is_coarse = leaf->unit * own->scale > COARSE_UNIT;
        if (view->is_coarse)
            continue;
        double shift[3];
        shift_of_near_leaf(own, near, shift);
        view->factor = (float)(leaf->unit * own->scale);
        for (int c = 0; c < 3; c++)
            view->offset[c] = (float)(((leaf->center[c] - own->leaf->center[c]) + shift[c]) * own->scale);
    }
}

// Leaves chosen only the particles that are within reach of the home's box.
VCNI_ALWAYS_INLINE void choose_candidates(const home *own, leaf_view *views, bool has_radii) {
    const vcni_particle_tree *tree = own->tree;
    f8 half[3];
    for (int c = 0; c < 3; c++)
        half[c] = f8_set((float)(own->leaf->half[c] * own->scale));
    f8 reach = f8_set((float)((own->leaf->least_radius + own->gap) * own->scale) + own->margin);
    i8 lowest_floor = i8_set((uint32_t)own->lowest_floor);
    for (leaf_view *view = views; view < views + own->near_count; view++) {
        if (view->is_coarse)
            continue;
        f8 factor = f8_set(view->factor);
        m8 is_near[4]; // Testing lanes in vain is cheaper than a branch on the leaf's size.
        for (size_t k = 0; k < 4; k++) {
            size_t place = view->first + 8 * k;
            f8 square = f8_set(0);
            for (int c = 0; c < 3; c++) {
                f8 along =
                    f8_rough_mul_add(f8_load(tree->columns[c] + place), factor, f8_set(view->offset[c]));
                f8 outside = f8_sub(f8_rough_max(f8_abs(along), half[c]), half[c]);
                square = f8_rough_mul_add(outside, outside, square);
            }
            f8 limit = has_radii ? f8_rough_mul_add(f8_load(tree->columns[3] + place), factor, reach) : reach;
            i8 keys = i8_or(i8_load(tree->ids.items + place), i8_set(view->tag));
            is_near[k] = m8_and(f8_at_most(square, f8_mul(limit, limit)), i8_less(lowest_floor, keys));
        }
        view->chosen &= m8_bits_of_four(is_near);
    }
}

// Adds all particles of a coarse leaf. Those far out of reach are brought nearer, so that no square
// overflows.
static inline void read_anew(const home *own, size_t near, candidates *found, size_t count) {
    const vcni_particle_step *step = own->search->step;
    const vcni_particle_leaf *leaf = &own->tree->leaves.items[own->near[near]];
    double shift[3];
    shift_of_near_leaf(own, near, shift);
    for (size_t i = 0; i < leaf->count; i++) {
        uint32_t id = found->keys[count + i] = own->tree->ids.items[leaf->first + i];
        double position[3];
        vcni_wrapped_position(step, &step->sets[1], id, position);
        for (int c = 0; c < 3; c++) {
            double scaled = ((position[c] - own->leaf->center[c]) + shift[c]) * own->scale;
            found->columns[c][count + i] = (float)vcni_greater(-16, vcni_lesser(scaled, 16));
        }
        found->columns[3][count + i] = (float)(vcni_particle_radius(&step->sets[1], id) * own->scale);
    }
}

// Copies the chosen particles of the near leaves from `found->first_near` on, until there is no room for
// another leaf. Returns the first that is left.
VCNI_ALWAYS_INLINE size_t gather(const home *own, const leaf_view *views, candidates *found, bool has_radii) {
    const float *const columns[4] = {own->tree->columns[0], own->tree->columns[1], own->tree->columns[2],
                                     own->tree->columns[3]};
    const uint32_t *ids = own->tree->ids.items;
    size_t count = 0;
    size_t next = found->first_near;
    size_t first_own = SIZE_MAX;
    for (; next < own->near_count && count + VCNI_LEAF_PARTICLES <= MOST_CANDIDATES; next++) {
        const leaf_view view = views[next];
        first_own = view.is_home ? count : first_own;
        if (view.is_coarse) {
            read_anew(own, next, found, count);
            count += own->tree->leaves.items[own->near[next]].count;
        }
        for (size_t i = 0; i < VCNI_LEAF_PARTICLES && !view.is_coarse; i += 8) {
            unsigned bits = view.chosen >> i & 0xff;
            for (int c = 0; c < (has_radii ? 4 : 3); c++) {
                float lanes[8];
                f8_store(lanes, f8_rough_mul_add(f8_load(columns[c] + view.first + i), f8_set(view.factor),
                                                 f8_set(c < 3 ? view.offset[c] : 0)));
                copy_set_lanes(found->columns[c] + count, lanes, bits);
            }
            uint32_t keys[8];
            i8_store(keys, i8_or(i8_load(ids + view.first + i), i8_set(view.tag)));
            copy_set_lanes(found->keys + count, keys, bits);
            count += lane_count(bits);
        }
        found->ends[next] = (uint16_t)count;
    }
    found->count = count;
    found->first_own = first_own;
    return next;
}

#endif
