// Loads saved bytes into a new scene: first its world, and then all that refers to the world's bodies.
#include "collision/scene/state/format.h"

#include "base/float_guard.h"

typedef struct loader {
    const vcn_geometry_names *names;
    vcn_scene *scene;
    vcn_error *error;
    const uint8_t *exclusions, *flushed;
    size_t exclusion_count, flushed_count, asked_count, resting_count;
    vcni_reader world, entries;
} loader;

static vcn_status fail_damaged(const loader *load, size_t index, const char *cause) {
    return vcni_fail_damaged(load->error, &vcni_scene_format, index, cause);
}

static vcn_status read_header(loader *load, vcni_reader content, vcn_scene_options *options) {
    options->margin = vcni_get_float(&content.cursor);
    uint32_t flags = vcni_get_u32(&content.cursor);
    options->keeps_manifolds = flags == VCNI_SAVED_KEEPS_MANIFOLDS;
    uint64_t exclusion_count = vcni_get_u64(&content.cursor);
    uint64_t flushed_count = vcni_get_u64(&content.cursor);
    uint64_t world_size = vcni_get_u64(&content.cursor);
    uint64_t asked_count = vcni_get_u64(&content.cursor);
    uint64_t resting_count = vcni_get_u64(&content.cursor);
    if (!(options->margin >= 0 && options->margin <= VCN_MAX_COORDINATE) ||
        (!options->keeps_manifolds && (flags | flushed_count | asked_count | resting_count)))
        return fail_damaged(load, 0, "its options are invalid");
    load->exclusions = vcni_take(&content, exclusion_count, VCNI_EXCLUSION_SIZE);
    load->flushed = vcni_take(&content, flushed_count, VCNI_FLUSHED_SIZE);
    load->world.cursor = vcni_take(&content, world_size, 1);
    load->world.end = content.cursor;
    load->entries = content;
    if (!load->exclusions || !load->flushed || !load->world.cursor ||
        !vcni_take(&content, asked_count, VCNI_ENTRY_SIZE) ||
        !vcni_take(&content, resting_count, VCNI_ENTRY_SIZE))
        return fail_damaged(load, 0, "it counts more than it holds");
    load->exclusion_count = (size_t)exclusion_count;
    load->flushed_count = (size_t)flushed_count;
    load->asked_count = (size_t)asked_count;
    load->resting_count = (size_t)resting_count;
    return VCN_OK;
}

static void get_words(const uint8_t **cursor, void *words, size_t count) {
    vcni_get_words(*cursor, words, count);
    *cursor += count * sizeof(uint32_t);
}

static vcn_status find_geometry(const loader *load, uint32_t id, uint64_t name, vcn_shape *shape) {
    const vcn_geometry_names *names = load->names;
    const void *found = names && names->find ? names->find(names->context, shape->kind, name) : NULL;
    if (!found)
        return vcni_fail(load->error, VCN_ERROR_ID, 0,
                         "Shape %lu has the %s named %llu, which `names` does not find.", (unsigned long)id,
                         vcni_kinds[shape->kind].name, (unsigned long long)name);
    vcni_set_shape_address(shape, found);
    return VCN_OK;
}

static vcn_status get_shape(const loader *load, uint32_t id, const uint8_t *bytes,
                            vcni_packed_shape *packed) {
    vcn_shape shape = {0};
    get_words(&bytes, &shape.transform, 12);
    uint32_t kind = vcni_get_u32(&bytes);
    uint32_t flags = vcni_get_u32(&bytes);
    shape.radius = vcni_get_float(&bytes);
    bool has_address = vcni_is_known_kind(kind) && vcni_has_address((vcn_shape_kind)kind);
    if (!has_address)
        get_words(&bytes, shape.half_size, 3);
    if (!vcni_is_known_kind(kind) || flags > VCNI_SHAPE_IS_SENSOR || (has_address && vcni_get_u32(&bytes)))
        return fail_damaged(load, 0, "a shape has an invalid kind or flags");
    shape.kind = (vcn_shape_kind)kind;
    if (has_address && find_geometry(load, id, vcni_get_u64(&bytes), &shape) != VCN_OK)
        return VCN_ERROR_ID;
    const char *fault;
    if (vcni_shape_check(&shape, &fault) != VCN_OK)
        return vcni_fail(load->error, VCN_ERROR_FORMAT, 0, "The saved scene is damaged: shape %lu %s.",
                         (unsigned long)id, fault);
    *packed = vcni_pack_shape(&shape);
    packed->flags = flags;
    return VCN_OK;
}

