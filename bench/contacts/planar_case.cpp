// 2D frames: Box2D simulates a heap of polygons and circles, and both it and a scene replay the poses.
//
// Box2D has no call that only finds contacts, so this file is compiled without access control and runs the
// three steps that its own `Step` does: moving the proxies, finding new pairs, and updating the contacts.
#include "common/objects.h"
#include "common/random.h"
#include "common/require.h"
#include "contacts/cases.h"

#include <box2d/box2d.h>
#include <vicinal/vicinal.h>

#include <cmath>

namespace bench {
namespace {

constexpr uint32_t columns = 250, body_count = 10000, ground_id = body_count;
constexpr uint32_t design_count = 72; ///< Bodies whose ids differ by this are alike.
constexpr size_t frame_count = 300, warm_up_frames = 4, check_interval = 25;

using Poses = std::vector<b2Transform>;
using DeepestByPair = std::map<std::pair<uint32_t, uint32_t>, float>;

/// A basin with a wavy floor, from right to left.
std::vector<b2Vec2> basin() {
    std::vector<b2Vec2> points = {{152, 80}};
    for (int x = 152; x >= -152; x -= 2)
        points.emplace_back(static_cast<float>(x), static_cast<float>(3 * std::sin(x / 12.0) - 4));
    points.emplace_back(-152.0F, 80.0F);
    return points;
}

/// A third are circles, a third boxes, and the rest one of 24 polygons with 3 to 8 corners.
void add_fixture(b2Body &body, uint32_t id) {
    Random random(id % design_count);
    const float size = random.between(0.35F, 0.5F);
    b2CircleShape circle;
    b2PolygonShape polygon;
    circle.m_radius = size;
    polygon.SetAsBox(size, random.between(0.25F, 0.5F));
    if (id % 3 == 2) {
        b2Vec2 corners[b2_maxPolygonVertices];
        const uint32_t count = 3 + id / 3 % 6;
        for (uint32_t i = 0; i < count; i++) {
            const float angle =
                2 * b2_pi * (static_cast<float>(i) + random.between(0, 0.4F)) / static_cast<float>(count);
            corners[i] = 1.1F * size * b2Rot(angle).GetXAxis();
        }
        polygon.Set(corners, static_cast<int32>(count));
    }
    body.CreateFixture(id % 3 == 0 ? static_cast<b2Shape *>(&circle) : &polygon, 1);
}

struct Heap {
    Heap() {
        world.SetAllowSleeping(false);
        Random random(1);
        for (uint32_t id = 0; id <= body_count; id++) {
            b2BodyDef definition;
            definition.userData.pointer = id;
            if (id != ground_id) {
                const uint32_t row = id / columns;
                definition.type = b2_dynamicBody;
                definition.position.x =
                    1.2F * static_cast<float>(id % columns) - 150 + random.between(0, 0.1F);
                definition.position.y = 1.2F * static_cast<float>(row);
                definition.angle = random.between(-0.2F, 0.2F);
            }
            bodies.push_back(world.CreateBody(&definition));
            if (id != ground_id)
                add_fixture(*bodies.back(), id);
        }
        const std::vector<b2Vec2> points = basin();
        const b2Vec2 up(0, 1);
        b2ChainShape chain;
        chain.CreateChain(points.data(), static_cast<int32>(points.size()), points.front() + up,
                          points.back() + up);
        bodies.back()->CreateFixture(&chain, 0);
    }

    b2World world{b2Vec2(0, -10)};
    std::vector<b2Body *> bodies;
};

std::vector<Poses> simulate(size_t count) {
    Heap heap;
    std::vector<Poses> frames(count);
    for (Poses &poses : frames) {
        heap.world.Step(1.0F / 60, 8, 3);
        for (uint32_t id = 0; id < body_count; id++)
            poses.push_back(heap.bodies[id]->GetTransform());
    }
    return frames;
}

void note_depth(DeepestByPair &depths, uint32_t a, uint32_t b, float depth) {
    float &deepest = depths.try_emplace(std::minmax(a, b), depth).first->second;
    deepest = std::max(deepest, depth);
}

class Box2dReplay {
public:
    void prepare(const Poses &poses) {
        for (uint32_t id = 0; id < body_count; id++)
            last_[id] = std::exchange(heap_.bodies[id]->m_xf, poses[id]);
    }

