// All of vicinal. Each header below can also be included alone.
#ifndef VICINAL_VICINAL_H
#define VICINAL_VICINAL_H

#include <vicinal/base.h>
#include <vicinal/bvh.h>
#include <vicinal/bvh_region.h>
#include <vicinal/collision_2d.h>
#include <vicinal/collision_character.h>
#include <vicinal/collision_clash.h>
#include <vicinal/collision_compound.h>
#include <vicinal/collision_distance.h>
#include <vicinal/collision_heightfield.h>
#include <vicinal/collision_impact.h>
#include <vicinal/collision_manifold.h>
#include <vicinal/collision_mass.h>
#include <vicinal/collision_query.h>
#include <vicinal/collision_scene.h>
#include <vicinal/collision_scene_query.h>
#include <vicinal/collision_scene_state.h>
#include <vicinal/collision_shape.h>
#include <vicinal/geometry.h>
#include <vicinal/index_common.h>
#include <vicinal/index_interval_tree.h>
#include <vicinal/index_kd_tree.h>
#include <vicinal/index_r_tree.h>
#include <vicinal/index_r_tree_query.h>
#include <vicinal/mesh.h>
#include <vicinal/mesh_query.h>
#include <vicinal/mesh_tools.h>
#include <vicinal/particles.h>
#include <vicinal/query.h>
#include <vicinal/tasks.h>
#include <vicinal/view_bsp.h>
#include <vicinal/view_cull.h>
#include <vicinal/view_detail.h>
#include <vicinal/view_frustum.h>
#include <vicinal/view_portals.h>
#include <vicinal/world.h>
#include <vicinal/world_inspect.h>
#include <vicinal/world_query.h>
#include <vicinal/world_state.h>

#endif
