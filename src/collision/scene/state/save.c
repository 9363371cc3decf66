// Reads out a scene's content, as bytes and as a hash.
#include "collision/scene/state/format.h"

#include "base/float_guard.h"
#include "base/sort.h"
#include "collision/shape/hull.h"

const vcni_format vcni_scene_format = {"VCNSCENE", "scene", 1, VCNI_SCENE_HEADER_SIZE, vcni_wide_checksum};

typedef struct shape_writer {
    const vcn_geometry_names *names;
    uint32_t unnamed_id; // The first shape whose hull or mesh had no name, or VCN_NO_ID.
    vcn_shape_kind unnamed_kind;
} shape_writer;

// Stands in for a name in a hash.
static uint64_t fingerprint_of(const vcni_packed_shape *packed) {
    vcn_shape shape = vcni_unpack_shape(packed);
    vcn_box bounds = vcni_shape_local_bounds(&shape);
    uint64_t hash = vcni_kinds[shape.kind].functions->part_count(vcni_packed_address(packed));
    for (int axis = 0; axis < 3; axis++)
        hash = vcni_hash_word(hash, (uint64_t)vcni_float_bits(bounds.min[axis]) << 32 |
                                        vcni_float_bits(bounds.max[axis]));
    return hash;
}

static uint64_t name_of(shape_writer *writer, uint32_t id, const vcni_packed_shape *shape) {
    const vcn_geometry_names *names = writer->names;
    uint64_t name = 0;
    if (names && names->name && names->name(names->context, shape->kind, vcni_packed_address(shape), &name))
        return name;
    if (writer->unnamed_id == VCN_NO_ID) {
        writer->unnamed_id = id;
        writer->unnamed_kind = shape->kind;
    }
    return fingerprint_of(shape);
}

static void put_shape(void *context, uint32_t id, const void *payload, uint8_t *bytes) {
    const vcni_packed_shape *shape = payload;
    vcni_put_words(&bytes, &shape->transform, 12);
    vcni_put_u32(&bytes, shape->kind);
    vcni_put_u32(&bytes, shape->flags);
    vcni_put_u32(&bytes, vcni_float_bits(shape->radius));
    if (!vcni_has_address(shape->kind)) {
        vcni_put_words(&bytes, shape->half_size, 3);
    } else {
        vcni_put_u32(&bytes, 0);
        vcni_put_u64(&bytes, name_of(context, id, shape));
    }
}

static vcni_payload_codec codec_of(shape_writer *writer) {
    return (vcni_payload_codec){&vcni_scene_format, VCNI_SHAPE_SIZE, writer, put_shape, NULL};
}

// What the narrow phase remembers of a pair.
typedef struct pair_entry {
    vcn_pair pair;
    float slack;
    const vcn_manifold *manifolds;
    size_t count;
} pair_entry;

typedef void entry_visitor(void *context, const pair_entry *entry);

// First the pairs that the last update asked about, and then those that rest, each in ascending order.
static void visit_entries(const vcn_scene *scene, entry_visitor *visit, void *context) {
    const vcni_narrow_phase *narrow = &scene->narrow;
    for (size_t i = 0; i < narrow->records.count; i++) {
        const vcni_pair_record *record = &narrow->records.items[i];
        size_t count = record[1].first - record->first;
        visit(context, &(pair_entry){record->pair, record->slack,
                                     count ? narrow->manifolds.items + record->first : NULL, count});
    }
    vcn_pairs pairs = narrow->resting.pair_count ? vcn_scene_pairs(scene) : (vcn_pairs){0};
    for (size_t i = 0; i < pairs.count; i++) {
        const vcni_resting_pair *resting = vcni_resting_find(&narrow->resting, pairs.items[i]);
        if (resting)
            visit(context, &(pair_entry){resting->pair, 0, narrow->resting.pool.items + resting->first,
                                         resting->count});
    }
}

static void measure_entry(void *context, const pair_entry *entry) {
    size_t *size = context;
    *size += VCNI_ENTRY_SIZE;
    for (size_t i = 0; i < entry->count; i++)
        *size += VCNI_MANIFOLD_SIZE + (size_t)entry->manifolds[i].point_count * VCNI_POINT_SIZE;
}