// A box is not saved, so it always suits the hull or mesh that the name leads to.
static vcn_status get_body(void *context, uint32_t id, const uint8_t *bytes, void *payload, vcn_box *box) {
    const loader *load = context;
    vcn_status status = get_shape(load, id, bytes, payload);
    if (status == VCN_OK)
        vcni_scene_shape_kernels(load->scene)->bound(&payload, 1, load->scene->margin, &box);
    return status;
}

// Whether the ids are in order and the pair comes after `*last`, which it then replaces.
static bool get_next_pair(const uint8_t **cursor, vcn_pair *last) {
    uint64_t last_key = vcni_pair_key(*last);
    last->a = vcni_get_u32(cursor);
    last->b = vcni_get_u32(cursor);
    return last->a < last->b && last->b != VCN_NO_ID && vcni_pair_key(*last) > last_key;
}

static bool have_flag(const loader *load, vcn_pair pair, vcni_flag flag) {
    const vcni_bodies *bodies = load->scene->narrow.bodies;
    return vcni_find_slot_with(bodies, pair.a, flag) != VCNI_NONE &&
           vcni_find_slot_with(bodies, pair.b, flag) != VCNI_NONE;
}

static vcn_status restore_exclusions(const loader *load) {
    vcn_scene *scene = load->scene;
    if (!vcni_exclusions_reserve(&scene->exclusions, &vcni_world_settings(scene->world)->memory,
                                 load->exclusion_count))
        return vcni_fail_memory(load->error);
    const uint8_t *cursor = load->exclusions;
    vcn_pair pair = {0, 0};
    for (size_t i = 0; i < load->exclusion_count; i++) {
        if (!get_next_pair(&cursor, &pair) || !have_flag(load, pair, VCNI_LIVE))
            return fail_damaged(load, i, "an excluded pair is out of order or names no shape");
        vcni_exclusions_add(&scene->exclusions, pair.a, pair.b);
    }
    return VCN_OK;
}

static bool are_finite(const float *values, size_t count) {
    bool is_finite = true;
    for (size_t i = 0; i < count; i++)
        is_finite &= fabsf(values[i]) <= FLT_MAX;
    return is_finite;
}

static bool get_forgotten(const uint8_t *bytes, vcni_packed_shape *shape) {
    static const uint8_t zeros[VCNI_SHAPE_SIZE - sizeof(vcn_transform)] = {0};
    *shape = (vcni_packed_shape){.radius = -1};
    get_words(&bytes, &shape->transform, 12);
    float(*rows)[4] = shape->transform.rows;
    return are_finite(rows[0], 4) && are_finite(rows[1], 4) && are_finite(rows[2], 4) &&
           memcmp(bytes, zeros, sizeof zeros) == 0;
}

static vcn_status restore_flushed(const loader *load) {
    vcni_narrow_phase *narrow = &load->scene->narrow;
    const uint8_t *cursor = load->flushed;
    uint32_t last = 0;
    for (size_t i = 0; i < load->flushed_count; i++, cursor += VCNI_SHAPE_SIZE) {
        uint32_t id = vcni_get_u32(&cursor);
        uint32_t flags = vcni_get_u32(&cursor);
        vcni_packed_shape shape;
        vcn_status status = flags ? VCN_OK : get_shape(load, id, cursor, &shape);
        if (status != VCN_OK)
            return status;
        if ((i > 0 && id <= last) || id == VCN_NO_ID || !vcni_shape_lasts(narrow->bodies, id) ||
            (flags && (flags != VCNI_SAVED_FORGOTTEN || !get_forgotten(cursor, &shape))) ||
            !vcni_can_be_carried(shape.kind) || vcni_are_same_shape(&shape, vcni_shape_of(narrow, id)))
            return fail_damaged(load, i, "a shape from before a flush is invalid");
        if (!vcni_movers_note(&narrow->movers, &narrow->hook.memory, id, &shape))
            return vcni_fail_memory(load->error);
        last = id;
    }
    return VCN_OK;
}

