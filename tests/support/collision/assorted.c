#include "support/collision/assorted.h"

#include "support/test.h"

void assortment_free(assortment *owner) {
    for (size_t i = 0; i < owner->compound_count; i++)
        vcn_compound_destroy(owner->compounds[i]);
    for (size_t i = 0; i < owner->heightfield_count; i++)
        vcn_heightfield_destroy(owner->heightfields[i]);
    shape_store_free(&owner->store);
}

static vcn_shape draw_hills(assortment *owner, const vcn_transform *transform, rng *random) {
    float heights[7 * 6];
    bool holes[6 * 5];
    for (size_t i = 0; i < COUNT_OF(heights); i++)
        heights[i] = (float)random_between(random, -0.3, 0.3);
    for (size_t i = 0; i < COUNT_OF(holes); i++)
        holes[i] = random_one_in(random, 9);
    vcn_heightfield_data data = {
        .column_count = 7, .row_count = 6, .cell_size = {0.4F, 0.5F}, .heights = heights, .holes = holes};
    require(owner->heightfield_count < ASSORTMENT_SIZE);
    vcn_heightfield **made = &owner->heightfields[owner->heightfield_count++];
    require_ok(vcn_heightfield_create(&data, NULL, made, NULL));
    return vcn_shape_heightfield(*made, transform);
}

static vcn_shape draw_group(assortment *owner, const vcn_transform *transform, bool allows_radius,
                            rng *random) {
    vcn_shape children[4];
    for (size_t i = 0; i < COUNT_OF(children); i++) {
        children[i] = random_one_in(random, 6)
                          ? draw_placed(&owner->store, VCN_SHAPE_MESH, TRANSFORM_RIGID, 1, random)
                          : draw_convex(&owner->store, TRANSFORM_RIGID, 1, random);
        children[i].radius = allows_radius ? children[i].radius : 0;
    }
    require(owner->compound_count < ASSORTMENT_SIZE);
    vcn_compound **made = &owner->compounds[owner->compound_count++];
    require_ok(vcn_compound_create(children, COUNT_OF(children), NULL, made, NULL));
    return vcn_shape_compound(*made, transform);
}

vcn_shape draw_assorted(assortment *owner, transform_kind placing, double reach, rng *random) {
    size_t choice = random_below(random, 12);
    if (choice < 5)
        return draw_convex(&owner->store, placing, reach, random);
    if (choice < 8)
        return draw_placed(&owner->store, VCN_SHAPE_MESH, placing, reach, random);
    vcn_transform transform = draw_transform(placing, reach, random);
    if (choice >= 10)
        return (choice == 10 ? vcn_shape_cylinder : vcn_shape_cone)((float)random_between(random, 0.05, 1),
                                                                    0.7F, &transform);
    return choice == 8 ? draw_hills(owner, &transform, random)
                       : draw_group(owner, &transform, placing < TRANSFORM_UNEVEN, random);
}

void add_sheet(shape *made, const double corner[3], const double u[3], const double v[3], int cells) {
    uint32_t row = (uint32_t)cells + 1;
    for (int j = 0; j <= cells; j++) {
        for (int i = 0; i <= cells; i++) {
            double at[3];
            for (int axis = 0; axis < 3; axis++)
                at[axis] = corner[axis] + (u[axis] * i + v[axis] * j) / cells;
            uint32_t last = shape_add_vertex(made, at[0], at[1], at[2]);
            if (i > 0 && j > 0) {
                shape_add_triangle(made, last - row - 1, last - row, last);
                shape_add_triangle(made, last - row - 1, last, last - 1);
            }
        }
    }
}

vcn_shape mesh_of(assortment *owner, shape *made) {
    vcn_shape placed = vcn_shape_mesh(store_mesh(&owner->store, made), NULL);
    shape_free(made);
    return placed;
}

vcn_shape mesh_box(assortment *owner, const float half_size[3], int cells, const float center[3]) {
    shape made = {0};
    for (int face = 0; face < 6; face++) {
        int axis = face % 3;
        double corner[3] = {-half_size[0], -half_size[1], -half_size[2]};
        double sides[2][3] = {{0}};
        corner[axis] *= face < 3 ? 1 : -1;
        for (int i = 0; i < 2; i++)
            sides[i][(axis + 1 + i) % 3] = 2.0 * half_size[(axis + 1 + i) % 3];
        add_sheet(&made, corner, sides[face < 3], sides[face >= 3], cells);
    }
    return moved_by(mesh_of(owner, &made), center[0], center[1], center[2]);
}

vcn_shape mesh_floor(assortment *owner, double half_size, int cells) {
    shape made = {0};
    add_sheet(&made, (double[]){-half_size, 0, -half_size}, (double[]){0, 0, 2 * half_size},
              (double[]){2 * half_size, 0, 0}, cells);
    return mesh_of(owner, &made);
}

vcn_shape moved_by(vcn_shape placed, double x, double y, double z) {
    const double shift[3] = {x, y, z};
    for (int axis = 0; axis < 3; axis++)
        placed.transform.rows[axis][3] = (float)(placed.transform.rows[axis][3] + shift[axis]);
    return placed;
}
