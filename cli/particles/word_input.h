// Reads lines as words that spaces or tabs set apart, which is how simulations write them.
//
// Whatever fails has reported an error that names the place. `name` is what that calls the word's column.
#ifndef CLI_PARTICLES_WORD_INPUT_H
#define CLI_PARTICLES_WORD_INPUT_H

#include "formats/text_input.h"

/// Starts as all zeros but for `input`, which it takes over. The texts last until the next line is read.
typedef struct word_input {
    text_input *input;
    char *line; ///< Without its ending.
    char **words;
    size_t count;

    size_t line_capacity, word_capacity;
} word_input;

void word_input_release(word_input *reader);

read_result read_any_line(word_input *reader);

/// Passes over empty lines.
read_result read_words(word_input *reader);

/// The same where the file may not end. `what` should come next.
bool expect_words(word_input *reader, const char *what);

/// Reads the line of particle `index` of `count`, which has from `least` to `most` words.
bool expect_particle(word_input *reader, uint64_t index, uint64_t count, size_t least, size_t most);

place word_place(const word_input *reader, const char *name);

/// The number is finite. May change `word`.
bool word_as_number(const word_input *reader, char *word, const char *name, double *value);
bool word_as_length(const word_input *reader, char *word, const char *name, double *value);
bool word_as_whole(const word_input *reader, char *word, const char *name, uint64_t *value);

#endif
