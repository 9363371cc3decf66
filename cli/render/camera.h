// One camera in the two forms that a picture needs: for the library, and for the rasteriser.
#ifndef CLI_RENDER_CAMERA_H
#define CLI_RENDER_CAMERA_H

#include "render/camera_options.h"
#include "render/raster.h"

/// All but `eye` is in the float space.
typedef struct render_camera {
    float_space space;
    vcn_camera camera;
    vcn_frustum frustum;
    lens optics;
    double eye[3];
    double near_reach; ///< In the model's units: nothing farther from the eye is cut off by the near plane.
} render_camera;

/// The target that was not given is the model's centre, and the eye one that sees the whole model.
bool aim_camera(const model *scene, const exact_camera *given, const canvas *picture, render_camera *aimed);

#endif
