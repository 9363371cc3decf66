// A stretch of scratch memory that is handed out from its front.
#ifndef VICINAL_PARTICLES_WORDS_H
#define VICINAL_PARTICLES_WORDS_H

#include <stddef.h>
#include <stdint.h>

typedef struct vcni_words {
    uint32_t *items;
    size_t count;
} vcni_words;

// Returns NULL if there are too few. `count` is not 0.
static inline uint32_t *vcni_take_words(vcni_words *words, size_t count) {
    if (count > words->count)
        return NULL;
    words->items += count;
    words->count -= count;
    return words->items - count;
}

#endif
