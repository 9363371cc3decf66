// A scene's content as a value, for saved games, rollback and lockstep: save, load and hash.
//
// The content is that of a world (world_state.h), and the margin, shapes, sensors, excluded pairs, and the
// manifolds with their carried values. A scene that is loaded goes on exactly as the original would. Hulls,
// meshes and all else that shapes point to are not part of the content: the caller names them.
#ifndef VICINAL_COLLISION_SCENE_STATE_H
#define VICINAL_COLLISION_SCENE_STATE_H

#include <vicinal/collision_scene.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Leads from each hull, mesh, heightfield or the like to a number that the caller chooses, such as an asset
/// id, and back. `kind` is that of the shape, such as VCN_SHAPE_HULL for a `vcn_hull`, and each kind has its
/// own names. The callbacks run on the calling thread, for each shape. A scene with no such shape needs none.
typedef struct vcn_geometry_names {
    /// For saving and hashing. False if `geometry` has no name.
    bool (*name)(void *context, vcn_shape_kind kind, const void *geometry, uint64_t *name);

    /// For loading. NULL if nothing has that name.
    const void *(*find)(void *context, vcn_shape_kind kind, uint64_t name);

    void *context;
    uint64_t reserved[3];
} vcn_geometry_names;

/// Writes the content and sets `*size`. The same content gives the same bytes on every machine. If `capacity`
/// is too small, the status is VCN_ERROR_BUFFER and only `*size` is valid; `bytes` may be NULL with 0. A hull
/// or mesh with no name is VCN_ERROR_ID. Allocates nothing.
VCN_API vcn_status vcn_scene_save(const vcn_scene *scene, const vcn_geometry_names *names, void *bytes,
                                  size_t capacity, size_t *size, vcn_error *error);

/// Creates a scene from saved bytes, which need no alignment. They decide `margin` and `keeps_manifolds`,
/// whatever `options` says. Damaged bytes are VCN_ERROR_FORMAT, and an unknown name is VCN_ERROR_ID.
VCN_API vcn_status vcn_scene_load(const void *bytes, size_t size, const vcn_geometry_names *names,
                                  const vcn_scene_options *options, vcn_scene **scene, vcn_error *error);

/// A hash of the content, with the shapes as last given, to compare between machines. Flushing does not
/// change it, and it is not cryptographic. `names` may be NULL: a hull or mesh with no name counts only by
/// its bounds and its number of triangles.
VCN_API uint64_t vcn_scene_hash(const vcn_scene *scene, const vcn_geometry_names *names);

#ifdef __cplusplus
}
#endif

#endif
