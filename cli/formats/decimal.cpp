// std::from_chars and std::to_chars, for C.
#include "formats/decimal.h"

#include <charconv>
#include <cmath>
#include <cstdlib>
#include <cstring>

template <typename... Arguments> static size_t print(char *text, Arguments... arguments) {
    char *end = std::to_chars(text, text + NUMBER_TEXT_BYTES - 1, arguments...).ptr;
    *end = '\0';
    return static_cast<size_t>(end - text);
}

const char *read_decimal(const char *text, double *value) {
    const auto [end, error] = std::from_chars(text, text + std::strlen(text), *value);
    if (error == std::errc::result_out_of_range) // It does not say whether that is zero or infinity.
        *value = std::strtod(text, nullptr);
    return end;
}

size_t format_whole(uint64_t value, char *text) {
    return print(text, value);
}

size_t format_number(double value, char *text) {
    const double size = std::fabs(value);
    // As with %g, a large number gets an exponent unless it needs its last digit.
    const bool is_plain =
        size <= MAX_EXACT_WHOLE
            ? size == 0 || size >= 1e-4
            : size < 1e17 && print(text, size, std::chars_format::scientific) > (size < 1e16 ? 20U : 21U);
    return print(text, size == 0 ? 0 : value,
                 is_plain ? std::chars_format::fixed : std::chars_format::scientific);
}
