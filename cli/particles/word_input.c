// Keeps two copies of each line: one whole, for messages, and one that is cut into words.
#include "particles/word_input.h"

#include "formats/numbers.h"
#include "shell/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

void word_input_release(word_input *reader) {
    text_input_close(reader->input);
    free(reader->line);
    free((void *)reader->words);
}

static void cut_into_words(word_input *reader, char *text) {
    reader->count = 0;
    for (bool is_in_word = false; *text; text++) {
        bool is_space = *text == ' ' || *text == '\t';
        if (is_space) {
            *text = '\0';
        } else if (!is_in_word) {
            reader->words =
                reserve((void *)reader->words, &reader->word_capacity, reader->count + 1, sizeof(char *));
            reader->words[reader->count++] = text;
        }
        is_in_word = !is_space;
    }
}

read_result read_any_line(word_input *reader) {
    text_span line;
    read_result result = text_input_read_line(reader->input, &line);
    if (result != READ_OK)
        return result;
    reader->line = reserve(reader->line, &reader->line_capacity, 2 * line.size, 1);
    memcpy(reader->line, line.text, line.size);
    reader->line[line.size - 1] = '\0';
    cut_into_words(reader, memcpy(reader->line + line.size, reader->line, line.size));
    return READ_OK;
}

read_result read_words(word_input *reader) {
    read_result result = read_any_line(reader);
    while (result == READ_OK && reader->count == 0)
        result = read_any_line(reader);
    return result;
}

place word_place(const word_input *reader, const char *name) {
    place where = text_input_place(reader->input);
    where.column = name;
    return where;
}

bool expect_words(word_input *reader, const char *what) {
    read_result result = read_words(reader);
    if (result == READ_END)
        report_error_at(word_place(reader, NULL), "the file is cut short; %s should follow", what);
    return result == READ_OK;
}

bool expect_particle(word_input *reader, uint64_t index, uint64_t count, size_t least, size_t most) {
    read_result result = read_words(reader);
    if (result == READ_END)
        report_error_at(word_place(reader, NULL),
                        "the file is cut short after %" PRIu64 " of this frame's %" PRIu64 " atoms", index,
                        count);
    if (result != READ_OK)
        return false;
    return (reader->count >= least && reader->count <= most) ||
           report_error_at(word_place(reader, NULL),
                           "atom %" PRIu64 " of %" PRIu64 " should have %zu columns, but %s has %zu",
                           index + 1, count, least, quote(reader->line).text, reader->count);
}

// Fortran writes 1.5D+00.
static bool parse_fortran_number(char *word, parsed_number *number) {
    char *exponent = strpbrk(word, "dD");
    if (!exponent)
        return false;
    char letter = *exponent;
    *exponent = 'e';
    bool is_number = parse_number(word, number);
    *exponent = letter;
    return is_number;
}

bool word_as_number(const word_input *reader, char *word, const char *name, double *value) {
    parsed_number number;
    if ((!parse_number(word, &number) && !parse_fortran_number(word, &number)) || !isfinite(number.value))
        return report_error_at(word_place(reader, name), "%s is not a finite number", quote(word).text);
    *value = number.value;
    return true;
}

bool word_as_length(const word_input *reader, char *word, const char *name, double *value) {
    return word_as_number(reader, word, name, value) &&
           (*value >= 0 || report_error_at(word_place(reader, name), "%s is negative", quote(word).text));
}

// A script that has held ids among floats writes 12.0.
bool word_as_whole(const word_input *reader, char *word, const char *name, uint64_t *value) {
    if (parse_whole((text_span){word, strlen(word)}, value))
        return true;
    parsed_number number;
    if (!parse_number(word, &number) || number.value < 0 || number.value >= MAX_EXACT_WHOLE ||
        number.value != floor(number.value))
        return report_error_at(word_place(reader, name), "%s is not a whole number of 0 or more",
                               quote(word).text);
    *value = (uint64_t)number.value;
    return true;
}
