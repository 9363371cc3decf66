// The plain double loop, which shares no code with the library.
#include "bodies/brute_force.h"

#include <stdlib.h>
#include <string.h>

void brute_force_release(brute_force *checker) {
    free(checker->pairs.items);
    free(checker->previous_pairs.items);
}

// Without branches, which would be mispredicted and flatter the library.
static bool boxes_overlap(const vcn_box *a, const vcn_box *b) {
    int overlaps = 1;
    for (int axis = 0; axis < 3; axis++)
        overlaps &= (a->min[axis] <= b->max[axis]) & (b->min[axis] <= a->max[axis]);
    return overlaps;
}

void brute_force_update(brute_force *checker, const vcn_box *boxes, size_t count) {
    pair_list found = {checker->previous_pairs.items, 0, checker->previous_pairs.capacity};
    for (uint32_t a = 0; a < count; a++)
        for (uint32_t b = a + 1; b < count; b++)
            if (boxes_overlap(&boxes[a], &boxes[b]))
                append_pair(&found, (vcn_pair){a, b});
    checker->previous_pairs = checker->pairs;
    checker->pairs = found;
}

// Whether `claimed` is `all` without `excluded`.
static bool is_difference(vcn_pairs claimed, const pair_list *all, const pair_list *excluded) {
    pair_list rest = {0};
    subtract_pairs(all, excluded, &rest);
    bool is_same = rest.count == claimed.count &&
                   (rest.count == 0 || memcmp(rest.items, claimed.items, rest.count * sizeof(vcn_pair)) == 0);
    free(rest.items);
    return is_same;
}

bool brute_force_agrees(const brute_force *checker, const vcn_world *world) {
    return is_difference(vcn_world_pairs(world), &checker->pairs, &(pair_list){0}) &&
           is_difference(vcn_world_began(world), &checker->pairs, &checker->previous_pairs) &&
           is_difference(vcn_world_ended(world), &checker->previous_pairs, &checker->pairs);
}
