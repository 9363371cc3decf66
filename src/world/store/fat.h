// How fat a moving body's AABB gets: room to go on as it did for some frames, and a margin for turning.
#ifndef VICINAL_WORLD_STORE_FAT_H
#define VICINAL_WORLD_STORE_FAT_H

#include "geometry/box.h"

typedef struct vcni_fat_rule {
    float fixed; // The caller's margin, on all sides. If it is 0, the rest applies.
    float reach; // The farthest that a fat box should stretch ahead.

    // Each body gets a random share of its frames, from this up, or a crowd that starts together would also
    // leave its fat boxes all in one frame.
    float least_share;
    uint32_t seed;
} vcni_fat_rule;

// The most that any side moved.
static inline float vcni_box_speed(const vcn_box *box, const vcn_box *before) {
    float speed = 0;
    for (int axis = 0; axis < 3; axis++)
        speed = vcni_max(speed, vcni_max(fabsf(box->min[axis] - before->min[axis]),
                                         fabsf(box->max[axis] - before->max[axis])));
    return speed;
}

// For how many frames a body at `speed` should stay inside its fat box; 1 if it is too fast to get one.
float vcni_fat_frames(const vcni_fat_rule *rule, float speed, float size);

// About how many times as many candidates as pairs that gives a body of `size`.
float vcni_fat_growth(const vcni_fat_rule *rule, float speed, float size);

// `old` is the body's last fat box, or NULL. Returns false, with `fat` the exact box, if it gets none.
bool vcni_fatten(const vcni_fat_rule *rule, uint32_t slot, const vcn_box *box, const vcn_box *before,
                 const vcn_box *old, vcn_box *fat);

// Whether a body has shrunk or slowed so much that its fat box should be cut down to `smaller`.
bool vcni_fat_is_oversized(const vcni_fat_rule *rule, const vcn_box *box, const vcn_box *fat,
                           vcn_box *smaller);

#endif
