// The deepest contacts of a convex shape: the points of its manifolds with all its targets.
#include "base/heap.h"
#include "collision/manifold/ground.h"
#include "collision/pair.h"

// Targets are taken as one surface this many at a time, by id and then by child. Each such round takes a
// visit, so a compound that fills one alone has the rest of its children taken in the order of its tree.
enum { TARGETS_AT_ONCE = 128 };
_Static_assert((int)TARGETS_AT_ONCE <= (int)VCNI_GROUND_TARGETS, "They are one ground.");

// A contact that is deeper than the margin may lie at a seam with a target that the shape is not near. The
// search then widens to all targets in a box around such contacts.
enum { MAX_SEARCHES = 6 };

// A child of a compound that has more contacts than this is tested twice.
enum { CHILD_CONTACTS = 64 };

typedef struct contact_search {
    vcni_ground ground;
    vcni_target_visit visit;
    uint64_t first_key; // Of those that are still to come.
    uint64_t last_key;
    bool has_more;
    bool is_streaming; // A full round is tested at once, in the middle of the visit.
    size_t target_count;
    uint32_t ids[TARGETS_AT_ONCE], first_parts[TARGETS_AT_ONCE];
    const vcni_packed_shape *targets[TARGETS_AT_ONCE];
    vcni_packed_shape shapes[TARGETS_AT_ONCE];

    vcn_contact *heap; // The one that would go last is on top.
    size_t count, capacity;
    vcni_packed_shape packed;
    const vcn_shape *shape; // NULL if there is only one target.
    bool is_wide, has_deep;
    vcn_box needed; // Around the shape and its deep contacts.
} contact_search;

static bool goes_before(const void *first, const void *second) {
    const vcn_contact *a = first, *b = second;
    if (a->depth != b->depth)
        return a->depth > b->depth;
    if (a->id != b->id)
        return a->id < b->id;
    if (a->triangle != b->triangle)
        return a->triangle < b->triangle;
    for (int axis = 0; axis < 3; axis++)
        if (a->point[axis] != b->point[axis])
            return a->point[axis] < b->point[axis];
    for (int axis = 0; axis < 3; axis++)
        if (a->normal[axis] != b->normal[axis])
            return a->normal[axis] < b->normal[axis];
    return false;
}

static const vcni_heap_order ORDER = {sizeof(vcn_contact), goes_before};

static void keep_contact(vcn_contact *heap, size_t *count, size_t capacity, const vcn_contact *contact) {
    if (*count < capacity)
        vcni_heap_push(ORDER, heap, (*count)++, contact);
    else if (goes_before(contact, &heap[0]))
        vcni_heap_replace(ORDER, heap, *count, 0, contact);
}

static void keep_points(vcni_ground *ground, const vcni_ground_manifold *found) {
    contact_search *search = (contact_search *)ground;
    vcni_fresh_manifold manifold = vcni_reverse_manifold(found->manifold);
    for (uint32_t i = 0; i < manifold.point_count; i++) {
        vcn_contact contact = {.id = search->ids[found->target],
                               .triangle =
                                   vcni_part_of(search->first_parts[found->target], found->triangles[i]),
                               .depth = manifold.points[i][3]};
        memcpy(contact.point, manifold.points[i], sizeof contact.point);
        memcpy(contact.normal, manifold.normal, sizeof contact.normal);
        search->has_deep |= contact.depth > ground->collider->margin;
        for (int axis = 0; axis < 3 && contact.depth > ground->collider->margin; axis++) {
            search->needed.min[axis] = vcni_min(contact.point[axis], search->needed.min[axis]);
            search->needed.max[axis] = vcni_max(contact.point[axis], search->needed.max[axis]);
        }
        keep_contact(search->heap, &search->count, search->capacity, &contact);
    }
}

// A visit may meet others too, which must not change the result.
static bool is_wanted(const contact_search *search, const vcn_shape *target) {
    if (!search->shape || vcni_shapes_within(search->shape, target, search->ground.collider->margin))
        return true;
    if (!search->is_wide)
        return false;
    vcn_shape box = vcn_shape_from_box(&search->visit.path.box);
    return vcni_shapes_within(&box, target, 0);
}

static uint64_t key_at(const contact_search *search, size_t at) {
    return (uint64_t)search->ids[at] << 32 | search->first_parts[at];
}

static void test_round(contact_search *search) {
    search->ground.target_count = search->target_count;
    vcni_collide_with_ground(&search->ground);
    search->target_count = 0;
}

// Keeps the lowest ids, in order.
static void meet_target(vcni_target_visit *visit, uint32_t id, const vcn_shape *target) {
    contact_search *search = (void *)((char *)visit - offsetof(contact_search, visit));
    uint64_t key = (uint64_t)id << 32 | visit->first_part;
    if (key < search->first_key || key > search->last_key || !is_wanted(search, target))
        return;
    if (search->is_streaming && search->target_count == TARGETS_AT_ONCE)
        test_round(search);
    size_t at = search->target_count;
    const vcni_packed_shape *room = &search->shapes[at % TARGETS_AT_ONCE];
    if (at == TARGETS_AT_ONCE) {
        search->has_more = true;
        search->last_key = key_at(search, --at);
        if (key > search->last_key)
            return;
        room = search->targets[at];
    }
    search->target_count = at + 1;
    for (; at > 0 && key_at(search, at - 1) > key; at--) {
        search->first_parts[at] = search->first_parts[at - 1];
        search->ids[at] = search->ids[at - 1];
        search->targets[at] = search->targets[at - 1];
    }
    search->shapes[room - search->shapes] = vcni_pack_shape(target);
    search->ids[at] = id;
    search->first_parts[at] = visit->first_part;
    search->targets[at] = room;
}

