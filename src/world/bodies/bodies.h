// The bodies of a world, as columns indexed by slot, and the way from an id to its slot.
//
// A body takes the slot equal to its id where it can, so dense ids need no lookup. Its state is a bit in each
// of several sets, so that a frame handles 64 bodies at a time and skips the words in which nothing changed.
#ifndef VICINAL_WORLD_BODIES_BODIES_H
#define VICINAL_WORLD_BODIES_BODIES_H

#include "base/bitset.h"
#include "world/bodies/filter_classes.h"

typedef enum vcni_flag {
    // A slot is in use while it has any of these three.
    VCNI_LIVE,    // Added and not removed, as the caller sees it.
    VCNI_VISIBLE, // Was live at the last flush or update.
    VCNI_SETTLED, // Was live at the last update, so the lists of pairs may name it.

    VCNI_MOVED,      // A box waits in the queue.
    VCNI_REFILTERED, // A filter class waits in the queue, as it does for every new body.
    VCNI_CHANGED,    // A change since the last update has been applied.
    VCNI_REMOVED,    // Settled, and removed since; it may be live again.
    VCNI_STATIC,     // Visible, with a static class.
    VCNI_FLAG_COUNT
} vcni_flag;

// One word of each set, which together fill a cache line.
typedef uint64_t vcni_flag_words[VCNI_FLAG_COUNT];

// All zeros but `slot_step` is an empty table.
typedef struct vcni_bodies {
    size_t slot_count, word_count;
    size_t slot_step; // Divides 64. Up to 64 slots come in steps of this, and the rest in whole words.

    vcni_flag_words *flags;
    uint32_t *ids; // VCN_NO_ID in a free slot.
    vcn_box *boxes, *queued_boxes;
    uint32_t *classes, *queued_classes;
    uint64_t *queued_words; // The words of the sets with a change in the queue.
    uint64_t *dirty_words;  // Those with a change that was applied since the last update.

    // What a scene keeps with each body. It is queued and applied with the box.
    char *payloads, *queued_payloads;
    size_t payload_size; // A multiple of 8, and 0 in a plain world. Set before the first body comes.

    size_t used_count, live_count, static_count;
    size_t queued_move_count;       // A body that is moved twice counts twice.
    uint32_t lowest_id, highest_id; // Bounds on the ids in use.
    uint32_t id_bits_used;          // No id in use has another bit.
    bool has_queue, has_changes;    // Since the last flush or update; since the last update.
    bool was_flushed;               // Since the last update.
    bool is_exchanged;              // See `vcni_queue_exchange`.

    vcni_map displaced;         // The slot of each body whose slot is not its id.
    vcni_u32_array batch_slots; // While there are such bodies: the slots of the last batch of moves.
    size_t free_cursor;         // The word at which the search for a free slot goes on.
    vcni_classes class_table;
} vcni_bodies;

static inline bool vcni_is(const vcni_bodies *bodies, vcni_flag flag, uint32_t slot) {
    return bodies->flags[slot / 64][flag] >> slot % 64 & 1;
}

static inline void vcni_set_flag(const vcni_bodies *bodies, vcni_flag flag, uint32_t slot, bool value) {
    vcni_bit_assign(&bodies->flags[slot / 64][flag], slot % 64, value);
}

static inline bool vcni_slots_are_ids(const vcni_bodies *bodies) {
    return bodies->displaced.count == 0;
}

// VCNI_NONE if no slot holds `id`.
static inline uint32_t vcni_find_slot(const vcni_bodies *bodies, uint32_t id) {
    if (id < bodies->slot_count && bodies->ids[id] == id)
        return id;
    return vcni_map_get(&bodies->displaced, id);
}

// For an id that is known to have a slot.
static inline uint32_t vcni_slot_of(const vcni_bodies *bodies, uint32_t id) {
    return vcni_slots_are_ids(bodies) ? id : vcni_find_slot(bodies, id);
}

