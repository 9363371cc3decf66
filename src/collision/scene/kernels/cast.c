// Takes a ray down the trees of a scene's world, the nearest child first, and through each shape on its way.
#include "collision/scene/kernels.h"
#include "collision/scene/kernels/enter.h"
#include "mesh/kernels/ray.h"

// The test for a search in a mesh whose context is a cast.
static void test_cast(vcni_ray_search *search, const vcni_triangle_leaf *leaf, unsigned lanes) {
    vcni_cast *cast = search->context;
    if (!cast->is_plain) {
        vcni_cast_collect(search, leaf, lanes);
        return;
    }
    for (; lanes && search->max_t >= 0; lanes &= lanes - 1) {
        unsigned lane = vcni_lowest_bit(lanes);
        vcni_ray_target target;
        vcni_aim(&target, search->ray, leaf, lane);
        vcni_crossing crossing;
        if (!vcni_ray_crosses(search->ray, search->max_t, &target.triangle, &target.sight, &crossing) ||
            vcni_mesh_side(cast->mesh, crossing.orientation) == cast->query.filter->skip_side)
            continue;
        crossing.t = vcni_cast_scene_t(cast, crossing.t);
        if (!vcni_cast_takes(cast, crossing.t, target.id))
            continue;
        cast->first =
            (vcni_first_crossing){cast->slot, target.id, lane, cast->mesh->grid ? NULL : leaf, crossing};
        search->max_t = vcni_cast_local_max_t(cast);
    }
}

static void cross_shape(vcni_cast *cast, uint32_t slot) {
    vcni_ray_search search;
    if (enter_shape(cast, slot, &search))
        cast->mesh->kernels->walk_ray(cast->mesh, &search, test_cast);
}

// After a failed update there are no trees.
static void cross_every_shape(vcni_cast *cast) {
    for (uint32_t slot = 0;
         cast->max_t >= 0 && (slot = vcni_world_next_slot(cast->view.world, slot)) != VCNI_NONE; slot++)
        cross_shape(cast, slot);
}

VCNI_ALWAYS_INLINE void prefetch_children(const vcni_tree *tree, const vcni_world_view *view,
                                          const vcni_node *node, unsigned lanes) {
    for (; lanes; lanes &= lanes - 1) {
        uint32_t ref = node->refs[vcni_lowest_bit(lanes)];
        if (node->height) {
            vcni_node_prefetch(&tree->nodes.items[ref]);
        } else {
            vcni_prefetch(vcni_visible_shape(view, ref));
            vcni_prefetch(&vcni_visible_shape(view, ref)->kind);
        }
    }
}

typedef struct tree_walk {
    const vcni_tree *tree;
    size_t depth;
    uint32_t refs[RAY_STACK_SIZE]; // A shape's slot is marked with VCNI_LEAF.
    float distances[RAY_STACK_SIZE];
} tree_walk;

// Opens nodes until a shape is on top, and pops that. Returns its slot, or VCNI_NONE at the end.
VCNI_ALWAYS_INLINE uint32_t next_shape(tree_walk *walk, const vcni_cast *cast, const ray_estimator *ray) {
    uint64_t layers = cast->query.filter->layers;
    while (walk->depth > 0) {
        uint32_t ref = walk->refs[--walk->depth];
        if (walk->distances[walk->depth] > ray->ceiling)
            continue;
        if (ref & VCNI_LEAF)
            return ref & ~VCNI_LEAF;
        const vcni_node *node = &walk->tree->nodes.items[ref];
        f8 enter;
        m8 crossed = crossed_boxes(node, ray, &enter);
        if (!m8_bits(crossed) || (layers && node->has_summary && !(node->layers & layers)))
            continue;
        prefetch_children(walk->tree, &cast->view, node, m8_bits(crossed));
        uint32_t children[VCNI_LANES];
        i8_store(children, i8_or(i8_load(node->refs), i8_set(node->height ? 0 : VCNI_LEAF)));
        store_descending(walk->distances + walk->depth, walk->refs + walk->depth, enter, children, crossed);
        walk->depth += lane_count(m8_bits(crossed));
    }
    return VCNI_NONE;
}

// The walk stays a shape ahead, which gives each shape time to arrive from memory.
static void walk_tree(vcni_cast *cast, const vcni_tree *tree, ray_estimator *ray) {
    tree_walk walk;
    walk.tree = tree;
    walk.depth = 1;
    walk.refs[0] = tree->root;
    walk.distances[0] = 0;
    uint32_t waiting = VCNI_NONE;
    float distance = 0;
    do {
        uint32_t next = next_shape(&walk, cast, ray);
        if (waiting != VCNI_NONE && distance <= ray->ceiling) {
            cross_shape(cast, waiting);
            ray->ceiling = ceiling_of(cast->max_t, ray->speed);
        }
        waiting = next;
        distance = walk.distances[walk.depth];
    } while (waiting != VCNI_NONE && cast->max_t >= 0);
}

static void walk_scene(vcni_cast *cast) {
    const vcn_scene *scene = cast->query.scene;
    const vcni_world_view *view = &cast->view;
    ray_estimator ray;
    if (!prepare_ray(scene->extent, &(vcni_ray_search){.ray = cast->ray, .max_t = cast->max_t}, &ray))
        return;
    if (view->tree_count == 0)
        cross_every_shape(cast);
    // Large static shapes, such as the ground, are the likeliest to shorten the ray.
    for (size_t tree = view->tree_count; tree-- > 0 && cast->max_t >= 0;)
        if (view->trees[tree].item_count)
            walk_tree(cast, &view->trees[tree], &ray);
}

const vcni_scene_kernels VCNI_KERNEL(scene_kernels) = {walk_scene};
