// The particles suite's program: one full build of a neighbour list, against LAMMPS and a plain cell list.
#include "common/modelled_cores.h"
#include "common/objects.h"
#include "common/race.h"
#include "particles/cell_list.h"
#include "particles/lammps.h"

#include <vicinal/particles.h>

#include <cstring>
#include <filesystem>

namespace bench {
namespace {

// LAMMPS is repeated less often where it would find more than this in all, to keep the suite short.
constexpr size_t most_lammps_pairs = 100000000;

struct Choices {
    RaceChoices race;
    std::vector<std::string> lammps_programs;
    vcn_simd simd = {};
};

/// A system whose particles go back and forth between two places, so that no build repeats the last.
class Motion {
public:
    explicit Motion(const System &system) : frames_{system.positions, moved_positions(system)} {
        for (size_t i = 0; i < frames_.size(); i++) {
            CellList list;
            list.build(system, frames_[i]);
            pair_counts_[i] = list.pair_count();
        }
    }

    /// `build` returns how many pairs it found.
    Entrant entrant(const std::string &name,
                    const std::function<size_t(const std::vector<Triple> &)> &build) const {
        return {name, [this, build, turn = size_t{0}]() mutable {
                    const size_t found = build(frames_[turn]);
                    require(found == pair_counts_[turn], std::to_string(found) +
                                                             " pairs, but a plain cell list has " +
                                                             std::to_string(pair_counts_[turn]));
                    turn = 1 - turn;
                }};
    }

    size_t pair_count() const {
        return pair_counts_[0];
    }

private:
    std::array<std::vector<Triple>, 2> frames_;
    std::array<size_t, 2> pair_counts_ = {};
};

class Ours {
public:
    Ours(const Choices &choices, const System &system, bool is_unsorted, const vcn_tasks *tasks) {
        vcn_neighbor_list_options options = {};
        options.cutoff = system.cutoff;
        options.is_unsorted = is_unsorted;
        options.simd = choices.simd;
        options.tasks = tasks;
        vcn_neighbor_list *list = nullptr;
        require_ok(vcn_neighbor_list_create(&options, &list, nullptr));
        list_.reset(list);
        particles_.count = system.positions.size();
        particles_.radii = system.radii.empty() ? nullptr : system.radii.data();
        std::memcpy(cell_.vectors, system.cell.data(), sizeof cell_.vectors);
        std::fill_n(cell_.is_periodic, 3, true);
        // A list has all its memory only from its second build on, which is then the race's warm-up.
        first_pair_count_ = (*this)(system.positions);
    }

    size_t operator()(const std::vector<Triple> &positions) {
        particles_.positions = positions.front().data();
        require_ok(vcn_neighbor_list_update(list_.get(), &particles_, &cell_, nullptr));
        require(vcn_neighbor_list_was_rebuilt(list_.get()), "the list was not rebuilt");
        return vcn_neighbor_list_rows(list_.get()).pair_count;
    }

    size_t first_pair_count() const {
        return first_pair_count_;
    }

