// Decides by real paths, in which links and ".." are resolved, whether a model may read a file.
#include "models/references.h"

#include "models/scanner.h"
#include "shell/memory.h"
#include "shell/same_file.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char **allowed;
static size_t allowed_count, allowed_capacity;

bool allow_folder(const char *path) {
    struct stat facts;
    char *folder = stat(path, &facts) == 0 && S_ISDIR(facts.st_mode) ? realpath(path, NULL) : NULL;
    if (!folder)
        return report_error("--allow-folder: there is no folder %s", quote(path).text);
    allowed = reserve(allowed, &allowed_capacity, allowed_count + 1, sizeof *allowed);
    allowed[allowed_count++] = folder;
    return true;
}

static size_t folder_size(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

static char *path_beside(const char *file, const char *name) {
    size_t start = *name == '/' || *name == '\\' ? 0 : folder_size(file);
    char *path = memcpy(allocate(start + strlen(name) + 1, 1), file, start);
    for (size_t i = 0; name[i]; i++)
        path[start + i] = (char)(name[i] == '\\' ? '/' : name[i]);
    return path;
}

static bool is_within(const char *path, const char *folder) {
    size_t size = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, size) == 0 && (path[size] == '/' || !path[size]);
}

// A missing file goes by the nearest folder above it that exists, so that the message does not tell what
// there is elsewhere.
static bool may_read(const model *scene, const char *path) {
    char real[PATH_MAX], own[PATH_MAX], *shortened = copy_text(path),
                                        *own_path = path_beside(scene->file, ".");
    bool is_resolved = false;
    while (!(is_resolved = realpath(*shortened ? shortened : ".", real)) && *shortened) {
        shortened[strlen(shortened) - 1] = '\0';
        shortened[folder_size(shortened)] = '\0';
    }
    bool may = is_resolved && realpath(own_path, own) && is_within(real, own);
    for (size_t i = 0; is_resolved && i < allowed_count; i++)
        may |= is_within(real, allowed[i]);
    free(shortened);
    free(own_path);
    return may;
}

static bool is_regular_file(const char *path, size_t *size) {
    struct stat facts;
    if (stat(path, &facts) != 0)
        return false;
    *size = (size_t)facts.st_size;
    errno = EINVAL;
    return S_ISREG(facts.st_mode);
}

bool reference_exists(const model *scene, const char *name) {
    char *path = path_beside(scene->file, name);
    bool exists = is_regular_file(path, &(size_t){0});
    free(path);
    return exists;
}

static bool protect_beside(const model *scene, const char *file, const char *name) {
    char *path = path_beside(file, name);
    const char *option = option_that_replaces(path);
    free(path);
    return !option || report_error("--%s would replace %s, which %s refers to; give it another name", option,
                                   quote(name).text, scene->file);
}

bool protect_reference(const model *scene, const char *name) {
    return protect_beside(scene, scene->file, name);
}

// Sets errno on failure.
static char *read_file(const char *path, size_t limit, size_t *size) {
    FILE *file = is_regular_file(path, size) ? fopen(path, "rb") : NULL;
    if (!file)
        return NULL;
    *size = *size < limit ? *size : limit;
    char *bytes = allocate(*size + 1, 1);
    bool is_whole = fread(bytes, 1, *size, file) == *size;
    fclose(file);
    if (is_whole)
        return bytes;
    free(bytes);
    errno = EIO;
    return NULL;
}

char *read_reference(const model *scene, const char *name, size_t limit, size_t *size) {
    place where = {.file = scene->file};
    char *path = path_beside(scene->file, name), *bytes = NULL;
    if (!may_read(scene, path))
        report_error_at(
            where,
            "it refers to %s, which leads out of its folder; to allow that, name the other folder "
            "with --allow-folder",
            quote(name).text);
    else if (protect_reference(scene, name) && !(bytes = read_file(path, limit, size)))
        report_error_at(where, "cannot read %s, which it refers to: %s", quote(name).text,
                        errno == EINVAL ? "it is no regular file" : strerror(errno));
    free(path);
    return bytes;
}

// Options may come before a texture's name, and the name may have spaces, so each tail of a line is tried.
static bool protect_textures(const model *scene, const char *path) {
    size_t size = 0;
    char *text = may_read(scene, path) ? read_file(path, MAX_MODEL_BYTES, &size) : NULL;
    if (!text)
        return true;
    bool succeeded = true;
    for (scanner input = scanner_start((text_span){text, size}, path); succeeded && scan_line(&input);) {
        if (!scan_word(&input) || word_is(&input, "newmtl"))
            continue;
        char *names = copy_span(scan_name(&input));
        size_t end = strlen(names);
        for (size_t i = end > PATH_MAX ? end - PATH_MAX : 0; succeeded && i < end; i++)
            if (i == 0 || isblank((unsigned char)names[i - 1]))
                succeeded = protect_beside(scene, path, names + i);
        free(names);
    }
    free(text);
    return succeeded;
}

static bool protect_material_file(const model *scene, const char *name) {
    char *path = path_beside(scene->file, name);
    bool succeeded = protect_reference(scene, name) && protect_textures(scene, path);
    free(path);
    return succeeded;
}

// The format has a list here, but many writers put one name with spaces.
bool protect_materials(const model *scene, text_span names) {
    if (!replaces_any_file())
        return true;
    char *list = copy_span(names), *rest = NULL;
    bool succeeded = protect_material_file(scene, list);
    if (strpbrk(list, " \t"))
        for (char *name = strtok_r(list, " \t", &rest); succeeded && name;
             name = strtok_r(NULL, " \t", &rest))
            succeeded = protect_material_file(scene, name);
    free(list);
    return succeeded;
}

char *unescape_uri(const char *uri) {
    char *text = copy_text(uri), *next = text;
    while (*uri) {
        bool is_escape = *uri == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2]) &&
                         strncmp(uri, "%00", 3) != 0;
        *next++ = (char)(is_escape ? strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16) : *uri);
        uri += is_escape ? 3 : 1;
    }
    *next = '\0';
    return text;
}
