// Finds the parts of a flat mesh near a shape, and gathers their contacts into manifolds.
#include "collision/planar/ground.h"

void vcni_begin_parts(vcni_part_cursor *cursor, const vcni_ground *ground, uint32_t target,
                      const vcni_convex *around) {
    const vcn_transform *transform = &ground->targets[target]->transform;
    vcni_inverse inverse = vcni_transform_invert(transform);
    vcni_vec offset = vcni_sub(around->origin, vcni_transform_column(transform, 3));
    cursor->ground = ground;
    cursor->mesh = vcni_packed_mesh(ground->targets[target]);
    cursor->next = 0;
    cursor->count = cursor->used = 0;
    for (int axis = 0; axis < 3; axis++) {
        vcni_vec row = inverse.rows[axis];
        double low = vcni_dot(row, vcni_add(offset, vcni_convex_support(around, vcni_times(row, -1))));
        double high = vcni_dot(row, vcni_add(offset, vcni_convex_support(around, row)));
        double reach = around->radius * vcni_length(row) + 0x1p-22 * (fabs(low) + fabs(high)) + FLT_TRUE_MIN;
        cursor->box.min[axis] = (float)vcni_greater(low - reach, -FLT_MAX);
        cursor->box.max[axis] = (float)vcni_lesser(high + reach, FLT_MAX);
    }
}

bool vcni_next_part(vcni_part_cursor *cursor, uint32_t *triangle) {
    const vcni_ground *ground = cursor->ground;
    for (;;) {
        while (cursor->used < cursor->count) {
            *triangle = cursor->ids[cursor->used++];
            if (!ground->filter || vcni_accepts_triangle(ground->filter, *triangle))
                return true;
        }
        if (cursor->next == VCNI_NONE)
            return false;
        cursor->used = 0;
        cursor->count = ground->collider->kernels->gather_triangles(
            cursor->mesh, &cursor->box, cursor->next, cursor->ids,
            sizeof cursor->ids / sizeof *cursor->ids - 16, &cursor->next);
    }
}

// Where there are too many normals, the least deep gives way.
void vcni_add_to_rows(vcni_contact_rows *rows, const vcni_ground *ground, vcni_flat_contact contact,
                      vcni_vec tangent) {
    vcni_contact_row *shallowest = rows->items;
    for (vcni_contact_row *row = rows->items; row < rows->items + rows->count; row++) {
        shallowest = row->deepest.distance > shallowest->deepest.distance ? row : shallowest;
        if (vcni_dot(row->deepest.normal, contact.normal) < VCNI_SAME_NORMAL)
            continue;
        for (int end = 0; end < 2; end++)
            if (vcni_dot(vcni_sub(contact.point, row->ends[end].point), row->tangent) * (end ? 1 : -1) > 0)
                row->ends[end] = contact;
        if (contact.distance < row->deepest.distance - 0x1p-16 * ground->size)
            row->deepest = contact;
        return;
    }
    vcni_contact_row row = {tangent, {contact, contact}, contact};
    if (rows->count < VCN_MAX_MANIFOLDS)
        rows->items[rows->count++] = row;
    else if (contact.distance < shallowest->deepest.distance)
        *shallowest = row;
}

void vcni_give_rows(vcni_contact_rows *rows, vcni_ground *ground, uint32_t target) {
    for (vcni_contact_row *row = rows->items; row < rows->items + rows->count; row++) {
        vcni_flat_contact *ends = row->ends;
        bool has_two =
            ground->convex.core != VCNI_CORE_POINT &&
            vcni_dot(vcni_sub(ends[1].point, ends[0].point), row->tangent) > 0x1p-10 * ground->size;
        vcni_flat_contact *deeper = &ends[has_two && ends[1].distance < ends[0].distance];
        if (has_two)
            deeper->distance = vcni_lesser(deeper->distance, row->deepest.distance);
        else
            *deeper = row->deepest;
        vcni_ground_manifold made = {.manifold.point_count = 1U + has_two, .target = target};
        vcni_vec_store(made.manifold.normal, row->deepest.normal);
        for (uint32_t i = 0; i < made.manifold.point_count; i++) {
            vcni_vec_store(made.manifold.points[i], ends[i].point);
            made.manifold.points[i][3] = 0 - (float)vcni_lesser(ends[i].distance, ground->collider->margin);
            made.manifold.features[i] = ends[i].feature + (i && ends[0].feature == ends[1].feature);
            made.triangles[i] = ends[i].triangle;
        }
        ground->take(ground, &made);
    }
    rows->count = 0;
}
