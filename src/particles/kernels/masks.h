// Tests the candidates, eight at a time, against each of the home's particles.
//
// A test in `float` that comes out within its margin of the cutoff is repeated exactly.
#ifndef VICINAL_PARTICLES_KERNELS_MASKS_H
#define VICINAL_PARTICLES_KERNELS_MASKS_H

#include "particles/kernels/candidates.h"

VCNI_ALWAYS_INLINE f8 square_of(const f8 ball[4], bool has_radii) {
    f8 square = has_radii ? f8_sub(f8_set(0), f8_mul(ball[3], ball[3])) : f8_set(0);
    for (int c = 0; c < 3; c++)
        square = f8_rough_mul_add(ball[c], ball[c], square);
    return square;
}

// The home's particles in a form that makes |a - b|^2 - (radius a + radius b)^2 a sum of products.
typedef struct probes {
    const home *own;
    float weights[4][VCNI_LEAF_PARTICLES], squares[VCNI_LEAF_PARTICLES];
} probes;

static inline void set_probes(probes *from, const home *own) {
    from->own = own;
    for (size_t i = 0; i < own->leaf->count; i += 8) {
        f8 ball[4];
        for (int c = 0; c < 4; c++) {
            ball[c] = f8_load(own->columns[c] + i);
            f8_store(from->weights[c] + i, f8_mul(ball[c], f8_set(-2)));
        }
        f8_store(from->squares + i, f8_sub(square_of(ball, true), f8_set(own->margin)));
    }
}

typedef struct eight_candidates {
    f8 ball[4], square;
    i8 keys;
} eight_candidates;

VCNI_ALWAYS_INLINE eight_candidates load_candidates(const candidates *found, size_t first, bool has_radii) {
    eight_candidates eight;
    for (int c = 0; c < 4; c++)
        eight.ball[c] = c < 3 || has_radii ? f8_load(found->columns[c] + first) : f8_set(0);
    eight.square = square_of(eight.ball, has_radii);
    eight.keys = i8_load(found->keys + first);
    return eight;
}

// Negative for those that may be neighbours of the home's particle `lane`, and by more than two margins for
// those that surely are.
VCNI_ALWAYS_INLINE f8 excess_of(const probes *from, size_t lane, const eight_candidates *eight,
                                bool has_radii) {
    f8 excess = f8_add(eight->square, f8_set(from->squares[lane]));
    for (int c = 0; c < (has_radii ? 4 : 3); c++)
        excess = f8_rough_mul_add(eight->ball[c], f8_set(from->weights[c][lane]), excess);
    return excess;
}

// As signed numbers, the bits of negative floats rise with their magnitude, and are below those of all
// others.
VCNI_ALWAYS_INLINE unsigned doubts_among(const home *own, i8 excess_bits) {
    return m8_bits(i8_less(excess_bits, i8_bits(f8_set(-2 * own->margin))));
}

static inline bool is_exact_pair(const home *own, size_t lane, const candidates *found, size_t candidate) {
    size_t near = found->first_near;
    while (found->ends[near] <= candidate)
        near++;
    double cells[3];
    image_of_near_leaf(own, near, cells);
    return vcni_is_particle_pair(own->search, own->search->trees[0].ids.items[own->leaf->first + lane],
                                 found->keys[candidate] & ~OWN_TAG, cells);
}

static inline void settle_doubts(const probes *from, const candidates *found, size_t first, uint32_t *masks) {
    const home *own = from->own;
    eight_candidates eight = load_candidates(found, first, own->has_radii);
    for (size_t lane = 0; lane < own->leaf->count; lane++) {
        unsigned doubts = doubts_among(own, i8_bits(excess_of(from, lane, &eight, own->has_radii)));
        for (; doubts; doubts &= doubts - 1) {
            size_t i = first + vcni_lowest_bit(doubts);
            if (masks[i] >> lane & 1 && !is_exact_pair(own, lane, found, i))
                masks[i] ^= 1U << lane;
        }
    }
}

// To twice a whole vector, with ones that are far from all.
static inline void pad_candidates(candidates *found) {
    for (size_t i = found->count; i < found->count + 16; i += 8) {
        for (int c = 0; c < 4; c++)
            f8_store(found->columns[c] + i, f8_set(c == 0 ? 16 : 0));
        i8_store(found->keys + i, i8_set(OWN_TAG));
    }
}

// Sets a mask for each candidate, with a bit for each of the home's particles whose row holds it.
VCNI_ALWAYS_INLINE void find_masks(const probes *from, candidates *found, uint32_t *masks, bool has_radii) {
    const home *own = from->own;
    pad_candidates(found);
    for (size_t first = 0; first < found->count; first += 16) {
        eight_candidates eights[2];
        i8 bits[2];
        i8 closest[2];
        for (size_t k = 0; k < 2; k++) {
            eights[k] = load_candidates(found, first + 8 * k, has_radii);
            bits[k] = closest[k] = i8_set(0);
        }
        for (size_t lane = own->leaf->count; lane-- > 0;) {
            for (size_t k = 0; k < 2; k++) {
                f8 excess = excess_of(from, lane, &eights[k], has_radii);
                closest[k] = i8_min(closest[k], i8_bits(excess));
                excess = f8_select(i8_less(i8_set(own->floors[lane]), eights[k].keys), excess, f8_set(0));
                bits[k] = i8_add(i8_add(bits[k], bits[k]), i8_shift_right(i8_bits(excess), 31));
            }
        }
        for (size_t k = 0; k < 2; k++) {
            i8_store(masks + first + 8 * k, bits[k]);
            if (doubts_among(own, closest[k]))
                settle_doubts(from, found, first + 8 * k, masks);
        }
    }
    if (own->search->rule == VCNI_ROW_OF_ALL_OTHERS && found->first_own != SIZE_MAX)
        for (size_t lane = 0; lane < own->leaf->count; lane++)
            masks[found->first_own + lane] &= ~(1U << lane);
}

#endif