static void put_entry(void *context, const pair_entry *entry) {
    uint8_t **cursor = context;
    vcni_put_u32(cursor, entry->pair.a);
    vcni_put_u32(cursor, entry->pair.b);
    vcni_put_u32(cursor, vcni_float_bits(entry->slack));
    vcni_put_u32(cursor, (uint32_t)entry->count);
    for (size_t i = 0; i < entry->count; i++) {
        const vcn_manifold *manifold = &entry->manifolds[i];
        vcni_put_words(cursor, manifold->normal, 3);
        vcni_put_u32(cursor, manifold->point_count);
        vcni_put_words(cursor, manifold->children, 2);
        vcni_put_words(cursor, manifold->triangles, 2);
        vcni_put_words(cursor, manifold->points, (size_t)manifold->point_count * VCNI_POINT_SIZE / 4);
    }
}

// `scratch` has room for two ids for each shape.
static void put_exclusions(uint8_t **cursor, const vcni_exclusions *set, uint32_t *scratch) {
    const vcni_map *map = &set->first_partners;
    size_t count = 0;
    for (size_t i = 0; i < map->entries.count; i++)
        if (map->entries.items[i].key != VCNI_NONE)
            scratch[count++] = map->entries.items[i].key;
    vcni_sort_ids(scratch, count);
    uint32_t *partners = scratch + count;
    for (size_t i = 0; i < count; i++) {
        uint32_t id = scratch[i];
        size_t higher = 0;
        for (uint32_t partner = VCNI_NONE; (partner = vcni_exclusions_next(set, id, partner)) != VCNI_NONE;)
            if (partner > id)
                partners[higher++] = partner;
        vcni_sort_ids(partners, higher);
        for (size_t j = 0; j < higher; j++) {
            vcni_put_u32(cursor, id);
            vcni_put_u32(cursor, partners[j]);
        }
    }
}

// Counts the flushed shapes that can make a difference to the next update, and lists their ids if asked.
static size_t list_flushed(const vcni_narrow_phase *narrow, uint32_t *ids) {
    size_t count = 0;
    for (size_t i = 0; i < narrow->movers.flushed.count; i++) {
        const vcni_flushed_shape *flushed = &narrow->movers.flushed.items[i];
        if (!vcni_shape_lasts(narrow->bodies, flushed->id) ||
            vcni_are_same_shape(&flushed->shape, vcni_shape_of(narrow, flushed->id)))
            continue;
        if (ids)
            ids[count] = flushed->id;
        count++;
    }
    return count;
}

static void put_flushed(uint8_t **cursor, const vcni_narrow_phase *narrow, shape_writer *writer,
                        uint32_t *scratch) {
    size_t count = list_flushed(narrow, scratch);
    vcni_sort_ids(scratch, count);
    for (size_t i = 0; i < count; i++, *cursor += VCNI_SHAPE_SIZE) {
        const vcni_movers *movers = &narrow->movers;
        vcni_packed_shape shape =
            movers->flushed.items[vcni_map_get(&movers->flushed_by_id, scratch[i])].shape;
        // The mesh may be gone, and an update reads only where it was.
        bool is_forgotten = shape.radius < 0 || !vcni_can_be_carried(shape.kind);
        if (is_forgotten)
            shape = (vcni_packed_shape){.transform = shape.transform};
        vcni_put_u32(cursor, scratch[i]);
        vcni_put_u32(cursor, is_forgotten ? VCNI_SAVED_FORGOTTEN : 0);
        put_shape(writer, scratch[i], &shape, *cursor);
    }
}

static void put_options(uint8_t **cursor, const vcn_scene *scene) {
    vcni_put_u32(cursor, vcni_float_bits(scene->margin));
    vcni_put_u32(cursor, scene->narrow.collider.wants_points ? VCNI_SAVED_KEEPS_MANIFOLDS : 0);
}

