// What the broad phase keeps for each body: its proxy in the trees and in the pair store.
//
// A moving body gets a fat AABB, with room to go on as it did. While it stays inside, the trees need no edit
// and it can meet only the candidates that the store holds for it. One that leaves is a moved proxy: it gets
// a new box in its tree, and searches for new candidates.
#ifndef VICINAL_WORLD_BODIES_PROXIES_H
#define VICINAL_WORLD_BODIES_PROXIES_H

#include "bvh/edit.h"
#include "world/bodies/queue.h"

typedef enum vcni_proxy_flag {
    VCNI_FAT,     // The trees hold its fat box, and otherwise its exact one.
    VCNI_ESCAPED, // The trees' box is out of date. Valid in the queued words, during a flush or update.

    // These three last until the next update.
    VCNI_MOVED_PROXY, // Has escaped, or been added, refiltered or removed.
    VCNI_RENEWED,     // One of the latter three, so it loses all its candidates.
    VCNI_WOKEN,       // Has become active, but its candidates are not watched yet.

    VCNI_ACTIVE,   // Has no slack, so all its candidates are watched; see world/store/slack.h.
    VCNI_RESTLESS, // Changed since upkeep last looked at it.
    VCNI_MISSED,   // Changed in the tree that is being rebuilt. Outlasts the body.
    VCNI_PROXY_FLAG_COUNT
} vcni_proxy_flag;

typedef uint64_t vcni_proxy_words[VCNI_PROXY_FLAG_COUNT];

// For one word of bodies. The boxes of each eight are stored by coordinate. A slack below 0 stands for a body
// at rest, whose reference is not stored.
typedef struct vcni_references {
    float boxes[8][6][8];
    float slacks[64];
} vcni_references;

// All zeros is an empty table. It covers the visible bodies, and grows with each flush or update.
typedef struct vcni_proxies {
    size_t slot_count;
    vcni_proxy_words *flags;

    // The box that the trees held at the last update. Only the store keeps it for tight dynamic bodies.
    vcn_box *fat_boxes;

    uint32_t *first_edges; // In the store, or VCNI_NONE.
    uint32_t *places;      // In the tree that holds the body,
    uint8_t *trees;        // which is this one.
    size_t fat_count;

    // See world/store/slack.h. These cover no slots until a body trembles.
    VCNI_ARRAY(vcni_references) references;
} vcni_proxies;

static inline bool vcni_proxy_is(const vcni_proxies *proxies, vcni_proxy_flag flag, uint32_t slot) {
    return proxies->flags[slot / 64][flag] >> slot % 64 & 1;
}

static inline void vcni_proxy_set(const vcni_proxies *proxies, vcni_proxy_flag flag, uint32_t slot,
                                  bool value) {
    vcni_bit_assign(&proxies->flags[slot / 64][flag], slot % 64, value);
}

// The box that the trees hold for a body, between updates and flushes.
static inline const vcn_box *vcni_proxy_box(const vcni_proxies *proxies, const vcni_bodies *bodies,
                                            uint32_t slot) {
    return vcni_proxy_is(proxies, VCNI_FAT, slot) ? &proxies->fat_boxes[slot] : &bodies->boxes[slot];
}

// The slack of a calm body, and its reference.
static inline float vcni_reference_of(const vcni_proxies *proxies, const vcni_bodies *bodies, uint32_t slot,
                                      vcn_box *box) {
    const vcni_references *word =
        slot / 64 < proxies->references.count ? &proxies->references.items[slot / 64] : NULL;
    if (!word || word->slacks[slot % 64] < 0) {
        *box = bodies->boxes[slot];
        return 0;
    }
    for (int axis = 0; axis < 3; axis++) {
        box->min[axis] = word->boxes[slot % 64 / 8][axis][slot % 8];
        box->max[axis] = word->boxes[slot % 64 / 8][axis + 3][slot % 8];
    }
    return word->slacks[slot % 64];
}

// Proxies, each with the box that it is to get.
typedef VCNI_ARRAY(vcni_item_move) vcni_move_array;

bool vcni_proxies_reserve(vcni_proxies *proxies, vcni_memory *memory, size_t slot_count);

// Takes the fat boxes away without touching the trees, so the dynamic ones must be built anew.
void vcni_proxies_make_tight(vcni_proxies *proxies);

bool vcni_proxies_reserve_copy(vcni_proxies *proxies, vcni_memory *memory, const vcni_proxies *source);
void vcni_proxies_copy(vcni_proxies *proxies, const vcni_proxies *source);

void vcni_proxies_free(vcni_proxies *proxies, vcni_memory *memory);

#endif
