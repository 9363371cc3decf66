// The files that a model names. It may read only those in or below its own folder, or a folder that the user
// has allowed, and no output may replace any of them.
#ifndef CLI_MODELS_REFERENCES_H
#define CLI_MODELS_REFERENCES_H

#include "models/model.h"

/// For `--allow-folder`. Reports an error if there is no such folder.
bool allow_folder(const char *path);

// Below, `name` is absolute or relative to the model's folder, and a backslash counts as a slash.

/// Whether it is a regular file, wherever it lies.
bool reference_exists(const model *scene, const char *name);

/// Reports an error if an output would replace it. For files that are not read, such as textures.
bool protect_reference(const model *scene, const char *name);

/// The same for an OBJ's list of material files, and for the textures that they name.
bool protect_materials(const model *scene, text_span names);

/// At most `limit` bytes, followed by a NUL. Release them with `free`. Reports an error and returns NULL if
/// the file may not or cannot be read.
char *read_reference(const model *scene, const char *name, size_t limit, size_t *size);

/// With each %XX of a URI as its byte. Release it with `free`.
char *unescape_uri(const char *uri);

#endif
