// The particles that the suite searches: a liquid, and packed grains. All are periodic on every axis.
#ifndef BENCH_PARTICLES_SYSTEMS_H
#define BENCH_PARTICLES_SYSTEMS_H

#include <array>
#include <cstddef>
#include <vector>

namespace bench {

using Triple = std::array<double, 3>;

struct System {
    std::vector<Triple> positions;
    std::vector<double> radii;       ///< Empty for a liquid.
    double cutoff = 0;               ///< With radii, the widest gap.
    std::array<Triple, 3> cell = {}; ///< As in LAMMPS, the first vector lies along x and the second has no z.

    /// The longest distance within a pair.
    double reach() const;

    /// In units of the cell's vectors, and back.
    Triple shares_of(const Triple &position) const;
    Triple position_at(const Triple &shares) const;

    Triple wrapped(const Triple &position) const;
};

/// Copies of a melted Lennard-Jones crystal of 4,000 atoms. A tilted cell leans by one copy in each way.
System make_liquid(const std::array<int, 3> &copies, bool is_tilted);

/// 100,000 grains with radii from 1 to `largest_radius`.
System make_grains(double largest_radius);

/// The same particles in a random order.
System shuffled(const System &system);

/// The positions a few time steps later.
std::vector<Triple> moved_positions(const System &system);

} // namespace bench

#endif
