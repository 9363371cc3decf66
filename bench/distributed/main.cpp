// The distributed suite: how a step of vicinal::mpi scales with the ranks. bench/README.md has the cases.
#include "common/suite.h"

#include <cstdio>
#include <cstdlib>

namespace bench {
namespace {

using Figures = std::map<std::string, double>;

const std::vector<std::string> traffic_columns = {"ghosts",          "steady_ms",  "steady_bytes",
                                                  "steady_messages", "rebuild_ms", "rebuild_bytes",
                                                  "rebuild_messages"};

struct Settings {
    size_t percent = 100, step_count = 20, repeat_count = 1;
};

struct Job {
    int rank_count;
    const char *scene;
    size_t particle_count;
};

Figures launch(const Settings &settings, const Job &job) {
    // The shell gets the paths in variables, so that they need no quoting.
    setenv("BENCH_LAUNCHER", BENCH_LAUNCHER, 1);
    setenv("BENCH_RANKS", BENCH_RANKS, 1);
    const std::string command = "\"$BENCH_LAUNCHER\" " + std::to_string(job.rank_count) +
                                " \"$BENCH_RANKS\" " + job.scene + ' ' +
                                std::to_string(job.particle_count * settings.percent / 100) + ' ' +
                                std::to_string(settings.step_count);
    FILE *output = popen(command.c_str(), "r");
    require(output != nullptr, "cannot start the ranks");
    Figures figures;
    char name[32];
    for (double value = 0; fscanf(output, "%31s %lf", name, &value) == 2;)
        figures[name] = value;
    require(pclose(output) == 0 && !figures.empty(), "the ranks failed");
    return figures;
}

// The jobs take turns, and each counts with the run in which `figure` was least.
std::vector<Figures> race(const Settings &settings, const std::vector<Job> &jobs, const std::string &figure) {
    std::vector<Figures> best(jobs.size());
    for (size_t repeat = 0; repeat < settings.repeat_count; repeat++) {
        for (size_t i = 0; i < jobs.size(); i++) {
            const Figures figures = launch(settings, jobs[i]);
            if (repeat == 0 || figures.at(figure) < best[i].at(figure))
                best[i] = figures;
        }
    }
    return best;
}

Row make_row(const Figures &ours, const std::string &figure, const char *peer, double peer_ms,
             const char *note) {
    Row row;
    row.peer = peer;
    row.our_ms = ours.at(figure);
    row.peer_ms = peer_ms;
    row.note = note;
    for (const std::string &column : traffic_columns)
        row.details[column] = format_number(ours.at(column));
    return row;
}

Row compare(const Settings &settings, const Job &ours, const Job &baseline, const std::string &figure,
            const char *peer, const char *note) {
    const std::vector<Figures> runs = race(settings, {ours, baseline}, figure);
    return make_row(runs[0], figure, peer, runs[1].at(figure), note);
}

Row clustered(const Settings &settings) {
    const Figures ours = race(settings, {{8, "clustered", 1000000}}, "slowest_ms")[0];
    return make_row(ours, "slowest_ms", "the mean rank", ours.at("mean_ms"), "modelled");
}

} // namespace
} // namespace bench

int main(int argc, char **argv) {
    using namespace bench;
    Settings settings;
    Suite suite;
    suite.detail_columns = traffic_columns;
    suite.options = {
        {"percent", "N", "Use N% of the particles.",
         [&](auto &text) { settings.percent = parse_count(text); }},
        {"steps", "N", "Time N steps (20).", [&](auto &text) { settings.step_count = parse_count(text); }},
        {"repeats", "N", "Take the best of N runs (1).",
         [&](auto &text) { settings.repeat_count = parse_count(text); }}};
    suite.cases = {{"two-ranks", 1.6,
                    [&] {
                        return compare(settings, {2, "uniform", 1000000}, {1, "uniform", 1000000}, "clock_ms",
                                       "one rank", "by the clock");
                    }},
                   {"weak-8", 0.8,
                    [&] {
                        return compare(settings, {8, "uniform", 2000000}, {1, "uniform", 250000},
                                       "slowest_ms", "one rank", "modelled");
                    }},
                   {"clustered-8", 0.7, [&] { return clustered(settings); }},
                   {"one-rank", 0, [&] {
                        return compare(settings, {1, "uniform", 250000}, {1, "plain", 250000}, "slowest_ms",
                                       "a neighbour list", "");
                    }}};
    return run_suite(suite, argc, argv);
}
