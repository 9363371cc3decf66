// Culls the bodies of a world by their boxes, and those of a scene by their shapes as well.
#include "collision/scene/scene.h"
#include "collision/shape/hull.h"
#include "view/cull/search.h"

typedef struct body_search {
    vcni_cull_search *search;
    vcni_world_view view;
    bool has_shapes;
    vcni_culler culler;
} body_search;

static double extent_of(const vcn_box *box) {
    return vcni_size(vcni_vec_of(box->min)) + vcni_size(vcni_vec_of(box->max));
}

// A box or point of the core that reaches as far along the plane's normal as the core does.
static vcn_box foremost_part(const vcn_shape *shape, const vcn_box *core, const vcn_plane *plane) {
    vcni_vec normal = vcni_normal_of(plane);
    if (shape->kind == VCN_SHAPE_HULL && shape->hull && vcni_size(normal) > 0)
        return vcni_box_of_point(shape->hull->corners[vcni_hull_farthest(shape->hull, vcni_unit(normal))]);
    vcni_vec (*support)(vcni_vec) = vcni_kinds[shape->kind].functions->support;
    if (support) {
        const float *half = shape->half_size;
        vcni_vec unit = support((vcni_vec){normal.x * half[0], normal.y * half[1], normal.z * half[2]});
        vcni_vec point = {unit.x * half[0], unit.y * half[1], unit.z * half[2]};
        vcni_vec rounding = vcni_add(vcni_times(vcni_abs(point), 0x1p-23),
                                     (vcni_vec){FLT_TRUE_MIN, FLT_TRUE_MIN, FLT_TRUE_MIN});
        vcn_box part;
        vcni_vec_store(part.min, vcni_sub(point, rounding));
        vcni_vec_store(part.max, vcni_add(point, rounding));
        return part;
    }
    if (shape->kind != VCN_SHAPE_CAPSULE)
        return *core;
    vcni_vec axis = vcni_vec_of(shape->half_size);
    float end[3];
    vcni_vec_store(end, vcni_times(axis, vcni_dot(axis, normal) < 0 ? -1 : 1));
    return vcni_box_of_point(end);
}

static bool keeps_shape(const vcni_culler *culler, vcni_plane_set planes, const vcni_packed_shape *packed) {
    if (vcni_form_of(packed->kind) == VCNI_FORM_HALF_SPACE) // Nothing is tighter than its body's box.
        return true;
    vcn_shape shape = vcni_unpack_shape(packed);
    vcn_box core = vcni_shape_local_bounds(&shape);
    double radius = vcni_shape_radius(&shape);
    for (; planes; planes &= planes - 1) {
        vcn_plane plane =
            vcni_plane_before(&culler->units[vcni_lowest_bit(planes)], &shape.transform, extent_of(&core));
        plane.offset += radius * (1 + VCNI_CULL_SLACK);
        vcn_box part = foremost_part(&shape, &core, &plane);
        if (vcni_box_is_behind(&plane, &part))
            return false;
    }
    return true;
}

// The trees may hold a fat box, so only the body's own decides.
static void test_body(const body_search *state, uint32_t slot, vcni_plane_set planes) {
    const vcni_world_view *view = &state->view;
    if (!vcni_filter_shows_body(state->search->filter, view->world, slot))
        return;
    if (planes &&
        (!vcni_culler_keeps_box(&state->culler, planes, &view->boxes[slot]) ||
         (state->has_shapes && !keeps_shape(&state->culler, planes, vcni_visible_shape(view, slot)))))
        return;
    vcni_cull_report(state->search, vcni_view_id(view, slot));
}

static void meet_slots(void *context, const vcni_cull_queue *slots) {
    for (size_t i = 0; i < slots->count; i++)
        test_body(context, slots->refs[i], slots->planes[i]);
}

static void cull_bodies(vcni_cull_search *search, const vcn_world *world, bool has_shapes) {
    body_search state = {.search = search, .view = vcni_world_view_of(world), .has_shapes = has_shapes};
    vcni_culler_init(&state.culler, search->frustum->planes, search->frustum->plane_count);
    for (uint32_t slot = 0; !state.view.tree_count && (slot = vcni_world_next_slot(world, slot)) != VCNI_NONE;
         slot++)
        test_body(&state, slot, vcni_all_planes(&state.culler));
    const vcni_cull_kernels *kernels =
        VCNI_KERNELS_WITH_AVX512(cull_kernels, vcni_world_settings(world)->simd);
    uint64_t layers = search->filter->layers;
    vcni_cull_walk walk = {&state.culler, layers ? layers : UINT64_MAX, meet_slots, &state};
    for (size_t number = 0; number < state.view.tree_count; number++) {
        const vcni_tree *tree = &state.view.trees[number];
        if (tree->item_count)
            kernels->walk(&walk, tree->nodes.items, tree->root);
    }
}

void vcni_cull_world(vcni_cull_search *search, const void *target) {
    cull_bodies(search, target, false);
}

void vcni_cull_scene(vcni_cull_search *search, const void *target) {
    cull_bodies(search, ((const vcn_scene *)target)->world, true);
}
