// Grows and copies the columns of the proxies.
#include "world/bodies/proxies.h"

#include "world/bodies/columns.h"

static vcni_columns columns_of(const vcni_proxies *source) {
    vcni_proxies *proxies = (vcni_proxies *)source;
    return (vcni_columns){{{&proxies->flags, sizeof *proxies->flags, 64, 0, false},
                           {&proxies->fat_boxes, sizeof(vcn_box), 1, 0, false},
                           {&proxies->first_edges, sizeof(uint32_t), 1, 0xff, false},
                           {&proxies->places, sizeof(uint32_t), 1, 0, false},
                           {&proxies->trees, sizeof(uint8_t), 1, 0, false}},
                          5,
                          proxies->slot_count};
}

bool vcni_proxies_reserve(vcni_proxies *proxies, vcni_memory *memory, size_t slot_count) {
    if (slot_count <= proxies->slot_count)
        return true;
    vcni_columns columns = columns_of(proxies);
    if (!vcni_columns_grow(&columns, memory, slot_count))
        return false;
    proxies->slot_count = slot_count;
    return true;
}

void vcni_proxies_make_tight(vcni_proxies *proxies) {
    for (size_t word = 0; proxies->fat_count && word * 64 < proxies->slot_count; word++)
        proxies->flags[word][VCNI_FAT] = 0;
    proxies->fat_count = 0;
}

bool vcni_proxies_reserve_copy(vcni_proxies *proxies, vcni_memory *memory, const vcni_proxies *source) {
    return vcni_proxies_reserve(proxies, memory, source->slot_count) &&
           VCNI_RESERVE(memory, &proxies->references, source->references.count);
}

void vcni_proxies_copy(vcni_proxies *proxies, const vcni_proxies *source) {
    vcni_columns to = columns_of(proxies);
    vcni_columns from = columns_of(source);
    vcni_columns_copy(&to, &from);
    VCNI_ASSIGN(&proxies->references, &source->references);
    proxies->fat_count = source->fat_count;
}

void vcni_proxies_free(vcni_proxies *proxies, vcni_memory *memory) {
    vcni_columns columns = columns_of(proxies);
    vcni_columns_free(&columns, memory);
    VCNI_FREE(memory, &proxies->references);
}
