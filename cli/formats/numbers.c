// Converts between doubles and decimal text.
//
// strtod would be most of the time it takes to read a table. When the digits and the power of ten are both
// exact, one multiplication or division gives the same result (Clinger, 1990), and that covers most cells.
#include "formats/numbers.h"

#include "shell/memory.h"

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_WHOLE_DIGITS = 19, // That always fit in 64 bits.
    MAX_EXACT_POWER = 22,
    EXPONENT_CAP = 100000000 // Beyond what the digits of any line could make up for.
};

static const double POWERS_OF_TEN[MAX_EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                          1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                          1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

// As programs write it in Swedish or Finnish settings.
static const char MINUS_SIGN[] = "\u2212";

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static const char *skip_sign(const char *text) {
    return text + (*text == '-' || *text == '+');
}

// `*digits` wraps around if there are too many; the caller counts them.
static const char *read_digits(const char *text, uint64_t *digits) {
    uint64_t sum = *digits;
    for (; is_digit(*text); text++)
        sum = sum * 10 + (uint64_t)(*text - '0');
    *digits = sum;
    return text;
}

static const char *read_exponent(const char *text, long *exponent) {
    if ((*text != 'e' && *text != 'E') || !is_digit(*skip_sign(text + 1)))
        return text;
    bool is_negative = text[1] == '-';
    long size = 0;
    for (text = skip_sign(text + 1); is_digit(*text); text++)
        if (size < EXPONENT_CAP)
            size = size * 10 + (*text - '0');
    *exponent = is_negative ? -size : size;
    return text;
}

static bool scale_exactly(uint64_t digits, long exponent, double *value) {
    if (labs(exponent) > MAX_EXACT_POWER)
        return false;
    double power = POWERS_OF_TEN[labs(exponent)];
    if (FLT_EVAL_METHOD == 0 && digits <= (uint64_t)MAX_EXACT_WHOLE) {
        *value = exponent < 0 ? (double)digits / power : (double)digits * power;
        return true;
    }
    if (LDBL_MANT_DIG != 64)
        return false;
    // x86's long double holds all the digits. Rounding twice is wrong only if the first rounding lands
    // halfway between two doubles, and then the mirror image of one is the other.
    long double wide = exponent < 0 ? (long double)digits / power : (long double)digits * power;
    *value = (double)wide;
    long double mirrored = wide + (wide - *value);
    return wide == *value || (double)mirrored != mirrored;
}

static double read_with_strtod(const char *text, char decimal_mark) {
    if (decimal_mark != ',')
        return strtod(text, NULL);
    char *copy = copy_text(text);
    copy[strcspn(copy, ",")] = '.';
    double value = strtod(copy, NULL);
    free(copy);
    return value;
}

bool parse_number(const char *text, parsed_number *number) {
    uint64_t digits = 0;
    bool has_long_minus = *text == *MINUS_SIGN && strncmp(text, MINUS_SIGN, sizeof MINUS_SIGN - 1) == 0;
    const char *first = has_long_minus ? text + sizeof MINUS_SIGN - 1 : skip_sign(text),
               *mark = read_digits(first, &digits), *end = mark;
    ptrdiff_t whole_count = mark - first, fraction_count = 0;
    number->decimal_mark = '\0';
    if (*mark == '.' || *mark == ',') {
        number->decimal_mark = *mark;
        end = read_digits(mark + 1, &digits);
        fraction_count = end - mark - 1;
    }
    number->could_mark_thousands =
        fraction_count == 3 && whole_count >= 1 && whole_count <= 3 && *first != '0' && !*end;

    long exponent = 0;
    if (whole_count + fraction_count == 0 || *read_exponent(end, &exponent))
        return false;
    double size = 0;
    if (whole_count + fraction_count > MAX_WHOLE_DIGITS ||
        !scale_exactly(digits, exponent - fraction_count, &size))
        size = read_with_strtod(first, number->decimal_mark);
    number->is_rounded_whole =
        size >= MAX_EXACT_WHOLE && !*mark && (whole_count > MAX_WHOLE_DIGITS || (uint64_t)size != digits);
    number->value = *text == '-' || has_long_minus ? -size : size;
    return true;
}

bool parse_whole(text_span text, uint64_t *value) {
    *value = 0;
    for (size_t i = 0; i < text.size; i++) {
        uint64_t digit = (uint64_t)(text.text[i] - '0');
        if (!is_digit(text.text[i]) || *value > (UINT64_MAX - digit) / 10)
            return false;
        *value = *value * 10 + digit;
    }
    return text.size > 0;
}

size_t format_whole(uint64_t value, char *text) {
    size_t size = 1;
    for (uint64_t rest = value; rest >= 10; rest /= 10)
        size++;
    text[size] = '\0';
    for (size_t i = size; i-- > 0; value /= 10)
        text[i] = (char)('0' + value % 10);
    return size;
}

static bool print_digits(double value, int digits, int rounding, char *text) {
    fesetround(rounding);
    snprintf(text, NUMBER_TEXT_BYTES, "%.*g", digits, value);
    fesetround(FE_TONEAREST);
    return strtod(text, NULL) == value;
}

#ifdef __SIZEOF_INT128__
__extension__ typedef unsigned __int128 wide_whole;

// For a `size` from 1e-4 to 1e15 that is neither whole nor a power of two; several times faster than printf.
// It scales the range of decimals that read back as `size` to 17 or 18 digits, exactly, and drops digits
// while the range still holds a number (Steele and White, 1990).
static size_t format_fraction(double size, char *text) {
    int exponent = 0;
    uint64_t doubled = (uint64_t)(frexp(size, &exponent) * 0x1p54);
    int decimals = DBL_DECIMAL_DIG - (int)ceil((exponent - 1) * (M_LN2 / M_LN10) + 1e-9);
    int shift = 54 - exponent - decimals;
    uint64_t fives = 1;
    for (int i = 0; i < decimals; i++)
        fives *= 5;
    wide_whole middle = (wide_whole)doubled * fives;
    uint64_t below = (uint64_t)((middle - fives) >> shift), last = (uint64_t)((middle + fives - 1) >> shift);
    uint64_t unit = 1;
    for (; below / 10 < last / 10; below /= 10, last /= 10, decimals--)
        unit *= 10;

    uint64_t digits = (uint64_t)(middle >> shift) / unit;
    wide_whole step = (wide_whole)unit << shift, rest = middle - digits * step;
    digits += 2 * rest > step || (2 * rest == step && digits % 2 == 1);

    // From the back, with the point in its place and zeros up to the one before it.
    char reversed[NUMBER_TEXT_BYTES];
    size_t count = 0;
    for (int written = 0; digits > 0 || written <= decimals; written++, digits /= 10) {
        if (written == decimals)
            reversed[count++] = '.';
        reversed[count++] = (char)('0' + digits % 10);
    }
    for (size_t i = 0; i < count; i++)
        text[i] = reversed[count - 1 - i];
    text[count] = '\0';
    return count;
}
#endif

size_t format_number(double value, char *text) {
    size_t sign_size = value < 0;
    text[0] = '-';
    if (fabs(value) <= MAX_EXACT_WHOLE && value == floor(value))
        return sign_size + format_whole((uint64_t)fabs(value), text + sign_size);
    // Doubles lie twice as far apart beyond a power of two as before it, so the nearest decimal may fall
    // short of one while the next still reads back.
    int exponent = 0, outwards = value < 0 ? FE_DOWNWARD : FE_UPWARD;
    bool is_power_of_two = fabs(frexp(value, &exponent)) == 0.5;
#ifdef __SIZEOF_INT128__
    if (!is_power_of_two && fabs(value) >= 1e-4 && fabs(value) < 1e15)
        return sign_size + format_fraction(fabs(value), text + sign_size);
#endif
    // %g drops trailing zeros, so for a normal number DBL_DIG digits cover every shorter form too.
    for (int digits = isnormal(value) ? DBL_DIG : 1; digits <= DBL_DECIMAL_DIG; digits++)
        if (print_digits(value, digits, FE_TONEAREST, text) ||
            (is_power_of_two && print_digits(value, digits, outwards, text)))
            break;
    return strlen(text);
}
