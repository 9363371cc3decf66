#include "support/collision/compound_sample.h"

#include <math.h>

enum { FIELD_ROW = 4, FIELD_TRIANGLES = 2 * (FIELD_ROW - 1) * (FIELD_ROW - 1) };

vcn_transform draw_frame(rng *random) {
    float scale = random_one_in(random, 2) ? 1 : ldexpf(1, (int)random_below(random, 91) - 50);
    float offset = random_one_in(random, 4) ? 3000 * scale : 0;
    return vcn_transform_make((float[3]){offset, -offset, offset}, NULL, (float[3]){scale, scale, scale});
}

static vcn_heightfield *draw_heightfield(rng *random) {
    float heights[FIELD_ROW * FIELD_ROW];
    for (size_t i = 0; i < COUNT_OF(heights); i++)
        heights[i] = (float)random_between(random, -0.5, 0.5);
    vcn_heightfield *heightfield;
    require_ok(vcn_heightfield_create(&(vcn_heightfield_data){.column_count = FIELD_ROW,
                                                              .row_count = FIELD_ROW,
                                                              .cell_size = {0.5F, 0.75F},
                                                              .heights = heights},
                                      NULL, &heightfield, NULL));
    return heightfield;
}

static uint32_t parts_of(const vcn_shape *child) {
    if (child->kind == VCN_SHAPE_MESH)
        return (uint32_t)vcn_mesh_get_data(child->mesh).triangle_count;
    return child->kind == VCN_SHAPE_HEIGHTFIELD ? FIELD_TRIANGLES : 1;
}

static vcn_shape draw_child(compound_sample *sample, shape_store *store, transform_kind placing,
                            bool has_surfaces, rng *random) {
    if (has_surfaces && random_one_in(random, 8)) {
        sample->heightfield = sample->heightfield ? sample->heightfield : draw_heightfield(random);
        vcn_transform place = draw_transform(placing, 2, random);
        return vcn_shape_heightfield(sample->heightfield, &place);
    }
    if (random_one_in(random, 6)) {
        vcn_transform place = draw_transform(placing, 2, random);
        return (random_one_in(random, 2) ? vcn_shape_cylinder : vcn_shape_cone)(0.5F, 0.75F, &place);
    }
    return (has_surfaces ? draw_any_placed : draw_convex)(store, placing, 2, random);
}

compound_sample draw_compound(shape_store *store, size_t most, bool has_surfaces, const vcn_transform *frame,
                              rng *random) {
    compound_sample sample = {.count = 1 + random_below(random, most)};
    transform_kind placing = (transform_kind)random_below(random, TRANSFORM_KIND_COUNT);
    uint32_t part_count = 0;
    for (size_t i = 0; i < sample.count; i++) {
        transform_kind own = placing == TRANSFORM_LATTICE
                                 ? placing
                                 : (transform_kind)random_below(random, TRANSFORM_KIND_COUNT);
        sample.children[i] = draw_child(&sample, store, own, has_surfaces, random);
        sample.children[i].radius = placing >= TRANSFORM_UNEVEN ? 0 : sample.children[i].radius;
        sample.first_parts[i] = part_count;
        part_count += parts_of(&sample.children[i]);
    }
    sample.compound = create_compound(sample.children, sample.count);
    vcn_transform place = draw_transform(placing, 3, random);
    place = vcn_transform_combine(frame, &place);
    sample.whole = vcn_shape_compound(sample.compound, &place);
    for (size_t i = 0; i < sample.count; i++)
        sample.children[i].transform = vcn_transform_combine(&place, &sample.children[i].transform);
    return sample;
}

compound_sample draw_plain_sample(shape_store *store, bool has_surfaces, const vcn_transform *frame,
                                  rng *random) {
    transform_kind placing = (transform_kind)random_below(random, TRANSFORM_KIND_COUNT);
    vcn_shape plain = (has_surfaces ? draw_any_placed : draw_convex)(store, placing, 3, random);
    if (has_surfaces && random_one_in(random, 4))
        plain = vcn_shape_plane(&plain.transform);
    plain.transform = vcn_transform_combine(frame, &plain.transform);
    return (compound_sample){.whole = plain, .count = 1, .children = {plain}};
}

void compound_sample_free(const compound_sample *sample) {
    vcn_compound_destroy(sample->compound);
    vcn_heightfield_destroy(sample->heightfield);
}

uint32_t part_in(const compound_sample *sample, uint32_t child, uint32_t triangle) {
    if (!sample->compound)
        return triangle;
    uint32_t part = sample->first_parts[child] + (triangle == VCN_NO_ID ? 0 : triangle);
    vcn_compound_part found = vcn_compound_find_part(sample->compound, part);
    require(found.child == child && found.triangle == triangle);
    return part;
}

vcn_compound *create_compound(const vcn_shape *shapes, size_t count) {
    vcn_compound *compound;
    vcn_error error;
    if (vcn_compound_create(shapes, count, NULL, &compound, &error) != VCN_OK)
        fail_test("%s", error.message);
    return compound;
}

vcn_shape box_at(float x, float y, float z, float half_x, float half_y, float half_z) {
    vcn_transform place = vcn_transform_make((float[3]){x, y, z}, NULL, NULL);
    return vcn_shape_box((float[3]){half_x, half_y, half_z}, &place);
}

vcn_shape *make_tiles(size_t across, float width) {
    vcn_shape *tiles = allocate_array(across * across, sizeof *tiles);
    float first = -width * (float)(across - 1) / 2;
    for (size_t row = 0; row < across; row++)
        for (size_t column = 0; column < across; column++)
            tiles[row * across + column] = box_at(first + width * (float)column, -0.25F,
                                                  first + width * (float)row, width / 2, 0.25F, width / 2);
    return tiles;
}
