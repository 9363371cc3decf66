// Guards the tool against a library that a damaged file may crash.
#ifndef CLI_MODELS_CHILD_PROCESS_H
#define CLI_MODELS_CHILD_PROCESS_H

#include "models/readers.h"

/// Runs `read` in a process of its own, with limits on time and memory. Messages name the `library`.
bool read_in_child_process(const char *library, model_reader *read, model_file *file, model *scene);

#endif
