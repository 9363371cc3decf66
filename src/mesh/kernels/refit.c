// Refits a mesh: gathers the corners of each leaf's triangles into vectors, and passes their moments up the
// tree.
#include "mesh/kernels/entries.h"
#include "mesh/kernels/moments.h"

// Leaves are filled in about their order. The indices are fetched twice this far ahead, then the positions.
enum { FETCH_AHEAD = 3 };

VCNI_ALWAYS_INLINE const uint32_t *indices_in(const vcn_mesh *mesh, size_t leaf, int lane) {
    const uint32_t *triangles = mesh->tree.leaves[leaf].items;
    return mesh->indices[triangles[triangles[lane] != VCNI_NONE ? lane : 0]];
}

// Neighbours share corners, so one of each triangle brings most of them.
VCNI_ALWAYS_INLINE void fetch_coming_leaves(const vcn_mesh *mesh, size_t leaf) {
    if (leaf + 2 * FETCH_AHEAD >= mesh->tree.leaf_count)
        return;
    for (int lane = 0; lane < VCNI_LANES; lane++) {
        vcni_prefetch(indices_in(mesh, leaf + 2 * FETCH_AHEAD, lane));
        vcni_prefetch(mesh->positions[indices_in(mesh, leaf + FETCH_AHEAD, lane)[lane % 3]]);
    }
}

vcn_box VCNI_KERNEL(fill_leaf)(void *owner, uint32_t leaf, uint32_t place) {
    vcn_mesh *mesh = owner;
    fetch_coming_leaves(mesh, leaf);
    vcni_triangle_leaf *filled = &mesh->leaves[leaf];
    const uint32_t *indices[VCNI_LANES];
    for (int lane = 0; lane < VCNI_LANES; lane++)
        indices[lane] = indices_in(mesh, leaf, lane);

    f8 corners[3][6];
    for (int corner = 0; corner < 3; corner++) {
        const float *rows[VCNI_LANES];
        for (int lane = 0; lane < VCNI_LANES; lane++)
            rows[lane] = (const float *)(mesh->positions + indices[lane][corner]);
        f8_load_columns(rows, corners[corner]);
        for (int axis = 0; axis < 3; axis++)
            f8_store(filled->corners[corner][axis], corners[corner][axis]);
    }
    i8_store(filled->triangles, i8_load(mesh->tree.leaves[leaf].items));

    vcn_box bounds;
    for (int axis = 0; axis < 3; axis++) {
        bounds.min[axis] = f8_lowest(f8_min(f8_min(corners[0][axis], corners[1][axis]), corners[2][axis]));
        bounds.max[axis] = f8_highest(f8_max(f8_max(corners[0][axis], corners[1][axis]), corners[2][axis]));
    }
    store_leaf_moments(mesh, place, filled, &bounds);
    return bounds;
}

static void pass_to_parent(vcn_mesh *mesh, size_t index) {
    const vcni_node *node = &mesh->tree.nodes[index];
    vcn_box box = vcni_place_box(mesh->tree.nodes, node->parent);
    moment_frames outer = frames_of(v8_set(box.min), v8_set(box.max));
    moment_frames inner = frames_of(v8_load(node->min), v8_load(node->max));
    m8 is_used = i8_less(i8_set_lanes(0xff), i8_set(node->count));
    f8 zero = f8_set(0);
    f8 scale = f8_div(f8_set(1), outer.unit);
    v8 shift =
        v8_select(is_used, v8_times(v8_sub(inner.center, outer.center), scale), (v8){zero, zero, zero});
    f8 ratio = f8_select(is_used, f8_mul(inner.unit, scale), zero);
    f8 squared = f8_mul(ratio, ratio);
    f8 cubed = f8_mul(squared, ratio);

    lane_moments parts = load_moments(&mesh->moments[index]);
    parts.normal = v8_times(parts.normal, squared);
    parts.straight = v8_add(v8_times(parts.straight, cubed), straight_products(parts.normal, shift));
    parts.mixed = v8_add(v8_times(parts.mixed, cubed), mixed_products(parts.normal, shift));
    parts.area = f8_mul(parts.area, squared);
    parts.grain = f8_mul(parts.grain, squared);
    // The root of the spread is a norm, so the triangle inequality bounds it about the new centre.
    f8 root =
        f8_add(f8_mul(f8_sqrt(parts.spread), squared), f8_sqrt(f8_mul(parts.area, v8_dot(shift, shift))));
    parts.spread = f8_mul(root, root);
    store_moments(mesh, node->parent, &parts);
}

void VCNI_KERNEL(gather_moments)(vcn_mesh *mesh) {
    for (size_t index = mesh->tree.node_count; index-- > 1;)
        pass_to_parent(mesh, index);
}
