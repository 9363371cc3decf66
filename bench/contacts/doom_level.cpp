// Reads a map from a WAD file. Its floors are the leaves of its BSP tree, cut out as source ports do.
#include "contacts/doom_level.h"

#include "common/require.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <iterator>
#include <map>

namespace bench {
namespace {

/// The player is 56 units high.
constexpr double metres_per_unit = 1.0 / 32;

constexpr uint16_t leaf_bit = 0x8000;

/// Each record is some little-endian numbers of 16 bits.
template <size_t size> using Records = std::vector<std::array<int16_t, size>>;

class Wad {
public:
    Wad(std::ifstream input, const std::string &map) : bytes_(std::istreambuf_iterator<char>(input), {}) {
        while (std::string(at(entry(first_) + 8, 8), 8).c_str() != map)
            first_++;
    }

    /// The lump that comes `number` after the map's name.
    template <size_t size> Records<size> records(size_t number) const {
        Records<size> read(word(entry(first_ + number) + 4) / (2 * size));
        std::memcpy(read.data(), at(word(entry(first_ + number)), 2 * size * read.size()),
                    2 * size * read.size());
        return read;
    }

private:
    const char *at(size_t offset, size_t size) const {
        require(offset + size <= bytes_.size(), "the WAD file is cut short, or lacks the map");
        return bytes_.data() + offset;
    }

    size_t word(size_t offset) const {
        uint32_t value = 0;
        std::memcpy(&value, at(offset, sizeof value), sizeof value);
        return value;
    }

    size_t entry(size_t index) const {
        return word(8) + 16 * index;
    }

    std::string bytes_;
    size_t first_ = 0;
};

using Polygon = std::vector<Point>;

/// On the map, where z is up.
double rightness(Point from, Point along, Point point) {
    return cross(point - from, along).z;
}

Polygon right_part(const Polygon &polygon, Point from, Point along) {
    Polygon part;
    for (size_t i = 0; i < polygon.size(); i++) {
        const Point a = polygon[i], b = polygon[(i + 1) % polygon.size()];
        const double at_a = rightness(from, along, a), at_b = rightness(from, along, b);
        if (at_a >= 0)
            part.push_back(a);
        if (at_a * at_b < 0)
            part.push_back(a + at_a / (at_a - at_b) * (b - a));
    }
    return part;
}

class Builder {
public:
    explicit Builder(const Wad &wad)
        : things_(wad.records<5>(1)), lines_(wad.records<7>(2)), sides_(wad.records<15>(3)),
          vertices_(wad.records<2>(4)), segments_(wad.records<6>(5)), leaves_(wad.records<2>(6)),
          nodes_(wad.records<14>(7)), sectors_(wad.records<13>(8)) {}

    Level build() {
        for (const auto &line : lines_)
            add_walls(line);
        constexpr double far = 32768;
        add_floors(root(), {{-far, -far, 0}, {far, -far, 0}, {far, far, 0}, {-far, far, 0}});
        for (const auto &thing : things_) {
            const Point place = point_of(thing[0], thing[1]);
            uint16_t node = root();
            while ((node & leaf_bit) == 0)
                node = child(node, rightness(start(node), along(node), place) < 0);
            level_.places.push_back(in_metres(place, heights_of_leaf(node)[0]));
        }
        return level_;
    }

private:
    using Heights = std::array<int16_t, 2>; ///< Of a floor and its ceiling.

    template <typename Items> static const auto &item(const Items &items, int index) {
        return items.at(static_cast<uint16_t>(index));
    }

    static Point point_of(double x, double y) {
        return {x, y, 0};
    }

    static Point in_metres(Point point, double height) {
        return metres_per_unit * Point{point.x, height, -point.y};
    }

    uint16_t root() const {
        return static_cast<uint16_t>(nodes_.size() - 1);
    }

