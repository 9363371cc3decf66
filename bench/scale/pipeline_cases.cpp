// Scenes that keep manifolds, the shapes that hold many parts, and neighbour lists.
#include "collision/placing.h"
#include "scale/growth.h"

#include <vicinal/vicinal.h>

namespace bench {
namespace {

constexpr float margin = 0.02F;

float height_at(double x, double z) {
    return static_cast<float>(std::sin(0.3 * x) * std::cos(0.2 * z));
}

/// Each frame moves every shape a little, within the plane if `is_flat`.
void play_frames(const std::vector<vcn_shape> &shapes, bool is_flat, Meter &meter) {
    auto options = meter.options<vcn_scene_options>();
    options.margin = margin;
    options.keeps_manifolds = true;
    vcn_scene *scene = nullptr;
    require_ok(vcn_scene_create(&options, &scene, nullptr));
    const ShapeScene owner(scene);
    meter.measure("build", [&] {
        require_ok(vcn_scene_add(scene, nullptr, shapes.data(), shapes.size(), nullptr, nullptr));
        require_ok(vcn_scene_update(scene, nullptr));
    });
    std::vector<vcn_transform> transforms(shapes.size());
    Random random(2);
    for (int frame = 0; frame < 4; frame++) {
        for (size_t i = 0; i < shapes.size(); i++) {
            transforms[i] = shapes[i].transform;
            set_position(transforms[i],
                         point_in_box(random, position_of(transforms[i]), {0.02, 0.02, is_flat ? 0 : 0.02}));
        }
        meter.measure("frames", [&] {
            require_ok(vcn_scene_move(scene, nullptr, transforms.data(), shapes.size(), nullptr));
            require_ok(vcn_scene_update(scene, nullptr));
        });
    }
    require(vcn_scene_manifolds(scene).count > shapes.size() / 10, "too few shapes touch");
    meter.measure("shift", [&] {
        require_ok(vcn_scene_shift_origin(scene, std::array<float, 3>{16, 16, 0}.data(), nullptr));
        require_ok(vcn_scene_update(scene, nullptr));
    });
}

std::vector<vcn_shape> mixed_shapes(size_t count) {
    constexpr float half_size[] = {0.4F, 0.3F, 0.3F}, half_axis[] = {0.3F, 0, 0};
    const vcn_shape kinds[] = {vcn_shape_ball(nullptr, 0.5F), vcn_shape_capsule(nullptr, half_axis, 0.25F),
                               vcn_shape_box(half_size, nullptr), vcn_shape_cylinder(0.3F, 0.4F, nullptr),
                               vcn_shape_cone(0.4F, 0.4F, nullptr)};
    const Point cube = std::cbrt(4 * static_cast<double>(count)) * Point{1, 1, 1};
    Random random(1);
    std::vector<vcn_shape> shapes;
    for (size_t i = 0; i < count; i++)
        shapes.emplace_back(kinds[i % std::size(kinds)]).transform =
            turned_anyhow(random, point_in_box(random, {}, cube));
    return shapes;
}

void grow_manifolds(size_t size, Meter &meter) {
    play_frames(mixed_shapes(size), false, meter);
}

void grow_planar(size_t size, Meter &meter) {
    const auto side = static_cast<float>(std::sqrt(2 * static_cast<double>(size)));
    Random random(1);
    std::vector<vcn_shape> shapes;
    for (size_t i = 0; i < size; i++) {
        const float x = random.between(0, side), y = random.between(0, side);
        const vcn_transform place = vcn_transform_2d(x, y, 1, random.between(-1, 1));
        shapes.push_back(i % 2 ? vcn_shape_circle(0.4F, &place) : vcn_shape_rectangle(0.4F, 0.3F, &place));
    }
    play_frames(shapes, true, meter);
}

/// Boxes at the places that `draw` gives, and a ray straight down through each.
void probe(const vcn_shape &target, bool is_flat, const std::function<Point(Random &)> &draw, Meter &meter) {
    const ShapeScene scene = make_scene({target}, {}, &meter.allocator);
    Random random(3);
    size_t touching = 0, hit_count = 0;
    meter.measure("manifolds", [&] {
        const float half_size[] = {0.4F, 0.4F, is_flat ? 0 : 0.4F};
        std::array<vcn_manifold, VCN_MAX_MANIFOLDS> manifolds;
        for (size_t i = 0; i < fixed_query_count; i++) {
            vcn_shape box = vcn_shape_box(half_size, nullptr);
            set_position(box.transform, draw(random));
            size_t count = 0;
            require_ok(vcn_shape_manifolds(&box, &target, margin, nullptr, manifolds.data(), manifolds.size(),
                                           &count, nullptr));
            touching += count > 0;
        }
    });
    meter.measure("rays", [&] {
        for (size_t i = 0; i < fixed_query_count; i++) {
            vcn_ray ray = {{}, {0, -1, 0}, 0, 4};
            draw(random).store(ray.origin);
            vcn_surface_hit hit;
            size_t count = 0;
            require_ok(vcn_scene_cast_ray(scene.get(), &ray, nullptr, &hit, 1, &count));
            hit_count += count;
        }
    });
    require(std::min(touching, hit_count) > fixed_query_count / 20, "too few queries meet the shape");
}

void grow_heightfield(size_t size, Meter &meter) {
    const auto side = static_cast<size_t>(std::sqrt(static_cast<double>(size)));
    std::vector<float> heights;
    for (size_t row = 0; row < side; row++)
        for (size_t column = 0; column < side; column++)
            heights.push_back(height_at(static_cast<double>(column), static_cast<double>(row)));
    const vcn_heightfield_data data = {side, side, {1, 1}, heights.data(), 0, nullptr, 0, {}};
    const auto options = meter.options<vcn_heightfield_options>();
    vcn_heightfield *terrain = nullptr;
    meter.measure("build", [&] { require_ok(vcn_heightfield_create(&data, &options, &terrain, nullptr)); });
    const std::unique_ptr<vcn_heightfield, Destroyer<vcn_heightfield_destroy>> owner(terrain);
    probe(
        vcn_shape_heightfield(terrain, nullptr), false,
        [side](Random &random) {
            const double x = random.between(0, static_cast<float>(side - 1)),
                         z = random.between(0, static_cast<float>(side - 1));
            return Point{x, height_at(x, z) + 0.45, z};
        },
        meter);
    meter.measure("edits", [&] {
        Random random(4);
        const auto last = static_cast<uint32_t>(side - 8);
        for (size_t i = 0; i < fixed_query_count; i++) {
            const vcn_heightfield_region region = {random.below(last), random.below(last), 8, 8};
            require_ok(vcn_heightfield_set_heights(terrain, &region, heights.data(), 0, nullptr));
        }
    });
}

void grow_compound(size_t size, Meter &meter) {
    const std::vector<vcn_shape> children = mixed_shapes(size);
    const auto options = meter.options<vcn_compound_options>();
    vcn_compound *compound = nullptr;
    meter.measure("build", [&] {
        require_ok(vcn_compound_create(children.data(), size, &options, &compound, nullptr));
    });
    const std::unique_ptr<vcn_compound, Destroyer<vcn_compound_destroy>> owner(compound);
    probe(
        vcn_shape_compound(compound, nullptr), false,
        [&](Random &random) {
            return position_of(children[random.below(static_cast<uint32_t>(size))].transform) +
                   Point{0, 0.7, 0};
        },
        meter);
}

void grow_chain(size_t size, Meter &meter) {
    std::vector<float> points;
    for (size_t i = size; i > 0; i--)
        points.insert(points.end(), {static_cast<float>(i), height_at(static_cast<double>(i), 0)});
    const auto options = meter.options<vcn_chain_options>();
    vcn_chain *chain = nullptr;
    meter.measure("build",
                  [&] { require_ok(vcn_chain_create(points.data(), 0, size, &options, &chain, nullptr)); });
    const std::unique_ptr<vcn_chain, Destroyer<vcn_chain_destroy>> owner(chain);
    probe(
        vcn_shape_chain(chain, nullptr), true,
        [size](Random &random) {
            const double x = random.between(1, static_cast<float>(size));
            return Point{x, height_at(x, 0) + 0.4, 0};
        },
        meter);
}

/// The density and cutoff of a Lennard-Jones liquid.
void grow_neighbor_list(size_t size, Meter &meter) {
    const double side = std::cbrt(static_cast<double>(size) / 0.8442);
    const vcn_cell cell = {{{side, 0, 0}, {0, side, 0}, {0, 0, side}}, {}, {true, true, true}, {}};
    Random random(1);
    std::vector<double> positions(3 * size);
    std::generate(positions.begin(), positions.end(), [&] { return side * random.between(0, 1); });
    auto options = meter.options<vcn_neighbor_list_options>();
    options.cutoff = 2.8;
    vcn_neighbor_list *list = nullptr;
    require_ok(vcn_neighbor_list_create(&options, &list, nullptr));
    const std::unique_ptr<vcn_neighbor_list, Destroyer<vcn_neighbor_list_destroy>> owner(list);
    vcn_particles particles = {};
    particles.count = size;
    particles.positions = positions.data();
    for (const char *phase : {"first", "rebuild"})
        meter.measure(phase, [&] { require_ok(vcn_neighbor_list_update(list, &particles, &cell, nullptr)); });
}

} // namespace

std::vector<Growth> pipeline_growths() {
    return {{"manifolds", 10'000, grow_manifolds},
            {"planar", 10'000, grow_planar},
            {"heightfield", 1'000'000, grow_heightfield},
            {"compound", 10'000, grow_compound},
            {"chain", 100'000, grow_chain},
            {"neighbor-list", 1'000'000, grow_neighbor_list}};
}

} // namespace bench
