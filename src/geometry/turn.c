// Integers fold an angle into the first eighth of a turn without rounding, and Taylor series do the rest.
#include "geometry/turn.h"

#include <math.h>

#include "base/numbers.h"

// The next term is below 2^-60 up to an eighth of a turn.
enum { LAST_POWER = 18 };

static vcni_angle first_eighth(uint64_t steps, uint64_t steps_per_quarter) {
    if (2 * steps == steps_per_quarter)
        return (vcni_angle){sqrt(0.5), sqrt(0.5)};
    double radians = VCNI_PI / 2 * ((double)steps / (double)steps_per_quarter);
    double square = radians * radians;
    double cosine = 1;
    double sine_ratio = 1;
    for (int power = LAST_POWER; power > 0; power -= 2) {
        cosine = 1 - cosine * square / (power * (power - 1));
        sine_ratio = 1 - sine_ratio * square / (power * (power + 1));
    }
    return (vcni_angle){cosine, sine_ratio * radians};
}

static vcni_angle first_quarter(uint64_t steps, uint64_t steps_per_quarter) {
    if (2 * steps <= steps_per_quarter)
        return first_eighth(steps, steps_per_quarter);
    vcni_angle mirrored = first_eighth(steps_per_quarter - steps, steps_per_quarter);
    return (vcni_angle){mirrored.sine, mirrored.cosine};
}

vcni_angle vcni_angle_of_radians(double radians) {
    // Every other term of the series, by Horner's rule and with no division.
    static const double INVERSE_FACTORIALS[][2] = {{1 / 20922789888000.0, 1 / 355687428096000.0},
                                                   {1 / 87178291200.0, 1 / 1307674368000.0},
                                                   {1 / 479001600.0, 1 / 6227020800.0},
                                                   {1 / 3628800.0, 1 / 39916800.0},
                                                   {1 / 40320.0, 1 / 362880.0},
                                                   {1 / 720.0, 1 / 5040.0},
                                                   {1 / 24.0, 1 / 120.0},
                                                   {1 / 2.0, 1 / 6.0},
                                                   {1, 1}};
    uint32_t quarters = (uint32_t)(radians * (2 / VCNI_PI) + 0.5);
    double rest = radians - quarters * (VCNI_PI / 2);
    double square = rest * rest;
    vcni_angle angle = {0, 0};
    for (unsigned i = 0; i < sizeof INVERSE_FACTORIALS / sizeof *INVERSE_FACTORIALS; i++)
        angle = (vcni_angle){INVERSE_FACTORIALS[i][0] - angle.cosine * square,
                             INVERSE_FACTORIALS[i][1] - angle.sine * square};
    angle.sine *= rest;
    for (quarters %= 4; quarters > 0; quarters--)
        angle = (vcni_angle){0 - angle.sine, angle.cosine};
    return angle;
}

// Halves the angle three times, after which its series is short.
double vcni_radians_of_slope(double rise, double run) {
    for (int i = 0; i < 3; i++)
        run += sqrt(rise * rise + run * run);
    double tangent = rise / run;
    double sum = 0;
    for (int power = 23; power > 0; power -= 2)
        sum = 1.0 / power - sum * tangent * tangent;
    return 8 * tangent * sum;
}

vcni_angle vcni_turn(uint32_t steps, uint32_t steps_per_turn) {
    uint64_t fine_steps = 4 * (uint64_t)(steps % steps_per_turn);
    vcni_angle angle = first_quarter(fine_steps % steps_per_turn, steps_per_turn);
    // Subtracting from zero, unlike negating, never gives -0.
    for (uint64_t quarters = fine_steps / steps_per_turn; quarters > 0; quarters--)
        angle = (vcni_angle){0 - angle.sine, angle.cosine};
    return angle;
}