// VCNI_NONE unless the body with `id` has `flag`.
static inline uint32_t vcni_find_slot_with(const vcni_bodies *bodies, uint32_t id, vcni_flag flag) {
    uint32_t slot = vcni_slot_of(bodies, id);
    return slot < bodies->slot_count && vcni_is(bodies, flag, slot) ? slot : VCNI_NONE;
}

static inline uint32_t vcni_id_of(const vcni_bodies *bodies, uint32_t slot) {
    return vcni_slots_are_ids(bodies) ? slot : bodies->ids[slot];
}

static inline vcn_pair vcni_pair_of(const vcni_bodies *bodies, uint32_t slot, uint32_t other) {
    uint32_t a = vcni_id_of(bodies, slot);
    uint32_t b = vcni_id_of(bodies, other);
    return (vcn_pair){a < b ? a : b, a < b ? b : a};
}

static inline const vcni_class *vcni_class_of(const vcni_bodies *bodies, uint32_t slot) {
    return &bodies->class_table.table.items[bodies->classes[slot]];
}

static inline uint64_t vcni_used_in_word(const vcni_bodies *bodies, size_t word) {
    const uint64_t *flags = bodies->flags[word];
    return flags[VCNI_LIVE] | flags[VCNI_VISIBLE] | flags[VCNI_SETTLED];
}

// The live bodies that are static, or those that are not, once the queue is applied.
static inline uint64_t vcni_members_in_word(const vcni_bodies *bodies, size_t word, bool is_static) {
    uint64_t statics = bodies->flags[word][VCNI_STATIC];
    return is_static ? statics : bodies->flags[word][VCNI_LIVE] & ~statics;
}

static inline size_t vcni_member_count(const vcni_bodies *bodies, bool is_static) {
    return is_static ? bodies->static_count : bodies->live_count - bodies->static_count;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `word` is declared here
#define VCNI_FOR_WORDS(word, words, begin, end)                                                              \
    for (size_t word = vcni_bit_next(words, begin, end); (word) < (end);                                     \
         (word) = vcni_bit_next(words, (word) + 1, end))
// NOLINTEND(bugprone-macro-parentheses)

// The steps that a flush takes too go through the queued words alone, or each flush would pay again for all
// those before it. The dirty words include the queued ones once the queue is exchanged.
#define VCNI_FOR_QUEUED(word, bodies) VCNI_FOR_WORDS (word, (bodies)->queued_words, 0, (bodies)->word_count)
#define VCNI_FOR_DIRTY(word, bodies) VCNI_FOR_WORDS (word, (bodies)->dirty_words, 0, (bodies)->word_count)

// Makes room for `extra` more bodies, with a slot of their own for ids up to `highest_id` if that is dense.
bool vcni_bodies_reserve(vcni_bodies *bodies, vcni_memory *memory, size_t extra, uint32_t highest_id);

// Gives a slot to an id that has none; the caller then sets a flag that keeps it in use. There must be room.
// VCNI_NONE if memory ran out.
uint32_t vcni_bodies_claim(vcni_bodies *bodies, vcni_memory *memory, uint32_t id);

// Frees a slot that is no longer in use.
void vcni_bodies_vacate(vcni_bodies *bodies, uint32_t slot);

// Whether some bodies are out of their own slots although the ids are now dense, as happens when they come in
// batches that are sparse one by one.
bool vcni_bodies_can_go_home(const vcni_bodies *bodies);

// Moves the bodies into a table that just fits them, each into its own slot if the ids are dense. The queue
// must not be exchanged. Changes nothing if memory runs out.
void vcni_bodies_compact(vcni_bodies *bodies, vcni_memory *memory);

bool vcni_bodies_reserve_copy(vcni_bodies *bodies, vcni_memory *memory, const vcni_bodies *source);
void vcni_bodies_copy(vcni_bodies *bodies, const vcni_bodies *source);
void vcni_bodies_free(vcni_bodies *bodies, vcni_memory *memory);

#endif