    size_t memory() const {
        return vcn_neighbor_list_memory(list_.get());
    }

private:
    std::unique_ptr<vcn_neighbor_list, Destroyer<vcn_neighbor_list_destroy>> list_;
    vcn_particles particles_ = {};
    vcn_cell cell_ = {};
    size_t first_pair_count_ = 0;
};

void compare_with_lammps(const Choices &choices, const System &system, size_t pair_count, Row &row) {
    std::string best;
    const size_t repeat_count =
        std::clamp<size_t>(most_lammps_pairs / pair_count, 1, choices.race.repeat_count);
    for (const LammpsResult &result : run_lammps(choices.lammps_programs, system, repeat_count)) {
        require(result.pair_count == pair_count, result.name + " has " + std::to_string(result.pair_count) +
                                                     " pairs, not " + std::to_string(pair_count));
        const double ms = choices.race.takes_fastest_run ? result.builds.fastest() : result.builds.mean();
        if (best.empty() || ms < row.peer_ms) {
            best = result.name;
            row.peer = "LAMMPS";
            row.peer_ms = ms;
            row.details["peer_per_item"] = format_number(ms * 1e6 / static_cast<double>(pair_count));
        }
    }
    if (!best.empty())
        add_note(row, best);
}

Row race_peers(const Choices &choices, const System &system, bool is_unsorted) {
    const Motion motion(system);
    Ours ours(choices, system, is_unsorted, nullptr);
    CellList plain;
    std::vector<Entrant> entrants = {motion.entrant("vicinal", std::ref(ours))};
    if (!choices.race.skips_peers)
        entrants.push_back(motion.entrant("cell-list", [&](const std::vector<Triple> &positions) {
            plain.build(system, positions);
            return plain.pair_count();
        }));
    Row row = race(choices.race, entrants, motion.pair_count(), "pair");
    if (!choices.race.skips_peers) {
        row.details["cell_list_ms"] = format_number(row.peer_ms);
        compare_with_lammps(choices, system, motion.pair_count(), row);
    }
    add_note(row, std::to_string(motion.pair_count()) + " pairs");
    add_note(row, format_number(static_cast<double>(ours.memory()) / 1e6) + " MB");
    return row;
}

System liquid() {
    return make_liquid({3, 3, 3}, false);
}

Row race_first_build(const Choices &choices) {
    const System system = liquid();
    const Motion motion(system);
    Ours steady(choices, system, false, nullptr);
    const auto build_anew = [&] {
        require(Ours(choices, system, false, nullptr).first_pair_count() == motion.pair_count(),
                "the first build has other pairs than a plain cell list");
    };
    return race(choices.race, {{"vicinal", build_anew}, motion.entrant("later-builds", std::ref(steady))},
                motion.pair_count(), "pair");
}

Row race_one_thread(const Choices &choices, const vcn_tasks *tasks, Clock clock) {
    const System system = liquid();
    const Motion motion(system);
    Ours shared(choices, system, false, tasks), alone(choices, system, false, nullptr);
    RaceChoices timing = choices.race;
    timing.clock = clock;
    return race(timing,
                {motion.entrant("vicinal", std::ref(shared)), motion.entrant("1-thread", std::ref(alone))},
                motion.pair_count(), "pair");
}

Row race_modelled_cores(const Choices &choices) {
    static ModelledCores cores(16);
    const vcn_tasks tasks = cores.tasks();
    Row row = race_one_thread(choices, &tasks, [] { return cores.now_ms(); });
    add_note(row, "modelled on 16 ideal cores");
    return row;
}

} // namespace
} // namespace bench

int main(int argc, char **argv) {
    using namespace bench;
    Choices choices;
    choices.race.clock = thread_ms;
    Suite suite = racing_suite(
        choices.race,
        {simd_option(choices.simd),
         {"lammps", "PROGRAM", "The path of a LAMMPS to run. May be repeated; the fastest counts.",
          [&](auto &path) { choices.lammps_programs.push_back(std::filesystem::absolute(path)); }}});
    suite.detail_columns.emplace_back("cell_list_ms");
    suite.cases = {
        {"liquid", 3, [&] { return race_peers(choices, liquid(), false); }},
        {"liquid-1m", 3,
         [&] {
             return race_peers(choices, make_liquid({6, 6, 7}, false), false);
         }},
        {"liquid-unsorted", 5, [&] { return race_peers(choices, liquid(), true); }},
        {"liquid-triclinic", 4,
         [&] {
             return race_peers(choices, make_liquid({3, 3, 3}, true), false);
         }},
        {"liquid-shuffled", 0, [&] { return race_peers(choices, shuffled(liquid()), false); }},
        {"liquid-first", 0, [&] { return race_first_build(choices); }},
        {"grains-3", 3, [&] { return race_peers(choices, make_grains(3), false); }},
        {"grains-10", 6, [&] { return race_peers(choices, make_grains(10), false); }},
        {"threads", 1.7,
         [&] { return race_one_thread(choices, vcn_pool_tasks(make_pool(2).get()), wall_ms); }},
        {"modelled-liquid", 12, [&] { return race_modelled_cores(choices); }},
    };
    return run_suite(suite, argc, argv);
}
