// Runs a workload at one size and at ten times that, and compares the CPU time and memory of its phases.
#ifndef BENCH_SCALE_GROWTH_H
#define BENCH_SCALE_GROWTH_H

#include "common/counting_allocator.h"
#include "common/suite.h"

namespace bench {

/// The same at both sizes.
constexpr size_t fixed_query_count = 100'000;

class Meter {
public:
    struct Phase {
        std::string name;
        double cpu_ms;
        size_t peak_bytes; ///< With what earlier phases still hold.
    };

    /// Calls in a row with one name add up to one phase.
    void measure(const std::string &name, const std::function<void()> &work);

    /// Default options of any kind, but for the allocator that counts.
    template <typename Options> Options options() const {
        Options counted = {};
        counted.allocator = &allocator;
        return counted;
    }

    MemoryUse memory;
    const vcn_allocator allocator = counting_allocator(memory);
    std::vector<Phase> phases;
};

struct Growth {
    std::string name;
    size_t size; ///< The smaller one: that of the case's own suite.
    std::function<void(size_t size, Meter &meter)> run;
};

std::vector<std::string> growth_columns();

/// The row has a part for each phase.
Row compare_sizes(const Growth &growth, size_t size);

std::vector<Growth> world_growths();
std::vector<Growth> mesh_growths();
std::vector<Growth> collision_growths();
std::vector<Growth> pipeline_growths();
std::vector<Growth> index_growths();
std::vector<Growth> view_growths();

} // namespace bench

#endif
