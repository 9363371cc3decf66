// Unpacks with libzip, and believes no size that the archive states.
#include "models/archive.h"

#include "models/model.h"
#include "shell/memory.h"

#include <stdlib.h>
#include <strings.h>
#include <zip.h>

enum { CHUNK_BYTES = 1 << 16 };

struct archive {
    zip_t *source;
    place where;
    uint64_t bytes_left;
};

bool is_archive(text_span bytes) {
    return bytes.size >= 4 && memcmp(bytes.text, "PK\3\4", 4) == 0;
}

archive *archive_open(text_span bytes, const char *file) {
    place where = {.file = file};
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t *buffer = zip_source_buffer_create(bytes.text, bytes.size, 0, &error);
    zip_t *source = buffer ? zip_open_from_source(buffer, ZIP_RDONLY, &error) : NULL;
    if (!source) {
        report_error_at(where, "this format is a ZIP archive, but the file is none, or is cut short: %s",
                        zip_error_strerror(&error));
        zip_source_free(buffer);
    }
    zip_error_fini(&error);
    if (!source)
        return NULL;
    uint64_t limit = SPARE_GZIP_BYTES + (uint64_t)MAX_GZIP_GROWTH * bytes.size;
    archive *zip = allocate(1, sizeof *zip);
    *zip = (archive){source, where, limit < MAX_MODEL_BYTES ? limit : MAX_MODEL_BYTES};
    return zip;
}

void archive_close(archive *zip) {
    if (zip)
        zip_discard(zip->source);
    free(zip);
}

int64_t archive_find(archive *zip, const char *name) {
    int64_t member = zip_name_locate(zip->source, name + (*name == '/'), 0); // This way has a hash table.
    return member >= 0 ? member : zip_name_locate(zip->source, name + (*name == '/'), ZIP_FL_NOCASE);
}

int64_t archive_find_extension(archive *zip, const char *extension) {
    for (int64_t member = 0; member < zip_get_num_entries(zip->source, 0); member++) {
        const char *name = zip_get_name(zip->source, (uint64_t)member, 0),
                   *dot = name ? strrchr(name, '.') : NULL;
        if (dot && strcasecmp(dot + 1, extension) == 0)
            return member;
    }
    return -1;
}

char *archive_read(archive *zip, int64_t member, size_t *size) {
    zip_file_t *file = zip_fopen_index(zip->source, (uint64_t)member, 0);
    if (!file) {
        report_error_at(zip->where, "cannot unpack it: %s", zip_strerror(zip->source));
        return NULL;
    }
    char *bytes = NULL;
    size_t capacity = 0;
    int64_t count = 0;
    *size = 0;
    do {
        *size += (size_t)count;
        bytes = reserve(bytes, &capacity, *size + CHUNK_BYTES, 1);
        count = zip_fread(file, bytes + *size, CHUNK_BYTES);
    } while (count > 0 && *size + (uint64_t)count <= zip->bytes_left);
    if (count < 0)
        report_error_at(zip->where, "the archive is damaged: %s", zip_file_strerror(file));
    if (count > 0)
        report_error_at(zip->where, "it unpacks to over %d times its size, or to over %.0f GB",
                        MAX_GZIP_GROWTH, MAX_MODEL_BYTES / 1e9);
    zip_fclose(file);
    if (count != 0) {
        free(bytes);
        return NULL;
    }
    zip->bytes_left -= *size;
    bytes[*size] = '\0';
    return bytes;
}
