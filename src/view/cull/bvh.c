// Culls the boxes of a BVH.
#include "bvh/boxes/bvh.h"
#include "view/cull/search.h"

typedef struct bvh_search {
    vcni_cull_search *search;
    const vcn_bvh *bvh;
    const vcni_cull_kernels *kernels;
    vcni_culler culler;
} bvh_search;

// A leaf that is wholly inside is read from the hierarchy's list of items, which is an eighth of the size.
static void meet_leaves(void *context, const vcni_cull_queue *leaves) {
    const bvh_search *state = context;
    const vcn_bvh *bvh = state->bvh;
    for (size_t i = 0; i < leaves->count; i++) {
        uint32_t leaf = leaves->refs[i] & ~VCNI_LEAF;
        if (leaves->planes[i])
            vcni_node_prefetch(&bvh->leaves[leaf]);
        else
            vcni_prefetch(&bvh->tree.leaves[leaf]);
    }
    for (size_t i = 0; i < leaves->count; i++) {
        uint32_t leaf = leaves->refs[i] & ~VCNI_LEAF;
        if (leaves->planes[i])
            vcni_cull_report_lanes(
                state->search, bvh->leaves[leaf].refs,
                state->kernels->kept_boxes(&state->culler, leaves->planes[i], &bvh->leaves[leaf]));
        else
            vcni_cull_report_lanes(state->search, bvh->tree.leaves[leaf].items, UINT8_MAX);
    }
}

void vcni_cull_bvh(vcni_cull_search *search, const void *target) {
    const vcn_bvh *bvh = target;
    if (!bvh->tree.node_count)
        return;
    bvh_search state = {
        .search = search, .bvh = bvh, .kernels = VCNI_KERNELS_WITH_AVX512(cull_kernels, bvh->tree.simd)};
    vcni_culler_init(&state.culler, search->frustum->planes, search->frustum->plane_count);
    state.kernels->walk(&(vcni_cull_walk){&state.culler, UINT64_MAX, meet_leaves, &state}, bvh->tree.nodes,
                        0);
}
