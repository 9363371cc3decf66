// The tool's printing of numbers, against the C library's.
#include "harness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NUMBER_COUNT = 20000 };

// Of any length from 1 to 17 digits and from 1e-6 to 1e15.
static double make_number(int position) {
    double value = pow(10, 21.0 * (position + random_below(1000) * 1e-3) / NUMBER_COUNT - 6);
    char text[64];
    snprintf(text, sizeof text, "%.*g", 1 + (int)random_below(17), value);
    return random_below(4) == 0 ? (float)value : strtod(text, NULL);
}

static void print_shortest(double value, char text[64]) {
    snprintf(text, 64, "%.0f", value);
    for (int digits = 1; strtod(text, NULL) != value; digits++)
        snprintf(text, 64, "%.*g", digits, value);
}

// A point over a flat triangle is as far from it as its z says.
static void numbers_have_the_fewest_digits_that_read_back(void **state) {
    (void)state;
    static double numbers[NUMBER_COUNT];
    write_file("in.obj", "v -1 -1 0\nv 3 -1 0\nv -1 3 0\nf 1 2 3\n");
    FILE *file = create_file("in.csv");
    fputs("x,y,z\n", file);
    for (int i = 0; i < NUMBER_COUNT; i++)
        fprintf(file, "0,0,%.17g\n", numbers[i] = make_number(i));
    fclose(file);
    const char *out = run("vicinal closest in.obj in.csv | tail -n +2 | cut -d, -f2").out;
    for (int i = 0; i < NUMBER_COUNT; i++) {
        char expected[64], found[64];
        size_t size = strcspn(out, "\n");
        snprintf(found, sizeof found, "%.*s", (int)size, out);
        print_shortest(numbers[i], expected);
        assert_string_equal(found, expected);
        out += size + 1;
    }
}

static void very_small_and_very_large_numbers_get_an_exponent(void **state) {
    (void)state;
    write_file("a.csv", "x\n0\n");
    expect_output(
        "printf '%s\\n' x 0.0001 0.00001 9e15 9.1e15 9100000000000002 12345678901234568 1.5e16 1e17 | "
        "vicinal nearest a.csv - -k 1 --columns x | cut -d, -f3 | tr '\\n' ' '",
        "distance 0.0001 1e-05 9000000000000000 9.1e+15 9100000000000002 12345678901234568 1.5e+16 1e+17 ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(numbers_have_the_fewest_digits_that_read_back),
        CLI_TEST(very_small_and_very_large_numbers_get_an_exponent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
