// A scene: shapes with ids and layers on top of a world. Moving shapes in; the pairs that really touch, with
// their begin and end events, out. collision_scene_query.h has its queries.
//
// Ids, options, errors, the queue of changes and the lists follow the rules of world.h. A scene keeps
// pointers to its hulls and meshes, which must live until the update or flush after their shapes are removed.
// A mesh is only its surface, so a shape that lies wholly inside a closed mesh does not touch it.
#ifndef VICINAL_COLLISION_SCENE_H
#define VICINAL_COLLISION_SCENE_H

#include <vicinal/collision_manifold.h>
#include <vicinal/world.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct vcn_scene vcn_scene;

typedef struct vcn_scene_options {
    float margin;                   ///< Shapes within this distance of each other are a pair too.
    vcn_simd simd;                  ///< The best instruction set allowed. Each mesh has its own choice.
    const vcn_tasks *tasks;         ///< NULL: the calling thread does all the work.
    const vcn_allocator *allocator; ///< NULL: the C library's. The struct is copied.
    size_t max_pairs;               ///< As for a world, of the shapes' boxes.
    uint64_t reserved[7];
    bool keeps_manifolds; ///< Each update also gives the manifolds of the pairs.
    uint8_t reserved_bytes[7];
} vcn_scene_options;

VCN_API vcn_status vcn_scene_create(const vcn_scene_options *options, vcn_scene **scene, vcn_error *error);

/// Accepts NULL.
VCN_API void vcn_scene_destroy(vcn_scene *scene);

/// Copies the shapes, which all get the one `options`. A shape that `vcn_shape_check` refuses is refused by
/// position.
VCN_API vcn_status vcn_scene_add(vcn_scene *scene, const uint32_t *ids, const vcn_shape *shapes, size_t count,
                                 const vcn_body_options *options, vcn_error *error);

/// `vcn_scene_add` with an array of `count` options, one for each shape. NULL gives all the defaults.
VCN_API vcn_status vcn_scene_add_each(vcn_scene *scene, const uint32_t *ids, const vcn_shape *shapes,
                                      size_t count, const vcn_body_options *options, vcn_error *error);

/// Gives shapes new transforms; an id that comes twice takes the last. Allocates nothing.
/// What a constructor put into the transform is replaced too: the centre of a ball, a capsule or a box made
/// from a `vcn_box`, and the point and normal of a plane.
VCN_API vcn_status vcn_scene_move(vcn_scene *scene, const uint32_t *ids, const vcn_transform *transforms,
                                  size_t count, vcn_error *error);

/// Makes `origin` the new origin: queues a move of every shape, to its position as last given less `origin`.
/// Pairs that last give no events and keep their carried values; only one within rounding of the margin may
/// begin or end. If a shape would be refused in its new place, nothing changes. Allocates nothing.
VCN_API vcn_status vcn_scene_shift_origin(vcn_scene *scene, const float origin[3], vcn_error *error);

/// Replaces shapes, transforms included. Pairs that survive give no events. After refitting a mesh, call this
/// or `vcn_scene_move` for each shape that uses it, and then update or flush, before any query.
VCN_API vcn_status vcn_scene_set_shapes(vcn_scene *scene, const uint32_t *ids, const vcn_shape *shapes,
                                        size_t count, vcn_error *error);

VCN_API vcn_status vcn_scene_set_body_options(vcn_scene *scene, const uint32_t *ids, size_t count,
                                              const vcn_body_options *options, vcn_error *error);

VCN_API vcn_status vcn_scene_remove(vcn_scene *scene, const uint32_t *ids, size_t count, vcn_error *error);

/// A sensor, such as a trigger volume, gives pairs and events but no manifolds. A shape is added as no
/// sensor, and stays what this call makes it when it is moved or replaced. Allocates nothing.
VCN_API vcn_status vcn_scene_set_sensors(vcn_scene *scene, const uint32_t *ids, size_t count,
                                         bool are_sensors, vcn_error *error);

/// As last given, queued changes included. False for an id that is not in the scene.
VCN_API bool vcn_scene_is_sensor(const vcn_scene *scene, uint32_t id);

/// Keeps the two shapes of each pair from pairing, as for bodies that share a joint, until
/// `vcn_scene_include_pairs` or until either is removed. If they are a pair, it ends in the next update.
/// Queries are not affected. The ids may come in either order, and a pair may be excluded already.
VCN_API vcn_status vcn_scene_exclude_pairs(vcn_scene *scene, const vcn_pair *pairs, size_t count,
                                           vcn_error *error);

/// Undoes that, however often it was done. A pair that is not excluded is left alone. Allocates nothing.
VCN_API vcn_status vcn_scene_include_pairs(vcn_scene *scene, const vcn_pair *pairs, size_t count,
                                           vcn_error *error);

/// As last given, queued changes included.
VCN_API bool vcn_scene_is_excluded(const vcn_scene *scene, uint32_t a, uint32_t b);

/// Reads a shape and its options as last given, queued changes included. Either output may be NULL.
/// The fields that its kind does not use come back as zero.
VCN_API vcn_status vcn_scene_get_body(const vcn_scene *scene, uint32_t id, vcn_shape *shape,
                                      vcn_body_options *options);

/// Applies the queued changes and finds the pairs and events. Only pairs with a changed shape are tested
/// again.
VCN_API vcn_status vcn_scene_update(vcn_scene *scene, vcn_error *error);

/// Applies the queued changes so that queries see them, but finds no pairs.
VCN_API vcn_status vcn_scene_flush(vcn_scene *scene, vcn_error *error);

/// As those of a world: sorted, and valid until the next update that succeeds. Reading only the events is
/// cheapest.
VCN_API vcn_pairs vcn_scene_pairs(const vcn_scene *scene);
VCN_API vcn_pairs vcn_scene_began(const vcn_scene *scene);
VCN_API vcn_pairs vcn_scene_ended(const vcn_scene *scene);

/// The manifolds of the pairs in which a shape changed in the last update, sorted by a, then b. Empty without
/// `keeps_manifolds`. Write only their `carried` values. Valid until the next update or copy that succeeds.
VCN_API vcn_manifolds vcn_scene_manifolds(vcn_scene *scene);

/// The manifolds of one pair, whether it rests or not, under the same rules. The ids may come in either
/// order; in the result a < b. Empty if they are no pair. Any number of threads may call these two at once.
VCN_API vcn_manifolds vcn_scene_pair_manifolds(vcn_scene *scene, uint32_t a, uint32_t b);

/// Replaces the content of `scene` with that of `source`, as `vcn_world_copy` does. Hulls and meshes are
/// shared. The two must agree in `margin` and `keeps_manifolds`.
VCN_API vcn_status vcn_scene_copy(vcn_scene *scene, const vcn_scene *source, vcn_error *error);

/// The world of the shapes' boxes, under the same ids and with the scene's pairs: for `vcn_world_partners`,
/// `vcn_world_bodies`, bounds and statistics. Valid until the scene is destroyed.
VCN_API const vcn_world *vcn_scene_world(const vcn_scene *scene);

#ifdef __cplusplus
}
#endif

#endif
