// Edit distance between names (optimal string alignment).
#include "shell/spelling.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <wctype.h>

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

// Appends the letter that `name` starts with, in lower case, and returns its size there.
static size_t append_letter(plain_name *plain, const char *name) {
    wchar_t letter = 0;
    char lower[MB_LEN_MAX];
    int size = mbtowc(&letter, name, strnlen(name, MB_LEN_MAX));
    int lower_size = size > 0 ? wctomb(lower, (wchar_t)towlower((wint_t)letter)) : -1;
    if (lower_size < 0) {
        size = lower_size = 1;
        *lower = *name;
    }
    for (int i = 0; i < lower_size && plain->size + 1 < sizeof plain->text; i++)
        plain->text[plain->size++] = lower[i];
    return (size_t)size;
}

static plain_name make_plain_until(const char *name, char end) {
    plain_name plain = {0};
    for (; *name && *name != end && plain.size + 1 < sizeof plain.text; name++) {
        unsigned char byte = (unsigned char)*name;
        if (byte >= 0x80)
            name += append_letter(&plain, name) - 1;
        else if (isalnum(byte))
            plain.text[plain.size++] = (char)tolower(byte);
    }
    return plain;
}

plain_name make_plain(const char *name) {
    return make_plain_until(name, '\0');
}

static bool find_in_list(const char *name, const char *names, bool may_go_on) {
    plain_name plain = make_plain(name);
    for (; plain.size > 0 && names; names = strchr(names, ',')) {
        names += *names == ',';
        plain_name listed = make_plain_until(names, ',');
        if (strncmp(plain.text, listed.text, listed.size + !may_go_on) == 0)
            return true;
    }
    return false;
}

bool is_among(const char *name, const char *names) {
    return find_in_list(name, names, false);
}

bool starts_with_any(const char *name, const char *names) {
    return find_in_list(name, names, true);
}

size_t typo_count(const plain_name *a, const plain_name *b) {
    size_t rows[3][sizeof b->text];
    for (size_t i = 0; i <= a->size; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b->size; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            size_t changed = above[j - 1] + (a->text[i - 1] != b->text[j - 1]);
            row[j] = smaller(changed, smaller(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a->text[i - 1] == b->text[j - 2] && a->text[i - 2] == b->text[j - 1])
                row[j] = smaller(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a->size % 3][b->size];
}

void suggestion_consider(suggestion *search, const char *candidate) {
    plain_name typed = make_plain(search->typed), offered = make_plain(candidate);
    size_t longest = typed.size > offered.size ? typed.size : offered.size;
    size_t typos = typo_count(&typed, &offered);
    if (2 * typos <= longest && (!search->best || typos < search->best_typos)) {
        search->best = candidate;
        search->best_typos = typos;
    }
}
