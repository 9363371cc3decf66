// Walks two trees at once. Each step opens the larger of two parts and tests its eight children
// against the other, the likeliest first.
//
// All distances here are `float` lower bounds in the working space. They only prune.
#include "collision/mesh_pair/kernels/leaves.h"
#include "collision/mesh_pair/kernels/queue.h"

// Beyond any distance.
static const float VAST = 0x1p50F;

// A leaf this many times as large as a node is tested by its triangles: most of its box may be empty.
static const float LARGE_LEAF = 2;

typedef struct walker {
    placed_leaf leaves[2]; // The last of each mesh, which is often needed again.
    const vcni_pair_frame *frame;
    vcni_pair_walk *walk;
    const uint32_t *last_id; // May be NULL.
    pair_queue *queue;       // Where children go. NULL: they are met at once.
    float reach;             // Below every bound once the walk has ended.
    bool has_reach;
} walker;

static void read_reach(walker *w) {
    double reach = w->walk->reach * w->frame->scale * (1 + VCNI_PAIR_SLACK) + VCNI_PAIR_TINY;
    w->reach = w->walk->reach < 0 ? -VAST : reach < VAST ? (float)reach : VAST;
    w->has_reach = w->walk->reach > 0;
}

VCNI_ALWAYS_INLINE unsigned lanes_in_reach(const walker *w, f8 bounds) {
    return m8_bits(f8_at_most(bounds, f8_set(w->reach)));
}

// Of `lanes`, which is not 0, the one with the lowest key.
VCNI_ALWAYS_INLINE unsigned likeliest_lane(const f8 *keys, unsigned lanes) {
    unsigned best = vcni_lowest_bit(lanes);
    float lowest = lane_of(keys, best);
    while (lanes &= lanes - 1) {
        unsigned lane = vcni_lowest_bit(lanes);
        float key = lane_of(keys, lane);
        best = key < lowest ? lane : best;
        lowest = vcni_min(key, lowest);
    }
    return best;
}

VCNI_ALWAYS_INLINE const placed_leaf *fetch_leaf(walker *w, int own, const part *leaf) {
    if (w->leaves[own].ref != leaf->ref)
        place_leaf(&w->leaves[own], w->frame->sides[own].shape, leaf->ref, w->frame->scale);
    return &w->leaves[own];
}

static bool leaf_reaches(walker *w, int own, const part *leaf, const part *box) {
    return lanes_in_reach(w,
                          triangle_to_box_bounds(w->frame, fetch_leaf(w, own, leaf), leaf->slack, !own, box));
}

// Those of `lanes` that are leaves of the first mesh with all their triangles after the last one wanted.
VCNI_ALWAYS_INLINE unsigned late_leaves(const walker *w, const vcni_node *node, unsigned lanes) {
    const vcni_leaf_items *leaves = w->frame->sides[0].mesh->tree.leaves;
    i8 top_bit = i8_set(1U << 31); // Flipping it makes the comparison unsigned.
    i8 last = i8_xor(i8_set(*w->last_id), top_bit);
    unsigned late = 0;
    for (lanes &= node->item_lanes; lanes; lanes &= lanes - 1) {
        unsigned lane = vcni_lowest_bit(lanes);
        i8 ids = i8_xor(i8_load(leaves[node->refs[lane] & ~VCNI_LEAF].items), top_bit);
        late |= (unsigned)(m8_bits(i8_less(last, ids)) == first_lanes(VCNI_LANES)) << lane;
    }
    return late;
}

// One triangle of the first leaf against some of the second.
static void meet_triangle(walker *w, unsigned own_lane, unsigned lanes) {
    const placed_leaf *a = &w->leaves[0];
    const placed_leaf *b = &w->leaves[1];
    f8 bounds = triangle_bounds(a, own_lane, b);
    while (lanes &= lanes_in_reach(w, bounds)) {
        unsigned lane = w->has_reach ? likeliest_lane(&bounds, lanes) : vcni_lowest_bit(lanes);
        lanes &= ~(1U << lane);
        uint32_t ids[2] = {a->world.triangles[own_lane], b->world.triangles[lane]};
        vcni_triangle triangles[2] = {vcni_leaf_triangle(&a->world, own_lane),
                                      vcni_leaf_triangle(&b->world, lane)};
        w->walk->meet(w->walk, ids, triangles);
        read_reach(w);
    }
}

// A part against itself gives each pair of its triangles once.
static void meet_leaves(walker *w, const part *a, const part *b) {
    unsigned lanes[2] = {fetch_leaf(w, 0, a)->lanes, fetch_leaf(w, 1, b)->lanes};
    find_facing_lanes(w->leaves, a, b, w->reach, lanes);
    for (; lanes[0]; lanes[0] &= lanes[0] - 1) {
        unsigned lane = vcni_lowest_bit(lanes[0]);
        unsigned near = lanes[1] & lanes_in_reach(w, triangle_box_bounds(&w->leaves[0], lane, &w->leaves[1]));
        near &= a == b ? first_lanes(lane) : ~0U;
        if (near)
            meet_triangle(w, lane, near);
    }
}

