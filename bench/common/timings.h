// A stopwatch, and the statistics of what it measured. All times are in milliseconds.
#ifndef BENCH_COMMON_TIMINGS_H
#define BENCH_COMMON_TIMINGS_H

#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <numeric>
#include <vector>

namespace bench {

using Clock = double (*)();

inline double wall_ms() {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
}

/// Of this process and of its children that have ended, the system's share included.
inline double processor_ms() {
    double total = 0;
    for (const auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
        rusage used;
        getrusage(who, &used);
        for (const timeval &time : {used.ru_utime, used.ru_stime})
            total += static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_usec) / 1e3;
    }
    return total;
}

/// The processor time of the calling thread, which stands still while other programs run.
inline double thread_ms() {
    timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

class Timings {
public:
    template <typename Work> void measure(Work &&work, Clock clock = wall_ms) {
        const double start = clock();
        work();
        add(clock() - start);
    }

    void add(double milliseconds) {
        samples_.push_back(milliseconds);
    }

    size_t count() const {
        return samples_.size();
    }

    double mean() const {
        return std::accumulate(samples_.begin(), samples_.end(), 0.0) / static_cast<double>(count());
    }

    double fastest() const {
        return *std::min_element(samples_.begin(), samples_.end());
    }

    /// The smallest sample that at least `percent` of all samples do not exceed.
    double percentile(size_t percent) const {
        std::vector<double> sorted = samples_;
        std::sort(sorted.begin(), sorted.end());
        return sorted.at((count() * percent + 99) / 100 - 1);
    }

    /// Takes the lesser of each sample and its counterpart in `replay`, which timed the same work. Noise only
    /// ever adds time, and seldom to the same sample twice.
    void keep_least(const Timings &replay) {
        if (samples_.empty())
            samples_ = replay.samples_;
        for (size_t i = 0; i < count(); i++)
            samples_[i] = std::min(samples_[i], replay.samples_.at(i));
    }

    /// The highest ratio of a sample to the mean of those up to `reach` before and after it.
    double worst_spike(size_t reach) const {
        double worst = 1;
        for (size_t i = 0; i < count() && count() > 1; i++) {
            const double *first = samples_.data() + i - std::min(i, reach);
            const double *end = samples_.data() + std::min(count(), i + reach + 1);
            const double others = std::accumulate(first, end, -samples_[i]);
            worst = std::max(worst, samples_[i] * static_cast<double>(end - first - 1) / others);
        }
        return worst;
    }

private:
    std::vector<double> samples_;
};

} // namespace bench

#endif
