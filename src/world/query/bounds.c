// The box around all the bodies that queries see.
#include "world/world.h"

#include "base/float_guard.h"

// The trees' boxes may be fat, so each that reaches out of the bounds so far is opened.
static void include_bodies(vcn_box *all, const vcni_world_view *view, const vcni_node *nodes,
                           uint32_t index) {
    const vcni_node *node = &nodes[index];
    for (unsigned lane = 0; lane < node->count; lane++) {
        vcn_box box = vcni_lane_box(node, lane);
        if (vcni_box_contains(all, &box))
            continue;
        if (node->height)
            include_bodies(all, view, nodes, node->refs[lane]);
        else
            vcni_box_include(all, &view->boxes[node->refs[lane]]);
    }
}

bool vcn_world_bounds(const vcn_world *world, vcn_box *bounds) {
    VCNI_GUARD_FLOATS(bool, vcn_world_bounds(world, bounds));
    if (!world || !bounds)
        return false;
    vcni_world_view view = vcni_world_view_of(world);
    vcn_box all = VCNI_EMPTY_BOX;
    for (uint32_t slot = 0; !view.tree_count && (slot = vcni_world_next_slot(world, slot)) != VCNI_NONE;
         slot++)
        vcni_box_include(&all, &view.boxes[slot]);
    // The static trees come last, and their boxes are exact.
    for (size_t number = view.tree_count; number-- > 0;) {
        const vcni_tree *tree = &view.trees[number];
        if (tree->item_count == 0)
            continue;
        vcn_box root = world->settings.bvh->bounds(&tree->nodes.items[tree->root]);
        if (world->broad && world->broad->proxies.fat_count && !vcni_tree_is_static(number))
            include_bodies(&all, &view, tree->nodes.items, tree->root);
        else
            vcni_box_include(&all, &root);
    }
    return vcni_box_export(&all, bounds);
}
