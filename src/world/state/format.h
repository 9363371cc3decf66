// The layout of a saved world, which docs/formats.md describes.
#ifndef VICINAL_WORLD_STATE_FORMAT_H
#define VICINAL_WORLD_STATE_FORMAT_H

#include <vicinal/world_state.h>

#include "base/frame.h"
#include "world/world.h"

enum {
    VCNI_HEADER_SIZE = 32,
    VCNI_RECORD_SIZE = 8, // An id and its flags, which up to two states follow.
    VCNI_OPTIONS_SIZE = 24,
    VCNI_PAIR_SIZE = 8
};

extern const vcni_format vcni_world_format;

enum {
    VCNI_SAVED_LIVE = 1,
    VCNI_SAVED_VISIBLE = 2, // The state that queries see follows.
    VCNI_SAVED_SETTLED = 4,
    VCNI_SAVED_QUEUED = 8, // The state in the queue follows.
    VCNI_SAVED_CHANGED = 16,
    VCNI_SAVED_REMOVED = 32,
    VCNI_SAVED_ALL = 63
};

// A box or a payload, and options.
static inline size_t vcni_state_size(const vcni_payload_codec *codec) {
    return (codec ? codec->size : sizeof(vcn_box)) + VCNI_OPTIONS_SIZE;
}

#endif
