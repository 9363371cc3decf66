// The contacts suite's program: its options and cases.
#include "contacts/cases.h"

int main(int argc, char **argv) {
    using namespace bench;
    Choices choices;
    choices.repeat_count = 2;
    choices.clock = thread_ms;
    Suite suite = racing_suite(
        choices, {{"pairs", "N", "Put N pairs in each batch.",
                   [&](auto &text) { choices.pair_count = parse_count(text); }},
                  {"frames", "N", "Time at most N frames of each scene.",
                   [&](auto &text) { choices.frame_count = parse_count(text); }},
                  {"from", "N", "Start each scene at its frame N.",
                   [&](auto &text) { choices.first_frame = static_cast<size_t>(parse_numbers(text, 1)[0]); }},
                  simd_option(choices.simd)});
    add_pair_cases(suite.cases, choices);
    add_heightfield_cases(suite.cases, choices);
    add_compound_cases(suite.cases, choices);
    add_frame_cases(suite.cases, choices);
    add_character_case(suite.cases, choices);
#ifdef BENCH_HAS_BOX2D
    add_planar_case(suite.cases, choices);
#endif
    add_impact_case(suite.cases, choices);
    return run_suite(suite, argc, argv);
}
