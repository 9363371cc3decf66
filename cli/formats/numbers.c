// Takes signs and marks off a number, and leaves its digits to the library.
#include "formats/numbers.h"

#include "shell/memory.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_DIGITS = 800 }; // More than any double has.

#ifdef __wasm__ // Which is built without C++.
const char *read_decimal(const char *text, double *value) {
    char *end = NULL;
    *value = strtod(text, &end);
    return strpbrk(text, "xX") ? text : end;
}
#endif

static size_t count_digits(const char *text) {
    size_t count = 0;
    while (text[count] >= '0' && text[count] <= '9')
        count++;
    return count;
}

// Programs write U+2212 in Swedish or Finnish settings.
static const char *skip_sign(const char *text) {
    return text + (*text == '\xE2' && strncmp(text, "\u2212", 3) == 0 ? 3 : *text == '-' || *text == '+');
}

bool parse_number(const char *text, parsed_number *number) {
    const char *first = skip_sign(text), *mark = first + count_digits(first);
    *number = (parsed_number){.decimal_mark = (char)(*mark == '.' || *mark == ',' ? *mark : 0)};
    if (mark == first && (!number->decimal_mark || count_digits(mark + 1) == 0))
        return false;
    char *copy = *mark == ',' ? copy_text(first) : NULL;
    if (copy)
        copy[mark - first] = '.';
    const char *digits = copy ? copy : first, *end = first + (read_decimal(digits, &number->value) - digits);
    free(copy);
    number->could_mark_thousands = end == mark + 4 && number->decimal_mark && mark > first &&
                                   mark <= first + 3 && *first != '0' && count_digits(mark + 1) == 3;
    number->value = first > text && *text != '+' ? -number->value : number->value;
    return !*end;
}

bool parse_grouped_number(const char *text, parsed_number *number) {
    static const char *const MARKS[] = {",", ".", " ", "'", "\u00A0", "\u202F", "\u2019"};
    const char *first = skip_sign(text), *mark = first + count_digits(first), *rest = mark;
    size_t mark_size = 0, size = (size_t)(mark - text);
    for (size_t i = 0; i < sizeof MARKS / sizeof *MARKS; i++)
        if (strncmp(mark, MARKS[i], strlen(MARKS[i])) == 0)
            mark_size = strlen(MARKS[i]);
    if (mark_size == 0 || mark == first || mark > first + 3 || *first == '0')
        return false;
    char *bare = copy_text(text);
    for (; strncmp(rest, mark, mark_size) == 0 && count_digits(rest + mark_size) == 3; size += 3) {
        memcpy(bare + size, rest + mark_size, 3);
        rest += mark_size + 3;
    }
    memcpy(bare + size, rest, strlen(rest) + 1);
    bool is_number = rest > mark && *rest != *mark && parse_number(bare, number);
    free(bare);
    number->thousands_mark = *mark;
    return is_number;
}

// From the first that is not zero, up to the exponent.
static size_t copy_digits(const char *text, char digits[MAX_DIGITS]) {
    size_t count = 0;
    for (; *text && *text != 'e' && *text != 'E' && count < MAX_DIGITS; text++)
        if (*text >= (count > 0 ? '0' : '1') && *text <= '9')
            digits[count++] = *text;
    return count;
}

// A program may print a double with any number of digits, and loses nothing by that.
bool has_lost_digits(const char *text, double value) {
    char given[MAX_DIGITS], held[MAX_DIGITS], printed[MAX_DIGITS + NUMBER_TEXT_BYTES];
    size_t count = copy_digits(text, given);
    while (count > 0 && given[count - 1] == '0' && (fabs(value) < MAX_EXACT_WHOLE || strpbrk(text, "eE")))
        count--;
    if (count == 0 || (count <= DBL_DIG && isnormal(value)))
        return false;
    snprintf(printed, sizeof printed, "%.*e", (int)count - 1, value);
    return copy_digits(printed, held) != count || memcmp(given, held, count) != 0;
}

bool parse_whole(text_span text, uint64_t *value) {
    *value = 0;
    for (size_t i = 0; i < text.size; i++) {
        uint64_t digit = (uint64_t)(text.text[i] - '0');
        if (digit > 9 || *value > (UINT64_MAX - digit) / 10)
            return false;
        *value = *value * 10 + digit;
    }
    return text.size > 0;
}
