// Frusta as the Python code passes them, for everything that can be culled.
#ifndef PYTHON_CORE_VIEW_H
#define PYTHON_CORE_VIEW_H

#include "binding.h"

/// A row for each plane, and then one for the eye.
using frustum_rows = table<double, 4>;

vcn_frustum frustum_of(const frustum_rows &rows);

/// What one of the library's batches of frusta keeps for a single one.
template <class Cull, class Target>
std::vector<int64_t> culled(Cull cull, const Target *target, const frustum_rows &view,
                            const vcn_filter &filter) {
    vcn_frustum frustum = frustum_of(view);
    batch_handle batch = make_batch(1);
    call(cull, target, &frustum, 1, &filter, 1, batch.get());
    vcn_id_lists kept = vcn_batch_ids(batch.get());
    return std::vector<int64_t>(kept.items, kept.items + kept.offsets[1]);
}

#endif
