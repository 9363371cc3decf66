// Lists one body's partners. The pair store has them at hand. Without it, those with higher ids are a run in
// the sorted pairs, and those with lower ids are scattered through it, so the trees say where to look.
#include "world/world.h"

#include "base/sort.h"

typedef struct partner_asker {
    vcn_pairs pairs;
    uint32_t id;
} partner_asker;

static bool is_lower_partner(void *context, size_t query, uint32_t other) {
    (void)query;
    const partner_asker *asker = context;
    return other < asker->id && vcni_pairs_contain(asker->pairs, (vcn_pair){other, asker->id});
}

static size_t append(uint32_t *ids, size_t capacity, size_t count, uint32_t id) {
    if (count < capacity)
        ids[count] = id;
    return count + 1;
}

// `pairs` are those whose first id is lower than `id`.
static size_t find_lower_partners(const vcn_world *world, uint32_t id, vcn_pairs pairs, uint32_t *ids,
                                  size_t capacity) {
    size_t count = 0;
    if (world->bodies.was_flushed) {
        // The trees have moved on from the boxes that made the pairs.
        for (size_t i = 0; i < pairs.count; i++)
            if (pairs.items[i].b == id)
                count = append(ids, capacity, count, pairs.items[i].a);
        return count;
    }
    partner_asker asker = {pairs, id};
    vcn_world_overlap_body(world, id, &(vcn_filter){.accept = is_lower_partner, .context = &asker}, ids,
                           capacity, &count);
    return count;
}

static size_t list_from_pairs(const vcn_world *world, uint32_t id, uint32_t *ids, size_t capacity) {
    vcn_pairs pairs = vcn_world_pairs(world);
    size_t run = vcni_pairs_lower_bound(pairs, (vcn_pair){id, 0});
    size_t count = find_lower_partners(world, id, vcni_pairs_slice(pairs, 0, run), ids, capacity);
    for (; run < pairs.count && pairs.items[run].a == id; run++)
        count = append(ids, capacity, count, pairs.items[run].b);
    return count;
}

static size_t list_from_store(const vcn_world *world, uint32_t slot, uint32_t *ids, size_t capacity) {
    const vcni_store *store = &world->broad->store;
    size_t count = 0;
    VCNI_FOR_EDGES (edge, store, slot)
        if (vcni_pair_is(store, VCNI_TOUCHING, edge / 2))
            count = append(ids, capacity, count, vcni_id_of(&world->bodies, vcni_edge_body(store, edge ^ 1)));
    if (count <= capacity)
        vcni_sort_ids(ids, count);
    return count;
}

vcn_status vcn_world_partners(const vcn_world *world, uint32_t id, uint32_t *ids, size_t capacity,
                              size_t *count) {
    if (count)
        *count = 0;
    if (!world || !count || (!ids && capacity))
        return VCN_ERROR_ARGUMENT;
    uint32_t slot = vcni_find_slot_with(&world->bodies, id, VCNI_SETTLED);
    if (slot == VCNI_NONE)
        return vcni_find_slot_with(&world->bodies, id, VCNI_LIVE) == VCNI_NONE ? VCN_ERROR_ID : VCN_OK;
    *count = world->broad && world->broad->store.is_active ? list_from_store(world, slot, ids, capacity)
                                                           : list_from_pairs(world, id, ids, capacity);
    return *count > capacity ? VCN_ERROR_BUFFER : VCN_OK;
}
