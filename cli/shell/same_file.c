// Compares files by device and inode, and those that do not exist yet by folder and name.
#include "shell/same_file.h"

#include <assert.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MAX_OUTPUTS = 8 };

// Those that exist already.
static struct { const char *name, *path; } outputs[MAX_OUTPUTS];
static size_t output_count;

bool is_same_node(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool is_same_file(const char *output, const char *input) {
    struct stat a, b;
    return stat(output, &a) == 0 && S_ISREG(a.st_mode) &&
           (strcmp(input, "-") == 0 ? fstat(STDIN_FILENO, &b) : stat(input, &b)) == 0 && is_same_node(&a, &b);
}

// Returns the file's own name, or NULL if the folder does not exist.
static const char *find_folder(const char *path, struct stat *folder) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    char text[PATH_MAX];
    snprintf(text, sizeof text, "%.*s.", (int)(name - path), path);
    return stat(text, folder) == 0 ? name : NULL;
}

bool is_same_output(const char *path, const char *other) {
    if (strcmp(path, "-") == 0 || strcmp(other, "-") == 0)
        return false;
    struct stat a, b;
    if (stat(path, &a) == 0)
        return is_same_file(path, other);
    const char *name = find_folder(path, &a), *other_name = find_folder(other, &b);
    return name && other_name && is_same_node(&a, &b) && strcmp(name, other_name) == 0;
}

void note_output(const char *name, const char *path) {
    if (strcmp(path, "-") == 0 || !is_same_file(path, path))
        return;
    assert(output_count < MAX_OUTPUTS);
    outputs[output_count].name = name;
    outputs[output_count++].path = path;
}

const char *option_that_replaces(const char *path) {
    for (size_t i = 0; i < output_count; i++)
        if (is_same_file(outputs[i].path, path))
            return outputs[i].name;
    return NULL;
}

bool replaces_any_file(void) {
    return output_count > 0;
}
