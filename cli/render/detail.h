// Levels of detail for the parts of a model.
#ifndef CLI_RENDER_DETAIL_H
#define CLI_RENDER_DETAIL_H

#include "render/camera.h"

/// Gives each part the coarsest mesh that is within a pixel of its own, in a picture so many pixels high, and
/// an empty one if the part is smaller than a pixel.
bool reduce_detail(model *scene, const render_camera *aimed, int height);

#endif