    void step() {
        b2ContactManager &contacts = heap_.world.m_contactManager;
        for (uint32_t id = 0; id < body_count; id++) {
            b2Body *body = heap_.bodies[id];
            body->GetFixtureList()->Synchronize(&contacts.m_broadPhase, last_[id], body->GetTransform());
        }
        contacts.FindNewContacts();
        contacts.Collide();
    }

    DeepestByPair depths() {
        DeepestByPair found;
        const auto id_of = [](b2Fixture *fixture) {
            return static_cast<uint32_t>(fixture->GetBody()->GetUserData().pointer);
        };
        for (b2Contact *contact = heap_.world.GetContactList(); contact != nullptr;
             contact = contact->GetNext()) {
            b2WorldManifold manifold = {};
            contact->GetWorldManifold(&manifold);
            for (int i = 0; i < contact->GetManifold()->pointCount; i++)
                note_depth(found, id_of(contact->GetFixtureA()), id_of(contact->GetFixtureB()),
                           -manifold.separations[i]);
        }
        return found;
    }

private:
    Heap heap_;
    Poses last_ = Poses(body_count);
};

vcn_transform transform_of(const b2Transform &pose) {
    return vcn_transform_2d(pose.p.x, pose.p.y, pose.q.c, pose.q.s);
}

class SceneReplay {
public:
    explicit SceneReplay(vcn_simd simd) {
        vcn_scene_options options = {};
        options.simd = simd;
        options.keeps_manifolds = true;
        vcn_scene *scene = nullptr;
        require_ok(vcn_scene_create(&options, &scene, nullptr));
        scene_.reset(scene);
        const Heap heap;
        std::vector<vcn_shape> shapes;
        for (uint32_t id = 0; id < body_count; id++)
            shapes.push_back(shape_of(*heap.bodies[id], id));
        require_ok(vcn_scene_add(scene, nullptr, shapes.data(), shapes.size(), nullptr, nullptr));

        const std::vector<b2Vec2> points = basin();
        vcn_chain *chain = nullptr;
        require_ok(vcn_chain_create(&points[0].x, sizeof(b2Vec2), points.size(), nullptr, &chain, nullptr));
        chain_.reset(chain);
        const vcn_shape ground = vcn_shape_chain(chain, nullptr);
        vcn_body_options fixed = {};
        fixed.is_static = true;
        require_ok(vcn_scene_add(scene, &ground_id, &ground, 1, &fixed, nullptr));
    }

    void prepare(const Poses &poses) {
        std::transform(poses.begin(), poses.end(), transforms_.begin(), transform_of);
    }

    void step() {
        require_ok(vcn_scene_move(scene_.get(), nullptr, transforms_.data(), transforms_.size(), nullptr));
        require_ok(vcn_scene_update(scene_.get(), nullptr));
        manifolds_ = vcn_scene_manifolds(scene_.get());
    }

