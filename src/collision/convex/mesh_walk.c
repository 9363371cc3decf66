// Walks a mesh's tree in its own space, nearest box first.
//
// The gaps between a box and the core's box, axis by axis, give a quick bound on their distance in the world.
// It is loose for boxes smaller than the core, and under shear. Those boxes are placed, and measured as
// convex shapes.
#include "collision/convex/mesh_walk.h"

#include "collision/convex/difference.h"
#include "collision/convex/half_space.h"

// Bounds are lowered by this share of the coordinates, far more than inverting any valid transform loses.
static const double SLACK = 0x1p-30;

// With less skew than this, the quick bound is within a thousandth.
static const double MAX_SQUARE_SKEW = 0x1p-9;

typedef struct walker {
    const vcni_convex *convex;
    const vcn_shape *mesh;
    vcni_convex_walk *walk;
    double low[3], high[3]; // The core's box in the mesh's space.
    double scales[3];       // From a gap along an axis there to a share of the distance.
    double width;           // Of the core. Boxes below it are measured.
    double slack;
} walker;

static walker start_walk(const vcni_convex *convex, const vcn_shape *mesh, vcni_convex_walk *walk) {
    walker state = {.convex = convex, .mesh = mesh, .walk = walk};
    vcni_inverse inverse = vcni_transform_invert(&mesh->transform);
    vcni_vec offset = vcni_sub(convex->origin, vcni_transform_column(&mesh->transform, 3));
    vcni_vec normals[3];
    double size = vcni_size(offset);
    for (int axis = 0; axis < 3; axis++) {
        vcni_vec row = inverse.rows[axis];
        vcni_vec lowest = vcni_convex_support(convex, vcni_times(row, -1));
        vcni_vec highest = vcni_convex_support(convex, row);
        state.low[axis] = vcni_dot(row, vcni_add(offset, lowest));
        state.high[axis] = vcni_dot(row, vcni_add(offset, highest));
        state.scales[axis] = 1 / vcni_length(row);
        state.width += (state.high[axis] - state.low[axis]) * state.scales[axis];
        normals[axis] = vcni_times(row, state.scales[axis]);
        size += vcni_size(lowest) + vcni_size(highest) +
                vcni_size(vcni_transform_column(&mesh->transform, axis)) * vcni_shape_surface(mesh)->extent;
    }
    // The squared gaps add up to at most 1 + skew times the squared distance, by Gershgorin's theorem.
    double skew = fabs(vcni_dot(normals[0], normals[1])) + fabs(vcni_dot(normals[1], normals[2])) +
                  fabs(vcni_dot(normals[2], normals[0]));
    double shrink = 1 / sqrt(1 + skew);
    for (int axis = 0; axis < 3; axis++)
        state.scales[axis] *= shrink;
    state.width = skew > MAX_SQUARE_SKEW ? INFINITY : state.width;
    state.slack = (size + convex->radius) * SLACK;
    return state;
}

// The greatest distance from the core that still matters; negative if none does.
static inline double core_reach(const walker *state) {
    double reach = state->walk->reach;
    return reach == -INFINITY ? -1 : vcni_greater(reach + state->convex->radius, 0) + state->slack;
}

static inline double quick_bound(const walker *state, const vcn_box *box) {
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        double gap = vcni_greater(box->min[axis] - state->high[axis], state->low[axis] - box->max[axis]);
        gap = vcni_greater(gap, 0) * state->scales[axis];
        sum += gap * gap;
    }
    return sqrt(sum);
}

static double bound_of(const walker *state, const vcn_box *box, double reach) {
    double bound = quick_bound(state, box);
    if (bound > reach)
        return bound;
    const vcn_transform *transform = &state->mesh->transform;
    vcni_convex placed = {.core = VCNI_CORE_BOX};
    double width = 0;
    for (int axis = 0; axis < 3; axis++) {
        double length = (double)box->max[axis] - box->min[axis];
        placed.vectors[axis] = vcni_times(vcni_transform_column(transform, axis), length / 2);
        width += length * state->scales[axis];
    }
    if (width >= state->width)
        return bound;
    // Relative to the mesh's origin, which may be too far off to add to without loss.
    placed.origin = vcni_transform_direction(
        transform, vcni_times(vcni_add(vcni_vec_of(box->min), vcni_vec_of(box->max)), 0.5));
    vcni_convex core = *state->convex;
    core.origin = vcni_sub(core.origin, vcni_transform_column(transform, 3));
    core.radius = 0;
    return vcni_greater(bound, vcni_convex_separation(&core, &placed, reach));
}

static void visit_leaf(const walker *state, uint32_t ref) {
    vcni_triangle_leaf scratch;
    const vcni_triangle_leaf *leaf = vcni_mesh_leaf(vcni_shape_surface(state->mesh), ref, &scratch);
    for (unsigned lane = 0; lane < VCNI_LANES && leaf->triangles[lane] != VCNI_NONE; lane++) {
        vcni_triangle triangle = vcni_leaf_triangle(leaf, lane);
        vcn_box box = vcni_triangle_box(&triangle);
        if (quick_bound(state, &box) > core_reach(state))
            continue;
        vcni_convex placed = vcni_convex_of_triangle(&state->mesh->transform, &triangle);
        state->walk->meet(state->walk, leaf->triangles[lane], &placed);
    }
}

static void visit_node(const walker *state, uint32_t ref) {
    vcni_node scratch;
    const vcni_node *node = vcni_mesh_node(vcni_shape_surface(state->mesh), ref, &scratch);
    double bounds[VCNI_LANES];
    uint32_t refs[VCNI_LANES];
    int count = 0;
    double reach = core_reach(state);
    for (unsigned lane = 0; lane < node->count; lane++) {
        vcn_box box = vcni_lane_box(node, lane);
        double bound = bound_of(state, &box, reach);
        if (bound > reach)
            continue;
        int at = count++;
        for (; at > 0 && bounds[at - 1] > bound; at--) {
            bounds[at] = bounds[at - 1];
            refs[at] = refs[at - 1];
        }
        bounds[at] = bound;
        refs[at] = node->refs[lane];
    }
    for (int i = 0; i < count && bounds[i] <= core_reach(state); i++) {
        if (refs[i] & VCNI_LEAF)
            visit_leaf(state, refs[i]);
        else
            visit_node(state, refs[i]);
    }
}

void vcni_walk_near_convex(const vcni_convex *convex, const vcn_shape *mesh, vcni_convex_walk *walk) {
    if (vcni_shape_surface(mesh)->triangle_count == 0)
        return;
    if (convex->core == VCNI_CORE_HALF_SPACE) {
        vcni_walk_near_half_space(convex, mesh, walk);
        return;
    }
    walker state = start_walk(convex, mesh, walk);
    visit_node(&state, 0);
}