vcn_status vcn_scene_save(const vcn_scene *scene, const vcn_geometry_names *names, void *bytes,
                          size_t capacity, size_t *size, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_scene_save(scene, names, bytes, capacity, size, error));
    if (size)
        *size = 0;
    if (!scene || !size || (!bytes && capacity))
        return vcni_fail_null(error, !scene ? "scene" : !size ? "size" : "bytes");
    if (vcni_check_names(names, error) != VCN_OK)
        return VCN_ERROR_ARGUMENT;
    const vcni_narrow_phase *narrow = &scene->narrow;
    shape_writer writer = {names, VCN_NO_ID, VCN_SHAPE_HULL};
    vcni_payload_codec codec = codec_of(&writer);
    size_t flushed_count = list_flushed(narrow, NULL);
    size_t world_start = VCNI_SCENE_HEADER_SIZE + scene->exclusions.count * VCNI_EXCLUSION_SIZE +
                         flushed_count * VCNI_FLUSHED_SIZE;
    size_t world_size = vcni_world_content_size(scene->world, &codec);
    size_t content_size = world_start + world_size;
    visit_entries(scene, measure_entry, &content_size);
    uint8_t *cursor;
    if (vcni_frame_begin(&vcni_scene_format, content_size, bytes, capacity, size, &cursor) != VCN_OK)
        return vcni_fail(error, VCN_ERROR_BUFFER, 0, "The scene takes %zu bytes, and there is room for %zu.",
                         *size, capacity);

    // Ids are sorted where the shapes are yet to be written.
    uint8_t *unused = cursor + world_start + sizeof(uint32_t);
    uint32_t *scratch = (void *)(unused - (uintptr_t)unused % sizeof(uint32_t));
    put_options(&cursor, scene);
    vcni_put_u64(&cursor, scene->exclusions.count);
    vcni_put_u64(&cursor, flushed_count);
    vcni_put_u64(&cursor, world_size);
    vcni_put_u64(&cursor, narrow->records.count);
    vcni_put_u64(&cursor, narrow->resting.pair_count);
    put_exclusions(&cursor, &scene->exclusions, scratch);
    put_flushed(&cursor, narrow, &writer, scratch);
    vcni_world_put_content(scene->world, &codec, cursor);
    cursor += world_size;
    visit_entries(scene, put_entry, &cursor);
    if (writer.unnamed_id != VCN_NO_ID)
        return vcni_fail(error, VCN_ERROR_ID, 0, "The %s of shape %lu has no name; `names` must give it one.",
                         vcni_kinds[writer.unnamed_kind].name, (unsigned long)writer.unnamed_id);
    vcni_frame_seal(&vcni_scene_format, bytes, *size);
    return VCN_OK;
}

static void hash_entry(void *context, const pair_entry *entry) {
    uint64_t *hash = context;
    uint8_t bytes[VCNI_ENTRY_SIZE + VCN_MAX_MANIFOLDS * (VCNI_MANIFOLD_SIZE + 4 * VCNI_POINT_SIZE)];
    uint8_t *cursor = bytes;
    put_entry(&cursor, entry);
    *hash = vcni_hash_word(*hash, vcni_wide_checksum(bytes, (size_t)(cursor - bytes)));
}

uint64_t vcn_scene_hash(const vcn_scene *scene, const vcn_geometry_names *names) {
    VCNI_GUARD_FLOATS(uint64_t, vcn_scene_hash(scene, names));
    if (!scene)
        return 0;
    shape_writer writer = {names, VCN_NO_ID, VCN_SHAPE_HULL};
    vcni_payload_codec codec = codec_of(&writer);
    uint8_t options[8];
    put_options(&(uint8_t *){options}, scene);
    uint64_t hash =
        vcni_hash_word(vcni_world_hash_content(scene->world, &codec), vcni_checksum(options, sizeof options));

    // These are summed, as their places depend on the order in which they came. An empty entry adds 0.
    uint64_t excluded = 0;
    for (size_t i = 0; i < scene->exclusions.keys.count; i++)
        excluded += vcni_mix(scene->exclusions.keys.items[i]);
    hash = vcni_hash_word(vcni_hash_word(hash, excluded), scene->narrow.records.count);
    visit_entries(scene, hash_entry, &hash);
    return hash;
}
