// Takes one ray down a mesh's tree, the nearest child first.
#include "mesh/kernels/entries.h"
#include "mesh/kernels/ray.h"

typedef struct ray_stack {
    const char *arrays[2]; // The nodes and the leaves.
    uint32_t refs[RAY_STACK_SIZE];
    float distances[RAY_STACK_SIZE];
} ray_stack;

// As `prefetch_child`, in half the instructions: `ref` is not VCNI_NONE.
VCNI_ALWAYS_INLINE void fetch(const ray_stack *stack, uint32_t ref) {
    size_t is_leaf = ref >> 31;
    size_t size = sizeof(vcni_node) + is_leaf * (sizeof(vcni_triangle_leaf) - sizeof(vcni_node));
    const char *child = stack->arrays[is_leaf] + (ref & ~VCNI_LEAF) * size;
    vcni_node_prefetch((const vcni_node *)child);
    vcni_prefetch(child + size - 1);
}

// Returns the nearest child that the ray enters, or VCNI_NONE, and pushes the others. Children are fetched
// before it is known which comes first, so that memory works while a wrong guess is undone.
VCNI_ALWAYS_INLINE uint32_t open_node(const vcni_node *node, const ray_estimator *ray, ray_stack *stack,
                                      size_t *depth) {
    f8 enter;
    m8 crossed = crossed_boxes(node, ray, &enter);
    unsigned lanes = m8_bits(crossed);
    if (!lanes)
        return VCNI_NONE;
    const unsigned ends[2] = {vcni_lowest_bit(lanes), vcni_bit_width(lanes) - 1};
    const uint32_t refs[2] = {node->refs[ends[0]], node->refs[ends[1]]};
    fetch(stack, refs[0]);
    fetch(stack, refs[1]);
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
    fetch(stack, node->refs[vcni_lowest_bit(others)]);
    fetch(stack, node->refs[vcni_lowest_bit(rest)]);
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
    stack.arrays[0] = (const char *)nodes;
    stack.arrays[1] = (const char *)mesh->leaves;
    size_t depth = 0;
    for (uint32_t ref = 0;; ref = stack.refs[depth]) {
        while (!(ref & VCNI_LEAF))
            ref = open_node(&nodes[ref], &ray, &stack, &depth);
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
