// Sorts queries along a Morton curve, so that neighbours find their nodes in the cache.
#include "batch/order.h"

#include "base/numbers.h"
#include "base/sort.h"

// For each axis.
enum { CURVE_BITS = 7 };

// Puts two zero bits between each two bits.
static uint32_t spread_bits(uint32_t x) {
    x = (x | x << 8) & 0x0300f00fU;
    x = (x | x << 4) & 0x030c30c3U;
    return (x | x << 2) & 0x09249249U;
}

const uint64_t *vcni_order_queries(const vcni_batch_request *request, uint64_t *keys) {
    const float last = (1 << CURVE_BITS) - 1;
    float scales[3];
    for (int axis = 0; axis < 3; axis++)
        scales[axis] = last / (request->region.max[axis] - request->region.min[axis]);
    for (size_t query = 0; query < request->count; query++) {
        float copy[3] = {0};
        if (request->locate_copy)
            request->locate_copy(request->context, query, copy);
        const float *point = request->locate ? request->locate(request->context, query) : copy;
        uint64_t code = 0;
        for (int axis = 0; axis < 3; axis++) {
            // A flat region or an infinite query gives NaN here; this operand order drops it.
            float step =
                vcni_min(vcni_max((point[axis] - request->region.min[axis]) * scales[axis], 0), last);
            code |= spread_bits((uint32_t)step) << axis;
        }
        keys[query] = code << 32 | query;
    }
    return vcni_sort_keys(keys, keys + request->count, request->count, 32, 32 + 3 * CURVE_BITS);
}
