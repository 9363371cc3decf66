// Tells whether two paths lead to one file, so that no output replaces an input or another output.
#ifndef CLI_SHELL_SAME_FILE_H
#define CLI_SHELL_SAME_FILE_H

#include <stdbool.h>
#include <sys/stat.h>

bool is_same_node(const struct stat *a, const struct stat *b);

/// Whether both paths lead to one regular file. An `input` of "-" is what standard input reads.
bool is_same_file(const char *output, const char *input);

/// The same for two files that need not exist yet. "-" is standard output, and no file.
bool is_same_output(const char *path, const char *other);

/// Notes that the option `name` will replace `path`. Both texts must last.
void note_output(const char *name, const char *path);

/// For inputs that only another input names: the option that would replace the file at `path`, or NULL.
const char *option_that_replaces(const char *path);

/// Whether any noted output exists already.
bool replaces_any_file(void);

#endif
