// Takes out the ghost normals at the seams between children.
//
// A convex child that touches several on the other side is tested again against those as one surface, if one
// of its manifolds covers another. The shape's children take their turns first, and then the targets'.
#include "collision/compound/manifolds.h"
#include "collision/manifold/carry.h"
#include "collision/manifold/cover.h"
#include "collision/manifold/ground.h"
#include "collision/pair.h"

// Grounds count as joined across the margin and this share of their length.
static const float MAX_CRACK = 0x1p-5F;

// One child, and its manifolds with the children or shapes on the other side: its grounds.
typedef struct child_group {
    vcni_child_manifolds *list;
    int side; // Of the child.
    size_t count;
    uint8_t members[VCNI_CHILD_MANIFOLDS];
    bool are_covered[VCNI_CHILD_MANIFOLDS];
} child_group;

_Static_assert(VCNI_CHILD_MANIFOLDS <= 256, "A position is a byte.");

static uint64_t key_of(const vcni_ground_manifold *manifold, int side) {
    return (uint64_t)(side ? manifold->target : 0) << 32 | manifold->compound.children[side];
}

static vcni_packed_shape child_at(const vcni_child_manifolds *list, const vcni_ground_manifold *manifold,
                                  int side) {
    return vcni_child_or_self(side ? list->targets[manifold->target] : list->shape,
                              manifold->compound.children[side]);
}

static vcni_ground_manifold *member(const child_group *group, size_t i) {
    return &group->list->items[group->members[i]];
}

static bool are_all_alike(const child_group *group) {
    for (size_t i = 1; i < group->count; i++)
        if (!vcni_are_alike(&member(group, 0)->manifold, &member(group, i)->manifold))
            return false;
    return true;
}

static vcni_fresh_manifold from_ground(const child_group *group, size_t i) {
    const vcni_fresh_manifold *manifold = &member(group, i)->manifold;
    return group->side ? *manifold : vcni_reverse_manifold(*manifold);
}

bool vcni_children_abut(const vcni_packed_shape *compound, uint32_t a, uint32_t b, float margin) {
    const vcni_child *children = vcni_packed_compound(compound)->children;
    const vcn_box *first = &children[a].box, *second = &children[b].box;
    float gap = -INFINITY;
    for (int axis = 0; axis < 3; axis++)
        gap = vcni_max(vcni_max(first->min[axis] - second->max[axis], second->min[axis] - first->max[axis]),
                       gap);
    gap -= MAX_CRACK * vcni_max(vcni_box_longest_edge(first), vcni_box_longest_edge(second));
    vcni_vec scale = vcni_transform_column(&compound->transform, 0);
    return gap <= 0 || (double)gap * gap * vcni_dot(scale, scale) <= (double)margin * margin;
}

// Whether a member's ground comes near another of the group. If it does not, its rim is a real one.
static bool has_neighbour(const child_group *group, size_t at) {
    const vcni_child_manifolds *list = group->list;
    const vcni_ground_manifold *own = member(group, at);
    int side = !group->side;
    const vcni_packed_shape *owner = side ? list->targets[own->target] : list->shape;
    if (!vcni_is_compound(owner->kind))
        return true;
    for (size_t i = 0; i < group->count; i++) {
        const vcni_ground_manifold *other = member(group, i);
        if (key_of(other, side) != key_of(own, side) &&
            (other->target != own->target || list->are_merged[group->members[i]] ||
             vcni_children_abut(owner, own->compound.children[side], other->compound.children[side],
                                list->collider->margin)))
            return true;
    }
    return false;
}

static bool is_covered(const child_group *group, size_t at, double size) {
    const vcni_ground_manifold *own = member(group, at);
    vcni_fresh_manifold manifold = from_ground(group, at);
    for (size_t i = 0; i < group->count; i++) {
        const vcni_ground_manifold *other = member(group, i);
        if (key_of(own, !group->side) == key_of(other, !group->side) ||
            vcni_are_alike(&own->manifold, &other->manifold))
            continue;
        vcni_fresh_manifold cover = from_ground(group, i);
        if (vcni_is_covered(&manifold, &cover, size))
            return true;
    }
    return false;
}

typedef struct second_test {
    vcni_ground ground;
    const child_group *group;
    uint32_t last_ground;
    uint64_t keys[VCNI_CHILD_MANIFOLDS];
    uint8_t firsts[VCNI_CHILD_MANIFOLDS];  // The first member of each ground.
    bool are_open[VCNI_CHILD_MANIFOLDS];   // Whether its manifolds are to be replaced.
    bool are_beside[VCNI_CHILD_MANIFOLDS]; // By position in the list.
} second_test;

