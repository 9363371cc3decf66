// A counter that one thread writes and another polls. Writes before a store are visible after the load.
#ifndef VICINAL_BASE_ATOMIC_H
#define VICINAL_BASE_ATOMIC_H

#include <stdbool.h>

#include "base/compiler.h"

typedef struct vcni_atomic {
    volatile long value;
} vcni_atomic;

static inline long vcni_atomic_load(vcni_atomic *atomic) {
#if defined(_MSC_VER)
    return _InterlockedOr(&atomic->value, 0);
#else
    return __atomic_load_n(&atomic->value, __ATOMIC_ACQUIRE);
#endif
}

static inline void vcni_atomic_store(vcni_atomic *atomic, long value) {
#if defined(_MSC_VER)
    _InterlockedExchange(&atomic->value, value);
#else
    __atomic_store_n(&atomic->value, value, __ATOMIC_RELEASE);
#endif
}

// Stores `value` if the counter is `expected`, and says whether it was.
static inline bool vcni_atomic_replace(vcni_atomic *atomic, long expected, long value) {
#if defined(_MSC_VER)
    return _InterlockedCompareExchange(&atomic->value, value, expected) == expected;
#else
    return __atomic_compare_exchange_n(&atomic->value, &expected, value, false, __ATOMIC_ACQ_REL,
                                       __ATOMIC_ACQUIRE);
#endif
}

#endif
