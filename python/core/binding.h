// What the files of `vicinal._core` share: arrays, errors, threads and batches.
//
// The module is private. The package's Python code gives it packed copies that no other thread can change,
// and shapes the flat arrays that it returns.
#ifndef PYTHON_CORE_BINDING_H
#define PYTHON_CORE_BINDING_H

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/tuple.h>

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include <vicinal/vicinal.h>

namespace nb = nanobind;

template <class T> using column = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
template <class T, int Width = -1>
using table = nb::ndarray<const T, nb::shape<-1, Width>, nb::c_contig, nb::device::cpu>;
template <class T> using output = nb::ndarray<T, nb::c_contig, nb::device::cpu>;
template <class T> using result = nb::ndarray<nb::numpy, T, nb::ndim<1>>;

/// An array that owns the items, so that it outlives whatever found them.
template <class T> result<T> give(std::vector<T> &items) {
    auto owned = std::make_unique<std::vector<T>>(std::move(items));
    nb::capsule owner(owned.get(), [](void *kept) noexcept { delete static_cast<std::vector<T> *>(kept); });
    std::vector<T> *kept = owned.release();
    result<T> array(kept->data(), {kept->size()}, owner);
    // These would come as `longlong`, whose items are no instances of `numpy.int64`.
    return std::is_same_v<T, int64_t> ? nb::cast<result<T>>(array.cast().attr("view")("int64")) : array;
}

template <class T, void (*Destroy)(T *)> struct destroyer {
    void operator()(T *object) const {
        Destroy(object);
    }
};
template <class T, void (*Destroy)(T *)> using handle = std::unique_ptr<T, destroyer<T, Destroy>>;

/// Takes a call's error. Unless the status is VCN_OK, `check` throws what becomes a Python exception.
struct outcome : vcn_error {
    void check(vcn_status returned);
};

/// Makes a call whose last argument is the error.
template <class Function, class... Arguments> void call(Function function, Arguments... arguments) {
    outcome error{};
    error.check(function(arguments..., &error));
}

/// Makes a call whose last arguments are the new object and the error.
template <class Handle, class Function, class... Arguments>
void create(Handle &object, Function function, Arguments... arguments) {
    typename Handle::pointer created = nullptr;
    call(function, arguments..., &created);
    object.reset(created);
}

/// For sizes that the package's Python code has made to agree.
void require(bool condition);

/// `work` must not touch Python objects. A mutex is held only meanwhile, so none waits for the GIL.
void without_gil(const std::function<void()> &work);
void without_gil(std::mutex &mutex, const std::function<void()> &work);

/// Tasks on the process's pool of that size, which starts at its first use, and again after a fork.
class workers {
public:
    explicit workers(unsigned count);
    operator const vcn_tasks *() const;

    /// Calls `work`, which must not throw, with each number below `count`.
    void for_each(size_t count, const std::function<void(size_t)> &work) const;

private:
    vcn_tasks tasks;
};

constexpr size_t MAX_RESULTS = 1000000000;

using batch_handle = handle<vcn_batch, vcn_batch_destroy>;
batch_handle make_batch(unsigned thread_count);

/// The ids that a batch found, until the Python code has made one array for those of all its chunks.
struct matches {
    batch_handle batch;
    std::vector<uint32_t> items; ///< With `offsets`, for lists that no batch made.
    std::vector<size_t> offsets;

    size_t size() const;

    /// Writes each id, and the position of its query counted from `first`.
    void write(int64_t first, const output<int64_t> &queries, const output<int64_t> &ids) const;
};

/// The two ids of each pair.
template <class Pairs> std::vector<int64_t> ids_of(const Pairs &pairs) {
    std::vector<int64_t> ids(2 * pairs.count);
    for (size_t i = 0; i < pairs.count; i++) {
        ids[2 * i] = pairs.items[i].a;
        ids[2 * i + 1] = pairs.items[i].b;
    }
    return ids;
}

/// Writes each query's neighbours at the start of its row, and fills the rest with infinity and `missing`.
void write_neighbors(const vcn_batch *batch, size_t width, int64_t missing, double *distances, int64_t *ids);

void bind_kd_tree(nb::module_ &module);
void bind_neighbor_list(nb::module_ &module);
void bind_r_tree(nb::module_ &module);
void bind_interval_tree(nb::module_ &module);
void bind_view(nb::module_ &module);
void bind_shapes(nb::module_ &module);
void bind_mesh(nb::module_ &module);
void bind_world(nb::module_ &module);
void bind_scene(nb::module_ &module);

#endif
