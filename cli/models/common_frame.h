// Brings several models into one frame: the first unit and the first up axis that any of them states.
#ifndef CLI_MODELS_COMMON_FRAME_H
#define CLI_MODELS_COMMON_FRAME_H

#include "models/model.h"
#include "shell/options.h"

/// `--model-unit` and `--model-up`, which override what the files state. Each may be given several times.
void add_frame_options(command_line *line);

/// Changes the placements of the parts, and gives every model that frame. One that states no unit or no axis
/// is taken to have the common one, and one that is all zeros is passed over. Reports an error if an option
/// names a file that is none of the models.
bool bring_into_one_frame(model *const *scenes, size_t count);

/// The same for an array of models.
bool bring_all_into_one_frame(model *scenes, size_t count);

#endif
