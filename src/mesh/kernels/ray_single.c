// Takes one ray down a mesh's tree, the nearest child first.
#include "mesh/kernels/entries.h"
#include "mesh/kernels/ray.h"

typedef struct ray_stack {
    uint32_t refs[RAY_STACK_SIZE];
    float distances[RAY_STACK_SIZE];
} ray_stack;

typedef struct child_arrays {
    uintptr_t nodes, on_to_leaves;
} child_arrays;

// As `prefetch_child`, but with no load and no product to wait for. `ref` is not VCNI_NONE.
VCNI_ALWAYS_INLINE void fetch(child_arrays arrays, uint32_t ref) {
    enum { EXTRA = sizeof(vcni_triangle_leaf) - sizeof(vcni_node) };
    uintptr_t if_leaf = 0 - (uintptr_t)(ref >> 31);
    uintptr_t index = ref & ~VCNI_LEAF;
    uintptr_t at =
        arrays.nodes + index * sizeof(vcni_node) + ((arrays.on_to_leaves + index * EXTRA) & if_leaf);
    const vcni_node *child = (const vcni_node *)at; // NOLINT(performance-no-int-to-ptr)
    vcni_node_prefetch(child);
    vcni_prefetch((const char *)child + sizeof *child - 1 + (EXTRA & if_leaf));
}

// Returns the nearest child that the ray enters, or VCNI_NONE, and pushes the others. Children are fetched
// before it is known which comes first, so that memory works while a wrong guess is undone.
VCNI_ALWAYS_INLINE uint32_t open_node(child_arrays arrays, const vcni_node *node, const ray_estimator *ray,
                                      ray_stack *stack, size_t *depth) {
    f8 enter;
    m8 crossed = crossed_boxes(node, ray, &enter);
    unsigned lanes = m8_bits(crossed);
    if (!lanes)
        return VCNI_NONE;
    const unsigned ends[2] = {vcni_lowest_bit(lanes), vcni_bit_width(lanes) - 1};
    const uint32_t refs[2] = {node->refs[ends[0]], node->refs[ends[1]]};
    fetch(arrays, refs[0]);
    fetch(arrays, refs[1]);
    unsigned others = lanes & (lanes - 1);
    unsigned rest = others & (others - 1);
    if (!rest) {
        // Whether there is one child or two cannot be guessed, so one is taken as two that are the same.
        uint32_t distances[VCNI_LANES];
        i8_store(distances, i8_bits(enter));
        uint32_t first = distances[ends[0]], last = distances[ends[1]];
        uint32_t farthest = first < last ? last : first;
        uint32_t nearer = refs[0] ^ ((refs[0] ^ refs[1]) & (0U - (last < first)));
        memcpy(&stack->distances[*depth], &farthest, sizeof farthest);
        stack->refs[*depth] = refs[0] ^ refs[1] ^ nearer;
        *depth += others != 0;
        return nearer;
    }
    fetch(arrays, node->refs[vcni_lowest_bit(others)]);
    fetch(arrays, node->refs[vcni_lowest_bit(rest)]);
    store_descending(stack->distances + *depth, stack->refs + *depth, enter, node->refs, crossed);
    *depth += lane_count(others);
    return stack->refs[*depth];
}

void VCNI_KERNEL(walk_ray)(const vcn_mesh *mesh, vcni_ray_search *search, vcni_ray_test_fn *test) {
    ray_estimator ray;
    if (!prepare_ray(mesh->extent, search, &ray))
        return;
    const vcni_node *nodes = mesh->tree.nodes;
    ray_stack stack;
    const child_arrays arrays = {(uintptr_t)nodes, (uintptr_t)mesh->leaves - (uintptr_t)nodes};
    size_t depth = 0;
    for (uint32_t ref = 0;; ref = stack.refs[depth]) {
        while (!(ref & VCNI_LEAF))
            ref = open_node(arrays, &nodes[ref], &ray, &stack, &depth);
        if (ref != VCNI_NONE) {
            const vcni_triangle_leaf *leaf = &mesh->leaves[ref & ~VCNI_LEAF];
            unsigned lanes = crossed_triangles(leaf, &ray);
            if (lanes) {
                test(search, leaf, lanes);
                if (search->max_t < 0)
                    return;
                ray.ceiling = ceiling_of(search->max_t, ray.speed);
            }
        }
        do {
            if (depth == 0)
                return;
        } while (stack.distances[--depth] > ray.ceiling);
    }
}
