// Filter classes: the distinct body options in a world, each stored once. A body holds the number of its
// class, which keeps it small and shows at once when no body filters anything.
#ifndef VICINAL_WORLD_BODIES_FILTER_CLASSES_H
#define VICINAL_WORLD_BODIES_FILTER_CLASSES_H

#include <vicinal/world.h>

#include "base/map.h"

typedef struct vcni_class {
    uint64_t layers, ignored_layers; // `layers` is never 0.
    uint32_t group;
    bool is_static;
    uint32_t users;
    uint32_t next; // The next class with the same hash, or the next free one.
} vcni_class;

// All zeros is an empty table.
typedef struct vcni_classes {
    VCNI_ARRAY(vcni_class) table;
    vcni_map first_by_hash;
    uint32_t first_free;
    size_t free_count;
    size_t excluding_count; // Classes with a group or ignored layers.
    size_t ignoring_count;  // Of those, the latter.
    size_t layered_count;   // Classes in layers other than the default.
} vcni_classes;

static inline bool vcni_layers_may_pair(const vcni_class *a, const vcni_class *b) {
    return ((a->layers & ~b->ignored_layers) != 0) & ((b->layers & ~a->ignored_layers) != 0);
}

static inline bool vcni_groups_may_pair(const vcni_class *a, const vcni_class *b) {
    return (a->group != b->group) | (a->group == 0);
}

// Leaves aside that two static bodies never pair.
static inline bool vcni_classes_may_pair(const vcni_class *a, const vcni_class *b) {
    return (int)vcni_layers_may_pair(a, b) & (int)vcni_groups_may_pair(a, b);
}

static inline vcn_body_options vcni_class_options(const vcni_class *entry) {
    return (vcn_body_options){.is_static = entry->is_static,
                              .group = entry->group,
                              .layers = entry->layers,
                              .ignored_layers = entry->ignored_layers};
}

// Finds or makes the class for `options`, which may be NULL, and counts one user. VCNI_NONE if memory ran
// out.
uint32_t vcni_classes_acquire(vcni_classes *classes, vcni_memory *memory, const vcn_body_options *options);

void vcni_classes_release(vcni_classes *classes, uint32_t number);

bool vcni_classes_reserve_copy(vcni_classes *classes, vcni_memory *memory, const vcni_classes *source);
void vcni_classes_copy(vcni_classes *classes, const vcni_classes *source);
void vcni_classes_free(vcni_classes *classes, vcni_memory *memory);

#endif
