// Saves, loads and checks BVHs and meshes.
#include "support/bvh/saved.h"

#include <stdlib.h>

#include "base/bytes.h"
#include "bvh/hierarchy/inspect.h"
#include "mesh/create.h"
#include "support/bvh/bvh_variant.h"
#include "support/mesh/shapes.h"
#include "support/world/scene.h"

byte_array save_object(const saveable *kind, const void *object) {
    byte_array saved = {0};
    require(kind->save(object, NULL, 0, &saved.size) == VCN_ERROR_BUFFER);
    saved.bytes = allocate_array(saved.size, 1);
    require_ok(kind->save(object, saved.bytes, saved.size, &saved.size));
    return saved;
}

vcn_box *read_saved_boxes(byte_array saved, size_t *count) {
    const uint8_t *cursor = saved.bytes + 16;
    *count = (size_t)vcni_get_u64(&cursor);
    vcn_box *boxes = allocate_array(*count, sizeof *boxes);
    for (size_t i = 0; i < 6 * *count; i++)
        (i % 6 < 3 ? boxes[i / 6].min : boxes[i / 6].max)[i % 3] = vcni_get_float(&cursor);
    return boxes;
}

void repair_checksum(byte_array saved) {
    size_t word_count = saved.size / 8 - 1, in_chains = word_count - word_count % 4;
    const uint8_t *cursor = saved.bytes;
    uint64_t chains[4] = {0}, checksum = 8 * word_count;
    for (size_t i = 0; i < in_chains; i++)
        chains[i % 4] = vcni_hash_word(chains[i % 4], vcni_get_u64(&cursor));
    for (size_t i = 0; i < 4 + word_count % 4; i++)
        checksum = vcni_hash_word(checksum, i < 4 ? chains[i] : vcni_get_u64(&cursor));
    vcni_put_u64(&(uint8_t *){saved.bytes + 8 * word_count}, checksum);
}

static void *create_bvh(uint64_t seed, size_t size, const vcn_bvh_options *options) {
    scene stage = varied_scene(seed, size ? size : 1);
    vcn_box *boxes = scene_boxes(&stage, size);
    vcn_bvh *bvh;
    require_ok(vcn_bvh_create(boxes, 0, size, options, &bvh, NULL));
    free(boxes);
    return bvh;
}

static void destroy_bvh(void *bvh) {
    vcn_bvh_destroy(bvh);
}

static vcn_status save_bvh(const void *bvh, void *bytes, size_t capacity, size_t *size) {
    return vcn_bvh_save(bvh, bytes, capacity, size);
}

static vcn_status load_bvh(const void *bytes, size_t size, const vcn_bvh_options *options, void **object,
                           vcn_error *error) {
    vcn_bvh *bvh = (vcn_bvh *)object;
    vcn_status status = vcn_bvh_load(bytes, size, options, object ? &bvh : NULL, error);
    if (object)
        *object = bvh;
    return status;
}

static void require_sound_bvh(const void *bvh, byte_array saved) {
    box_array boxes;
    boxes.items = read_saved_boxes(saved, &boxes.count);
    for (size_t i = 0; i < boxes.count; i++)
        require(vcni_box_is_valid(&boxes.items[i]));
    require(!find_bvh_fault(bvh, boxes));
    free(boxes.items);
}

const saveable saveable_bvh = {"bvh-format-1.bin", create_bvh, destroy_bvh,
                               save_bvh,           load_bvh,   require_sound_bvh};

static void *create_mesh(uint64_t seed, size_t size, const vcn_bvh_options *options) {
    rng random = {seed};
    shape made =
        size ? make_shape((shape_kind)(1 + seed % (SHAPE_KIND_COUNT - 1)), size, &random) : (shape){0};
    vcn_mesh_data data = shape_data(&made);
    size_t uv_floats = 2 * (3 * made.triangle_count + made.vertex_count);
    float *uvs = allocate_array(uv_floats, sizeof *uvs);
    for (size_t i = 0; i < uv_floats; i++)
        uvs[i] = (float)i;
    data.uvs = seed % 3 ? uvs : NULL;
    data.has_corner_uvs = seed % 3 == 2;
    data.winding = seed % 2 ? VCN_WINDING_CLOCKWISE : VCN_WINDING_COUNTER_CLOCKWISE;
    vcn_mesh *mesh;
    require_ok(vcn_mesh_create(&data, options, &mesh, NULL));
    free(uvs);
    shape_free(&made);
    return mesh;
}

static void destroy_mesh(void *mesh) {
    vcn_mesh_destroy(mesh);
}

static vcn_status save_mesh(const void *mesh, void *bytes, size_t capacity, size_t *size) {
    return vcn_mesh_save(mesh, bytes, capacity, size);
}

static vcn_status load_mesh(const void *bytes, size_t size, const vcn_bvh_options *options, void **object,
                            vcn_error *error) {
    vcn_mesh *mesh = (vcn_mesh *)object;
    vcn_status status = vcn_mesh_load(bytes, size, options, object ? &mesh : NULL, error);
    if (object)
        *object = mesh;
    return status;
}

static void get_triangle_boxes(const void *mesh, size_t first, size_t count, vcn_box *boxes) {
    for (size_t i = 0; i < count; i++) {
        vcni_triangle triangle = vcni_mesh_triangle(mesh, first + i);
        boxes[i] = vcni_triangle_box(&triangle);
    }
}

static void require_sound_mesh(const void *object, byte_array saved) {
    (void)saved;
    const vcn_mesh *mesh = object;
    require_ok(vcni_mesh_check(mesh, NULL));
    require(mesh->tree.item_count == mesh->triangle_count);
    require(!vcni_hierarchy_validate(&mesh->tree, get_triangle_boxes, mesh));
}

const saveable saveable_mesh = {"mesh-format-1.bin", create_mesh, destroy_mesh,
                                save_mesh,           load_mesh,   require_sound_mesh};