    uint16_t child(uint16_t node, bool is_left) const {
        return static_cast<uint16_t>(nodes_.at(node).at(is_left ? 13 : 12));
    }

    Point start(uint16_t node) const {
        return point_of(nodes_.at(node)[0], nodes_.at(node)[1]);
    }

    Point along(uint16_t node) const {
        return point_of(nodes_.at(node)[2], nodes_.at(node)[3]);
    }

    Point vertex(int16_t index) const {
        return point_of(item(vertices_, index)[0], item(vertices_, index)[1]);
    }

    Heights heights_of_side(int16_t side) const {
        const auto &sector = item(sectors_, item(sides_, side)[14]);
        return {sector[0], sector[1]};
    }

    Heights heights_of_leaf(uint16_t leaf) const {
        const auto &segment = item(segments_, item(leaves_, leaf ^ leaf_bit)[1]);
        return heights_of_side(item(lines_, segment[3]).at(segment[4] != 0 ? 6 : 5));
    }

    /// Neighbours share their vertices, from which Jolt learns which edges are seams.
    uint32_t index_of(Point point) {
        std::array<float, 3> rounded = {};
        point.store(rounded.data());
        const auto [entry, is_new] = indices_.try_emplace(rounded, static_cast<uint32_t>(indices_.size()));
        if (is_new)
            level_.model.positions.insert(level_.model.positions.end(), rounded.begin(), rounded.end());
        return entry->second;
    }

    void add_face(const Polygon &face) {
        for (size_t i = 2; i < face.size(); i++)
            if (length(cross(face[i - 1] - face[0], face[i] - face[0])) > 1e-4)
                for (const size_t corner : {size_t{0}, i - 1, i})
                    level_.model.indices.push_back(index_of(face[corner]));
    }

    /// It faces right if `top` is the higher, and else left.
    void add_wall(Point from, Point to, double bottom, double top) {
        add_face({in_metres(from, bottom), in_metres(to, bottom), in_metres(to, top), in_metres(from, top)});
    }

    void add_walls(const std::array<int16_t, 7> &line) {
        const Point from = vertex(line[0]), to = vertex(line[1]);
        const Heights right = heights_of_side(line[5]);
        if (line[6] == -1) {
            add_wall(from, to, right[0], right[1]);
            return;
        }
        const Heights left = heights_of_side(line[6]);
        add_wall(from, to, right[0], left[0]);
        add_wall(from, to, left[1], right[1]);
    }

    void add_floors(uint16_t node, Polygon region) {
        if ((node & leaf_bit) == 0) {
            add_floors(child(node, false), right_part(region, start(node), along(node)));
            add_floors(child(node, true), right_part(region, start(node), -1 * along(node)));
            return;
        }
        // The ends of a segment are rounded, and those of its line are not.
        const auto &[count, first] = item(leaves_, node ^ leaf_bit);
        for (int i = 0; i < count; i++) {
            const auto &segment = item(segments_, first + i);
            const Point from = vertex(item(lines_, segment[3])[0]), to = vertex(item(lines_, segment[3])[1]);
            region = right_part(region, from, segment[4] != 0 ? from - to : to - from);
        }
        for (const int16_t height : heights_of_leaf(node)) {
            Polygon face(region.size());
            std::transform(region.begin(), region.end(), face.begin(),
                           [&](Point corner) { return in_metres(corner, height); });
            add_face(face);
            std::reverse(region.begin(), region.end());
        }
    }

    Records<5> things_;
    Records<7> lines_;
    Records<15> sides_;
    Records<2> vertices_;
    Records<6> segments_;
    Records<2> leaves_;
    Records<14> nodes_;
    Records<13> sectors_;
    std::map<std::array<float, 3>, uint32_t> indices_;
    Level level_;
};

} // namespace

Level read_doom_level(const std::string &name) {
    return Builder(Wad(open_data("freedoom", "games/doom/freedoom2.wad"), name)).build();
}

} // namespace bench
