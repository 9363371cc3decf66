// Has IfcOpenShell's IfcConvert turn the shapes of an IFC file into triangles.
#ifndef CLI_MODELS_IFC_CONVERT_H
#define CLI_MODELS_IFC_CONVERT_H

#include "formats/byte_input.h"

/// Each text is followed by a NUL. Release them with `free`, also after an error.
typedef struct ifc_conversion {
    char *obj; ///< In the file's unit, with a group "id-N" for the element #N. NULL if IfcConvert failed.
    size_t obj_size;
    char *printed, *log; ///< Its errors in parsing and in converting. Each is a JSON object that ends a line.
} ifc_conversion;

/// Reports an error if the program is missing, crashes or takes too long.
bool run_ifc_convert(text_span ifc, const char *name, ifc_conversion *result);

#endif
