// Tells the format of a model from its name, or else from how it starts.
#ifndef CLI_MODELS_FORMAT_H
#define CLI_MODELS_FORMAT_H

#include "models/readers.h"

/// An extension in lower case, or empty for none.
typedef struct model_format {
    char name[16];
} model_format;

/// Reports an error if no reader knows the extension `name`.
bool check_model_format(const char *name);

/// By the extension alone, which ".gz" may follow.
model_format model_format_of_path(const char *path);

/// `asked` is NULL or has passed the check. Empty if nothing shows that the file is a model.
model_format find_model_format(const byte_input *input, const char *asked);

/// For a file that must be a model, also if its format is empty.
model_reader *choose_model_reader(const model_file *file);

#endif
