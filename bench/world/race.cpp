// Takes turns between runners, and turns what they measured into a row.
#include "world/race.h"

#include "common/require.h"

namespace bench {
namespace {

/// More turns follow the machine's drift more closely, but each begins with cold caches.
constexpr size_t turn_count = 8;
constexpr size_t shortest_turn = 4;

/// A peer this many times slower than another has lost, and its frames would take most of the suite's time.
/// Early frames can flatter a peer, so it takes more to lose before half of them are run.
constexpr double hopeless_factor = 1.5;
constexpr double early_hopeless_factor = 4;

constexpr size_t budget_bytes_per_body = 200;
constexpr size_t budget_bytes_per_pair = 48;

const Runner &fastest_peer(const std::vector<Runner> &runners) {
    return *std::min_element(runners.begin() + 1, runners.end(), [](const Runner &a, const Runner &b) {
        return a.timings.mean() < b.timings.mean();
    });
}

} // namespace

Runner::Runner(Driver its_driver, Scene its_scene)
    : driver(std::move(its_driver)), scene(std::move(its_scene)),
      contender(driver.start(scene.population())) {
    for (size_t frame = 0; frame < warm_up_frames; frame++)
        contender->step(scene.advance());
    contender->optimize();
}

void Runner::run(size_t frame_count) {
    for (size_t frame = 0; frame < frame_count; frame++) {
        const Changes &changes = scene.advance();
        const double start = contender->now_ms();
        contender->step(changes);
        timings.add(contender->now_ms() - start);
        digests.push_back(contender->digest());
    }
}

void Runner::check_last_frame() const {
    const PairDigest found = contender->digest();
    const PairDigest expected = reference_digest(scene.population());
    require(found == expected, "the " + std::to_string(found.count) + " pairs of " + driver.name +
                                   " are not the " + std::to_string(expected.count) + " of the reference");
}

VicinalContender &Runner::vicinal() const {
    return static_cast<VicinalContender &>(*contender);
}

void drop_slow_peers(std::vector<Runner> &runners, bool is_early) {
    const double factor = is_early ? early_hopeless_factor : hopeless_factor;
    for (size_t i = 1; i < runners.size(); i++)
        if (runners[i].timings.mean() > factor * fastest_peer(runners).timings.mean())
            runners[i].is_out = true;
}

void race(std::vector<Runner> &runners, size_t frame_count, bool drops_slow_peers) {
    const size_t turn = std::max(frame_count / turn_count, shortest_turn);
    for (size_t done = 0; done < frame_count; done += turn) {
        for (Runner &runner : runners)
            if (!runner.is_out)
                runner.run(std::min(turn, frame_count - done));
        if (drops_slow_peers)
            drop_slow_peers(runners, 2 * (done + turn) < frame_count);
    }
    runners.front().check_last_frame();
}

void require_same_pairs(const std::vector<Runner> &runners) {
    const std::vector<PairDigest> &ours = runners.front().digests;
    for (const Runner &other : runners)
        for (size_t frame = 0; frame < other.digests.size(); frame++)
            require(other.digests[frame] == ours.at(frame),
                    "in frame " + std::to_string(frame) + ", the " +
                        std::to_string(other.digests[frame].count) + " pairs of " + other.driver.name +
                        " are not our " + std::to_string(ours[frame].count));
}

std::vector<std::string> detail_columns() {
    return {"pairs", "floor_ms", "held_bytes", "peak_bytes", "budget_bytes", "p99_over_mean", "spike"};
}

Row describe(const VicinalContender &ours, const Timings &timings, const std::vector<PairDigest> &digests) {
    size_t most_pairs = 0;
    size_t pair_sum = 0;
    for (const PairDigest &digest : digests) {
        most_pairs = std::max(most_pairs, digest.count);
        pair_sum += digest.count;
    }
    const size_t body_count = vcn_world_get_stats(ours.world()).body_count;
    const size_t budget = budget_bytes_per_body * body_count + budget_bytes_per_pair * most_pairs;
    const MemoryUse &memory = ours.memory();

    Row row;
    row.our_ms = timings.mean();
    row.details["pairs"] = std::to_string(pair_sum / digests.size());
    row.details["held_bytes"] = std::to_string(memory.bytes);
    row.details["peak_bytes"] = std::to_string(memory.peak_bytes);
    row.details["budget_bytes"] = std::to_string(budget);
    row.details["p99_over_mean"] = format_number(timings.percentile(99) / row.our_ms);
    if (memory.peak_bytes > budget)
        row.note = "OVER BUDGET; ";
    return row;
}

Row describe(const Runner &ours) {
    return describe(ours.vicinal(), ours.timings, ours.digests);
}

std::string describe_peer(const Driver &peer, const Timings &timings) {
    return peer.name + " " + peer.settings + ": " + format_number(timings.mean()) + " ms; ";
}

void add_fastest_peer(Row &row, const std::vector<Runner> &runners) {
    if (runners.size() < 2)
        return;
    const Runner &fastest = fastest_peer(runners);
    row.peer = fastest.driver.name;
    row.peer_ms = fastest.timings.mean();
    for (auto peer = runners.begin() + 1; peer != runners.end(); ++peer)
        if (!peer->driver.settings.empty())
            row.note += describe_peer(peer->driver, peer->timings);
}

} // namespace bench
