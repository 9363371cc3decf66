// Characters run about a level of Freedoom, one call for each in each frame.
#include "contacts/character_case.h"

#include "common/objects.h"
#include "common/random.h"
#include "contacts/cases.h"
#include "contacts/doom_level.h"

#include <vicinal/collision_character.h>

#include <array>

namespace bench {
namespace {

constexpr size_t frame_count = 90;
constexpr double speed = 5;

class OurRunners final : public Runners {
public:
    OurRunners(const Model &level, vcn_simd simd) {
        vcn_bvh_options mesh_options = {};
        vcn_scene_options options = {};
        options.simd = mesh_options.simd = simd;
        mesh_ = make_mesh(level, mesh_options);
        vcn_scene *scene = nullptr;
        require_ok(vcn_scene_create(&options, &scene, nullptr));
        scene_.reset(scene);
        const vcn_shape shape = vcn_shape_mesh(mesh_.get(), nullptr);
        require_ok(vcn_scene_add(scene, nullptr, &shape, 1, nullptr, nullptr));
        require_ok(vcn_scene_flush(scene, nullptr));
    }

    void line_up(const std::vector<Run> &runs) override {
        characters_.clear();
        for (const Run &run : runs)
            characters_.push_back(character_at(run.start));
        falls_.assign(runs.size(), 0);
    }

    void step(const std::vector<Run> &runs) override {
        for (size_t i = 0; i < runs.size(); i++) {
            vcn_character &character = characters_[i];
            falls_[i] = (character.report.footing == VCN_FOOTING_GROUND ? 0 : falls_[i]) -
                        runner::gravity * runner::frame_time;
            std::array<float, 3> motion = {};
            (runner::frame_time * (runs[i].velocity + Point{0, falls_[i], 0})).store(motion.data());
            require_ok(vcn_character_move(&character, scene_.get(), motion.data(), nullptr, nullptr));
        }
    }

    Point feet(size_t index) const override {
        return Point::from(characters_.at(index).position);
    }

    bool has_room_at(Point place) const {
        return is_clear(character_at(place));
    }

    void check() const {
        for (const vcn_character &character : characters_)
            require(is_clear(character), "a character has lost its skin");
    }

private:
    static vcn_character character_at(Point place) {
        const std::array<float, 3> center = {0, runner::height / 2 + runner::skin, 0};
        const std::array<float, 3> half_axis = {0, runner::height / 2 - runner::radius, 0};
        const vcn_shape capsule = vcn_shape_capsule(center.data(), half_axis.data(), runner::radius);
        vcn_character character = vcn_character_make(&capsule, nullptr, nullptr);
        place.store(character.position);
        character.max_slope_degrees = runner::max_slope;
        character.step_height = runner::step_height;
        character.snap_distance = runner::snap_distance;
        character.skin = runner::skin;
        return character;
    }

    bool is_clear(const vcn_character &character) const {
        const vcn_shape body = vcn_character_shape(&character);
        const vcn_shape level = vcn_shape_mesh(mesh_.get(), nullptr);
        vcn_separation separation = {};
        require_ok(vcn_shape_distance(&body, &level, 1, &separation));
        return separation.distance > 0.9F * runner::skin;
    }

    Mesh mesh_;
    std::unique_ptr<vcn_scene, Destroyer<vcn_scene_destroy>> scene_;
    std::vector<vcn_character> characters_;
    std::vector<float> falls_;
};

Entrant entrant_of(const std::string &name, Runners &runners, const std::vector<Run> &runs) {
    Entrant entrant = {name, [&] {
                           for (size_t frame = 0; frame < frame_count; frame++)
                               runners.step(runs);
                       }};
    entrant.reset = [&] { runners.line_up(runs); };
    return entrant;
}

Row race_characters(const Choices &choices) {
    const Level level = read_doom_level("MAP12");
    OurRunners ours(level.model, choices.simd);
    Random random(1);
    std::vector<Run> runs;
    for (const Point &place : level.places) {
        const double heading = random.between(0, 6.2832F);
        if (ours.has_room_at(place))
            runs.push_back({place, speed * Point{std::cos(heading), 0, std::sin(heading)}});
    }
    std::vector<Entrant> entrants = {entrant_of("vicinal", ours, runs)};
    entrants[0].check = [&] { ours.check(); };
    if (choices.skips_peers)
        return race(choices, entrants, runs.size() * frame_count, "step");

    const std::unique_ptr<Runners> jolts = jolt_runners(level.model);
    entrants.push_back(entrant_of("jolt", *jolts, runs));
    Row row = race(choices, entrants, runs.size() * frame_count, "step");
    // The two round corners and take stairs each in its own way, so some runs part for good.
    size_t agreeing = 0;
    for (size_t i = 0; i < runs.size(); i++)
        agreeing += length(ours.feet(i) - jolts->feet(i)) < runner::radius ? 1 : 0;
    add_note(row, std::to_string(runs.size()) + " runs on " + std::to_string(level.model.triangle_count()) +
                      " triangles");
    add_note(row, describe_share("same end", agreeing, runs.size()));
    require(4 * agreeing > 3 * runs.size(), "over a quarter of the runs end elsewhere than Jolt's");
    return row;
}

} // namespace

void add_character_case(std::vector<Case> &cases, const Choices &choices) {
    cases.push_back({"character", 1.5, [&choices] { return race_characters(choices); }});
}

} // namespace bench