// A ground that the child is only beside gets a point under the child, in the plane that covers it.
static bool is_beside(const vcni_ground *ground, const vcni_ground_manifold *found) {
    if (found->manifold.point_count > 1 || found->triangles[0] != VCN_NO_ID)
        return false;
    vcni_fresh_manifold reversed = vcni_reverse_manifold(found->manifold);
    vcn_shape speck = vcn_shape_ball(reversed.points[0], 0);
    vcn_shape target = vcni_unpack_shape(ground->targets[found->target]);
    return !vcni_shapes_within(&speck, &target, ground->collider->margin + (float)(4 * ground->crack));
}

// A manifold that is replaced by none loses its points, and is then taken out of the list.
static void replace_manifold(vcni_ground *ground, const vcni_ground_manifold *found) {
    second_test *test = (second_test *)ground;
    const child_group *group = test->group;
    vcni_child_manifolds *list = group->list;
    if (!test->are_open[found->target])
        return;
    vcni_ground_manifold *place = NULL;
    for (size_t i = group->count; i-- > test->firsts[found->target];) {
        vcni_ground_manifold *old = member(group, i);
        if (key_of(old, !group->side) != test->keys[found->target])
            continue;
        if (found->target != test->last_ground)
            old->manifold.point_count = 0;
        place = old->manifold.point_count ? place : old;
    }
    test->last_ground = found->target;
    const vcni_ground_manifold old = *member(group, test->firsts[found->target]);
    if (!place && list->count == VCNI_CHILD_MANIFOLDS)
        return;
    if (!place) {
        list->are_merged[list->count] = false;
        place = &list->items[list->count++];
    }
    vcni_fresh_manifold manifold = group->side ? vcni_reverse_manifold(found->manifold) : found->manifold;
    uint32_t triangles[2] = {VCN_NO_ID, VCN_NO_ID};
    triangles[!group->side] = vcni_deepest_triangle(found);
    vcni_name_children(place, &manifold, old.target, old.compound.children, triangles);
    test->are_beside[place - list->items] = is_beside(ground, found);
}

// Such a point may lie beyond the rim of all the grounds. It stays if it is the deepest, or the only one of
// its target, which in a scene must have one.
static void drop_points_beside(const second_test *test) {
    const child_group *group = test->group;
    const vcni_ground_manifold *items = group->list->items;
    float deepest = -INFINITY;
    for (size_t i = 0; i < group->count; i++)
        if (!test->are_beside[group->members[i]] && member(group, i)->manifold.point_count)
            deepest = vcni_max(vcni_greatest_depth(&member(group, i)->manifold), deepest);
    for (size_t i = 0; i < group->count; i++) {
        vcni_ground_manifold *own = member(group, i);
        if (!test->are_beside[group->members[i]] ||
            own->manifold.points[0][3] > deepest + 4 * test->ground.crack)
            continue;
        for (const vcni_ground_manifold *other = items; other < items + group->list->count; other++)
            if (other != own && other->target == own->target && other->manifold.point_count)
                own->manifold.point_count = 0;
    }
}

// A merged manifold stands for many children, so its ground only lends its plane. In the second round, so
// does one that is not covered: the first may have mended it.
static void test_again(const child_group *group, const vcni_packed_shape *child) {
    second_test test;
    vcni_packed_shape shapes[VCNI_CHILD_MANIFOLDS];
    _Static_assert((int)VCNI_CHILD_MANIFOLDS <= (int)VCNI_GROUND_TARGETS, "They are one ground.");
    const vcni_packed_shape *grounds[VCNI_CHILD_MANIFOLDS];
    bool has_merged[VCNI_CHILD_MANIFOLDS];
    size_t count = 0;
    for (size_t i = 0; i < group->count; i++) {
        uint64_t key = key_of(member(group, i), !group->side);
        size_t at = 0;
        while (at < count && test.keys[at] != key)
            at++;
        if (at == count) {
            shapes[count++] = child_at(group->list, member(group, i), !group->side);
            grounds[at] = &shapes[at];
            test.keys[at] = key;
            test.firsts[at] = (uint8_t)i;
            test.are_open[at] = has_merged[at] = false;
        }
        has_merged[at] |= group->list->are_merged[group->members[i]];
        test.are_open[at] = !has_merged[at] && (test.are_open[at] || !group->side || group->are_covered[i]);
    }
    test.group = group;
    test.last_ground = VCN_NO_ID;
    test.ground.collider = group->list->collider;
    test.ground.shape = child;
    test.ground.targets = grounds;
    test.ground.target_count = count;
    test.ground.filter = NULL;
    test.ground.take = replace_manifold;
    memset(test.are_beside, 0, sizeof test.are_beside);
    vcni_collide_with_ground(&test.ground);
    drop_points_beside(&test);
}

