// A counting sort files the particles under cells. Each is then tested against the rest of its own cell and
// against 13 of the 26 around it, with no branch on the outcome.
#include "particles/cell_list.h"

#include "common/require.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace bench {

void CellList::sort_into_cells(const System &system, const std::vector<Triple> &positions) {
    const std::array<Triple, 3> inverse = {system.shares_of({1, 0, 0}), system.shares_of({0, 1, 0}),
                                           system.shares_of({0, 0, 1})};
    const double reach = system.reach();
    for (size_t axis = 0; axis < 3; axis++) {
        const double thickness = 1 / std::hypot(inverse[0][axis], inverse[1][axis], inverse[2][axis]);
        sides_[axis] = static_cast<size_t>(thickness / reach);
        require(sides_[axis] >= 3, "the cell is too thin for a plain cell list");
    }
    starts_.assign(sides_[0] * sides_[1] * sides_[2] + 2, 0);
    cells_.assign(positions.size(), 0);
    for (size_t i = 0; i < positions.size(); i++) {
        const Triple shares = system.shares_of(positions[i]);
        for (size_t axis = 3; axis-- > 0;) {
            const auto step = static_cast<size_t>(shares[axis] * static_cast<double>(sides_[axis]));
            cells_[i] = cells_[i] * sides_[axis] + std::min(step, sides_[axis] - 1);
        }
        starts_[cells_[i] + 2]++;
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    entries_.resize(positions.size());
    for (uint32_t i = 0; i < positions.size(); i++)
        entries_[starts_[cells_[i] + 1]++] = {
            positions[i], system.cutoff / 2 + (system.radii.empty() ? 0 : system.radii[i]), i};
}

// The cell's own run comes first.
std::array<CellList::Run, 14> CellList::runs_around(const System &system, size_t cell) const {
    const std::array<size_t, 3> home = {cell % sides_[0], cell / sides_[0] % sides_[1],
                                        cell / sides_[0] / sides_[1]};
    std::array<Run, 14> runs = {};
    for (size_t i = 0; i < runs.size(); i++) {
        const std::array<size_t, 3> steps = {(i + 13) % 3, (i + 13) / 3 % 3, (i + 13) / 9};
        Triple wraps = {};
        size_t other = 0;
        for (size_t axis = 3; axis-- > 0;) {
            const size_t from_image_below = sides_[axis] + home[axis] + steps[axis] - 1;
            const size_t image = from_image_below / sides_[axis];
            wraps[axis] = static_cast<double>(image) - 1;
            other = other * sides_[axis] + from_image_below % sides_[axis];
        }
        runs[i] = {starts_[other], starts_[other + 1], system.position_at(wraps)};
    }
    return runs;
}

void CellList::build(const System &system, const std::vector<Triple> &positions) {
    sort_into_cells(system, positions);
    offsets_.assign(1, 0);
    size_t count = 0;
    for (size_t cell = 0; cell + 2 < starts_.size(); cell++) {
        std::array<Run, 14> runs = runs_around(system, cell);
        for (size_t row = starts_[cell]; row < starts_[cell + 1]; row++) {
            if (neighbors_.size() < count + entries_.size())
                neighbors_.resize(2 * count + entries_.size());
            const Entry own = entries_[row];
            runs[0].first = row + 1;
            for (const Run &run : runs) {
                const Triple from = {own.position[0] - run.shift[0], own.position[1] - run.shift[1],
                                     own.position[2] - run.shift[2]};
                for (size_t i = run.first; i < run.end; i++) {
                    const Entry &other = entries_[i];
                    const double x = other.position[0] - from[0], y = other.position[1] - from[1];
                    const double z = other.position[2] - from[2], reach = own.reach + other.reach;
                    neighbors_[count] = other.index;
                    count += static_cast<size_t>(x * x + y * y + z * z <= reach * reach);
                }
            }
            offsets_.push_back(count);
        }
    }
}

} // namespace bench
