// Inflates gzip member by member, since gzread takes whatever follows a member for the end of the file.
#include "formats/byte_input.h"

#include "shell/memory.h"
#include "shell/progress.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { HEAD_BYTES = 8192, PACKED_BYTES = 1 << 15, GZIP_ONLY = MAX_WBITS + 16 };

struct byte_input {
    const char *name;
    FILE *file;
    uint64_t file_size, read_size; // The first is 0 if unknown.
    size_t head_size, head_read;
    char head[HEAD_BYTES + 1];

    bool is_gzip, is_in_member;
    z_stream stream;
    gz_header member;
    unsigned char subfield[2], packed[PACKED_BYTES];
};

static bool read_stored(byte_input *input, void *bytes, size_t capacity, size_t *size) {
    size_t count = fread(bytes, 1, capacity, input->file);
    if (ferror(input->file))
        return report_error("cannot read %s: %s", input->name, strerror(errno));
    *size += count;
    progress_show(input->read_size += count, input->file_size);
    return true;
}

static bool report_gzip(const byte_input *input, const char *fault) {
    return report_error_at((place){.file = input->name}, "the gzip data is %s; get or pack the file again",
                           fault);
}

// BGZF, as bgzip writes it, has the subfield BC in each member, and ends with an empty one.
static bool check_end(const byte_input *input) {
    bool is_bgzf = input->member.extra_len >= 2 && memcmp(input->subfield, "BC", 2) == 0;
    return input->is_in_member ? report_gzip(input, "cut short")
                               : !is_bgzf || input->stream.total_out == 0 ||
                                     report_gzip(input, "cut short: it is BGZF, but has no end marker");
}

static bool unpack(byte_input *input, char *bytes, size_t capacity, size_t *size) {
    z_stream *stream = &input->stream;
    stream->next_out = (unsigned char *)bytes;
    for (stream->avail_out = (unsigned)capacity; stream->avail_out > 0;) {
        size_t count = stream->avail_in;
        if (count == 0 && !read_stored(input, stream->next_in = input->packed, PACKED_BYTES, &count))
            return false;
        if ((stream->avail_in = (unsigned)count) == 0)
            break;
        if (!input->is_in_member) {
            input->member = (gz_header){.extra = input->subfield, .extra_max = sizeof input->subfield};
            inflateReset(stream);
            inflateGetHeader(stream, &input->member);
        }
        int code = inflate(stream, Z_NO_FLUSH);
        if (code == Z_MEM_ERROR)
            exit_out_of_memory();
        if (code != Z_OK && code != Z_STREAM_END)
            return report_gzip(input,
                               input->member.done == 1 ? "damaged" : "damaged, or followed by other data");
        input->is_in_member = code == Z_OK;
    }
    *size += capacity - stream->avail_out;
    return stream->avail_out == 0 || check_end(input);
}

static bool read_head(byte_input *input) {
    if (!read_stored(input, input->head, HEAD_BYTES, &input->head_size))
        return false;
    if (strncmp(input->head, "\x1F\x8B", 2) != 0)
        return input->head_size > 0 || !has_ending(input->name, ".gz") || report_gzip(input, "cut short");
    input->stream.next_in = memcpy(input->packed, input->head, input->head_size);
    input->stream.avail_in = (unsigned)input->head_size;
    if (inflateInit2(&input->stream, GZIP_ONLY) != Z_OK)
        exit_out_of_memory();
    input->is_gzip = true;
    input->head_size = 0;
    return unpack(input, memset(input->head, 0, HEAD_BYTES), HEAD_BYTES, &input->head_size);
}

bool has_ending(const char *path, const char *ending) {
    size_t size = strlen(path), ending_size = strlen(ending);
    return size >= ending_size && strcasecmp(path + size - ending_size, ending) == 0;
}

const char *input_name(const char *path) {
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

byte_input *byte_input_open(const char *path) {
    const char *name = input_name(path);
    FILE *file = strcmp(path, "-") == 0 ? fdopen(dup(STDIN_FILENO), "rb") : fopen(path, "rb");
    if (!file) {
        report_error("cannot open %s: %s", name, strerror(errno));
        return NULL;
    }
    byte_input *input = allocate(1, sizeof *input);
    input->name = name;
    input->file = file;
    struct stat facts;
    if (fstat(fileno(file), &facts) == 0 && S_ISREG(facts.st_mode))
        input->file_size = (uint64_t)facts.st_size;
    if (!read_head(input)) {
        byte_input_close(input);
        return NULL;
    }
    return input;
}

void byte_input_close(byte_input *input) {
    if (!input)
        return;
    inflateEnd(&input->stream);
    fclose(input->file);
    free(input);
}

const char *byte_input_name(const byte_input *input) {
    return input->name;
}

uint64_t byte_input_file_size(const byte_input *input) {
    return input->file_size;
}

text_span byte_input_head(const byte_input *input) {
    return (text_span){input->head, input->head_size};
}

bool byte_input_read(byte_input *input, char *bytes, size_t capacity, size_t *size) {
    size_t unread = input->head_size - input->head_read;
    *size = unread < capacity ? unread : capacity;
    memcpy(bytes, input->head + input->head_read, *size);
    input->head_read += *size;
    return input->head_size < HEAD_BYTES ||
           (input->is_gzip ? unpack(input, bytes + *size, capacity - *size, size)
                           : read_stored(input, bytes + *size, capacity - *size, size));
}

char *copy_span(text_span text) {
    return memcpy(allocate(text.size + 1, 1), text.text, text.size);
}
