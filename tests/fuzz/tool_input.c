// Gives the input to readers that want text, a file or a model's bytes.
#include "fuzz/tool_input.h"

#include <iconv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MADE_UP_NAME_BYTES = 32 };

char *copy_as_text(const uint8_t *data, size_t size) {
    return memcpy(allocate_array(size + 1, 1), data, size);
}

void feed_standard_input(const uint8_t *data, size_t size) {
    static FILE *file;
    if (!file)
        file = tmpfile();
    require(file && dup2(fileno(file), STDIN_FILENO) == STDIN_FILENO);
    require(pwrite(STDIN_FILENO, data, size, 0) == (ssize_t)size);
    require(ftruncate(STDIN_FILENO, (off_t)size) == 0 && lseek(STDIN_FILENO, 0, SEEK_SET) == 0);
}

const char *chosen_encoding(uint8_t options) {
    static const char *const NAMES[] = {"UTF-8", "windows-1252", "UTF-16", "SHIFT_JIS"};
    static iconv_t kept_open[COUNT_OF(NAMES)]; // Else the C library loads a module for each input.
    size_t chosen = options % COUNT_OF(NAMES);
    if (!kept_open[chosen])
        kept_open[chosen] = iconv_open("UTF-8", NAMES[chosen]);
    return NAMES[chosen];
}

static void check_mesh(const model_mesh *mesh) {
    for (size_t i = 0; i < mesh->vertex_count; i++)
        for (int axis = 0; axis < 3; axis++)
            require(fabs(mesh->positions[i][axis]) <= MAX_MODEL_COORDINATE);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        for (int corner = 0; corner < 3; corner++) {
            require(mesh->triangles[i][corner] < mesh->vertex_count);
            require(!mesh->uvs || !(isinf(mesh->uvs[i][corner][0]) || isinf(mesh->uvs[i][corner][1])));
        }
    }
}

bool try_model_reader(model_reader *read, model_file file, const uint8_t *data, size_t size) {
    char *text = copy_as_text(data, size);
    file.bytes = (text_span){text, size};
    model scene = {.file = "no such folder/the input"};
    bool has_loaded = read(&file, &scene);
    free(text);
    for (size_t i = 0; has_loaded && i < scene.part_count; i++) {
        require(scene.parts[i].mesh < scene.mesh_count &&
                strlen(scene.parts[i].name) <= size + MADE_UP_NAME_BYTES);
        check_mesh(model_part_mesh(&scene, i));
    }
    model_release(&scene);
    return has_loaded;
}
