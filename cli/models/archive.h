// The files in a ZIP archive that is in memory.
#ifndef CLI_MODELS_ARCHIVE_H
#define CLI_MODELS_ARCHIVE_H

#include "formats/byte_input.h"

typedef struct archive archive;

bool is_archive(text_span bytes);

/// It borrows both arguments. Reports an error and returns NULL on failure.
archive *archive_open(text_span bytes, const char *file);

/// Accepts NULL.
void archive_close(archive *zip);

/// The number of a member, or -1. Letter case and a slash at the start do not matter.
int64_t archive_find(archive *zip, const char *name);
int64_t archive_find_extension(archive *zip, const char *extension);

/// Followed by a NUL. Release it with `free`. Reports an error and returns NULL on failure, or if all that
/// has been read passes the limits of a gzipped model.
char *archive_read(archive *zip, int64_t member, size_t *size);

#endif
