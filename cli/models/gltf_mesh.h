// Joins the primitives of a glTF mesh into one mesh of the model, morphed and skinned.
#ifndef CLI_MODELS_GLTF_MESH_H
#define CLI_MODELS_GLTF_MESH_H

#include "models/gltf_data.h"

#define GLTF_DRACO "KHR_draco_mesh_compression"

/// How a node uses its mesh.
typedef struct gltf_pose {
    const json_t *weights; ///< Of the morph targets. NULL for the mesh's own.
    const placement
        *joints; ///< NULL without a skin. With one, the vertices end up in their places in the scene.
    size_t joint_count;
    const placement *node; ///< With a skin: the place of any primitive that has no joints.
} gltf_pose;

/// The mesh becomes the model's last. Draco is an error unless `may_use_draco`.
bool gltf_add_mesh(gltf_document *document, size_t index, const gltf_pose *pose, const model_file *file,
                   bool may_use_draco, model *scene);

#endif
