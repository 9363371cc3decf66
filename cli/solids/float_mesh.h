// Triangles of a model as a mesh of the library: in float, around an origin near them.
#ifndef CLI_SOLIDS_FLOAT_MESH_H
#define CLI_SOLIDS_FLOAT_MESH_H

#include "bodies/float_space.h"
#include "models/model.h"

#include <vicinal/collision_shape.h>
#include <vicinal/mesh_tools.h>

typedef struct float_mesh {
    vcn_mesh *mesh;
    float_space space;
    double reach[3]; ///< The largest magnitude of a vertex on each axis, from the origin of the space.
    bool is_exact;   ///< No vertex was rounded.
} float_mesh;

/// The identity, unless that would blur what lies in `bounds`.
float_space float_space_around(const exact_box *bounds);

/// Copies all parts to their places, one after the other. `tasks` must outlive the mesh.
bool float_mesh_join(const model *parts, const float_space *space, const vcn_tasks *tasks,
                     float_mesh *joined);

/// One of the model's meshes before any part places it, for the parts to share.
bool float_mesh_share(const model *scene, size_t mesh, const vcn_tasks *tasks, float_mesh *shared);

/// The mesh, put in its place by `where`, as seen from `space`. The library may refuse the shape.
vcn_shape float_mesh_place(const float_mesh *source, const placement *where, const float_space *space);

/// The largest term in the coordinates of that shape, in the model's units. Rounding is a share of it.
double float_mesh_magnitude(const float_mesh *source, const placement *where, const float_space *space);

/// One closed shell that is wound one way, and has room inside. A repair could only turn it inside out.
bool is_plain_solid(const vcn_mesh_measures *measures);

/// Reports an error if float is too coarse for some piece of the model, even in `space`. `bounds` are the
/// model's.
bool require_sharp_parts(const model *scene, const exact_box *bounds, const float_space *space);

#endif
