// An allocator that counts, refuses a chosen request, and holds the library to the rules of `vcn_allocator`.
#ifndef TESTS_SUPPORT_COUNTING_ALLOCATOR_H
#define TESTS_SUPPORT_COUNTING_ALLOCATOR_H

#include <vicinal/base.h>

typedef struct counting_allocator {
    vcn_allocator interface;
    size_t request_count; ///< Refused ones included.
    size_t refusal_count;
    size_t live_bytes;
    double most_bytes; ///< Holding more fails the test, before the machine runs out. 0 is no limit.

    size_t refused_request; ///< Counting from 1; 0 refuses none.
    const char *owner;      ///< A thread-local address.
    struct live_block *blocks;
    size_t block_count;
} counting_allocator;

/// Only the calling thread may allocate from it.
counting_allocator *counting_allocator_create(void);

/// Fails the test in a task, or on another thread than the one that created the allocator.
void require_calling_thread(const counting_allocator *allocator);

/// Fails the test if a block was never released.
void counting_allocator_destroy(counting_allocator *allocator);

/// Grants the next `granted` requests, refuses one, and grants the rest.
void counting_allocator_refuse_after(counting_allocator *allocator, size_t granted);
void counting_allocator_refuse_none(counting_allocator *allocator);

#endif
