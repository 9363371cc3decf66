// Turns a `change` into its call of the library.
#include "support/world/change.h"

#include <stdlib.h>

#include "support/test.h"
#include "world/world.h"

const char *change_name(change_kind kind) {
    static const char *const names[] = {"add",   "move",   "strided move", "remove", "set options",
                                        "flush", "update", "copy",         "load",   "shift"};
    return names[kind];
}

saved_world save_world(const vcn_world *world) {
    size_t needed = 0;
    require(vcn_world_save(world, NULL, 0, &needed) == VCN_ERROR_BUFFER);
    saved_world saved = {allocate_array(needed, 1), 0};
    require_ok(vcn_world_save(world, saved.bytes, needed, &saved.size));
    require(saved.size == needed);
    return saved;
}

static vcn_status move_inside_structs(vcn_world *world, const change *what, vcn_error *error) {
    typedef struct entity {
        float health;
        uint32_t id;
        uint32_t flags;
        vcn_box box;
    } entity;

    entity *entities = allocate_array(what->count + 1, sizeof *entities);
    for (size_t i = 0; i < what->count; i++)
        entities[i] = (entity){-1, what->ids ? what->ids[i] : 0, VCN_NO_ID, what->boxes[i]};
    vcn_status status = vcn_world_move_strided(world, what->ids ? &entities->id : NULL, sizeof *entities,
                                               &entities->box, sizeof *entities, what->count, error);
    free(entities);
    return status;
}

static vcn_status load_from(vcn_world *world, const vcn_world *source, vcn_error *error) {
    saved_world saved = save_world(source);
    vcn_world *loaded;
    vcn_world_options options = {.allocator = world ? &world->settings.memory.allocator : NULL};
    vcn_status status = vcn_world_load(saved.bytes, saved.size, &options, &loaded, error);
    if (status == VCN_OK)
        status = vcn_world_copy(world, loaded, error);
    vcn_world_destroy(loaded);
    free(saved.bytes);
    return status;
}

vcn_status change_world(vcn_world *world, const change *what, vcn_error *error) {
    switch (what->kind) {
    case CHANGE_ADD:
        return vcn_world_add(world, what->ids, what->boxes, what->count, what->options, error);
    case CHANGE_MOVE:
        return vcn_world_move(world, what->ids, what->boxes, what->count, error);
    case CHANGE_MOVE_STRIDED:
        return move_inside_structs(world, what, error);
    case CHANGE_REMOVE:
        return vcn_world_remove(world, what->ids, what->count, error);
    case CHANGE_OPTIONS:
        return vcn_world_set_body_options(world, what->ids, what->count, what->options, error);
    case CHANGE_FLUSH:
        return vcn_world_flush(world, error);
    case CHANGE_UPDATE:
        return vcn_world_update(world, error);
    case CHANGE_COPY:
        return vcn_world_copy(world, what->source, error);
    case CHANGE_SHIFT:
        return vcn_world_shift_origin(world, what->boxes->min, error);
    case CHANGE_LOAD:
        return load_from(world, what->source, error);
    }
    fail_test("unknown kind of change");
}