static void meet_parts(walker *w, const part *a, const part *b);

// Some children of a node of the mesh `own` against a part of the other.
VCNI_ALWAYS_INLINE void meet_children(walker *w, int own, const vcni_node *node, unsigned lanes,
                                      const part *other) {
    const vcni_pair_side *side = &w->frame->sides[own];
    part_lanes boxes = place_boxes(side, v8_load(node->min), v8_load(node->max));
    f8 bounds = box_bounds(w->frame, own, &boxes, other, w->has_reach);
    lanes &= lanes_in_reach(w, bounds);
    if (own == 0 && w->last_id && !side->mesh->grid)
        lanes &= ~late_leaves(w, node, lanes);
    for (unsigned rest = side->mesh->grid ? 0 : lanes; rest; rest &= rest - 1)
        prefetch_child(side->mesh, node->refs[vcni_lowest_bit(rest)]);
    for (; lanes; lanes &= lanes_in_reach(w, bounds)) {
        unsigned lane = w->queue ? vcni_lowest_bit(lanes) : likeliest_lane(&bounds, lanes);
        lanes &= ~(1U << lane);
        part child = part_of_lane(side, &boxes, lane, node->refs[lane]);
        if (w->queue)
            queue_push(w->queue, lane_of(&bounds, lane), own ? other : &child, own ? &child : other);
        else
            meet_parts(w, own ? other : &child, own ? &child : other);
    }
}

// Each call goes one level down in one tree, so the recursion is at most twice VCNI_MAX_HEIGHT deep.
static void meet_parts(walker *w, const part *a, const part *b) {
    if (a->ref & b->ref & VCNI_LEAF) {
        meet_leaves(w, a, b);
        return;
    }
    int own = (a->ref & VCNI_LEAF) || (!(b->ref & VCNI_LEAF) && b->girth > a->girth);
    const part *opened = own ? b : a;
    const part *other = own ? a : b;
    if (other->girth > LARGE_LEAF * opened->girth && !leaf_reaches(w, !own, other, opened))
        return;
    vcni_node scratch;
    const vcni_node *node = vcni_mesh_node(w->frame->sides[own].mesh, opened->ref, &scratch);
    meet_children(w, own, node, first_lanes(node->count), other);
}

// Two triangles part ways at one node, so each pair comes up once.
static void meet_within(walker *w, uint32_t ref) {
    const vcni_pair_side *side = &w->frame->sides[0];
    vcni_node scratch;
    const vcni_node *node = vcni_mesh_node(side->mesh, ref, &scratch);
    part_lanes boxes = place_boxes(side, v8_load(node->min), v8_load(node->max));
    for (unsigned lane = 0; lane < node->count && w->reach >= 0; lane++) {
        part child = part_of_lane(side, &boxes, lane, node->refs[lane]);
        if (child.ref & VCNI_LEAF)
            meet_leaves(w, &child, &child);
        else
            meet_within(w, child.ref);
        meet_children(w, 1, node, first_lanes(lane), &child);
    }
}

static void start(walker *w, const vcni_pair_frame *frame, vcni_pair_walk *walk) {
    w->leaves[0].ref = w->leaves[1].ref = 0; // The root, which is no leaf.
    w->frame = frame;
    w->walk = walk;
    w->last_id = NULL;
    w->queue = NULL;
    read_reach(w);
}

static part root_of(const vcni_pair_side *side) {
    const vcn_box *bounds = &side->mesh->tree.bounds;
    part_lanes boxes = place_boxes(side, v8_set(bounds->min), v8_set(bounds->max));
    return part_of_lane(side, &boxes, 0, 0);
}

static void walk_pair(const vcni_pair_frame *frame, const uint32_t *last_id, vcni_pair_walk *walk) {
    walker w;
    start(&w, frame, walk);
    w.last_id = last_id;
    part roots[2] = {root_of(&frame->sides[0]), root_of(&frame->sides[1])};
    meet_parts(&w, &roots[0], &roots[1]);
}

// While the queue is full, the nearest pair is searched depth first.
static void walk_nearest_first(const vcni_pair_frame *frame, vcni_pair_walk *walk) {
    walker w;
    start(&w, frame, walk);
    pair_queue queue;
    queue_init(&queue);
    part_pair next = {{root_of(&frame->sides[0]), root_of(&frame->sides[1])}};
    for (;; next = queue_pop(&queue)) {
        w.queue = queue.count + VCNI_LANES <= QUEUE_CAPACITY ? &queue : NULL;
        meet_parts(&w, &next.parts[0], &next.parts[1]);
        if (!queue.count || queue.heap[0].bound > w.reach)
            return;
    }
}

static void walk_self(const vcni_pair_frame *frame, vcni_pair_walk *walk) {
    walker w;
    start(&w, frame, walk);
    meet_within(&w, 0);
}

const vcni_mesh_pair_kernels VCNI_KERNEL(mesh_pair_kernels) = {walk_pair, walk_nearest_first, walk_self};
