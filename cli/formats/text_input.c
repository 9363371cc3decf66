// Bytes go through iconv, and are cut into lines.
#include "formats/text_input.h"

#include "shell/memory.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    RAW_BYTES = (1 << 16) / BUFFER_DIVISOR, // Small enough for each stage to find its input in the cache.
    CONVERTED_BYTES = 4 * RAW_BYTES         // The most text that one refill adds.
};

struct text_input {
    const char *name, *encoding;
    byte_input *source;
    iconv_t converter;
    bool is_utf8, has_read_all, is_exhausted, has_bad_bytes;

    size_t line_number;
    text_span line;
    bool repeats_line;

    size_t raw_size;
    char raw[RAW_BYTES];
    size_t start, end; // The unread part of `text`, after which stands a NUL.
    char text[MAX_LINE_BYTES + CONVERTED_BYTES + 8];
};

static bool open_converter(const char *encoding, iconv_t *converter) {
    *converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)*converter == -1 && errno == ENOMEM)
        exit_out_of_memory();
    return (intptr_t)*converter != -1 ||
           report_error("--encoding: %s is unknown; 'iconv --list' shows the names", quote(encoding).text);
}

bool check_encoding(const char *encoding) {
    iconv_t converter;
    if (!open_converter(encoding, &converter))
        return false;
    iconv_close(converter);
    return true;
}

text_input *text_input_open(byte_input *source, const char *encoding) {
    text_input *input = allocate(1, sizeof *input);
    input->source = source;
    input->name = byte_input_name(source);
    input->is_utf8 = !encoding;
    input->encoding = encoding ? encoding : "UTF-8";
    if (!open_converter(input->encoding, &input->converter)) {
        byte_input_close(source);
        free(input);
        return NULL;
    }
    return input;
}

void text_input_close(text_input *input) {
    if (!input)
        return;
    byte_input_close(input->source);
    iconv_close(input->converter);
    free(input);
}

place text_input_place(const text_input *input) {
    return (place){input->name, input->line_number, NULL};
}

static place coming_line(const text_input *input) {
    return (place){input->name, input->line_number + 1, NULL};
}

static bool read_raw(text_input *input) {
    size_t room = RAW_BYTES - input->raw_size, size = 0;
    if (!input->has_read_all && !byte_input_read(input->source, input->raw + input->raw_size, room, &size))
        return false;
    input->raw_size += size;
    input->has_read_all |= size < room;
    return true;
}

static bool is_ascii(const char *bytes, size_t size) {
    unsigned char all = 0;
    for (size_t i = 0; i < size; i++)
        all |= (unsigned char)bytes[i];
    return all < 0x80;
}

// Bad bytes are only noted here, and reported once the lines before them have been read.
static void convert_raw(text_input *input) {
    char *from = input->raw, *to = input->text + input->end;
    size_t room = CONVERTED_BYTES;
    if (input->line_number == 0 && input->end == 0) { // Another encoding would turn the mark into letters.
        from += input->raw_size - skip_byte_order_mark((text_span){from, input->raw_size}).size;
        input->raw_size -= (size_t)(from - input->raw);
    }
    if (input->is_utf8 && is_ascii(from, input->raw_size)) { // iconv would take an eighth of all the time.
        to = (char *)memcpy(to, from, input->raw_size) + input->raw_size;
        input->raw_size = 0;
    } else if (iconv(input->converter, &from, &input->raw_size, &to, &room) == (size_t)-1) {
        input->has_bad_bytes = errno == EILSEQ || (errno == EINVAL && input->has_read_all);
    }
    memmove(input->raw, from, input->raw_size);
    if (input->raw_size == 0 && input->has_read_all)
        input->is_exhausted = iconv(input->converter, NULL, NULL, &to, &room) != (size_t)-1;
    input->end = (size_t)(to - input->text);
    *to = '\0';
}

static bool report_bad_bytes(const text_input *input) {
    const char *before = input->text + input->start;
    return report_error_at(coming_line(input),
                           "byte 0x%02x %s%s is not valid %s; name the file's encoding with "
                           "--encoding, such as windows-1252 or UTF-16",
                           (unsigned char)input->raw[0], *before ? "after " : "at the start of the line",
                           *before ? quote(before).text : "", input->encoding);
}

static bool refill(text_input *input) {
    if (input->has_bad_bytes)
        return report_bad_bytes(input);
    input->end -= input->start;
    memmove(input->text, input->text + input->start, input->end);
    input->start = 0;
    if (!read_raw(input))
        return false;
    convert_raw(input);
    return true;
}

static void take_line(text_input *input, size_t size) {
    char *text = input->text + input->start;
    size_t ending_size = text[size] == '\r' && text[size + 1] == '\n' ? 2 : 1;
    input->start += size + ending_size;
    text[size] = '\n';
    input->line = (text_span){text, size + 1};
    if (input->line_number == 0)
        input->line = skip_byte_order_mark(input->line);
    input->line_number++;
}

static read_result find_line(text_input *input) {
    for (;;) {
        char *text = input->text + input->start;
        size_t size = strcspn(text, "\r\n"), unread = input->end - input->start;
        if (size > MAX_LINE_BYTES) {
            report_error_at(coming_line(input), "the line is longer than the limit of %d bytes",
                            MAX_LINE_BYTES);
            return READ_FAILED;
        }
        if (size < unread && text[size] == '\0') {
            report_error_at(coming_line(input),
                            "a NUL byte %s%s; save the file as text, or if it is UTF-16, say so with "
                            "--encoding",
                            size > 0 ? "follows " : "starts the line", size > 0 ? quote(text).text : "");
            return READ_FAILED;
        }
        bool may_become_crlf =
            size + 1 == unread && text[size] == '\r' && !input->is_exhausted && !input->has_bad_bytes;
        if (size < unread && !may_become_crlf) {
            take_line(input, size);
            return READ_OK;
        }
        if (!input->is_exhausted) {
            if (!refill(input))
                return READ_FAILED;
        } else if (unread > 0) {
            input->text[input->end++] = '\n';
            input->text[input->end] = '\0';
        } else {
            return READ_END;
        }
    }
}

read_result text_input_read_line(text_input *input, text_span *line) {
    read_result result = input->repeats_line ? READ_OK : find_line(input);
    input->repeats_line = false;
    *line = input->line;
    return result;
}

void text_input_repeat_line(text_input *input) {
    input->repeats_line = true;
}
