// Joins the vertices of each triangle into sets, and those outside the box into one.
#include "collision/clash/pieces.h"

// Set 0 is what lies outside, and vertex v is item v + 1.
bool vcni_has_piece_within(const vcn_shape *shape, const vcn_box *box, vcni_scratch *scratch) {
    const vcn_mesh *mesh = shape->mesh;
    uint32_t *parents = vcni_make_sets(scratch, mesh->vertex_count + 1);
    if (!parents)
        return false;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        float placed[3];
        vcni_vec_store(placed, vcni_transform_point(&shape->transform, vcni_vec_of(mesh->positions[vertex])));
        vcn_box point = vcni_box_of_point(placed);
        parents[vertex + 1] = vcni_boxes_overlap(&point, box) ? vertex + 1 : 0;
    }
    for (size_t i = 0; i < mesh->triangle_count; i++)
        for (int corner = 1; corner < 3; corner++)
            vcni_join_sets(parents, mesh->indices[i][0] + 1, mesh->indices[i][corner] + 1);
    bool has_piece = false;
    for (size_t i = 0; i < mesh->triangle_count && !has_piece; i++)
        has_piece = vcni_find_set(parents, mesh->indices[i][0] + 1) != 0;
    return has_piece;
}