static bool get_manifold(vcni_reader *content, vcn_pair pair, vcn_manifold *manifold) {
    const uint8_t *cursor = vcni_take(content, 1, VCNI_MANIFOLD_SIZE);
    if (!cursor)
        return false;
    *manifold = (vcn_manifold){.a = pair.a, .b = pair.b};
    get_words(&cursor, manifold->normal, 3);
    uint32_t count = manifold->point_count = vcni_get_u32(&cursor);
    get_words(&cursor, manifold->children, 2);
    get_words(&cursor, manifold->triangles, 2);
    if (count < 1 || count > 4 || !vcni_take(content, count, VCNI_POINT_SIZE))
        return false;
    get_words(&cursor, manifold->points, (size_t)count * VCNI_POINT_SIZE / 4);
    vcni_vec normal = vcni_vec_of(manifold->normal);
    bool is_valid = fabs(vcni_dot(normal, normal) - 1) < 0.01;
    for (uint32_t i = 0; i < count; i++)
        is_valid &= are_finite(manifold->points[i].point, 3) && are_finite(&manifold->points[i].depth, 1);
    return is_valid;
}

typedef struct saved_entry {
    vcn_pair pair;
    float slack;
    uint32_t count;
    vcn_manifold manifolds[VCN_MAX_MANIFOLDS];
    size_t passed; // The scene's pairs that come before it.
} saved_entry;

// `entry` holds the one before. Only a pair of the scene has manifolds.
static bool get_next_entry(const loader *load, vcni_reader *content, saved_entry *entry) {
    const uint8_t *cursor = vcni_take(content, 1, VCNI_ENTRY_SIZE);
    if (!cursor || !get_next_pair(&cursor, &entry->pair) || !have_flag(load, entry->pair, VCNI_SETTLED))
        return false;
    entry->slack = vcni_get_float(&cursor);
    entry->count = vcni_get_u32(&cursor);
    if (!(entry->slack >= 0) || entry->count > VCN_MAX_MANIFOLDS)
        return false;
    for (uint32_t i = 0; i < entry->count; i++)
        if (!get_manifold(content, entry->pair, &entry->manifolds[i]))
            return false;
    vcn_pairs pairs = vcn_scene_pairs(load->scene);
    uint64_t key = vcni_pair_key(entry->pair);
    while (entry->passed < pairs.count && vcni_pair_key(pairs.items[entry->passed]) < key)
        entry->passed++;
    return !entry->count || (entry->passed < pairs.count && vcni_pair_key(pairs.items[entry->passed]) == key);
}

// Checks `count` entries, and counts their manifolds.
static vcn_status pass_entries(const loader *load, vcni_reader *content, size_t count,
                               size_t *manifold_count) {
    saved_entry entry = {.passed = 0};
    for (size_t i = 0; i < count; i++) {
        if (!get_next_entry(load, content, &entry))
            return fail_damaged(load, i, "a pair or its manifolds are invalid");
        *manifold_count += entry.count;
    }
    return VCN_OK;
}

