// Numbers the distinct texts of a column from 0, in the order in which they first appear.
#ifndef CLI_FORMATS_NAME_SET_H
#define CLI_FORMATS_NAME_SET_H

#include "formats/text_input.h"

#include <stdint.h>

enum { MAX_NAMES = 1000000000 };

/// All zeros is an empty set.
typedef struct name_set {
    size_t count;

    char *text;   ///< The names end to end, each followed by a NUL.
    size_t *ends; ///< Where in `text` each name's successor starts.
    size_t text_capacity, end_capacity;

    struct name_slot *slots;
    size_t slot_count, hashed_count;
    uint32_t last_found;
} name_set;

void name_set_release(name_set *set);

/// The number of `name`, which is added if it is new. The caller stops at MAX_NAMES.
uint32_t name_set_add(name_set *set, text_span name);

/// Starts fetching the memory that adding `name` will need, so that other work can hide the wait.
void name_set_prefetch(const name_set *set, text_span name);

/// Followed by a NUL, and valid until the next name is added.
text_span name_set_text(const name_set *set, uint32_t number);

/// Starts fetching what `name_set_text` needs. That takes two steps, so pass each number first as `later`
/// and, a little afterwards, as `soon`.
void name_set_prefetch_text(const name_set *set, uint32_t soon, uint32_t later);

#endif
