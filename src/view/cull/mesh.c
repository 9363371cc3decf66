// Culls the triangles of a mesh, by the frustum and by the side that they show.
//
// The planes and the eye go into the mesh's own space. So no vertex is moved, and a mirror keeps the front.
#include "geometry/transform.h"
#include "view/cull/search.h"

// The eye, with the fourth coordinate as `weight`.
typedef struct viewer {
    vcni_vec eye;
    double weight;
    double doubt; // Bounds the size of the eye, and its error as a multiple of VCNI_CULL_SLACK.
    double sign;  // 1 if the triangles to skip are those seen counter-clockwise, -1 if clockwise.
} viewer;

typedef struct mesh_search {
    vcni_cull_search *search;
    const vcn_mesh_view *view;
    const vcni_cull_kernels *kernels;
    viewer from;
    vcni_culler culler;
} mesh_search;

static viewer place_viewer(const vcni_cull_search *search, const vcn_mesh *mesh,
                           const vcn_transform *transform) {
    const double *given = search->frustum->eye;
    vcni_vec eye = {given[0], given[1], given[2]};
    vcni_vec origin = vcni_times(vcni_transform_column(transform, 3), given[3]);
    vcni_inverse inverse = vcni_transform_invert(transform);
    viewer from = {.eye = vcni_inverse_apply(&inverse, vcni_sub(eye, origin)), .weight = given[3]};

    // Errors come from the cofactors and from the determinant.
    double x = vcni_size(vcni_transform_column(transform, 0));
    double y = vcni_size(vcni_transform_column(transform, 1));
    double z = vcni_size(vcni_transform_column(transform, 2));
    from.doubt =
        ((x * y + y * z + z * x) * (vcni_size(eye) + vcni_size(origin)) + x * y * z * vcni_size(from.eye)) /
        fabs(vcni_transform_determinant(transform));

    bool front_is_clockwise = (mesh->winding == VCN_WINDING_CLOCKWISE) != search->frustum->is_left_handed;
    from.sign = front_is_clockwise == (search->filter->skip_side == VCN_SIDE_BACK) ? 1 : -1;
    return from;
}

// False where rounding could hide that the triangle is seen edge-on, or from the other side.
static bool shows_skipped_side(const viewer *from, const vcni_triangle *triangle) {
    vcni_vec corner = vcni_times(vcni_vec_of(triangle->corners[0]), from->weight);
    vcni_vec first = vcni_triangle_edge(triangle, 1);
    vcni_vec second = vcni_triangle_edge(triangle, 2);
    double volume = vcni_dot(vcni_cross(first, second), vcni_sub(from->eye, corner));
    return from->sign * volume >
           VCNI_CULL_SLACK * vcni_size(first) * vcni_size(second) * (from->doubt + vcni_size(corner));
}

static unsigned skipped_lanes(const mesh_search *state, const vcni_triangle_leaf *leaf, unsigned lanes) {
    const bool *is_two_sided = state->view->is_two_sided;
    unsigned skipped = 0;
    for (; lanes; lanes &= lanes - 1) {
        unsigned lane = vcni_lowest_bit(lanes);
        uint32_t index = leaf->triangles[lane];
        if (index == VCNI_NONE || (is_two_sided && is_two_sided[index]))
            continue;
        vcni_triangle triangle = vcni_leaf_triangle(leaf, lane);
        skipped |= (unsigned)shows_skipped_side(&state->from, &triangle) << lane;
    }
    return skipped;
}

static void meet_leaves(void *context, const vcni_cull_queue *leaves) {
    const mesh_search *state = context;
    for (size_t i = 0; i < leaves->count; i++) {
        const vcni_triangle_leaf *leaf = &state->view->mesh->leaves[leaves->refs[i] & ~VCNI_LEAF];
        vcni_plane_set planes = leaves->planes[i];
        unsigned lanes = planes ? state->kernels->kept_triangles(&state->culler, planes, leaf) : UINT8_MAX;
        if (state->search->filter->skip_side != VCN_SIDE_NONE)
            lanes &= ~skipped_lanes(state, leaf, lanes);
        vcni_cull_report_lanes(state->search, leaf->triangles, lanes);
    }
}

void vcni_cull_mesh_view(vcni_cull_search *search, const void *target) {
    const vcn_mesh_view *view = target;
    const vcn_mesh *mesh = view->mesh;
    if (!mesh->triangle_count)
        return;
    vcn_transform transform = view->transform ? *view->transform : vcn_transform_make(NULL, NULL, NULL);
    vcn_plane planes[VCN_FRUSTUM_MAX_PLANES];
    for (size_t i = 0; i < search->frustum->plane_count; i++) {
        vcn_plane unit = vcni_unit_plane(&search->frustum->planes[i]);
        planes[i] =
            view->transform ? vcni_plane_before(&unit, &transform, mesh->extent) : search->frustum->planes[i];
    }
    mesh_search state = {.search = search,
                         .view = view,
                         .kernels = VCNI_KERNELS_WITH_AVX512(cull_kernels, mesh->tree.simd),
                         .from = place_viewer(search, mesh, &transform)};
    vcni_culler_init(&state.culler, planes, search->frustum->plane_count);
    state.kernels->walk(&(vcni_cull_walk){&state.culler, UINT64_MAX, meet_leaves, &state}, mesh->tree.nodes,
                        0);
}