// Starts over with the compound that fills the round, and tests all its children but those of a last round.
static void stream_children(contact_search *search, const vcni_targets *targets) {
    search->first_key = key_at(search, 0);
    search->last_key = search->first_key | UINT32_MAX;
    search->is_streaming = true;
    search->target_count = 0;
    targets->visit(targets, &search->visit);
}

// Returns false, and keeps the contacts, if the box holds no more targets than `*met_count`. With NULL for
// that, the contacts are added to those in the heap.
static bool search_box(contact_search *search, const vcni_targets *targets, size_t *met_count) {
    search->first_key = 0;
    do {
        search->last_key = UINT64_MAX;
        search->has_more = search->is_streaming = false;
        search->target_count = 0;
        targets->visit(targets, &search->visit);
        if (search->first_key == 0 && met_count) {
            if (search->target_count == *met_count)
                return false;
            *met_count = search->target_count;
            search->count = 0;
        }
        if (search->target_count == 0)
            break;
        if (search->has_more && search->ids[0] == search->ids[TARGETS_AT_ONCE - 1])
            stream_children(search, targets);
        search->first_key =
            (search->is_streaming ? search->last_key : key_at(search, search->target_count - 1)) + 1;
        if (search->target_count) // A filter may have changed its mind.
            test_round(search);
    } while (search->has_more);
    return true;
}

// Returns whether another search could find more targets.
static bool widen(contact_search *search) {
    vcn_box *box = &search->visit.path.box;
    float crack = (float)search->ground.crack;
    bool grows = !search->is_wide;
    for (int axis = 0; axis < 3; axis++) {
        grows |= search->needed.min[axis] < box->min[axis] - crack ||
                 search->needed.max[axis] > box->max[axis] + crack;
        box->min[axis] = search->needed.min[axis] - crack;
        box->max[axis] = search->needed.max[axis] + crack;
    }
    search->is_wide = true;
    return grows;
}

// Fills the heap anew.
static void search_convex(contact_search *search, const vcn_shape *shape, const vcni_targets *targets) {
    float margin = search->ground.collider->margin;
    search->packed = vcni_pack_shape(shape);
    search->visit = (vcni_target_visit){.path.box = vcni_shape_bounds(shape), .meet = meet_target};
    for (int axis = 0; axis < 3; axis++) {
        search->visit.path.box.min[axis] -= margin * (1 + 0x1p-21F);
        search->visit.path.box.max[axis] += margin * (1 + 0x1p-21F);
    }
    search->count = 0;
    bool is_single =
        targets->accepts_triangles && !vcni_is_compound(((const vcn_shape *)targets->owner)->kind);
    search->shape = is_single ? NULL : shape;
    search->is_wide = search->has_deep = false;
    size_t met_count = 0;
    for (int round = 1;; round++) {
        search->needed = search->visit.path.box;
        if (!search_box(search, targets, &met_count) || !search->shape || !search->has_deep ||
            round == MAX_SEARCHES || !widen(search))
            break;
    }
}

// A search may start over, so each child has a heap of its own first.
static void search_children(contact_search *search, const vcn_shape *compound, const vcni_targets *targets) {
    vcn_contact *heap = search->heap, own[CHILD_CONTACTS];
    size_t count = 0, capacity = search->capacity;
    for (uint32_t child = 0; child < compound->compound->child_count; child++) {
        vcn_shape shape = vcni_child_shape(compound, child);
        search->heap = own;
        search->capacity = vcni_min_size(capacity, CHILD_CONTACTS);
        search_convex(search, &shape, targets);
        if (search->count < CHILD_CONTACTS) {
            for (size_t i = 0; i < search->count; i++)
                keep_contact(heap, &count, capacity, &own[i]);
            continue;
        }
        search->heap = heap;
        search->count = count;
        search->capacity = capacity;
        search_box(search, targets, NULL);
        count = search->count;
    }
    search->count = count;
}

size_t vcni_find_contacts(const vcn_shape *shape, const vcni_targets *targets, float margin,
                          vcn_contact *contacts, size_t max_contacts) {
    if (max_contacts == 0)
        return 0;
    vcni_collider collider = vcni_collider_of(vcn_simd_choose(targets->simd), margin, true);
    contact_search search;
    search.ground.collider = &collider;
    search.ground.shape = &search.packed;
    search.ground.targets = search.targets;
    search.ground.filter = targets;
    search.ground.first_parts = search.first_parts;
    search.ground.take = keep_points;
    search.heap = contacts;
    search.capacity = max_contacts;
    if (vcni_is_compound(shape->kind))
        search_children(&search, shape, targets);
    else
        search_convex(&search, shape, targets);
    vcn_contact spare;
    vcni_heap_sort(ORDER, contacts, search.count, &spare);
    return search.count;
}
