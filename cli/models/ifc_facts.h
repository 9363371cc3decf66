// What an IFC file says beside its shapes: its frame, and the names and kinds of its elements.
#ifndef CLI_MODELS_IFC_FACTS_H
#define CLI_MODELS_IFC_FACTS_H

#include "models/frame.h"
#include "models/step.h"

/// Reports an error if the project's unit of length is missing or unknown.
bool ifc_find_frame(const step_file *file, const char *name, model_frame *frame);

/// "IfcClass_Name_GUID". Release it with `free`.
char *ifc_element_name(const step_entity *element);

/// Whether it is an element with a solid or a surface as its body. Spaces and openings are not.
bool ifc_has_body(const step_file *file, const step_entity *entity);

/// Whether no surface is lost without it: it is a material or a style, or a face or a loop that has no area.
bool ifc_is_dispensable(const step_file *file, const step_entity *entity, double unit);

#endif
