// A saved heightfield. Whatever loads must save the same bytes, and have a surface wherever it has no hole.
#include "fuzz/saved_input.h"

#include <stdlib.h>

enum { PROBE_COUNT = 8 };

static void probe(const vcn_heightfield *field) {
    vcn_heightfield_info info = vcn_heightfield_get_info(field);
    size_t count = 2 * (info.column_count - 1) * (info.row_count - 1);
    vcn_shape ground = vcn_shape_heightfield(field, NULL);
    for (size_t number = 0; number < count; number += count / PROBE_COUNT + 1) {
        vcn_heightfield_triangle triangle;
        if (!vcn_heightfield_get_triangle(field, (uint32_t)number, &triangle))
            continue;
        const float *corner = triangle.corners[1];
        float height;
        require(vcn_heightfield_height_at(field, corner[0], corner[2], &height, NULL) && height == corner[1]);
        vcn_shape speck = vcn_shape_ball(corner, 0);
        bool overlaps;
        require(vcn_shape_overlap(&speck, &ground, &overlaps) == VCN_OK && overlaps);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    byte_array saved = copy_repaired(data, size);
    vcn_heightfield *field;
    vcn_error error = {0};
    vcn_heightfield_options options = {.simd = chosen_simd(data, size)};
    if (is_accepted(vcn_heightfield_load(saved.bytes, size, &options, &field, &error), &error)) {
        byte_array again = {allocate_array(size, 1), 0};
        require_ok(vcn_heightfield_save(field, again.bytes, size, &again.size));
        require_round_trip(saved, again);
        probe(field);
    }
    vcn_heightfield_destroy(field);
    free(saved.bytes);
    return 0;
}
