// Takes two shapes into the spaces in which the kernel compares their children.
#include "collision/compound/kernels.h"
#include "collision/shape/shape.h"

// These shares of all the coordinates cover the roundings of an inverse, and those of the kernel's `float`.
static const double INVERSE_SLACK = 0x1p-28, KERNEL_SLACK = 0x1p-18;

// `extent` bounds the coordinates of the boxes that are mapped.
static void map_between(const vcn_transform *from, const vcn_transform *to, double reach, double extent,
                        vcni_near_query *query) {
    vcni_inverse inverse = vcni_transform_invert(to);
    vcni_vec columns[4];
    for (int i = 0; i < 4; i++)
        columns[i] = vcni_transform_column(from, i);
    columns[3] = vcni_sub(columns[3], vcni_transform_column(to, 3));
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < 4; i++)
            query->to_second.rows[axis][i] = (float)vcni_dot(inverse.rows[axis], columns[i]);
        query->padding[axis] =
            (float)(reach * vcni_length(inverse.rows[axis]) + (extent + 1) * 8 * FLT_TRUE_MIN);
    }
}

void vcni_find_near_children(const vcni_packed_shape *first, const vcni_packed_shape *second, double reach,
                             vcn_simd simd, vcni_near_children *receiver) {
    const vcni_packed_shape *shapes[2] = {first, second};
    vcni_near_query query;
    vcni_child plain;
    double extents[2], stretches[2];
    for (int side = 0; side < 2; side++) {
        const vcn_compound *compound =
            vcni_is_compound(shapes[side]->kind) ? vcni_packed_compound(shapes[side]) : NULL;
        query.sides[side].compound = compound;
        query.sides[side].children = compound ? compound->children : &plain;
        stretches[side] = vcni_greatest_stretch(&shapes[side]->transform);
        if (compound) {
            extents[side] = compound->magnitude;
            reach += vcni_placing_error(compound, &shapes[side]->transform);
        } else {
            plain.shape = *first;
            plain.shape.transform = (vcn_transform){{{1}, {0, 1}, {0, 0, 1}}};
            extents[side] = vcni_bound_child(&plain);
            // Two meshes are tested on vertices that were rounded in the world.
            reach += 0x1p-23 *
                     (vcni_size(vcni_transform_column(&first->transform, 3)) + 3 * stretches[0] * extents[0]);
        }
    }
    vcni_vec offset =
        vcni_sub(vcni_transform_column(&first->transform, 3), vcni_transform_column(&second->transform, 3));
    double size = vcni_size(offset) + 3 * (stretches[0] * extents[0] + stretches[1] * extents[1]) + reach;
    map_between(&first->transform, &second->transform, reach + INVERSE_SLACK * size, extents[0], &query);
    double scale = 1 / size, shifts[2][3] = {{offset.x, offset.y, offset.z}};
    for (int side = 0; side < 2; side++) {
        vcni_search_side *own = &query.sides[side];
        for (int axis = 0; axis < 3; axis++) {
            for (int i = 0; i < 3; i++)
                own->to_common.rows[axis][i] = (float)(shapes[side]->transform.rows[axis][i] * scale);
            own->to_common.rows[axis][3] = (float)(shifts[side][axis] * scale);
        }
        own->stretch = (float)(stretches[side] * scale);
    }
    query.reach = (float)(reach * scale + KERNEL_SLACK);
    VCNI_KERNELS(compound_kernels, simd)->find_near_children(&query, receiver);
}
