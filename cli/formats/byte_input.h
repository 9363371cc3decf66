// The bytes of a file or of standard input, unpacked if they are gzip. Reading them moves the progress bar.
#ifndef CLI_FORMATS_BYTE_INPUT_H
#define CLI_FORMATS_BYTE_INPUT_H

#include "shell/messages.h"

#include <stdint.h>
#include <string.h>

typedef struct text_span {
    const char *text;
    size_t size;
} text_span;

typedef struct byte_input byte_input;

/// In any letter case.
bool has_ending(const char *path, const char *ending);

/// What messages call the file at `path`.
const char *input_name(const char *path);

/// "-" is standard input. Reports an error and returns NULL on failure.
byte_input *byte_input_open(const char *path);

/// Accepts NULL.
void byte_input_close(byte_input *input);

/// For messages.
const char *byte_input_name(const byte_input *input);

/// As stored, so before unpacking. 0 for a pipe.
uint64_t byte_input_file_size(const byte_input *input);

/// The first few thousand bytes, followed by a NUL. Reading starts with them all the same.
text_span byte_input_head(const byte_input *input);

/// `*size` is less than `capacity`, which must fit an int, only at the end.
bool byte_input_read(byte_input *input, char *bytes, size_t capacity, size_t *size);

/// The text without its UTF-8 byte-order mark, if it has one.
static inline text_span skip_byte_order_mark(text_span text) {
    static const char MARK[] = "\xEF\xBB\xBF";
    size_t size = sizeof MARK - 1;
    bool has_mark = text.size >= size && memcmp(text.text, MARK, size) == 0;
    return has_mark ? (text_span){text.text + size, text.size - size} : text;
}

/// Followed by a NUL. Release it with `free`.
char *copy_span(text_span text);

#endif
