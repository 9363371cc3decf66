// What a world and a scene do alike.
#ifndef PYTHON_CORE_BODIES_H
#define PYTHON_CORE_BODIES_H

#include "binding.h"

/// For each body: whether it is static, its group, its layers and those that it ignores.
using option_rows = table<uint64_t, 4>;

inline std::vector<vcn_body_options> options_of(const option_rows &rows, size_t count) {
    require(rows.shape(0) == count);
    std::vector<vcn_body_options> options(count);
    for (size_t i = 0; i < count; i++)
        options[i] = {rows(i, 0) != 0, static_cast<uint32_t>(rows(i, 1)), rows(i, 2), rows(i, 3), {}};
    return options;
}

inline vcn_filter filter_of(uint64_t layers, uint32_t skip_group) {
    vcn_filter filter{};
    filter.layers = layers;
    filter.skip_group = skip_group;
    return filter;
}

/// Asks `write(items, capacity, &count)` first for the count, and then for the items.
template <class T, class Write> std::vector<T> written_by(Write write) {
    size_t count = 0;
    vcn_status status = write(nullptr, 0, &count);
    outcome().check(status == VCN_ERROR_BUFFER ? VCN_OK : status);
    std::vector<T> items(count);
    outcome().check(write(items.data(), items.size(), &count));
    return items;
}

inline std::vector<uint32_t> ids_in(const vcn_world *world) {
    return written_by<uint32_t>([&](auto... buffer) { return vcn_world_bodies(world, buffer...); });
}

/// Binds the calls that need only `Bodies::mutex` and the world of its boxes, `Bodies::boxes()`.
template <class Bodies> void bind_lists(nb::class_<Bodies> &bound) {
    auto list_by = [](vcn_pairs (*read)(const vcn_world *)) {
        return [read](Bodies &self) {
            std::vector<int64_t> ids;
            without_gil(self.mutex, [&] { ids = ids_of(read(self.boxes())); });
            return give(ids);
        };
    };
    bound.def("pairs", list_by(vcn_world_pairs))
        .def("began", list_by(vcn_world_began))
        .def("ended", list_by(vcn_world_ended))
        .def("ids", [](Bodies &self) {
            std::vector<uint32_t> ids;
            without_gil(self.mutex, [&] { ids = ids_in(self.boxes()); });
            return give(ids);
        });
}

#endif
