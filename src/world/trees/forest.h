// The trees of a world, which queries and searches read, whichever method made them.
//
// Dynamic and static bodies have trees of their own, each with the large ones kept apart so that they bloat
// no leaf. Those four make a partition. Most worlds have one; a crowd of bodies that overlap and cannot pair
// is given another, so that no search meets it in vain.
//
// Up to `vcni_forest_tidy`, the calls here work on an exchanged queue. If one fails, the caller must discard
// the forest; queries then go through all the bodies, until the next flush or update builds it anew.
#ifndef VICINAL_WORLD_TREES_FOREST_H
#define VICINAL_WORLD_TREES_FOREST_H

#include "base/lazy.h"
#include "world/hash/hash.h"
#include "world/trees/rebuild.h"

// The number of a tree is its partition times VCNI_TREES_PER_PARTITION, plus these.
enum { VCNI_LARGE_TREE = 1, VCNI_STATIC_TREE = 2, VCNI_TREES_PER_PARTITION = 4 };

// So a tree's number fits a byte.
enum { VCNI_MAX_PARTITIONS = 64 };

typedef struct vcni_partition {
    // Its bodies have these layers and ignored layers, and this group unless it is 0. Unused in the first
    // partition, which takes all the rest.
    vcni_class filter;

    vcni_scale scale; // Of its dynamic bodies.
    size_t scale_age;
    size_t built_counts[VCNI_TREES_PER_PARTITION]; // Items when last built whole; 0 asks for a rebuild.
} vcni_partition;

// What a copy of a world takes over, besides the arrays. Arrays of two are for dynamic, then static bodies.
typedef struct vcni_forest_state {
    vcni_scale scales[2];
    float large_sizes[2];
    bool is_lost;
    bool lacks_places; // The hash packed the dynamic trees, and no one has needed their places since.
} vcni_forest_state;

typedef struct vcni_forest {
    vcni_settings *settings;
    vcni_bodies *bodies;
    vcni_proxies *proxies;
    VCNI_ARRAY(vcni_tree) trees;
    VCNI_ARRAY(vcni_partition) partitions;
    vcni_forest_state state;

    // In a world that gets no queries, the hash leaves the first tree to the first that does come.
    vcni_atomic packing;      // Lazy: whether that tree is packed.
    unsigned updates_to_pack; // Since the last query was noticed, so many more pack it at once.
    bool is_hash_current;     // It holds the first partition's dynamic bodies.

    size_t edit_count;       // Since the last tidying.
    bool should_refit_trees; // The next hash gives back the room that they have for edits.
    size_t repack_count, swap_count;
    vcni_rebuild rebuild;
    vcni_hash hash;

    // Scratch.
    vcni_point_array points;
    vcni_u64_array members;
    vcni_u32_array slots;
    vcni_box_array boxes;
    VCNI_ARRAY(uint8_t) marks;
} vcni_forest;

static inline bool vcni_tree_is_static(size_t tree) {
    return (tree & VCNI_STATIC_TREE) != 0;
}

static inline size_t *vcni_built_count(const vcni_forest *forest, size_t tree) {
    return &forest->partitions.items[tree / VCNI_TREES_PER_PARTITION]
                .built_counts[tree % VCNI_TREES_PER_PARTITION];
}

static inline vcni_tree_editor vcni_forest_editor(vcni_forest *forest, size_t tree) {
    return (vcni_tree_editor){&forest->trees.items[tree], forest->proxies->places, &forest->settings->memory,
                              forest->settings->bvh};
}

// forest.c

// The forest begins lost. False if memory ran out.
bool vcni_forest_init(vcni_forest *forest, vcni_settings *settings, vcni_bodies *bodies,
                      vcni_proxies *proxies);

// Adds empty partitions up to `count`, with their trees. False if memory ran out.
bool vcni_forest_reserve_partitions(vcni_forest *forest, size_t count);

void vcni_forest_discard(vcni_forest *forest);
void vcni_forest_find_places(vcni_forest *forest);

// Brings the summaries in the nodes up to date, if any body has layers or a group to summarise.
void vcni_forest_summarize(vcni_forest *forest);

// Every reader of the trees calls this first. Any number of threads may do so at once.
void vcni_forest_pack(const vcni_forest *forest);

void vcni_forest_free_scratch(vcni_forest *forest);
void vcni_forest_trim(vcni_forest *forest);
bool vcni_forest_reserve_copy(vcni_forest *forest, const vcni_forest *source);
void vcni_forest_copy(vcni_forest *forest, const vcni_forest *source);
void vcni_forest_free(vcni_forest *forest);

// partitions.c

// Notes the partition and the side of each refiltered body, or of all if the forest is lost.
void vcni_forest_assign(vcni_forest *forest);

// After a search that gave up with VCNI_FILTERS_REJECT, gives partitions to the classes at fault, and
// discards the forest. Returns false if it found none to give.
bool vcni_forest_partition(vcni_forest *forest, const vcni_search *search);

// edit.c: by changing the trees of the sides that are in `edits`, dynamic and static.

// Takes out the bodies that were removed or refiltered. Comes before `vcni_forest_assign`.
void vcni_forest_remove_departed(vcni_forest *forest, const bool edits[2]);

// Moves the proxies, and inserts the refiltered ones.
bool vcni_forest_place(vcni_forest *forest, const vcni_move_array *moves, const bool edits[2]);

// Puts a smaller box of a body into its leaf.
void vcni_forest_shrink(vcni_forest *forest, uint32_t slot, const vcn_box *box);

// build.c: one side, by building its trees anew from `boxes`, which is by slot.

// Measures a side that has bodies, and so decides from which size on they count as large.
bool vcni_forest_measure(vcni_forest *forest, bool is_static);

bool vcni_forest_build(vcni_forest *forest, bool is_static, const vcn_box *boxes);

// Builds the dynamic side through the spatial hash, which with a `search` also finds the pairs within each
// tree of small bodies. Fails as a search does, and without one also sets `*setback`.
vcn_status vcni_forest_hash(vcni_forest *forest, const vcn_box *boxes, vcni_search *search,
                            vcni_setback *setback);

// search.c

// Whether so few bodies outside the first tree may pair that a search can do without that tree. The trees
// must be summarized.
bool vcni_forest_has_few_others(const vcni_forest *forest);

// Finds all pairs but those of two static bodies, and if `was_hashed` those that the hash found.
vcn_status vcni_forest_search_all(const vcni_forest *forest, vcni_search *search, bool was_hashed);

// Finds the pairs of the moved proxies.
vcn_status vcni_forest_search_moves(const vcni_forest *forest, vcni_search *search,
                                    const vcni_move_array *moves);

// upkeep.c

// Spends a small budget, with the queue committed: repacks stale subtrees, and starts or continues a rebuild.
// Cannot fail.
void vcni_forest_tidy(vcni_forest *forest);

#endif
