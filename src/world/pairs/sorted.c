// Set operations on sorted lists of pairs.
#include "world/pairs/sorted.h"

#include "base/numbers.h"

size_t vcni_pairs_lower_bound(vcn_pairs pairs, vcn_pair pair) {
    uint64_t key = vcni_pair_key(pair);
    size_t first = 0;
    for (size_t count = pairs.count; count > 1; count -= count / 2)
        first += vcni_pair_key(pairs.items[first + count / 2 - 1]) < key ? count / 2 : 0;
    return first + (pairs.count && vcni_pair_key(pairs.items[first]) < key);
}

bool vcni_pairs_contain(vcn_pairs pairs, vcn_pair pair) {
    size_t at = vcni_pairs_lower_bound(pairs, pair);
    return at < pairs.count && vcni_pair_key(pairs.items[at]) == vcni_pair_key(pair);
}

// Copies the pairs of `base` from `*next` on that are below `key`, and moves `*next` past them.
static size_t copy_below(vcn_pair *to, vcn_pairs base, size_t *next, uint64_t key) {
    enum { STEP = 8, FETCH_AHEAD = 128 };
    size_t at = *next;
    size_t count = 0;
    for (; at + STEP <= base.count && vcni_pair_key(base.items[at + STEP - 1]) < key;
         at += STEP, count += STEP) {
        vcni_prefetch(base.items + at + FETCH_AHEAD);
        vcn_pair held[STEP];
        memcpy(held, base.items + at, sizeof held);
        memcpy(to + count, held, sizeof held);
    }
    while (at < base.count && vcni_pair_key(base.items[at]) < key)
        to[count++] = base.items[at++];
    *next = at;
    return count;
}

// The pairs first move up by the most that can be added, so that writing never overtakes reading.
void vcni_pairs_patch(vcni_pair_array *pairs, vcn_pairs removed, vcn_pairs added) {
    if (removed.count + added.count == 0)
        return;
    vcn_pair *to = pairs->items;
    vcn_pairs base = {memmove(to + added.count, to, pairs->count * sizeof *to), pairs->count};
    size_t count = 0;
    size_t next = 0;
    for (size_t r = 0, a = 0;;) {
        // No pair has this key, as no body has the highest id.
        uint64_t removed_key = r < removed.count ? vcni_pair_key(removed.items[r]) : UINT64_MAX;
        uint64_t added_key = a < added.count ? vcni_pair_key(added.items[a]) : UINT64_MAX;
        uint64_t key = removed_key < added_key ? removed_key : added_key;
        if (next < base.count)
            count += copy_below(to + count, base, &next, key);
        if (key == UINT64_MAX)
            break;
        next += next < base.count && vcni_pair_key(base.items[next]) == key;
        r += key == removed_key;
        if (key == added_key)
            to[count++] = added.items[a++];
    }
    pairs->count = count;
}
