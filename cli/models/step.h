// The entities of a STEP file (ISO 10303-21), which is how IFC is written: #12=IFCWALL('guid',#5,'Name',...);
//
// Values are spans of the text. Asking for what is not there gives an empty one, or NULL, so calls can be
// chained.
#ifndef CLI_MODELS_STEP_H
#define CLI_MODELS_STEP_H

#include "formats/byte_input.h"

typedef struct step_entity {
    uint64_t id;
    text_span type, values; ///< The values are a list, with its brackets.
} step_entity;

typedef struct step_file {
    step_entity *entities; ///< By id.
    size_t count;
} step_file;

/// Reports an error if the text is cut short. It borrows the text. Release `entities` with `free` either way.
bool step_index(text_span text, const char *name, step_file *file);

const step_entity *step_find(const step_file *file, uint64_t id);

/// The entity that a value such as "#12" refers to.
const step_entity *step_follow(const step_file *file, text_span value);

/// In any letter case.
bool step_is(const step_entity *entity, const char *type);
bool step_equals(text_span value, const char *text);

/// Takes the first item off a list. False at its end.
bool step_next(text_span *list, text_span *item);

/// Counted from 0.
text_span step_value(const step_entity *entity, size_t position);

/// Also of a typed one, such as IFCLENGTHMEASURE(25.4).
double step_number(text_span value, double fallback);

/// As UTF-8, and empty if the value is no string. Release it with `free`.
char *step_string(text_span value);

#endif
