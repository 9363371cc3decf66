// Splits boxes where the surface-area heuristic (SAH) is least, among the borders of a few bins on each axis
// (Wald, 2007). Items are counted in whole leaves, since a leaf is tested at once however full it is.
#include "bvh/kernels/entries.h"

enum { BINS = 16 };

typedef struct binning {
    float lowest[3], scales[3]; // From half a centre to its bin.
    float bounds[3][BINS][8];
    uint32_t counts[3][BINS];
} binning;

// Half the centres of eight boxes.
VCNI_ALWAYS_INLINE void load_centers(const vcni_build_box *boxes, f8 centers[3]) {
    const float *rows[8];
    for (size_t i = 0; i < 8; i++)
        rows[i] = (const float *)&boxes[i];
    f8 columns[6];
    f8_load_columns(rows, columns);
    for (int axis = 0; axis < 3; axis++)
        centers[axis] = f8_mul(f8_sub(columns[axis], columns[axis + 3]), f8_set(0.5F));
}

VCNI_ALWAYS_INLINE void span_centers(const vcni_build_box *boxes, f8 lowest[3], f8 highest[3]) {
    f8 centers[3];
    load_centers(boxes, centers);
    for (int axis = 0; axis < 3; axis++) {
        lowest[axis] = f8_min(lowest[axis], centers[axis]);
        highest[axis] = f8_max(highest[axis], centers[axis]);
    }
}

static void place_bins(binning *bins, const vcni_build_box *boxes, size_t count) {
    f8 lowest[3] = {f8_set(INFINITY), f8_set(INFINITY), f8_set(INFINITY)};
    f8 highest[3] = {f8_set(-INFINITY), f8_set(-INFINITY), f8_set(-INFINITY)};
    for (size_t first = 0; first + 8 < count; first += 8)
        span_centers(boxes + first, lowest, highest);
    span_centers(boxes + count - 8, lowest, highest);
    for (int axis = 0; axis < 3; axis++) {
        bins->lowest[axis] = f8_lowest(lowest[axis]);
        float span = f8_highest(highest[axis]) - bins->lowest[axis];
        bins->scales[axis] = (BINS - 0.01F) / vcni_max(span, 0x1p-120F);
        for (int bin = 0; bin < BINS; bin++) {
            f8_store(bins->bounds[axis][bin], f8_set(INFINITY));
            bins->counts[axis][bin] = 0;
        }
    }
}

// Takes the boxes from `first` to the eighth.
VCNI_ALWAYS_INLINE void bin_boxes(binning *bins, const vcni_build_box *boxes, size_t first) {
    f8 centers[3];
    load_centers(boxes, centers);
    uint32_t indices[3][8];
    for (int axis = 0; axis < 3; axis++)
        i8_store(indices[axis], i8_truncate(f8_mul(f8_sub(centers[axis], f8_set(bins->lowest[axis])),
                                                   f8_set(bins->scales[axis]))));
    for (size_t i = first; i < 8; i++) {
        f8 box = f8_load((const float *)&boxes[i]);
        for (int axis = 0; axis < 3; axis++) {
            float *bounds = bins->bounds[axis][indices[axis][i]];
            f8_store(bounds, f8_min(box, f8_load(bounds)));
            bins->counts[axis][indices[axis][i]]++;
        }
    }
}

// Of eight unions of bins. An empty one gives NaN or infinity.
VCNI_ALWAYS_INLINE f8 cost_of(float unions[8][8], i8 counts, float scale) {
    const float *rows[8];
    for (int i = 0; i < 8; i++)
        rows[i] = unions[i];
    f8 columns[6];
    f8_load_columns(rows, columns);
    f8 edges[3];
    for (int axis = 0; axis < 3; axis++)
        edges[axis] = f8_sub(f8_set(VCNI_EDGE_PADDING),
                             f8_mul(f8_add(columns[axis], columns[axis + 3]), f8_set(scale)));
    f8 area = f8_add(f8_mul(edges[0], edges[1]), f8_mul(f8_add(edges[0], edges[1]), edges[2]));
    return f8_mul(area, f8_from_i8(i8_shift_right(i8_add(counts, i8_set(VCNI_LANES - 1)), 3)));
}

// For the border after each bin.
typedef struct borders {
    float below[BINS][8], above[BINS][8];
    f8 costs[BINS / 8];
} borders;

static f8 price_borders(const binning *bins, int axis, size_t count, float scale, borders *priced) {
    f8 below = f8_set(INFINITY);
    f8 above = below;
    for (int bin = 0; bin < BINS; bin++) {
        below = f8_min(below, f8_load(bins->bounds[axis][bin]));
        f8_store(priced->below[bin], below);
        f8_store(priced->above[BINS - 1 - bin], above);
        above = f8_min(above, f8_load(bins->bounds[axis][BINS - 1 - bin]));
    }
    f8 least = f8_set(INFINITY);
    i8 counts = i8_set(0);
    for (int first = 0; first < BINS; first += 8) {
        counts = i8_add(i8_last(counts), i8_running_sum(i8_load(bins->counts[axis] + first)));
        f8 cost = f8_add(cost_of(priced->below + first, counts, scale),
                         cost_of(priced->above + first, i8_sub(i8_set((uint32_t)count), counts), scale));
        priced->costs[first / 8] = cost;
        // A border with nothing on one side gives NaN; this operand order drops it.
        least = f8_min(cost, least);
    }
    return least;
}

static size_t partition(vcni_build_box *boxes, size_t count, const binning *bins, int axis,
                        unsigned last_bin) {
    float lowest = bins->lowest[axis];
    float scale = bins->scales[axis];
    float border = (float)(last_bin + 1);
    size_t front = 0;
    for (size_t i = 0; i < count; i++) {
        bool is_front = (vcni_build_box_center(&boxes[i], axis) * 0.5F - lowest) * scale < border;
        f8 box = f8_load((const float *)&boxes[i]);
        f8_store((float *)&boxes[i], f8_load((const float *)&boxes[front]));
        f8_store((float *)&boxes[front], box);
        front += is_front;
    }
    return front;
}

size_t VCNI_KERNEL(split_sah)(vcni_build_box *boxes, size_t count, const vcni_build_box *bounds,
                              vcni_build_box halves[2]) {
    binning bins;
    place_bins(&bins, boxes, count);
    size_t first = 0;
    for (; first + 8 <= count; first += 8)
        bin_boxes(&bins, boxes + first, 0);
    bin_boxes(&bins, boxes + count - 8, 8 - (count - first));

    float longest = 0x1p-120F;
    for (int axis = 0; axis < 3; axis++)
        longest = vcni_max(vcni_build_box_edge(bounds, axis), longest);
    borders priced[3];
    f8 costs = f8_set(INFINITY);
    for (int axis = 0; axis < 3; axis++)
        costs = f8_min(price_borders(&bins, axis, count, 1 / longest, &priced[axis]), costs);
    float least = f8_lowest(costs);
    if (least == INFINITY)
        return 0;

    uint64_t best = 0;
    for (int i = 0; i < 3 * BINS; i += 8)
        best |= (uint64_t)m8_bits(f8_at_most(priced[i / BINS].costs[i % BINS / 8], f8_set(least))) << i;
    int axis = (int)(vcni_lowest_bit(best) / BINS);
    unsigned bin = vcni_lowest_bit(best) % BINS;
    memcpy(&halves[0], priced[axis].below[bin], sizeof halves[0]);
    memcpy(&halves[1], priced[axis].above[bin], sizeof halves[1]);
    return partition(boxes, count, &bins, axis, bin);
}
