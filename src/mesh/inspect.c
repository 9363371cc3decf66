// A mesh's statistics, and the walk over its tree for debug drawing.
#include "base/float_guard.h"
#include "mesh/mesh.h"

#include "bvh/hierarchy/inspect.h"

vcn_bvh_stats vcn_mesh_get_stats(const vcn_mesh *mesh) {
    VCNI_GUARD_FLOATS(vcn_bvh_stats, vcn_mesh_get_stats(mesh));
    return mesh ? vcni_hierarchy_stats(&mesh->tree, sizeof *mesh->leaves) : (vcn_bvh_stats){0};
}

void vcn_mesh_walk(const vcn_mesh *mesh, vcn_region_fn *visit, void *context) {
    VCNI_GUARD_FLOATS_VOID(vcn_mesh_walk(mesh, visit, context));
    if (mesh)
        vcni_hierarchy_walk(&mesh->tree, visit, context);
}
