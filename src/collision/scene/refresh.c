// Tells a scene of an edit to a heightfield, so that the next update tests only the shapes near it again.
#include "base/float_guard.h"
#include "collision/heightfield/heightfield.h"
#include "collision/scene/queries.h"

// In the scene's space, around the cells at any height that the heightfield reaches.
static vcn_box box_around(const vcn_shape *shape, vcni_cell_span cells, float margin) {
    const vcni_grid *grid = &shape->heightfield->grid;
    vcn_box local = shape->heightfield->surface.tree.bounds, box;
    for (int side = 0; side < 2; side++) {
        local.min[side ? 2 : 0] = vcni_grid_place(grid, side, cells.first[side]);
        local.max[side ? 2 : 0] = vcni_grid_place(grid, side, cells.end[side]);
    }
    for (int axis = 0; axis < 3; axis++) {
        const float *row = shape->transform.rows[axis];
        double low = row[3], high = row[3], magnitude = fabsf(row[3]) + margin;
        for (int i = 0; i < 3; i++) {
            double from = (double)row[i] * local.min[i], to = (double)row[i] * local.max[i];
            low += vcni_lesser(from, to);
            high += vcni_greater(from, to);
            magnitude += fabs(from) + fabs(to);
        }
        double room = margin + 0x1p-20 * magnitude + FLT_TRUE_MIN;
        box.min[axis] = (float)(low - room);
        box.max[axis] = (float)(high + room);
    }
    return box;
}

typedef struct waking {
    vcni_shape_visit visit;
    vcn_world *world;
} waking;

// Static shapes are left alone, as is the heightfield itself, which is static here.
static float wake(vcni_shape_visit *visit, vcn_hit box, const vcn_shape *shape) {
    (void)shape;
    vcn_world *world = ((waking *)visit)->world;
    vcn_body_options options;
    if (vcn_world_get_body(world, box.id, NULL, &options) == VCN_OK && !options.is_static)
        vcni_world_touch(world, box.id);
    return 0;
}

// A pair that is apart has the old gap as its slack, which may reach into the region from anywhere.
static void forget_slacks(vcni_narrow_phase *narrow, uint32_t id) {
    for (size_t i = 0; i < narrow->records.count; i++) {
        vcni_pair_record *record = &narrow->records.items[i];
        if (record->pair.a == id || record->pair.b == id)
            record->slack = 0;
    }
}

// Whether the scene's box for a static shape is still that of the shape.
static bool can_stay(const vcn_scene *scene, uint32_t id, vcni_packed_shape shape) {
    vcn_box held, fresh;
    vcn_body_options options;
    vcn_world_get_body(scene->world, id, &held, &options);
    vcni_scene_shape_kernels(scene)->bound((void *[]){&shape}, 1, scene->margin, (vcn_box *[]){&fresh});
    return options.is_static && vcni_box_contains(&held, &fresh) && vcni_box_contains(&fresh, &held);
}

vcn_status vcn_scene_refresh_heightfield(vcn_scene *scene, uint32_t id, const vcn_heightfield_region *region,
                                         vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_scene_refresh_heightfield(scene, id, region, error));
    if (!scene)
        return vcni_fail_null(error, "scene");
    const vcni_packed_shape *packed = vcni_world_latest_payload(scene->world, id);
    if (!packed)
        return vcni_fail(error, VCN_ERROR_ID, 0, "Id %lu is not in the scene.", (unsigned long)id);
    if (packed->kind != VCN_SHAPE_HEIGHTFIELD)
        return vcni_fail(error, VCN_ERROR_ARGUMENT, 0, "Shape %lu is a %s, not a heightfield.%s",
                         (unsigned long)id, vcni_kinds[packed->kind].name,
                         packed->kind == VCN_SHAPE_COMPOUND
                             ? " After editing a child, call vcn_compound_refit and vcn_scene_move."
                             : "");
    vcn_shape shape = vcni_unpack_shape(packed);
    vcni_cell_span span;
    if (vcni_span_of_region(&shape.heightfield->grid, region, true, &span, error))
        return VCN_ERROR_ARGUMENT;
    if (vcni_span_is_empty(span))
        return VCN_OK;
    const char *fault;
    if (vcni_shape_check(&shape, &fault) != VCN_OK || !can_stay(scene, id, *packed))
        return vcn_scene_move(scene, &id, &shape.transform, 1, error);

    forget_slacks(&scene->narrow, id);
    vcn_box_cast range = {
        .box = box_around(&shape, vcni_cells_around(&shape.heightfield->grid, span), scene->margin)};
    waking near = {{.meet = wake}, scene->world};
    vcni_visit_shapes((vcni_scene_query){scene, &vcni_no_filter, 0}, VCNI_SHAPE_BOX, &range, &near.visit);
    return VCN_OK;
}
