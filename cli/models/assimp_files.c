// Serves the model from memory, and the files that it refers to as `read_reference` allows.
#include "models/assimp_files.h"

#include "models/format.h"
#include "models/load.h"
#include "models/references.h"
#include "shell/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

typedef struct open_file {
    struct aiFile calls;
    text_span bytes;
    char *owned;
    size_t position;
} open_file;

static size_t read_items(struct aiFile *calls, char *items, size_t size, size_t count) {
    open_file *file = (open_file *)calls;
    size_t left = size > 0 ? (file->bytes.size - file->position) / size : 0;
    count = count < left ? count : left;
    if (count > 0)
        memcpy(items, file->bytes.text + file->position, count * size);
    file->position += count * size;
    return count;
}

static size_t write_nothing(struct aiFile *calls, const char *items, size_t size, size_t count) {
    (void)calls, (void)items, (void)size, (void)count;
    return 0;
}

static size_t tell_position(struct aiFile *calls) {
    return ((open_file *)calls)->position;
}

static size_t tell_size(struct aiFile *calls) {
    return ((open_file *)calls)->bytes.size;
}

// A negative offset wraps round.
static enum aiReturn seek(struct aiFile *calls, size_t offset, enum aiOrigin origin) {
    open_file *file = (open_file *)calls;
    offset += origin == aiOrigin_SET ? 0 : origin == aiOrigin_CUR ? file->position : file->bytes.size;
    if (offset > file->bytes.size)
        return aiReturn_FAILURE;
    file->position = offset;
    return aiReturn_SUCCESS;
}

static void flush_nothing(struct aiFile *calls) {
    (void)calls;
}

// assimp tries several spellings of a name, so one that does not exist is no error yet.
static struct aiFile *open_named(struct aiFileIO *system, const char *name, const char *mode) {
    assimp_files *files = (assimp_files *)system;
    open_file file = {{read_items, write_nothing, tell_position, tell_size, seek, flush_nothing, NULL},
                      .bytes = files->bytes};
    if (*mode != 'r' || files->has_failed)
        return NULL;
    if (strcmp(name, files->name) != 0) {
        if (!reference_exists(files->scene, name))
            return NULL;
        file.bytes.text = file.owned = read_reference(files->scene, name, MAX_MODEL_BYTES, &file.bytes.size);
        files->has_failed = !file.owned;
    }
    return files->has_failed ? NULL : memcpy(allocate(1, sizeof file), &file, sizeof file);
}

static void close_file(struct aiFileIO *system, struct aiFile *calls) {
    (void)system;
    free(((open_file *)calls)->owned);
    free(calls);
}

// Some importers find a file's companions by its name.
void assimp_files_start(assimp_files *files, const model_file *file, const model *scene) {
    const char *slash = strrchr(scene->file, '/'), *name = slash ? slash + 1 : scene->file;
    size_t size = strlen(name), room = size + sizeof(model_format) + 1;
    size -= size > 3 && strcasecmp(name + size - 3, ".gz") == 0 ? 3 : 0;
    bool has_extension = strcmp(model_format_of_path(name).name, file->format) == 0;
    *files = (assimp_files){
        {open_named, close_file, NULL}, scene, skip_byte_order_mark(file->bytes), allocate(room, 1), false};
    snprintf(files->name, room, "%.*s%s%s", (int)size, name, has_extension ? "" : ".",
             has_extension ? "" : file->format);
}
