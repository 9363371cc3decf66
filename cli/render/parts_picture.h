// Draws the parts of models, shaded and without perspective, with the clashing ones marked.
#ifndef CLI_RENDER_PARTS_PICTURE_H
#define CLI_RENDER_PARTS_PICTURE_H

#include "formats/output_file.h"
#include "models/model.h"
#include "models/vector.h"

/// For summaries, as the picture has no legend.
#define PARTS_LEGEND                                                                                         \
    "orange parts overlap at the dots, yellow ones are near, green ones touch, blue ones are free"

/// From the least to the most important.
typedef enum part_mark { MARK_FREE, MARK_TOUCHING, MARK_NEAR, MARK_OVERLAPPING } part_mark;

typedef struct pictured_parts {
    const model *models; ///< Each has triangles.
    size_t model_count;
    part_mark *marks; ///< For each part, through all models.
    vector *spots;    ///< Drawn as dots, over everything.
    size_t spot_count;
    int up_axis; ///< Negative for that of the models.
} pictured_parts;

bool write_parts_picture(const pictured_parts *parts, output_file *file);

#endif
