// Compares names as people type them, and finds the one that was probably meant.
#ifndef CLI_SHELL_SPELLING_H
#define CLI_SHELL_SPELLING_H

#include <stdbool.h>
#include <stddef.h>

/// A name in lower case, without spaces and punctuation: "Min X" and "min_x" are both "minx".
typedef struct plain_name {
    char text[256];
    size_t size;
} plain_name;

plain_name make_plain(const char *name);

/// Whether `names`, which commas separate, include `name` in some spelling. Never true of an empty name.
bool is_among(const char *name, const char *names);

/// The same for a name that starts with one of them.
bool starts_with_any(const char *name, const char *names);

/// How many letters must be added, dropped, changed or swapped to turn one name into the other.
size_t typo_count(const plain_name *a, const plain_name *b);

/// Set `typed`, offer each candidate to `suggestion_consider`, and read `best`, which is NULL if none is
/// near.
typedef struct suggestion {
    const char *typed;
    const char *best;
    size_t best_typos;
} suggestion;

void suggestion_consider(suggestion *search, const char *candidate);

#endif
