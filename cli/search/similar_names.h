// Finds names that a person would take for one, such as "Hall" and "hall", where that changes the answer.
#ifndef CLI_SEARCH_SIMILAR_NAMES_H
#define CLI_SEARCH_SIMILAR_NAMES_H

#include "formats/name_set.h"

/// Fails if two of `names` differ only in letter case, or in how Unicode spells a character. `folded` starts
/// empty and remembers those checked so far; release it. `noun` says what they name, in the plural.
bool check_no_similar_names(const name_set *names, name_set *folded, const char *file, const char *noun);

#endif