    DeepestByPair depths() const {
        DeepestByPair found;
        for (const vcn_manifold *manifold = manifolds_.items; manifold < manifolds_.items + manifolds_.count;
             manifold++)
            for (uint32_t i = 0; i < manifold->point_count; i++)
                note_depth(found, manifold->a, manifold->b, manifold->points[i].depth);
        return found;
    }

private:
    /// Box2D's polygons have a small radius too. Those that are alike share a hull.
    vcn_shape shape_of(const b2Body &body, uint32_t id) {
        const b2Shape *given = body.GetFixtureList()->GetShape();
        const vcn_transform place = transform_of(body.GetTransform());
        vcn_shape shape = vcn_shape_circle(0, &place);
        if (const auto *polygon = dynamic_cast<const b2PolygonShape *>(given);
            polygon != nullptr && id % 3 == 1) {
            shape = vcn_shape_rectangle(polygon->m_vertices[2].x, polygon->m_vertices[2].y, &place);
        } else if (polygon != nullptr) {
            auto &shared = hulls_[id % design_count];
            vcn_hull *hull = nullptr;
            if (!shared) {
                require_ok(vcn_hull_create_2d(&polygon->m_vertices[0].x, sizeof(b2Vec2),
                                              static_cast<size_t>(polygon->m_count), nullptr, &hull,
                                              nullptr));
                shared.reset(hull);
            }
            shape = vcn_shape_hull(shared.get(), &place);
        }
        shape.radius = given->m_radius;
        return shape;
    }

    std::map<uint32_t, std::unique_ptr<vcn_hull, Destroyer<vcn_hull_destroy>>> hulls_;
    std::unique_ptr<vcn_chain, Destroyer<vcn_chain_destroy>> chain_;
    std::unique_ptr<vcn_scene, Destroyer<vcn_scene_destroy>> scene_;
    std::vector<vcn_transform> transforms_ = std::vector<vcn_transform>(body_count);
    vcn_manifolds manifolds_ = {};
};

struct Outcome {
    Timings least;
    std::map<size_t, DeepestByPair> depths; ///< By frame.
};

template <typename Replay>
void replay(Replay &&contender, const std::vector<Poses> &frames, Outcome &outcome) {
    Timings timings;
    for (size_t frame = 0; frame < frames.size(); frame++) {
        if (frame == warm_up_frames)
            timings = {};
        contender.prepare(frames[frame]);
        timings.measure([&] { contender.step(); }, thread_ms);
        if (outcome.least.count() == 0 && (frames.size() - 1 - frame) % check_interval == 0)
            outcome.depths[frame] = contender.depths();
    }
    outcome.least.keep_least(timings);
}

/// Box2D takes the rounded corners of polygons as sharp, and gives a chain a radius. A pair that one of the
/// two lacks counts as just touching.
std::string compare(const Outcome &ours, const Outcome &theirs) {
    size_t total = 0, close = 0, far = 0;
    for (const auto &[frame, own] : ours.depths) {
        DeepestByPair differences = own;
        for (const auto &[pair, depth] : theirs.depths.at(frame))
            differences[pair] -= depth;
        for (const auto &[pair, difference] : differences) {
            total++;
            close += std::abs(difference) <= 0.001F;
            far +=
                std::abs(difference) > (pair.second == ground_id ? 3.0F : 2.0F) * b2_polygonRadius + 0.001F;
        }
    }
    require(far * 1000 <= total, "the depths of " + std::to_string(far) + " pairs differ from Box2D's");
    return std::to_string(total) + " depths compared, " + describe_share("within 1 mm", close, total) + ", " +
           std::to_string(far) + " beyond Box2D's rounding";
}

Row against_box2d(const Choices &choices) {
    const std::vector<Poses> frames = simulate(warm_up_frames + std::min(frame_count, choices.frame_count));
    Outcome ours, theirs;
    for (size_t turn = 0; turn < choices.repeat_count; turn++) {
        replay(SceneReplay(choices.simd), frames, ours);
        if (!choices.skips_peers)
            replay(Box2dReplay(), frames, theirs);
    }
    Row row;
    row.our_ms = ours.least.mean();
    add_note(row, "at the end " + std::to_string(ours.depths.rbegin()->second.size()) + " pairs");
    if (!choices.skips_peers) {
        row.peer = "box2d";
        row.peer_ms = theirs.least.mean();
        add_note(row, compare(ours, theirs));
    }
    return row;
}

} // namespace

void add_planar_case(std::vector<Case> &cases, const Choices &choices) {
    cases.push_back({"planar-frame", 4, [&choices] { return against_box2d(choices); }});
}

} // namespace bench
