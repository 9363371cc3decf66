// A binary heap in the caller's array, with the item that comes last on top: for priority queues, for keeping
// the best k, and for heapsort. It is all inline, so that a constant order costs no calls.
#ifndef VICINAL_BASE_HEAP_H
#define VICINAL_BASE_HEAP_H

#include <stdbool.h>
#include <string.h>

#include "base/compiler.h"

typedef struct vcni_heap_order {
    size_t item_size;
    bool (*precedes)(const void *a, const void *b);
} vcni_heap_order;

VCNI_ALWAYS_INLINE void *vcni_heap_item(vcni_heap_order order, void *items, size_t at) {
    return (char *)items + at * order.item_size;
}

// `item` and `spare` lie outside the heap.

// Adds to a heap of `count` items.
VCNI_ALWAYS_INLINE void vcni_heap_push(vcni_heap_order order, void *items, size_t count, const void *item) {
    size_t at = count;
    for (; at > 0 && order.precedes(vcni_heap_item(order, items, (at - 1) / 2), item); at = (at - 1) / 2)
        memcpy(vcni_heap_item(order, items, at), vcni_heap_item(order, items, (at - 1) / 2), order.item_size);
    memcpy(vcni_heap_item(order, items, at), item, order.item_size);
}

// Replaces the item at `at`, below which all is in order. The top is at 0.
VCNI_ALWAYS_INLINE void vcni_heap_replace(vcni_heap_order order, void *items, size_t count, size_t at,
                                          const void *item) {
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count &&
                 order.precedes(vcni_heap_item(order, items, child), vcni_heap_item(order, items, child + 1));
        if (!order.precedes(item, vcni_heap_item(order, items, child)))
            break;
        memcpy(vcni_heap_item(order, items, at), vcni_heap_item(order, items, child), order.item_size);
    }
    memcpy(vcni_heap_item(order, items, at), item, order.item_size);
}

// Drops the top, and leaves `count - 1` items. The gap sinks to the bottom first, with no branch on the data,
// since the last item seldom belongs far above it (Floyd, 1964).
VCNI_ALWAYS_INLINE void vcni_heap_pop(vcni_heap_order order, void *items, size_t count) {
    size_t at = 0;
    if (--count == 0)
        return;
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child +=
            order.precedes(vcni_heap_item(order, items, child), vcni_heap_item(order, items, child + 1)) &
            (child + 1 < count);
        memcpy(vcni_heap_item(order, items, at), vcni_heap_item(order, items, child), order.item_size);
    }
    vcni_heap_push(order, items, at, vcni_heap_item(order, items, count));
}

// Turns any array into a heap. `spare` has room for an item.
VCNI_ALWAYS_INLINE void vcni_heap_make(vcni_heap_order order, void *items, size_t count, void *spare) {
    for (size_t at = count / 2; at-- > 0;) {
        memcpy(spare, vcni_heap_item(order, items, at), order.item_size);
        vcni_heap_replace(order, items, count, at, spare);
    }
}

// Turns a heap into a sorted array.
VCNI_ALWAYS_INLINE void vcni_heap_sort(vcni_heap_order order, void *items, size_t count, void *spare) {
    while (count-- > 1) {
        memcpy(spare, vcni_heap_item(order, items, count), order.item_size);
        memcpy(vcni_heap_item(order, items, count), items, order.item_size);
        vcni_heap_replace(order, items, count, 0, spare);
    }
}

// Sorts any array. Unlike `qsort` it never allocates, and orders ties alike on every system.
VCNI_ALWAYS_INLINE void vcni_heapsort(vcni_heap_order order, void *items, size_t count, void *spare) {
    vcni_heap_make(order, items, count, spare);
    vcni_heap_sort(order, items, count, spare);
}

#endif