static vcn_status restore_asked(const loader *load, vcni_reader *content, size_t manifold_count) {
    vcni_narrow_phase *narrow = &load->scene->narrow;
    vcni_memory *memory = &narrow->hook.memory;
    if (load->asked_count == 0)
        return VCN_OK;
    if (!VCNI_RESERVE(memory, &narrow->records, load->asked_count + 1) ||
        !vcni_reserve_successor(&narrow->manifolds, &narrow->next_manifolds, memory, manifold_count))
        return vcni_fail_memory(load->error);
    vcni_take_successor(&narrow->manifolds, &narrow->next_manifolds, memory);
    saved_entry entry = {.passed = 0};
    while (narrow->records.count < load->asked_count && get_next_entry(load, content, &entry)) {
        narrow->records.items[narrow->records.count++] =
            (vcni_pair_record){entry.pair, entry.slack, (uint32_t)narrow->manifolds.count};
        for (uint32_t i = 0; i < entry.count; i++)
            narrow->manifolds.items[narrow->manifolds.count++] = entry.manifolds[i];
    }
    narrow->records.items[narrow->records.count] =
        (vcni_pair_record){{VCN_NO_ID, VCN_NO_ID}, 0, (uint32_t)narrow->manifolds.count};
    return VCN_OK;
}

static vcn_status restore_resting(const loader *load, vcni_reader *content, size_t manifold_count) {
    vcni_narrow_phase *narrow = &load->scene->narrow;
    if (!vcni_resting_reserve(&narrow->resting, &narrow->hook.memory, load->resting_count, manifold_count))
        return vcni_fail_memory(load->error);
    vcni_resting_move_in(&narrow->resting, &narrow->hook.memory);
    saved_entry entry = {.passed = 0};
    for (size_t i = 0; i < load->resting_count && get_next_entry(load, content, &entry); i++) {
        size_t at = vcni_records_lower_bound(&narrow->records, entry.pair);
        bool was_asked = at < narrow->records.count &&
                         vcni_pair_key(narrow->records.items[at].pair) == vcni_pair_key(entry.pair);
        if (was_asked || entry.count == 0 || vcni_float_bits(entry.slack) != 0)
            return fail_damaged(load, i, "a resting pair is invalid");
        vcni_resting_add(&narrow->resting, entry.manifolds, entry.count);
    }
    return VCN_OK;
}

static vcn_status restore_entries(const loader *load) {
    vcni_reader content = load->entries;
    size_t asked_manifolds = 0, resting_manifolds = 0;
    vcn_status status = pass_entries(load, &content, load->asked_count, &asked_manifolds);
    status =
        status == VCN_OK ? pass_entries(load, &content, load->resting_count, &resting_manifolds) : status;
    if (status != VCN_OK)
        return status;
    if (content.cursor != content.end)
        return fail_damaged(load, 0, "it holds more than it counts");
    content = load->entries;
    status = restore_asked(load, &content, asked_manifolds);
    return status == VCN_OK ? restore_resting(load, &content, resting_manifolds) : status;
}

static vcn_status restore_scene(loader *load) {
    vcni_payload_codec codec = {&vcni_scene_format, VCNI_SHAPE_SIZE, load, NULL, get_body};
    vcn_status status = vcni_world_restore(load->scene->world, &codec, load->world, load->error);
    if (status != VCN_OK)
        return status;
    vcni_scene_measure_extent(load->scene);
    status = restore_exclusions(load);
    status = status == VCN_OK ? restore_flushed(load) : status;
    return status == VCN_OK ? restore_entries(load) : status;
}

vcn_status vcn_scene_load(const void *bytes, size_t size, const vcn_geometry_names *names,
                          const vcn_scene_options *options, vcn_scene **scene, vcn_error *error) {
    VCNI_GUARD_FLOATS(vcn_status, vcn_scene_load(bytes, size, names, options, scene, error));
    if (!scene)
        return vcni_fail_null(error, "scene");
    *scene = NULL;
    loader load = {.names = names, .error = error};
    vcn_scene_options given = options ? *options : (vcn_scene_options){0};
    vcni_reader content;
    vcn_status status = vcni_check_names(names, error);
    status = status == VCN_OK ? vcni_frame_open(&vcni_scene_format, bytes, size, &content, error) : status;
    status = status == VCN_OK ? read_header(&load, content, &given) : status;
    status = status == VCN_OK ? vcn_scene_create(&given, &load.scene, error) : status;
    status = status == VCN_OK ? restore_scene(&load) : status;
    if (status == VCN_OK)
        *scene = load.scene;
    else
        vcn_scene_destroy(load.scene);
    return status;
}
