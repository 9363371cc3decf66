// A world's content as a value, for rollback, saved games and lockstep: copy, save, load and hash.
//
// The content is the bodies, the queued changes, what queries see, and the three lists of the last update.
// A world's options are not part of it: a world that is loaded or copied into has its own. Give it a
// narrow phase that decides the same way, and it goes on exactly as the original would.
#ifndef VICINAL_WORLD_STATE_H
#define VICINAL_WORLD_STATE_H

#include <vicinal/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Replaces the content of `world` with that of `source`, trees and stored pairs included. Allocates only
/// where the memory that `world` holds is too small. Lists read from `world` before are no longer valid if it
/// succeeds.
VCN_API vcn_status vcn_world_copy(vcn_world *world, const vcn_world *source, vcn_error *error);

/// Writes the content and sets `*size`. The same content gives the same bytes on every machine. If `capacity`
/// is too small, the status is VCN_ERROR_BUFFER and only `*size` is valid; `bytes` may be NULL with 0.
VCN_API vcn_status vcn_world_save(const vcn_world *world, void *bytes, size_t capacity, size_t *size);

/// Creates a world from saved bytes, which need no alignment. Damaged bytes are VCN_ERROR_FORMAT.
VCN_API vcn_status vcn_world_load(const void *bytes, size_t size, const vcn_world_options *options,
                                  vcn_world **world, vcn_error *error);

/// A hash of the bodies as last given and of the three lists, to compare between machines. Flushing does not
/// change it. It reads all of the content, and is not cryptographic.
VCN_API uint64_t vcn_world_hash(const vcn_world *world);

/// The ids of all bodies, queued changes included, sorted. If there are more than `capacity`, the status is
/// VCN_ERROR_BUFFER and only `*count` is valid.
VCN_API vcn_status vcn_world_bodies(const vcn_world *world, uint32_t *ids, size_t capacity, size_t *count);

#ifdef __cplusplus
}
#endif

#endif
