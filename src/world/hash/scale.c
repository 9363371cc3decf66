// Estimates density from the distance between neighbouring samples. Unlike the count over the volume, that
// follows the crowd and is not fooled by clusters or by bodies far away.
#include "world/hash/scale.h"

enum { MAX_SAMPLES = 192, MIN_SAMPLES = 24, BODIES_PER_SAMPLE = 16, MAX_PROBES = 48 };

// A cube with the side of a cell should hold this many bodies. Wider cells share fewer bodies with their
// neighbours; narrower ones need fewer tests and make squarer leaves.
static const double BODIES_PER_CUBE = 64;

// A cell is at least so many mean edges of a body wide, and so many of its longest.
static const double MIN_CELL_IN_EDGES = 2.5;
static const double MIN_CELL_IN_LENGTHS = 1.1;

// Keeps a cell's size, its reciprocal and the size of a large body finite.
static const double SMALLEST_CELL = 1e-36;
static const double LARGEST_CELL = 1e36;

typedef struct body_sample {
    size_t count;
    float centers[3][MAX_SAMPLES];
    float sizes[MAX_SAMPLES], mean_edges[MAX_SAMPLES];
} body_sample;

// One body at random from each of `count` equal shares, so that no order of ids can hide a part of the scene.
static void draw(body_sample *sample, const vcni_box_set *set) {
    size_t total = set->count;
    size_t count = vcni_min_size(vcni_max_size(total / BODIES_PER_SAMPLE, MIN_SAMPLES), MAX_SAMPLES);
    count = vcni_min_size(count, total);
    size_t word = 0;
    size_t passed = 0;
    for (size_t i = 0; i < count; i++) {
        size_t rank = (size_t)(((uint64_t)i * total + ((vcni_mix(i + 1) >> 32) * total >> 32)) / count);
        uint64_t members = set->members[word];
        for (size_t here; passed + (here = members == UINT64_MAX ? 64 : vcni_count_bits(members)) <= rank;) {
            passed += here;
            members = set->members[++word];
        }
        for (size_t skipped = passed; skipped < rank; skipped++)
            members &= members - 1;
        const vcn_box *box = &set->boxes[vcni_bit_take(&members, word)];
        for (int axis = 0; axis < 3; axis++) {
            sample->centers[axis][i] = vcni_box_center(box, axis);
            sample->mean_edges[i] += box->max[axis] / 3 - box->min[axis] / 3;
        }
        sample->sizes[i] = vcni_box_longest_edge(box);
    }
    sample->count = count;
}

// Adds `value` to the `*count` lowest so far, in order, and keeps no more than `limit`.
static void keep_lowest(float *lowest, size_t *count, size_t limit, float value) {
    if (*count == limit && value >= lowest[limit - 1])
        return;
    size_t at = *count < limit ? (*count)++ : limit - 1;
    for (; at > 0 && lowest[at - 1] > value; at--)
        lowest[at] = lowest[at - 1];
    lowest[at] = value;
}

static vcn_box bulk_of(const body_sample *sample) {
    enum { MAX_OUTLIERS = (MAX_SAMPLES + 32) / 64 };
    size_t outliers = (sample->count + 32) / 64;
    vcn_box bulk;
    for (int axis = 0; axis < 3; axis++) {
        float lowest[MAX_OUTLIERS + 1] = {0};
        float highest[MAX_OUTLIERS + 1] = {0};
        size_t low_count = 0;
        size_t high_count = 0;
        for (size_t i = 0; i < sample->count; i++) {
            keep_lowest(lowest, &low_count, outliers + 1, sample->centers[axis][i]);
            keep_lowest(highest, &high_count, outliers + 1, -sample->centers[axis][i]);
        }
        // Gives back what was trimmed from a scene that has no outliers.
        float margin = (-highest[outliers] * 0.5F - lowest[outliers] * 0.5F) * 0.04F;
        bulk.min[axis] = vcni_max(lowest[outliers] - margin, -FLT_MAX);
        bulk.max[axis] = vcni_min(-highest[outliers] + margin, FLT_MAX);
    }
    return bulk;
}

