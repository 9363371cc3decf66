// All that scenes and culling know of a world: a view of the bodies that queries see, and a payload that
// each body carries through the queue, rollback and copies.
#ifndef VICINAL_WORLD_ACCESS_H
#define VICINAL_WORLD_ACCESS_H

#include <vicinal/world_query.h>

#include "base/frame.h"
#include "bvh/query/query.h"
#include "world/settings.h"

// A world as the target of the queries in bvh/query.
extern const vcni_target_type vcni_world_target;

// Valid until the world changes. A body's slot is its index in these arrays, and its item in the trees.
typedef struct vcni_world_view {
    const vcn_world *world;
    const vcn_box *boxes; // The trees may hold larger ones.
    const uint32_t *ids;  // NULL if each id equals its slot.
    const void *payloads;

    // Some may be empty. A failed update leaves none, and `vcni_world_next_slot` must serve instead.
    const vcni_tree *trees;
    size_t tree_count;
} vcni_world_view;

// Any number of threads may call it at once.
vcni_world_view vcni_world_view_of(const vcn_world *world);

static inline uint32_t vcni_view_id(const vcni_world_view *view, uint32_t slot) {
    return view->ids ? view->ids[slot] : slot;
}

// The first slot from `slot` on whose body queries see, or VCNI_NONE.
uint32_t vcni_world_next_slot(const vcn_world *world, uint32_t slot);

bool vcni_world_passes_filter(const vcn_world *world, uint32_t slot, const vcn_filter *filter);

// Whether a body passes the filter's layers and group.
static inline bool vcni_filter_shows_body(const vcn_filter *filter, const vcn_world *world, uint32_t slot) {
    return (!filter->layers && !filter->skip_group) || vcni_world_passes_filter(world, slot, filter);
}

vcni_settings *vcni_world_settings(const vcn_world *world);

// For a scene's narrow phase, which reads the flags and both columns of payloads.
const struct vcni_bodies *vcni_world_body_table(const vcn_world *world);

// Whether a flush would change anything.
bool vcni_world_needs_flush(const vcn_world *world);

// Call it before the first body comes. `size` is a multiple of 8.
void vcni_world_set_payload_size(vcn_world *world, size_t size);

// The payload that a live body was last given, or NULL for any other id; and that of a body that queries see.
const void *vcni_world_latest_payload(const vcn_world *world, uint32_t id);
const void *vcni_world_visible_payload(const vcn_world *world, uint32_t id);

// Whether queries see a body with this id.
bool vcni_world_shows(const vcn_world *world, uint32_t id);

enum { VCNI_LIVE_RUN = 128 };

// Lists some live bodies, and returns their number. Start `*word` at 0, and call it until that is 0.
size_t vcni_world_list_live(const vcn_world *world, size_t *word, uint32_t ids[VCNI_LIVE_RUN]);

// Of a shift.
vcn_status vcni_check_origin(const float origin[3], vcn_error *error);

// Queues a move of a live body to where it is, so that the next update tests its pairs again.
void vcni_world_touch(vcn_world *world, uint32_t id);

// As `vcn_world_add`, or with `options_are_each` as `vcn_world_add_each`, for a caller that then moves the
// bodies to their boxes.
vcn_status vcni_world_add_unplaced(vcn_world *world, const uint32_t *ids, size_t count,
                                   const vcn_body_options *options, bool options_are_each, vcn_error *error);

// Some items of a batch of moves, to be written in their order: of a body that comes twice, the second
// `latest` is the first payload.
typedef struct vcni_payload_writes {
    size_t first, count;
    const uint32_t *items; // Their positions in the batch, less `first`.
    const void *const *latest;
    void *const *payloads; // Each may be the same memory as `latest`.
    vcn_box *const *boxes;
} vcni_payload_writes;

// New boxes and payloads, which threads get from the callbacks.
typedef struct vcni_payload_moves {
    const uint32_t *ids; // NULL counts from 0.
    size_t count;
    const void *context;

    // Optional. Whether `count` items from `first` on suit their bodies, whose payloads are `latest`.
    bool (*check)(const void *context, size_t first, size_t count, const void *const *latest);

    void (*write)(const void *context, const vcni_payload_writes *writes);
} vcni_payload_moves;

// Returns false, with nothing changed, if an id is not in the world or an item fails its check.
bool vcni_world_move_payloads(vcn_world *world, const vcni_payload_moves *moves);

enum { VCNI_MAX_SAVED_PAYLOAD = 128 };

// The saved form of a payload, which stands in place of its body's box.
typedef struct vcni_payload_codec {
    const vcni_format *format; // For errors.
    size_t size;               // A multiple of 8.
    void *context;
    void (*put)(void *context, uint32_t id, const void *payload, uint8_t *bytes);

    // Describes its own failures.
    vcn_status (*get)(void *context, uint32_t id, const uint8_t *bytes, void *payload, vcn_box *box);
} vcni_payload_codec;

// Saving, loading and hashing as in world_state.h, without the frame. `codec` is NULL for a plain world.
size_t vcni_world_content_size(const vcn_world *world, const vcni_payload_codec *codec);
void vcni_world_put_content(const vcn_world *world, const vcni_payload_codec *codec, uint8_t *bytes);
uint64_t vcni_world_hash_content(const vcn_world *world, const vcni_payload_codec *codec);

// Into a new world, which after a failure can only be destroyed.
vcn_status vcni_world_restore(vcn_world *world, const vcni_payload_codec *codec, vcni_reader content,
                              vcn_error *error);

#endif
