// The collision broad phase: moving boxes in; every overlapping pair, and its begin and end events, out.
//
// Changes wait in a queue until `vcn_world_update`. Results depend only on the bodies and on the calls that
// changed them, never on the method, padding, threads or instruction set. Any number of threads may use a
// `const vcn_world *` at once; a call that takes a `vcn_world *` needs the world alone.
#ifndef VICINAL_WORLD_H
#define VICINAL_WORLD_H

#include <vicinal/base.h>
#include <vicinal/geometry.h>
#include <vicinal/tasks.h>

/// The most bodies in one world. A removed body counts until the next update.
#define VCN_WORLD_MAX_BODIES 100000000

#ifdef __cplusplus
extern "C" {
#endif

typedef struct vcn_world vcn_world;

/// Two ids, with a < b.
typedef struct vcn_pair {
    uint32_t a, b;
} vcn_pair;

/// Sorted by a, then b.
typedef struct vcn_pairs {
    const vcn_pair *items;
    size_t count;
} vcn_pairs;

/// How pairs are searched for. It changes the speed and nothing else.
typedef enum vcn_method {
    VCN_METHOD_AUTO = 0, ///< Chooses for each update, from the scene and from how much of it moved.
    VCN_METHOD_HASH,     ///< A spatial hash, filled anew in each update that has changes.
    VCN_METHOD_TREE      ///< Bounding-box trees and stored pairs, and never the hash.
} vcn_method;

/// Decides which pairs of overlapping boxes count. `keep` comes filled with true; clear the pairs to drop.
///
/// An update asks once about each pair in which a body was added, moved or given options, and remembers the
/// answer for the rest. Pairs come sorted, in one or more batches, on the thread that called the update.
/// The callback may call `vcn_world_get_body` on the world, and nothing else.
typedef void vcn_narrow_phase_fn(void *context, const vcn_pair *pairs, size_t count, bool *keep);

typedef struct vcn_world_options {
    vcn_method method;
    float cell_size;                ///< Of the spatial hash; 0 chooses and adapts.
    float padding;                  ///< The margin of a moving body's fat box; 0 chooses and adapts.
    const vcn_tasks *tasks;         ///< NULL: the calling thread does all the work.
    const vcn_allocator *allocator; ///< NULL: the C library's. The struct is copied.
    vcn_simd simd;                  ///< The best instruction set allowed.

    /// An update fails with VCN_ERROR_LIMIT if it would end with more pairs than this, or would have to ask
    /// the narrow phase about more. 0 means 100 million; at most 2,000 million.
    size_t max_pairs;

    vcn_narrow_phase_fn *narrow_phase; ///< NULL keeps every pair.
    void *narrow_phase_context;
    uint64_t reserved[8];
} vcn_world_options;

typedef struct vcn_body_options {
    bool is_static;          ///< Two static bodies never form a pair. They may move, but should seldom.
    uint32_t group;          ///< Bodies of the same group never do, unless it is 0.
    uint64_t layers;         ///< A bit for each layer that the body is in; 0 means bit 0.
    uint64_t ignored_layers; ///< Each body of a pair has a layer that the other does not ignore.
    uint64_t reserved[3];
} vcn_body_options;

VCN_API vcn_status vcn_world_create(const vcn_world_options *options, vcn_world **world, vcn_error *error);

/// Accepts NULL.
VCN_API void vcn_world_destroy(vcn_world *world);

// In the calls below, `ids` are any values but VCN_NO_ID, and NULL stands for 0, 1, ..., count - 1. Boxes
// must be finite, with min <= max. A batch goes in whole or not at all.

/// Adds bodies that all get the one `options`. An id that is in use, or comes a second time, is VCN_ERROR_ID.
/// An id that was removed since the last update names a new body: its old pairs end, and its pairs begin.
VCN_API vcn_status vcn_world_add(vcn_world *world, const uint32_t *ids, const vcn_box *boxes, size_t count,
                                 const vcn_body_options *options, vcn_error *error);

/// `vcn_world_add` with an array of `count` options, one for each body. NULL gives all the defaults.
VCN_API vcn_status vcn_world_add_each(vcn_world *world, const uint32_t *ids, const vcn_box *boxes,
                                      size_t count, const vcn_body_options *options, vcn_error *error);

/// Gives bodies new boxes; an id that comes twice takes the last. Allocates nothing.
/// A body counts as moved even if its box is the same, which is how to have the narrow phase asked again.
/// Leave out the bodies that stand still: they then cost next to nothing.
VCN_API vcn_status vcn_world_move(vcn_world *world, const uint32_t *ids, const vcn_box *boxes, size_t count,
                                  vcn_error *error);

/// `vcn_world_move` for ids and boxes inside larger structs. A stride is the bytes from one item to the next,
/// a multiple of 4; 0 means packed.
VCN_API vcn_status vcn_world_move_strided(vcn_world *world, const uint32_t *ids, size_t id_stride,
                                          const vcn_box *boxes, size_t box_stride, size_t count,
                                          vcn_error *error);

/// Makes `origin` the new origin: queues a move of every body, to its box as last given less `origin`. Boxes
/// that overlap or touch still do, so no pair ends by it. Rounding may close a gap, unless the boxes come
/// nearer to the origin by whole numbers. If a box would overflow, nothing changes. Allocates nothing.
VCN_API vcn_status vcn_world_shift_origin(vcn_world *world, const float origin[3], vcn_error *error);

/// Removes bodies; the next update ends their pairs. An id twice in the batch is VCN_ERROR_ID.
VCN_API vcn_status vcn_world_remove(vcn_world *world, const uint32_t *ids, size_t count, vcn_error *error);

/// Gives all these bodies the one `options`. Pairs that survive the change give no events.
VCN_API vcn_status vcn_world_set_body_options(vcn_world *world, const uint32_t *ids, size_t count,
                                              const vcn_body_options *options, vcn_error *error);

/// Reads a body's box and options as last given, queued changes included; `layers` of 0 read back as
/// 1. Either output may be NULL. An id that is not in use is VCN_ERROR_ID, so this also tests for a body.
VCN_API vcn_status vcn_world_get_body(const vcn_world *world, uint32_t id, vcn_box *box,
                                      vcn_body_options *options);

/// Applies the queued changes and finds the pairs and events. If it fails, the last lists, what queries see
/// and the queue all stay, so it can be called again; queries are slow until an update or flush succeeds.
VCN_API vcn_status vcn_world_update(vcn_world *world, vcn_error *error);

/// Applies the queued changes so that queries see them, but finds no pairs: the lists stay, and the next
/// update gives what it would have given anyway. Cheap after few changes. Right after an update or flush that
/// succeeded it does nothing, and may then run beside queries.
VCN_API vcn_status vcn_world_flush(vcn_world *world, vcn_error *error);

/// The lists of the last update that succeeded: all pairs, those that are new, and those that are gone.
/// They stay valid until the next that succeeds, whatever is added, moved, removed or flushed meanwhile.
/// The events are ready. The list of all pairs may be sorted only by the first call for it, which allocates
/// nothing, and for which calls on other threads wait.
VCN_API vcn_pairs vcn_world_pairs(const vcn_world *world);
VCN_API vcn_pairs vcn_world_began(const vcn_world *world);
VCN_API vcn_pairs vcn_world_ended(const vcn_world *world);

/// The ids that `id` is paired with in `vcn_world_pairs`, sorted. If there are more than `capacity`, the
/// status is VCN_ERROR_BUFFER and only `*count` is valid. An id that the world did not hold at the last
/// update, and does not hold now, is VCN_ERROR_ID. It costs about as much as a query, and may
/// call `vcn_world_pairs`. Between a flush and the next update, it may go through that whole list.
VCN_API vcn_status vcn_world_partners(const vcn_world *world, uint32_t id, uint32_t *ids, size_t capacity,
                                      size_t *count);

#ifdef __cplusplus
}
#endif

#endif
