// Goes from the boxes in a query's range to their shapes, for overlaps, contacts and sweeps.
#include "base/sort.h"
#include "collision/pair.h"
#include "collision/scene/queries.h"

static void meet_box(vcni_item_visit *boxes, vcn_hit box) {
    vcni_shape_visit *visit = (vcni_shape_visit *)boxes;
    const vcn_world *world = boxes->query->target.owner;
    vcn_shape shape = vcni_unpack_shape(vcni_world_visible_payload(world, box.id));
    boxes->nodes.farthest = vcni_min(visit->meet(visit, box, &shape), boxes->nodes.farthest);
}

void vcni_visit_shapes(vcni_scene_query query, vcni_shape kind, const vcn_box_cast *range,
                       vcni_shape_visit *visit) {
    vcni_query box_query = {
        {&vcni_world_target, query.scene->world}, kind, *range, VCN_NO_ID, query.filter, query.index};
    visit->boxes =
        (vcni_item_visit){.nodes = {.nearest = range->min_t, .farthest = vcni_min(range->max_t, FLT_MAX)},
                          .query = &box_query,
                          .found = meet_box};
    vcni_world_target.visit(&visit->boxes);
    visit->boxes.query = NULL;
}

typedef struct overlap_search {
    vcni_shape_visit visit;
    vcni_scene_query query;
    const vcn_shape *shape;
    uint32_t *ids;
    size_t count, capacity;
} overlap_search;

static float test_overlap(vcni_shape_visit *visit, vcn_hit box, const vcn_shape *shape) {
    overlap_search *search = (overlap_search *)visit;
    const vcn_filter *filter = search->query.filter;
    if (vcni_shapes_within(search->shape, shape, 0) &&
        (!filter->accept || filter->accept(filter->context, search->query.index, box.id)) &&
        search->count++ < search->capacity)
        search->ids[search->count - 1] = box.id;
    return 0;
}

size_t vcni_scene_overlap(vcni_scene_query query, const vcn_shape *shape, uint32_t *ids, size_t capacity) {
    overlap_search search = {{.meet = test_overlap}, query, shape, ids, 0, capacity};
    // `accept` may serve as a visitor, so it must see only the shapes that really overlap.
    vcn_filter of_boxes = {.layers = query.filter->layers, .skip_group = query.filter->skip_group};
    query.filter = &of_boxes;
    vcni_visit_shapes(query, VCNI_SHAPE_BOX, &(vcn_box_cast){.box = vcni_shape_bounds(shape)}, &search.visit);
    if (search.count <= capacity)
        vcni_sort_ids(ids, search.count);
    return search.count;
}

typedef struct target_relay {
    vcni_shape_visit visit;
    const vcni_targets *targets;
    vcni_target_visit *receiver;
} target_relay;

static float relay_target(vcni_shape_visit *visit, vcn_hit box, const vcn_shape *shape) {
    const target_relay *relay = (const target_relay *)visit;
    vcni_meet_target(relay->targets, relay->receiver, box.id, shape);
    return relay->receiver->path.max_t;
}

static void visit_targets(const vcni_targets *targets, vcni_target_visit *visit) {
    target_relay relay = {{.meet = relay_target}, targets, visit};
    bool is_moving = vcni_size(vcni_vec_of(visit->path.direction)) > 0;
    vcni_visit_shapes((vcni_scene_query){targets->owner, targets->filter, targets->query},
                      is_moving ? VCNI_SHAPE_CAST : VCNI_SHAPE_BOX, &visit->path, &relay.visit);
}

vcni_targets vcni_scene_targets(vcni_scene_query query) {
    return (vcni_targets){.visit = visit_targets,
                          .owner = query.scene,
                          .filter = query.filter,
                          .query = query.index,
                          .simd = vcni_world_settings(query.scene->world)->simd};
}
