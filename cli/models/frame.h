// The unit and the axes that a model's coordinates are in, and the way from one such frame to another.
#ifndef CLI_MODELS_FRAME_H
#define CLI_MODELS_FRAME_H

#include "models/placement.h"

/// Units in micrometres, of which all the usual ones are whole numbers, so that their ratios are rounded
/// once.
#define METRE 1e6
#define MILLIMETRE 1e3
#define INCH 25400.0

/// 1, 2 and 3 are x, y and z, and a negative number is the opposite direction. All zeros is not stated.
typedef struct model_axes {
    int right, up, front;
} model_axes;

/// As Collada defines them. Both glTF and the exporters of CAD programs agree with it.
#define X_UP ((model_axes){-2, 1, 3})
#define Y_UP ((model_axes){1, 2, 3})
#define Z_UP ((model_axes){1, 3, -2})

/// Where a model with z up lies on a map, as IFC states it. All zeros is not stated.
typedef struct map_position {
    double origin[3]; ///< East, north and height, in micrometres.
    double x_axis[2]; ///< East and north, of length 1.
    double scale;     ///< Of level lengths on the map to the model's.
} map_position;

typedef struct model_frame {
    double unit; ///< In micrometres. 0 is not stated.
    model_axes axes;
    map_position map;

    /// IFC's WorldCoordinateSystem: its origin in micrometres, and how its z and x differ from the usual
    /// ones. It is not applied, since programs disagree on what it means.
    bool has_world_system;
    double world_system[3][3];
} model_frame;

/// Of a unit's symbol or English name, such as "mm", "inch" or "Meters". 0 if it is unknown.
double unit_named(const char *name);

/// It neither scales nor turns where either frame does not state the unit or the axes. Where both lie on the
/// map, it takes each point to the same place there.
placement change_of_frame(const model_frame *from, const model_frame *to);

/// 0, 1 or 2: `asked` unless that is negative, else the frame's, else y.
int choose_up_axis(int asked, const model_frame *frame);

#endif
