// The manifolds of compounds. Those of the pairs of children that touch are gathered in a list, cleared of
// ghost normals, and merged along each normal.
#ifndef VICINAL_COLLISION_COMPOUND_MANIFOLDS_H
#define VICINAL_COLLISION_COMPOUND_MANIFOLDS_H

#include "collision/compound/compound.h"
#include "collision/manifold/plane.h"

// A shape against up to VCN_MAX_MANIFOLDS targets that form one surface. Any of them may be a compound. The
// manifolds come sorted by target and then by children, and no target that has some loses all.
void vcni_collide_compounds(const vcni_collider *collider, const vcni_packed_shape *shape,
                            const vcni_packed_shape *const *targets, size_t target_count,
                            vcni_ground_collision *result);

// Of a pair that is not of two convex shapes: whether `a` is the target. The shape is the convex one if there
// is one, else a compound, and else a plane.
static inline bool vcni_is_ground_first(const vcni_packed_shape *a, const vcni_packed_shape *b) {
    if (vcni_is_plane(a->kind))
        return vcni_is_convex(b->kind) || vcni_is_compound(b->kind);
    if (vcni_is_surface(a->kind))
        return !vcni_is_surface(b->kind);
    return vcni_is_convex(b->kind);
}

// Whether a pair is one for `vcni_collide_compounds`.
static inline bool vcni_has_compound(const vcni_packed_shape *a, const vcni_packed_shape *b) {
    return vcni_is_compound(a->kind) || vcni_is_compound(b->kind);
}

// Two planes have none.
static inline bool vcni_has_manifolds(vcn_shape_kind a, vcn_shape_kind b) {
    return !vcni_is_plane(a) || !vcni_is_plane(b);
}

// More pairs at a time fill the lanes better where kinds are mixed, and take more of the stack.
enum { VCNI_CHILD_PAIRS = 128, VCNI_COMPOUND_TESTS = 64, VCNI_CHILD_MANIFOLDS = 128 };

// The manifolds so far of one shape with its targets.
typedef struct vcni_child_manifolds {
    const vcni_collider *collider;
    const vcni_packed_shape *shape;
    const vcni_packed_shape *const *targets;
    size_t count;
    vcni_ground_manifold items[VCNI_CHILD_MANIFOLDS];
    bool are_merged[VCNI_CHILD_MANIFOLDS];
} vcni_child_manifolds;

typedef struct vcni_child_pair {
    vcni_packed_shape shapes[2];
    uint32_t children[2], target;
} vcni_child_pair;

typedef struct vcni_compound_test {
    const vcni_packed_shape *shape, *target;
    const vcni_packed_shape *const *targets; // If there are several.
    size_t tag;
    size_t pair_count; // That wait in the queue.
    double rounding;
    float slack;
    bool is_within, has_overflowed;
} vcni_compound_test;

typedef struct vcni_compound_queue vcni_compound_queue;

typedef void vcni_take_collision_fn(vcni_compound_queue *queue, size_t tag,
                                    const vcni_ground_collision *found);

// Gives many pairs what `vcni_collide_compounds` would, but faster, as their children share the batches.
struct vcni_compound_queue {
    vcni_take_collision_fn *take; // Gets the results in the order of the pairs.
    size_t test_count, pair_count;
    vcni_compound_test tests[VCNI_COMPOUND_TESTS];
    vcni_child_pair pairs[VCNI_CHILD_PAIRS];
    vcni_child_manifolds list; // Of the first test.
};

void vcni_begin_compound_queue(vcni_compound_queue *queue, const vcni_collider *collider,
                               vcni_take_collision_fn *take);

// One of the two is a compound. They must last until their result is taken.
void vcni_queue_compounds(vcni_compound_queue *queue, const vcni_packed_shape *shape,
                          const vcni_packed_shape *target, size_t tag);

void vcni_finish_compound_queue(vcni_compound_queue *queue);

// The steps.

// The shape itself for VCN_NO_ID.
static inline vcni_packed_shape vcni_child_or_self(const vcni_packed_shape *shape, uint32_t child) {
    return child == VCN_NO_ID ? *shape
                              : vcni_place_child(vcni_packed_compound(shape), child, &shape->transform);
}

// Makes a manifold of two children one of their compounds. `triangles` are under its deepest point. The
// features of one pair of children then differ from those of another.
static inline void vcni_name_children(vcni_ground_manifold *named, const vcni_fresh_manifold *manifold,
                                      uint32_t target, const uint32_t children[2],
                                      const uint32_t triangles[2]) {
    *named = (vcni_ground_manifold){*manifold,
                                    target,
                                    {triangles[1], triangles[1], triangles[1], triangles[1]},
                                    {true, {children[0], children[1]}, triangles[0]}};
    uint32_t salt = (uint32_t)vcni_mix((uint64_t)children[0] << 32 | children[1]);
    for (uint32_t k = 0; k < 4; k++)
        named->manifold.features[k] += k < manifold->point_count ? salt : 0;
}

// seams.c: whether two children of one compound come about as near each other as the margin.
bool vcni_children_abut(const vcni_packed_shape *compound, uint32_t a, uint32_t b, float margin);

// seams.c: returns whether any child was tested again. `is_whole` says that the list has all the manifolds
// that there are, as they were made.
bool vcni_smooth_child_seams(vcni_child_manifolds *list, bool is_whole);

// merge.c: leaves at most VCN_MAX_MANIFOLDS if this `is_last`, and else twice as many.
void vcni_merge_child_manifolds(vcni_child_manifolds *list, bool is_last);

#endif