// Half the side of the smallest cube around sample `own` that reaches another.
static float neighbour_distance(const body_sample *sample, size_t own) {
    float nearest = INFINITY;
    for (size_t i = 0; i < sample->count; i++) {
        float distance = 0;
        for (int axis = 0; axis < 3; axis++)
            distance = vcni_max(distance, fabsf(sample->centers[axis][i] - sample->centers[axis][own]));
        nearest = vcni_min(nearest, i == own ? INFINITY : distance);
    }
    return nearest;
}

// The side of a cube that holds `factor` times as much of the bulk as one of side `side`. A cube that is
// wider than the scene on some axis gains nothing there, which is what makes flat scenes come out right.
static double scale_cube(double side, double factor, const vcn_box *bulk) {
    double extents[3];
    double volume = factor;
    for (int axis = 0; axis < 3; axis++) {
        extents[axis] = (double)bulk->max[axis] - bulk->min[axis];
        volume *= extents[axis] > 0 ? fmin(side, extents[axis]) : 1;
    }
    double scaled = 0;
    for (int round = 0; round < 3; round++) {
        double rest = volume;
        int open_axes = 0;
        for (int axis = 0; axis < 3; axis++) {
            open_axes += extents[axis] > scaled;
            rest /= extents[axis] > 0 && extents[axis] <= scaled ? extents[axis] : 1;
        }
        if (open_axes)
            scaled = open_axes == 3 ? cbrt(rest) : open_axes == 2 ? sqrt(rest) : rest;
    }
    return scaled;
}

// The mean of `probes` of the values, without the highest tenth.
static float typical(const float *values, size_t count, size_t probes) {
    float lowest[MAX_PROBES];
    size_t kept = 0;
    for (size_t i = 0; i < probes; i++)
        keep_lowest(lowest, &kept, probes - probes / 10, values[i * count / probes]);
    float mean = 0;
    for (size_t i = 0; i < kept; i++)
        mean += lowest[i] / (float)kept;
    return mean;
}

vcni_scale vcni_measure_scale(const vcni_box_set *set) {
    body_sample sample = {0};
    draw(&sample, set);
    vcni_scale scale = {.bulk = bulk_of(&sample), .body_count = set->count};

    size_t probes =
        vcni_min_size(sample.count, vcni_max_size(sample.count * MAX_PROBES / MAX_SAMPLES, MIN_SAMPLES));
    float distances[MAX_PROBES];
    float nearest[MAX_PROBES] = {0};
    size_t nearest_count = 0;
    for (size_t i = 0; i < probes; i++) {
        distances[i] = neighbour_distance(&sample, i * sample.count / probes);
        keep_lowest(nearest, &nearest_count, probes / 2 + 1, distances[i]);
    }
    scale.typical_size = typical(sample.sizes, sample.count, probes);
    float median = nearest[probes / 2];
    for (size_t i = 0; i < probes; i++)
        for (int axis = 0; distances[i] == median && axis < 3; axis++)
            scale.middle[axis] = sample.centers[axis][i * sample.count / probes];

    // For bodies at random, the cube out to the median neighbour holds ln 2 samples.
    double bodies_in_cube = 0.693 * (double)scale.body_count / (double)sample.count;
    double cell_size = scale_cube(2.0 * median, BODIES_PER_CUBE / bodies_in_cube, &scale.bulk);
    cell_size = fmax(cell_size, MIN_CELL_IN_EDGES * typical(sample.mean_edges, sample.count, probes));
    cell_size = fmax(cell_size, MIN_CELL_IN_LENGTHS * scale.typical_size);
    scale.cell_size = (float)fmin(fmax(cell_size, SMALLEST_CELL), LARGEST_CELL);
    return scale;
}
