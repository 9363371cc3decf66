// The module itself, and what binding.h declares.
#include "binding.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdio>
#include <thread>

namespace {

constexpr unsigned MAX_THREADS = 1024;
constexpr size_t ITEMS_PER_TASK = 64;

// By their number of threads. They last as long as the process, and sleep while there is no work.
std::atomic<vcn_pool *> pools[MAX_THREADS + 1];

void forget_pools() {
    for (std::atomic<vcn_pool *> &pool : pools)
        pool = nullptr;
}

void run_tasks(void *context, vcn_task_fn *task, void *argument, size_t count) {
    auto *place = static_cast<std::atomic<vcn_pool *> *>(context);
    vcn_pool *pool = *place;
    if (!pool && vcn_pool_create(static_cast<unsigned>(place - pools), &pool, nullptr) == VCN_OK) {
        vcn_pool *none = nullptr;
        if (!place->compare_exchange_strong(none, pool))
            vcn_pool_destroy(pool);
    }
    // If the system gives no threads, the results are the same without them.
    if (const vcn_tasks *tasks = vcn_pool_tasks(*place))
        tasks->run(tasks->context, task, argument, count);
    else
        for (size_t i = 0; i < count; i++)
            task(argument, i);
}

// An interpreter that is shutting down ends a daemon thread by unwinding it, which aborts the process at the
// first `catch (...)`. So the thread waits for the exit instead, as Python 3.14 has it do.
void retake_gil(PyThreadState *state) {
    struct guard {
        bool is_unwinding = true;
        ~guard() {
            while (is_unwinding) // NOLINT(bugprone-infinite-loop)
                std::this_thread::sleep_for(std::chrono::hours(1));
        }
    } exit_guard;
    PyEval_RestoreThread(state);
    exit_guard.is_unwinding = false;
}

template <class Use> auto with_lists(const matches &found, Use use) {
    if (!found.batch)
        return use(vcn_id_lists{found.items.data(), found.offsets.data(), found.offsets.size() - 1});
    vcn_wide_id_lists wide = vcn_batch_wide_ids(found.batch.get());
    return wide.query_count ? use(wide) : use(vcn_batch_ids(found.batch.get()));
}

void translate(const std::exception_ptr &thrown, void *) {
    try {
        std::rethrow_exception(thrown);
    } catch (const outcome &error) {
        nb::object exception =
            nb::module_::import_("vicinal._errors")
                .attr("exception_for")(error.status, error.index, nb::bytes(error.message));
        PyErr_SetObject(exception.type().ptr(), exception.ptr());
    }
}

} // namespace

void outcome::check(vcn_status returned) {
    if (returned == VCN_OK)
        return;
    if (status != returned)
        std::snprintf(message, sizeof message, "The call failed: %s.", vcn_status_name(returned));
    status = returned;
    throw outcome(*this);
}

void require(bool condition) {
    if (!condition)
        throw nb::value_error("The arrays' sizes do not agree.");
}

void without_gil(const std::function<void()> &work) {
    std::exception_ptr failure;
    PyThreadState *state = PyEval_SaveThread();
    try {
        work();
    } catch (...) {
        failure = std::current_exception();
    }
    retake_gil(state);
    if (failure)
        std::rethrow_exception(failure);
}

void without_gil(std::mutex &mutex, const std::function<void()> &work) {
    without_gil([&] {
        std::lock_guard<std::mutex> lock(mutex);
        work();
    });
}

workers::workers(unsigned count) : tasks{} {
    tasks.thread_count = std::clamp(count, 1U, MAX_THREADS);
    tasks.context = &pools[tasks.thread_count];
    tasks.run = run_tasks;
}

workers::operator const vcn_tasks *() const {
    return tasks.thread_count > 1 ? &tasks : nullptr;
}

void workers::for_each(size_t count, const std::function<void(size_t)> &work) const {
    auto run_share = [&](size_t share) {
        for (size_t i = share * ITEMS_PER_TASK; i < std::min(count, (share + 1) * ITEMS_PER_TASK); i++)
            work(i);
    };
    vcn_task_fn *task = [](void *run, size_t share) { (*static_cast<decltype(run_share) *>(run))(share); };
    size_t shares = (count + ITEMS_PER_TASK - 1) / ITEMS_PER_TASK;
    if (tasks.thread_count > 1 && shares > 1)
        run_tasks(tasks.context, task, &run_share, shares);
    else
        for (size_t share = 0; share < shares; share++)
            run_share(share);
}

batch_handle make_batch(unsigned thread_count) {
    workers threads(thread_count);
    vcn_batch_options options{};
    options.tasks = threads;
    options.max_results = MAX_RESULTS;
    batch_handle batch;
    create(batch, vcn_batch_create, &options);
    return batch;
}

size_t matches::size() const {
    return with_lists(*this,
                      [](auto lists) { return lists.query_count ? lists.offsets[lists.query_count] : 0; });
}

void matches::write(int64_t first, const output<int64_t> &queries, const output<int64_t> &ids) const {
    require(queries.size() == size() && ids.size() == size());
    without_gil([&] {
        with_lists(*this, [&](auto lists) {
            std::copy_n(lists.items, ids.size(), ids.data());
            for (size_t i = 0; i < lists.query_count; i++)
                std::fill(queries.data() + lists.offsets[i], queries.data() + lists.offsets[i + 1], first++);
        });
    });
}

void write_neighbors(const vcn_batch *batch, size_t width, int64_t missing, double *distances, int64_t *ids) {
    vcn_neighbor_lists lists = vcn_batch_neighbors(batch);
    for (size_t query = 0; query < lists.query_count; query++) {
        for (size_t at = lists.offsets[query]; at < lists.offsets[query] + width; at++) {
            bool is_found = at < lists.offsets[query + 1];
            *distances++ = is_found ? lists.items[at].distance : INFINITY;
            *ids++ = is_found ? static_cast<int64_t>(lists.items[at].id) : missing;
        }
    }
}

NB_MODULE(_core, module) {
    // Objects that a daemon thread or a traceback holds at the exit are no leaks to report.
    nb::set_leak_warnings(false);
    nb::register_exception_translator(translate);
    nb::enum_<vcn_status>(module, "Status")
        .value("ARGUMENT", VCN_ERROR_ARGUMENT)
        .value("GEOMETRY", VCN_ERROR_GEOMETRY)
        .value("ID", VCN_ERROR_ID)
        .value("MEMORY", VCN_ERROR_MEMORY)
        .value("LIMIT", VCN_ERROR_LIMIT)
        .value("BUFFER", VCN_ERROR_BUFFER)
        .value("FORMAT", VCN_ERROR_FORMAT)
        .value("FILE", VCN_ERROR_FILE)
        .value("BUSY", VCN_ERROR_BUSY)
        .value("UNSYNCED", VCN_ERROR_UNSYNCED);
    module.attr("MAX_THREADS") = MAX_THREADS;
    module.attr("MAX_RESULTS") = MAX_RESULTS;
    module.def("version", vcn_version);
    module.def("forget_pools", forget_pools);
    nb::class_<matches>(module, "Matches").def("size", &matches::size).def("write", &matches::write);
    bind_kd_tree(module);
    bind_neighbor_list(module);
    bind_r_tree(module);
    bind_interval_tree(module);
    bind_view(module);
    bind_shapes(module);
    bind_mesh(module);
    bind_world(module);
    bind_scene(module);
}
