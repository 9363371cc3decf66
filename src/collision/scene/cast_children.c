// Takes a cast's ray through the children of a compound, the nearest first.
#include "collision/scene/kernels/enter.h"
#include "mesh/kernels.h"

typedef struct child_cast {
    vcni_child_walk walk;
    vcni_cast *cast;
    const vcn_compound *compound;
} child_cast;

static void cross_child(vcni_child_walk *walk, uint32_t child, const vcn_shape *placed) {
    const child_cast *children = (const child_cast *)walk;
    vcni_cast *cast = children->cast;
    vcni_packed_shape packed = vcni_pack_shape(placed);
    cast->child = &packed;
    cast->first_part = children->compound->children[child].first_part;
    vcni_ray_search search;
    if (enter_placed(cast, &packed, &search))
        cast->mesh->kernels->walk_ray(cast->mesh, &search, vcni_cast_collect);
    cast->child = NULL;
    cast->first_part = VCN_NO_ID;
    walk->path.max_t = cast->max_t;
}

void vcni_cast_at_children(vcni_cast *cast, const vcni_packed_shape *shape) {
    vcn_shape compound = vcni_unpack_shape(shape);
    child_cast children = {
        {{.box = vcni_box_of_point(cast->ray->origin), .max_t = cast->max_t}, 0, cross_child},
        cast,
        compound.compound};
    memcpy(children.walk.path.direction, cast->ray->direction, sizeof cast->ray->direction);
    vcni_walk_children(&compound, &children.walk);
}