static bool smooth_group(child_group *group) {
    if (are_all_alike(group))
        return false;
    bool has_any = false;
    for (size_t i = 0; i < group->count; i++)
        has_any |= group->are_covered[i] =
            !group->list->are_merged[group->members[i]] && has_neighbour(group, i);
    if (!has_any)
        return false;
    vcni_packed_shape child = child_at(group->list, member(group, 0), group->side);
    if (!vcni_is_convex(child.kind))
        return false;
    double size = vcni_ball_around(&child).radius;
    has_any = false;
    for (size_t i = 0; i < group->count; i++)
        has_any |= group->are_covered[i] = group->are_covered[i] && is_covered(group, i, size);
    if (has_any)
        test_again(group, &child);
    return has_any;
}

static void drop_replaced(vcni_child_manifolds *list) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        list->items[kept] = list->items[i];
        list->are_merged[kept] = list->are_merged[i];
        kept += list->items[i].manifold.point_count > 0;
    }
    list->count = kept;
}

static bool smooth_side(vcni_child_manifolds *list, int side) {
    size_t count = list->count;
    uint64_t keys[VCNI_CHILD_MANIFOLDS];
    for (size_t i = 0; i < count; i++)
        keys[i] = key_of(&list->items[i], side);
    child_group group;
    group.list = list;
    group.side = side;
    bool has_tested = false;
    for (size_t first = 0; first < count; first++) {
        uint64_t key = keys[first];
        if (key == UINT64_MAX)
            continue;
        group.count = 0;
        for (size_t i = first; i < count; i++) {
            group.members[group.count] = (uint8_t)i;
            group.count += keys[i] == key;
            keys[i] = keys[i] == key ? UINT64_MAX : keys[i];
        }
        has_tested |= smooth_group(&group);
    }
    if (has_tested)
        drop_replaced(list);
    return has_tested;
}

// How far a convex child reaches along a normal.
static double level_of(const vcni_child_manifolds *list, const vcni_ground_manifold *manifold, int side,
                       vcni_vec normal) {
    vcni_packed_shape packed = child_at(list, manifold, side);
    if (!vcni_is_convex(packed.kind))
        return INFINITY;
    vcn_shape child = vcni_unpack_shape(&packed);
    vcni_convex convex = vcni_convex_of_shape(&child);
    return vcni_dot(vcni_add(convex.origin, vcni_convex_support(&convex, normal)), normal) + convex.radius;
}

// Whether moving out along another manifold's normal parts two children too.
static bool is_parted_by(const vcni_child_manifolds *list, const vcni_ground_manifold *found,
                         const vcni_ground_manifold *other) {
    if (!other->manifold.point_count || found->target != other->target ||
        vcni_are_alike(&found->manifold, &other->manifold))
        return false;
    vcni_vec normal = vcni_vec_of(other->manifold.normal);
    const float *deepest = other->manifold.points[vcni_deepest_point(&other->manifold)];
    double overlap = level_of(list, found, 0, normal) + level_of(list, found, 1, vcni_times(normal, -1));
    double span = vcni_size(vcni_sub(vcni_vec_of(deepest), vcni_vec_of(found->manifold.points[0])));
    return overlap <= deepest[3] + VCNI_COVER_SIZE_SHARE * span +
                          VCNI_COVER_PLACE_SHARE * vcni_size(vcni_vec_of(deepest));
}

// One of the most common normal, if more than half share one (Boyer and Moore's vote).
static const vcni_ground_manifold *most_common(const vcni_child_manifolds *list) {
    const vcni_ground_manifold *leader = list->items;
    size_t lead = 0;
    for (const vcni_ground_manifold *next = list->items; next < list->items + list->count; next++) {
        leader = lead ? leader : next;
        lead = vcni_are_alike(&next->manifold, &leader->manifold) ? lead + 1 : lead - 1;
    }
    return leader;
}

// The manifolds that would cover a ghost may be merged already, or still to come. So the merged ones and the
// most common stand in for them.
static void drop_stray_ghosts(vcni_child_manifolds *list) {
    const vcni_ground_manifold *common = most_common(list);
    for (size_t other = 0; other < list->count; other++) {
        const vcni_ground_manifold *cover = &list->items[other];
        for (size_t i = 0; (list->are_merged[other] || cover == common) && i < list->count; i++)
            if (!list->are_merged[i] && list->items[i].manifold.point_count &&
                is_parted_by(list, &list->items[i], cover))
                list->items[i].manifold.point_count = 0;
    }
    drop_replaced(list);
}

bool vcni_smooth_child_seams(vcni_child_manifolds *list, bool is_whole) {
    bool has_tested = smooth_side(list, 0);
    has_tested |= vcni_is_compound(list->shape->kind) && smooth_side(list, 1);
    if (!is_whole)
        drop_stray_ghosts(list);
    return has_tested;
}
