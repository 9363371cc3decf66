// A job system that tells how long the library would take on more cores than the machine has.
//
// It runs the jobs one after another, times each, and books it on the idlest of its cores. These are ideal:
// they wake at once and never wait for memory or for each other. So its figures must be labelled as modelled.
#ifndef BENCH_COMMON_MODELLED_CORES_H
#define BENCH_COMMON_MODELLED_CORES_H

#include "common/timings.h"

#include <vicinal/tasks.h>

namespace bench {

class ModelledCores {
public:
    explicit ModelledCores(unsigned count) : busy_ms_(count) {}

    /// It starts nothing in the background. This object must stay in place while the result is in use.
    vcn_tasks tasks() {
        vcn_tasks result = {};
        result.run = [](void *context, vcn_task_fn *task, void *argument, size_t count) {
            static_cast<ModelledCores *>(context)->run(task, argument, count);
        };
        result.context = this;
        result.thread_count = static_cast<unsigned>(busy_ms_.size());
        return result;
    }

    /// The thread's processor time, in which each `run` counts only as long as its busiest core worked.
    double now_ms() const {
        return thread_ms() - saved_ms_;
    }

private:
    void run(vcn_task_fn *task, void *argument, size_t count) {
        std::fill(busy_ms_.begin(), busy_ms_.end(), 0);
        const double start = thread_ms();
        double last = start;
        for (size_t i = 0; i < count; i++) {
            task(argument, i);
            const double now = thread_ms();
            *std::min_element(busy_ms_.begin(), busy_ms_.end()) += now - last;
            last = now;
        }
        saved_ms_ += last - start - *std::max_element(busy_ms_.begin(), busy_ms_.end());
    }

    std::vector<double> busy_ms_;
    double saved_ms_ = 0;
};

} // namespace bench

#endif
