// The world suite's program: its options, and which peers it was built with.
#include "world/cases.h"
#include "world/race.h"

namespace bench {
namespace {

std::vector<Option> vicinal_options(Choices &choices) {
    return {
        {"frames", "N", "Time N frames, or N repeats, in each case.",
         [&](auto &text) { choices.frame_count = parse_count(text); }},
        {"no-peers", nullptr, "Run vicinal alone.", [&](auto &) { choices.skips_peers = true; }},
        {"method", "auto|hash|tree", "Force vicinal's method.",
         [&](auto &name) {
             choices.vicinal.method = look_up<vcn_method>(
                 name, {{"auto", VCN_METHOD_AUTO}, {"hash", VCN_METHOD_HASH}, {"tree", VCN_METHOD_TREE}});
         }},
        simd_option(choices.vicinal.simd),
    };
}

void add_peer_options([[maybe_unused]] std::vector<Option> &options, [[maybe_unused]] Choices &choices) {
#ifdef BENCH_HAS_JOLT
    options.push_back(
        {"jolt", "REBUILD,SORT,BATCH", "Try Jolt with these settings. May be repeated.", [&](auto &text) {
             const std::vector<double> values = parse_numbers(text, 3);
             const auto whole = [&](size_t i) { return static_cast<unsigned>(values[i]); };
             choices.trial_peers.push_back(jolt_driver({whole(0), whole(1), whole(2)}));
         }});
#endif
#ifdef BENCH_HAS_BULLET
    options.push_back({"bullet", "DEFERRED,MARGIN,PREDICTION,UPKEEP",
                       "Try Bullet with these settings. May be repeated.", [&](auto &text) {
                           const std::vector<double> values = parse_numbers(text, 4);
                           choices.trial_peers.push_back(
                               bullet_driver({values[0] != 0, static_cast<float>(values[1]),
                                              static_cast<float>(values[2]), static_cast<int>(values[3])}));
                       }});
#endif
}

} // namespace

std::vector<Driver> Choices::peers([[maybe_unused]] const JoltSettings &jolt,
                                   [[maybe_unused]] const std::optional<BulletSettings> &bullet) const {
    if (skips_peers)
        return {};
    if (!trial_peers.empty())
        return trial_peers;
    std::vector<Driver> drivers;
#ifdef BENCH_HAS_JOLT
    drivers.push_back(jolt_driver(jolt));
#endif
#ifdef BENCH_HAS_BULLET
    if (bullet)
        drivers.push_back(bullet_driver(*bullet));
#endif
    return drivers;
}

} // namespace bench

int main(int argc, char **argv) {
    bench::Choices choices;
    bench::Suite suite = {{}, bench::vicinal_options(choices), bench::detail_columns()};
    bench::add_peer_options(suite.options, choices);
    bench::add_frame_cases(suite.cases, choices);
#ifdef BENCH_HAS_JOLT
    bench::add_engine_cases(suite.cases, choices);
#endif
    bench::add_small_cases(suite.cases, choices);
    bench::add_query_cases(suite.cases, choices);
    bench::add_hard_cases(suite.cases, choices);
    return bench::run_suite(suite, argc, argv);
}
