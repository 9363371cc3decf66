// Finds the bodies that a query reaches: the trees propose, and the exact box and the filter decide.
#include "world/world.h"

static void report(vcni_item_visit *visit, const vcn_world *world, uint32_t slot, float distance) {
    if (vcni_filter_shows_body(visit->query->filter, world, slot))
        vcni_visit_report(visit, vcni_id_of(&world->bodies, slot), distance);
}

static void test_body(vcni_item_visit *visit, const vcn_world *world, uint32_t slot) {
    float distance;
    if (vcni_visit_reaches(visit, &world->bodies.boxes[slot], &distance))
        report(visit, world, slot, distance);
}

static void test_leaf(vcni_visit *nodes, const vcni_node *leaf, unsigned lanes) {
    vcni_item_visit *visit = (vcni_item_visit *)nodes;
    const vcn_world *world = visit->query->target.owner;
    bool may_be_fat = world->broad && world->broad->proxies.fat_count;
    for (; lanes; lanes &= lanes - 1) {
        unsigned lane = vcni_lowest_bit(lanes);
        uint32_t slot = leaf->refs[lane];
        float distance;
        if (may_be_fat && vcni_proxy_is(&world->broad->proxies, VCNI_FAT, slot))
            test_body(visit, world, slot);
        else if (vcni_visit_reaches_lane(visit, leaf, lane, &distance))
            report(visit, world, slot, distance);
    }
}

static void visit_bodies(vcni_item_visit *visit) {
    const vcn_world *world = visit->query->target.owner;
    vcni_world_view view = vcni_world_view_of(world);
    visit->nodes.layers = visit->query->filter->layers ? visit->query->filter->layers : UINT64_MAX;
    visit->nodes.leaf = test_leaf;
    for (uint32_t slot = 0; !view.tree_count && (slot = vcni_world_next_slot(world, slot)) != VCNI_NONE;
         slot++)
        test_body(visit, world, slot);
    for (const vcni_tree *tree = view.trees; tree < view.trees + view.tree_count; tree++)
        if (tree->item_count)
            vcni_visit_tree(visit, world->settings.bvh, tree->nodes.items, tree->root);
}

static size_t get_bulk(const void *owner, vcn_box *bulk) {
    const vcn_world *world = owner;
    if (!world->broad)
        return 0;
    // A batch asks this before its jobs begin, which then need not wait for one of them to pack.
    vcni_forest_pack(&world->broad->forest);
    const vcni_scale *scales = world->broad->forest.state.scales;
    const vcni_scale *larger = &scales[scales[1].body_count > scales[0].body_count];
    *bulk = larger->bulk;
    return larger->body_count;
}

static const vcn_box *find_box(const void *owner, uint32_t id) {
    const vcn_world *world = owner;
    uint32_t slot = vcni_find_slot_with(&world->bodies, id, VCNI_VISIBLE);
    return slot == VCNI_NONE ? NULL : &world->bodies.boxes[slot];
}

const vcni_target_type vcni_world_target = {
    "world", visit_bodies, get_bulk, find_box,
    "names a body that the world did not hold at the last update or flush"};
