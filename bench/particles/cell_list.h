// The cell list that a simulation's author would write: scalar, in double, with cells as wide as the reach.
#ifndef BENCH_PARTICLES_CELL_LIST_H
#define BENCH_PARTICLES_CELL_LIST_H

#include "particles/systems.h"

#include <cstdint>

namespace bench {

/// A half list with unsorted rows and no shifts.
class CellList {
public:
    /// The positions lie inside the system's cell, which is at least three reaches thick.
    void build(const System &system, const std::vector<Triple> &positions);

    size_t pair_count() const {
        return offsets_.back();
    }

    template <typename Visit> void for_each_pair(Visit visit) const {
        for (size_t row = 0; row < entries_.size(); row++)
            for (size_t i = offsets_[row]; i < offsets_[row + 1]; i++)
                visit(entries_[row].index, neighbors_[i]);
    }

private:
    struct Entry {
        Triple position;
        double reach; ///< Its half of a pair's.
        uint32_t index;
    };

    struct Run {
        size_t first, end;
        Triple shift;
    };

    void sort_into_cells(const System &system, const std::vector<Triple> &positions);
    std::array<Run, 14> runs_around(const System &system, size_t cell) const;

    std::array<size_t, 3> sides_ = {};
    std::vector<size_t> cells_, starts_, offsets_;
    std::vector<Entry> entries_;
    std::vector<uint32_t> neighbors_;
};

} // namespace bench

#endif
