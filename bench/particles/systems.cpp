// Simulates a small periodic tile, repeats it, and stores the particles as a simulation would keep them.
#include "particles/systems.h"

#include "common/random.h"
#include "particles/cell_list.h"

#include <algorithm>
#include <cmath>

namespace bench {
namespace {

// The liquid of LAMMPS's own benchmark, whose cutoff of 2.5 and skin of 0.3 make 2.8.
constexpr double liquid_density = 0.8442, liquid_cutoff = 2.8, time_step = 0.005;
constexpr int crystal_cells = 10, melting_steps = 200;
constexpr float starting_speed = 3; // On each axis at most, which is a temperature of 3.

constexpr double packing_fraction = 0.6, grain_gap = 0.5;
constexpr size_t grains_in_tile = 12500;
constexpr int settling_steps = 60;

constexpr int steps_per_search = 10;
constexpr float small_move = 0.02F;

System empty_cube(double volume, double cutoff) {
    System cube;
    cube.cutoff = cutoff;
    for (size_t axis = 0; axis < 3; axis++)
        cube.cell[axis][axis] = std::cbrt(volume);
    return cube;
}

Triple random_triple(Random &random, float low, float high) {
    return {random.between(low, high), random.between(low, high), random.between(low, high)};
}

void add_scaled(Triple &sum, double factor, const Triple &term) {
    for (size_t axis = 0; axis < 3; axis++)
        sum[axis] += factor * term[axis];
}

/// Adds `push(a, b, distance)` times the vector from b to a to a's sum, and the opposite to b's.
template <typename Push>
void push_apart(const System &cube, const CellList &list, std::vector<Triple> &sums, Push push) {
    const double side = cube.cell[0][0];
    list.for_each_pair([&](size_t a, size_t b) {
        Triple apart = cube.positions[a];
        add_scaled(apart, -1, cube.positions[b]);
        for (double &part : apart)
            part -= part > side / 2 ? side : part < -side / 2 ? -side : 0;
        const double factor = push(a, b, apart[0] * apart[0] + apart[1] * apart[1] + apart[2] * apart[2]);
        add_scaled(sums[a], factor, apart);
        add_scaled(sums[b], -factor, apart);
    });
}

/// Each step changes the velocities by the pushes, moves, and keeps `inertia` of the velocities.
template <typename Push>
void simulate(System &cube, std::vector<Triple> velocities, int step_count, double inertia, Push push) {
    CellList list;
    for (int step = 0; step < step_count; step++) {
        if (step % steps_per_search == 0)
            list.build(cube, cube.positions);
        push_apart(cube, list, velocities, push);
        for (size_t i = 0; i < velocities.size(); i++) {
            add_scaled(cube.positions[i], 1, velocities[i]);
            cube.positions[i] = cube.wrapped(cube.positions[i]);
            add_scaled(velocities[i], inertia - 1, Triple(velocities[i]));
        }
    }
}

System melt_crystal() {
    constexpr int side = 2 * crystal_cells, count = side * side * side / 2;
    System cube = empty_cube(count / liquid_density, liquid_cutoff);
    std::vector<Triple> velocities;
    Random random(1);
    for (int site = 0; site < 2 * count; site++) {
        const int x = site % side, y = site / side % side, z = site / side / side;
        if ((x + y + z) % 2 != 0)
            continue;
        cube.positions.push_back(cube.position_at({1.0 * x / side, 1.0 * y / side, 1.0 * z / side}));
        add_scaled(velocities.emplace_back(), time_step,
                   random_triple(random, -starting_speed, starting_speed));
    }
    simulate(cube, velocities, melting_steps, 1, [](size_t, size_t, double squared) {
        const double inverse_sixth = 1 / (squared * squared * squared);
        return time_step * time_step * 24 * inverse_sixth * (2 * inverse_sixth - 1) / squared;
    });
    return cube;
}

/// Each doubling of the radius holds the same volume, as in a well-graded soil.
System settle_grains(double largest_radius) {
    std::vector<double> radii;
    double volume = 0;
    for (size_t i = 0; i < grains_in_tile; i++) {
        const double share = static_cast<double>(i) / (grains_in_tile - 1);
        radii.push_back(
            std::min(largest_radius, 1 / std::cbrt(1 - share * (1 - std::pow(largest_radius, -3)))));
        volume += 4 * M_PI / 3 * std::pow(radii.back(), 3);
    }
    System cube = empty_cube(volume / packing_fraction, grain_gap);
    cube.radii = radii;
    Random random(1);
    for (size_t i = 0; i < grains_in_tile; i++)
        cube.positions.push_back(cube.position_at(random_triple(random, 0, 1)));
    simulate(cube, std::vector<Triple>(grains_in_tile), settling_steps, 0.5,
             [&](size_t a, size_t b, double squared) {
                 return 0.15 * std::max(0.0, (radii[a] + radii[b]) / std::sqrt(squared) - 1);
             });
    return cube;
}

System reordered(const System &system, const std::vector<uint32_t> &order) {
    System result = system;
    for (size_t i = 0; i < order.size(); i++) {
        result.positions[i] = system.positions[order[i]];
        if (!system.radii.empty())
            result.radii[i] = system.radii[order[i]];
    }
    return result;
}

/// By cubes of half the reach, which is the order in which LAMMPS keeps its own atoms.
System sorted_in_space(const System &system) {
    const double side = system.reach() / 2;
    std::vector<Triple> keys;
    keys.reserve(system.positions.size());
    for (const Triple &at : system.positions)
        keys.push_back({std::floor(at[2] / side), std::floor(at[1] / side), std::floor(at[0] / side)});
    std::vector<uint32_t> order = shuffled_indices(keys.size());
    std::stable_sort(order.begin(), order.end(), [&](uint32_t a, uint32_t b) { return keys[a] < keys[b]; });
    return reordered(system, order);
}

System repeated(const System &tile, const std::array<int, 3> &copies, bool is_tilted) {
    const double side = tile.cell[0][0], tilt = is_tilted ? side : 0;
    System all;
    all.cutoff = tile.cutoff;
    all.cell = {{{copies[0] * side, 0, 0}, {tilt, copies[1] * side, 0}, {tilt, -tilt, copies[2] * side}}};
    for (int copy = 0; copy < copies[0] * copies[1] * copies[2]; copy++) {
        const int x = copy % copies[0], y = copy / copies[0] % copies[1], z = copy / copies[0] / copies[1];
        for (const Triple &at : tile.positions)
            all.positions.push_back(all.wrapped({at[0] + x * side, at[1] + y * side, at[2] + z * side}));
        all.radii.insert(all.radii.end(), tile.radii.begin(), tile.radii.end());
    }
    all.positions = moved_positions(all); // So that no two copies are alike.
    return sorted_in_space(all);
}

} // namespace

double System::reach() const {
    return cutoff + (radii.empty() ? 0 : 2 * *std::max_element(radii.begin(), radii.end()));
}

Triple System::shares_of(const Triple &position) const {
    const double c = position[2] / cell[2][2], b = (position[1] - c * cell[2][1]) / cell[1][1];
    return {(position[0] - b * cell[1][0] - c * cell[2][0]) / cell[0][0], b, c};
}

Triple System::position_at(const Triple &shares) const {
    Triple position = {};
    for (size_t axis = 0; axis < 3; axis++)
        add_scaled(position, shares[axis], cell[axis]);
    return position;
}

Triple System::wrapped(const Triple &position) const {
    const Triple shares = shares_of(position);
    Triple inside = position;
    for (size_t axis = 0; axis < 3; axis++)
        add_scaled(inside, -std::floor(shares[axis]), cell[axis]);
    return inside;
}

System make_liquid(const std::array<int, 3> &copies, bool is_tilted) {
    static const System tile = melt_crystal();
    return repeated(tile, copies, is_tilted);
}

System make_grains(double largest_radius) {
    return repeated(settle_grains(largest_radius), {2, 2, 2}, false);
}

System shuffled(const System &system) {
    return reordered(system, shuffled_indices(system.positions.size()));
}

std::vector<Triple> moved_positions(const System &system) {
    std::vector<Triple> moved = system.positions;
    Random random(3);
    for (Triple &position : moved) {
        add_scaled(position, 1, random_triple(random, -small_move, small_move));
        position = system.wrapped(position);
    }
    return moved;
}

} // namespace bench
