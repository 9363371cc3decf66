// The R-tree's cases: in memory against Boost, and in a file against SQLite and libspatialindex.
#include "common/scratch_folder.h"
#include "index/overlap_race.h"

#include <vicinal/index_r_tree_query.h>

#include <cfloat>

namespace bench {
namespace {

using Tree = std::shared_ptr<vcn_r_tree>;
using Reader = std::shared_ptr<vcn_r_reader>;
using Contenders = std::vector<Contender<vcn_rect>>;

vcn_r_tree_options tree_options(const Choices &choices, const vcn_allocator *allocator = nullptr) {
    vcn_r_tree_options options = {};
    options.simd = choices.simd;
    options.allocator = allocator;
    return options;
}

Tree make_tree(const vcn_r_tree_options &options) {
    vcn_r_tree *tree = nullptr;
    require_ok(vcn_r_tree_create(&options, &tree, nullptr));
    return {tree, vcn_r_tree_destroy};
}

Tree open_tree(const Choices &choices, const std::shared_ptr<ScratchFolder> &folder, vcn_open_mode mode) {
    const vcn_r_tree_options options = tree_options(choices);
    vcn_r_tree *tree = nullptr;
    require_ok(vcn_r_tree_open(folder->file("vicinal").c_str(), mode, &options, &tree, nullptr));
    return {tree, [folder](vcn_r_tree *done) { vcn_r_tree_destroy(done); }};
}

/// It keeps the tree alive.
Reader make_reader(const Tree &tree) {
    vcn_r_reader *reader = nullptr;
    require_ok(vcn_r_reader_create(tree.get(), nullptr, &reader, nullptr));
    return {reader, [tree](vcn_r_reader *done) { vcn_r_reader_destroy(done); }};
}

Finder<vcn_rect> finder_of(const Reader &reader, size_t item_count) {
    return single_calls<vcn_rect, uint64_t>(
        item_count, [reader](const vcn_rect &window, uint64_t *ids, size_t capacity, size_t *count) {
            return vcn_r_reader_window(reader.get(), &window, VCN_RELATION_INTERSECTS, nullptr, ids, capacity,
                                       count, nullptr);
        });
}

Finder<vcn_rect> our_packed(const Choices &choices, const Rects &rects) {
    const Tree tree = make_tree(tree_options(choices));
    require_ok(vcn_r_tree_add(tree.get(), nullptr, rects.data(), rects.size(), nullptr));
    return finder_of(make_reader(tree), rects.size());
}

Finder<vcn_rect> our_inserted(const Choices &choices, const Rects &rects) {
    const Tree tree = make_tree(tree_options(choices));
    for (uint64_t id = 0; id < rects.size(); id++)
        require_ok(vcn_r_tree_add(tree.get(), &id, &rects[id], 1, nullptr));
    return finder_of(make_reader(tree), rects.size());
}

/// Writes and closes a file, and opens it again to read, so that the answers come from the file.
FileFinders our_file(const Choices &choices, const Rects &rects) {
    const auto folder = std::make_shared<ScratchFolder>();
    Tree writer = open_tree(choices, folder, VCN_OPEN_CREATE);
    require_ok(vcn_r_tree_add(writer.get(), nullptr, rects.data(), rects.size(), nullptr));
    require_ok(vcn_r_tree_commit(writer.get(), nullptr));
    writer.reset();

    const Reader reader = make_reader(open_tree(choices, folder, VCN_OPEN_READ));
    const Finder<vcn_rect> locking = finder_of(reader, rects.size());
    const auto holding = [reader, locking](const Rects &windows, IdLists &found) {
        require_ok(vcn_r_reader_hold(reader.get(), nullptr));
        locking(windows, found);
        vcn_r_reader_release(reader.get());
    };
    return {holding, locking};
}

Workload<vcn_rect> uniform_windows(const Choices &choices) {
    return uniform_rects(choices.item_count, choices.call_count());
}

Row window(const Choices &choices, const Workload<vcn_rect> &workload) {
    Contenders contenders = {{"vicinal", our_packed(choices, workload.items)}};
    if constexpr (has_peers) {
        if (!choices.skips_peers) {
            contenders.push_back({"boost node=16", boost_packed<16>(workload.items)});
            contenders.push_back({"boost node=32", boost_packed<32>(workload.items)});
        }
    }
    return race_queries(choices, workload, contenders);
}

Row insert(const Choices &choices) {
    const Workload<vcn_rect> workload = uniform_rects(choices.item_count, probe_count);
    std::vector<Builder> builders = {{"vicinal", [&] { return our_inserted(choices, workload.items); }}};
    if constexpr (has_peers)
        if (!choices.skips_peers)
            builders.push_back({"boost", [&] { return boost_inserted(workload.items); }});
    return race_builds(choices, workload, builders);
}

Row window_after_inserts(const Choices &choices) {
    const Workload<vcn_rect> workload = uniform_windows(choices);
    Contenders contenders = {{"vicinal", our_inserted(choices, workload.items)}};
    if constexpr (has_peers)
        if (!choices.skips_peers)
            contenders.push_back({"boost", boost_inserted(workload.items)});
    return race_queries(choices, workload, contenders);
}

Row file_window(const Choices &choices, Finder<vcn_rect> FileFinders::*way) {
    const Workload<vcn_rect> workload = uniform_windows(choices);
    Contenders contenders = {{"vicinal", our_file(choices, workload.items).*way}};
    if constexpr (has_peers) {
        if (!choices.skips_peers) {
            static const FileFinders sqlite =
                sqlite_file(workload.items); // Slow to fill, so the cases share it.
            const double largest_coordinate = std::sqrt(static_cast<double>(choices.item_count)) + 1;
            contenders.push_back({"sqlite", sqlite.*way, 2 * FLT_EPSILON * largest_coordinate});
        }
    }
    return race_queries(choices, workload, contenders);
}

Row file_build(const Choices &choices) {
    const Workload<vcn_rect> workload = uniform_rects(choices.item_count, probe_count);
    std::vector<Builder> builders = {{"vicinal", [&] { return our_file(choices, workload.items).holding; }}};
    if constexpr (has_peers)
        if (!choices.skips_peers)
            builders.push_back({"libspatialindex", [&] { return spatialindex_file(workload.items); }});
    return race_builds(choices, workload, builders);
}

// Against the library's own building of the same file.
Row file_remove(const Choices &choices) {
    const Rects rects = uniform_rects(choices.item_count, 0).items;
    using Folder = std::shared_ptr<ScratchFolder>;
    const Folder emptied = std::make_shared<ScratchFolder>();
    const Folder built = std::make_shared<ScratchFolder>();
    const auto change = [&](const Folder &folder, bool removes) {
        const Tree tree = open_tree(choices, folder, removes ? VCN_OPEN_WRITE : VCN_OPEN_CREATE);
        const auto call = removes ? vcn_r_tree_remove : vcn_r_tree_add;
        require_ok(call(tree.get(), nullptr, rects.data(), rects.size(), nullptr));
        require_ok(vcn_r_tree_commit(tree.get(), nullptr));
    };
    const auto require_count = [&](const Folder &folder, size_t count) {
        vcn_r_tree_stats stats;
        const Reader reader = make_reader(open_tree(choices, folder, VCN_OPEN_READ));
        require_ok(vcn_r_reader_get_stats(reader.get(), &stats, nullptr));
        require(stats.entry_count == count, "The file holds a wrong number of entries");
    };
    const std::vector<Entrant> entrants = {
        {"vicinal", [&] { change(emptied, true); }, [&] { require_count(emptied, 0); },
         [&] { change(emptied, false); }},
        {"building", [&] { change(built, false); }, [&] { require_count(built, rects.size()); }}};
    return race(choices, entrants, rects.size(), "rect");
}

Row memory(const Choices &choices) {
    const Rects rects = uniform_rects(choices.item_count, 0).items;
    const auto fill = [&](const vcn_allocator &allocator, const std::vector<uint32_t> &ids,
                          size_t call_size) {
        const std::vector<uint64_t> wide_ids(ids.begin(), ids.end());
        Tree tree = make_tree(tree_options(choices, &allocator));
        for (size_t i = 0; i < rects.size(); i += call_size)
            require_ok(vcn_r_tree_add(tree.get(), &wide_ids[i], &rects[i], call_size, nullptr));
        return tree;
    };
    return measure_memory(rects.size(), 4 * sizeof(double) + sizeof(uint64_t), fill);
}

} // namespace

std::vector<Case> r_tree_cases(const Choices &choices) {
    return {
        {"window", 1.5, [&] { return window(choices, uniform_windows(choices)); }},
        {"rtree-insert", 4, [&] { return insert(choices); }},
        {"window-after-inserts", 1, [&] { return window_after_inserts(choices); }},
        {"rtree-memory", 1, [&] { return memory(choices); }},
        {"window-lakes", 0, [&] { return window(choices, read_lakes(choices.call_count())); }},
        {"file-window", 5, [&] { return file_window(choices, &FileFinders::holding); }},
        {"file-window-locking", 0, [&] { return file_window(choices, &FileFinders::locking); }},
        {"file-build", 5, [&] { return file_build(choices); }},
        {"file-remove", 0, [&] { return file_remove(choices); }},
    };
}

} // namespace bench
