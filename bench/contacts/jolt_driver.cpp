// Jolt as a contender: the collision detection of its step, without the solver's share of it.
#include "common/race.h"
#include "contacts/contender.h"
#include "contacts/jolt_narrow_phase.h"
#include "contacts/jolt_pair_cache.h"
#include "engine/jolt_broad_phase.h"
#include "engine/jolt_shapes.h"

#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>

namespace bench {
namespace {

JPH::Float3 stored(JPH::Vec3Arg vector) {
    JPH::Float3 result;
    vector.StoreFloat3(&result);
    return result;
}

std::vector<JPH::ShapeRefC> jolt_shapes(const std::vector<engine::Shape> &shapes) {
    std::vector<JPH::ShapeRefC> made(shapes.size());
    std::transform(shapes.begin(), shapes.end(), made.begin(), engine::jolt_shape);
    return made;
}

JPH::ShapeRefC sharp_shape(const engine::Shape &shape) {
    if (shape.kind == engine::Shape::Kind::box)
        return JPH::BoxShapeSettings(to_jolt(shape.half_size.data()), 0).Create().Get().GetPtr();
    if (shape.kind != engine::Shape::Kind::hull)
        return engine::jolt_shape(shape);
    JPH::Array<JPH::Vec3> corners;
    for (const engine::Point &point : shape.points)
        corners.push_back(to_jolt(point.data()));
    return JPH::ConvexHullShapeSettings(corners, 0).Create().Get().GetPtr();
}

/// Manifolds in world space, as a solver gets them.
class Output {
public:
    void clear() {
        manifolds_.clear();
        points_.clear();
    }

    void add_manifold(uint32_t a, uint32_t b, JPH::Vec3Arg normal, uint32_t point_count) {
        manifolds_.push_back({a, b, stored(normal), point_count});
    }

    void add_point(JPH::Vec3Arg normal, JPH::Vec3Arg on_a, JPH::Vec3Arg on_b) {
        points_.push_back({stored(on_a), normal.Dot(on_a - on_b)});
    }

    Depths depths() const {
        Depths found;
        const Point *point = points_.data();
        for (const Manifold &manifold : manifolds_)
            for (uint32_t i = 0; i < manifold.point_count; i++)
                found.add_point(manifold.a, manifold.b, point++->depth);
        found.manifold_count = manifolds_.size();
        return found;
    }

private:
    struct Manifold {
        uint32_t a, b;
        JPH::Float3 normal;
        uint32_t point_count;
    };

    struct Point {
        JPH::Float3 on_a;
        float depth;
    };

    std::vector<Manifold> manifolds_;
    std::vector<Point> points_;
};

class JoltPipeline final : public Pipeline {
public:
    JoltPipeline(const engine::Recording &recording, const engine::JoltSettings &settings)
        : broad_phase_(settings, recording.bodies.size(), engine::margin) {
        create_bodies(recording);
        place(recording.start);
        std::vector<uint32_t> fixed;
        std::vector<uint32_t> moving;
        for (const uint32_t id : recording.start.ids)
            (recording.bodies[id].is_static ? fixed : moving).push_back(id);
        broad_phase_.add(fixed);
        broad_phase_.activate(broad_phase_.add(moving));
        broad_phase_.tree().Optimize();
    }

    void prepare(const engine::Frame &frame) override {
        moved_.ids = frame.moved.ids;
        moved_.poses = frame.moved.poses;
    }

    void step(const engine::Frame &frame, const engine::SleepChanges &sleep) override {
        place(moved_);
        place(frame.added);
        broad_phase_.step(frame.removed, sleep.fell_asleep, sleep.woke, frame.added.ids);
        std::swap(last_, next_);
        next_.clear(broad_phase_.pairs().size());
        output_.clear();
        for (const JPH::BodyPair &pair : broad_phase_.pairs())
            process({std::min(pair.mBodyA, pair.mBodyB), std::max(pair.mBodyA, pair.mBodyB)});
        pair_count_ += broad_phase_.pairs().size();
    }

    Depths depths() override {
        return output_.depths();
    }

    void optimize() override {
        broad_phase_.tree().Optimize();
    }

    std::string describe() override {
        return describe_share("Jolt's cache served", cached_count_, std::max<size_t>(1, pair_count_));
    }

private:
    using Cache = JoltPairCache;

    void create_bodies(const engine::Recording &recording) {
        const std::vector<JPH::ShapeRefC> shapes = jolt_shapes(recording.shapes);
        const JoltGroups groups;
        for (uint32_t id = 0; id < recording.bodies.size(); id++) {
            const auto [shape, group, is_static] = recording.bodies[id];
            JPH::BodyCreationSettings recipe(shapes[shape], JPH::Vec3::sZero(), JPH::Quat::sIdentity(),
                                             is_static ? JPH::EMotionType::Static : JPH::EMotionType::Dynamic,
                                             is_static ? static_layer : dynamic_layer);
            recipe.mCollisionGroup = groups[group];
            broad_phase_.create(id, recipe);
        }
    }

    /// This also computes the bounds.
    void place(const engine::Placements &list) {
        for (size_t i = 0; i < list.ids.size(); i++) {
            const auto &[x, y, z, w] = list.poses[i].rotation;
            broad_phase_.body(JPH::BodyID(list.ids[i]))
                .SetPositionAndRotationInternal(to_jolt(list.poses[i].position.data()), {x, y, z, w}, false);
        }
    }

    void process(const JPH::BodyPair &ids) {
        const JPH::Body &a = broad_phase_.body(ids.mBodyA);
        const JPH::Body &b = broad_phase_.body(ids.mBodyB);
        const JPH::Quat into_a = a.GetRotation().Conjugated();
        const JPH::Vec3 shift = into_a * (b.GetCenterOfMassPosition() - a.GetCenterOfMassPosition());
        const JPH::Quat turn = into_a * b.GetRotation();

        const uint64_t hash = ids.GetHash();
        const Cache::Pair *old = last_.find(ids, hash);
        if (old != nullptr &&
            (shift - JPH::Vec3(old->shift)).LengthSq() <= jolt_defaults.mBodyPairCacheMaxDeltaPositionSq &&
            std::abs(turn.Dot(JPH::Quat::sLoadFloat3Unsafe(old->turn))) >=
                jolt_defaults.mBodyPairCacheCosMaxDeltaRotationDiv2) {
            next_.add(*old, hash);
            copy_manifolds(*old, a, b);
            cached_count_++;
        } else {
            Cache::Pair &pair =
                next_.add({ids, stored(shift), stored(turn.EnsureWPositive().GetXYZ()), 0, 0, 0}, hash);
            pair.manifold_count = make_manifolds(old, a, b);
        }
    }

    void copy_manifolds(const Cache::Pair &old, const JPH::Body &a, const JPH::Body &b) {
        if (old.manifold_count == 0)
            return;
        const JPH::Mat44 place_a = a.GetCenterOfMassTransform();
        const JPH::Mat44 place_b = b.GetCenterOfMassTransform();
        for (uint32_t m = 0; m < old.manifold_count; m++) {
            const Cache::Manifold &manifold = last_.manifolds[old.first_manifold + m];
            const JPH::Vec3 normal = place_b.Multiply3x3(JPH::Vec3(manifold.normal)).Normalized();
            next_.add_manifold(manifold.normal, manifold.point_count);
            output_.add_manifold(a.GetID().GetIndex(), b.GetID().GetIndex(), normal, manifold.point_count);
            for (uint32_t i = 0; i < manifold.point_count; i++) {
                const Cache::Point &point = last_.points[manifold.first_point + i];
                next_.points.push_back(point);
                output_.add_point(normal, place_a * JPH::Vec3(point.on_a), place_b * JPH::Vec3(point.on_b));
            }
        }
    }

    /// Jolt collides around the centre of the first body, which is never a static one.
    uint32_t make_manifolds(const Cache::Pair *old, const JPH::Body &a, const JPH::Body &b) {
        const bool is_swapped = a.IsStatic();
        const JPH::Vec3 center = (is_swapped ? b : a).GetCenterOfMassPosition();
        const JPH::Mat44 place_a = a.GetCenterOfMassTransform().PostTranslated(-center);
        const JPH::Mat44 place_b = b.GetCenterOfMassTransform().PostTranslated(-center);
        const JoltNarrowPhase::Patches &patches =
            is_swapped ? narrow_phase_.collide(b.GetShape(), place_b, a.GetShape(), place_a)
                       : narrow_phase_.collide(a.GetShape(), place_a, b.GetShape(), place_b);
        if (patches.empty())
            return 0;

        const JPH::Mat44 into_a = place_a.InversedRotationTranslation();
        const JPH::Mat44 into_b = place_b.InversedRotationTranslation();
        for (const JoltNarrowPhase::Patch &patch : patches) {
            const JPH::Vec3 normal = is_swapped ? -patch.normal : patch.normal;
            const JPH::ContactPoints &on_a = is_swapped ? patch.on_second : patch.on_first;
            const JPH::ContactPoints &on_b = is_swapped ? patch.on_first : patch.on_second;
            next_.add_manifold(stored(into_b.Multiply3x3(normal)), on_a.size());
            output_.add_manifold(a.GetID().GetIndex(), b.GetID().GetIndex(), normal, on_a.size());
            for (uint32_t i = 0; i < on_a.size(); i++) {
                const JPH::Vec3 in_a = into_a * on_a[i];
                const JPH::Vec3 in_b = into_b * on_b[i];
                next_.points.push_back({stored(in_a), stored(in_b), impulses_near(old, in_a, in_b)});
                output_.add_point(normal, center + on_a[i], center + on_b[i]);
            }
        }
        return patches.size();
    }

    /// A new point takes over the impulses of an old one within 1 cm.
    JPH::Float3 impulses_near(const Cache::Pair *old, JPH::Vec3Arg in_a, JPH::Vec3Arg in_b) const {
        const float reach = jolt_defaults.mContactPointPreserveLambdaMaxDistSq;
        for (uint32_t m = 0; old != nullptr && m < old->manifold_count; m++) {
            const Cache::Manifold &manifold = last_.manifolds[old->first_manifold + m];
            for (uint32_t i = 0; i < manifold.point_count; i++) {
                const Cache::Point &point = last_.points[manifold.first_point + i];
                if (in_a.IsClose(JPH::Vec3(point.on_a), reach) && in_b.IsClose(JPH::Vec3(point.on_b), reach))
                    return point.impulses;
            }
        }
        return {0, 0, 0};
    }

    engine::JoltBroadPhase broad_phase_;
    JoltNarrowPhase narrow_phase_;
    Cache last_, next_;
    Output output_;
    engine::Placements moved_;
    size_t pair_count_ = 0, cached_count_ = 0;
};

/// It gets its matrices ready-made, around the first shape's centre.
class JoltBatch {
public:
    JoltBatch(std::vector<JPH::ShapeRefC> shapes, const std::vector<PosedPair> &pairs)
        : shapes_(std::move(shapes)) {
        for (const PosedPair &pair : pairs) {
            Input &input = inputs_.emplace_back();
            for (size_t side = 0; side < 2; side++) {
                const engine::Pose &pose = pair.poses[side];
                const JPH::Vec3 position =
                    to_jolt(pose.position.data()) - to_jolt(pair.poses[0].position.data());
                input.shapes[side] = shapes_[pair.shapes[side]];
                input.places[side] = JPH::Mat44::sRotationTranslation(engine::rotation_of(pose), position)
                                         .PreTranslated(input.shapes[side]->GetCenterOfMass());
            }
        }
    }

    void run() {
        output_.clear();
        for (uint32_t i = 0; i < inputs_.size(); i++) {
            const auto &[places, shapes] = inputs_[i];
            for (const auto &patch : narrow_phase_.collide(shapes[0], places[0], shapes[1], places[1])) {
                output_.add_manifold(i, i, patch.normal, patch.on_first.size());
                for (uint32_t point = 0; point < patch.on_first.size(); point++)
                    output_.add_point(patch.normal, patch.on_first[point], patch.on_second[point]);
            }
        }
    }

    Depths depths() const {
        return output_.depths();
    }

private:
    struct Input {
        std::array<JPH::Mat44, 2> places;
        std::array<const JPH::Shape *, 2> shapes;
    };

    std::vector<JPH::ShapeRefC> shapes_;
    std::vector<Input> inputs_;
    JoltNarrowPhase narrow_phase_;
    Output output_;
};

} // namespace

std::unique_ptr<Pipeline> jolt_pipeline(const engine::Recording &recording,
                                        const engine::JoltSettings &settings) {
    start_jolt();
    return std::make_unique<JoltPipeline>(recording, settings);
}

PairBatch jolt_batch(const std::vector<engine::Shape> &shapes, const std::vector<PosedPair> &pairs) {
    start_jolt();
    const auto batch = std::make_shared<JoltBatch>(jolt_shapes(shapes), pairs);
    return {[batch] { batch->run(); }, [batch] { return batch->depths(); }};
}

PairBatch jolt_compound_batch(const std::vector<engine::Shape> &shapes,
                              const std::vector<std::vector<Child>> &compounds,
                              const std::vector<PosedPair> &pairs, bool are_sharp) {
    start_jolt();
    std::vector<JPH::ShapeRefC> parts(shapes.size());
    std::transform(shapes.begin(), shapes.end(), parts.begin(), are_sharp ? sharp_shape : engine::jolt_shape);
    std::vector<JPH::ShapeRefC> made;
    for (const std::vector<Child> &children : compounds) {
        JPH::StaticCompoundShapeSettings settings;
        for (const Child &child : children)
            settings.AddShape(to_jolt(child.pose.position.data()), engine::rotation_of(child.pose),
                              parts[child.shape]);
        const JPH::Shape::ShapeResult result = settings.Create();
        if (result.HasError())
            throw std::runtime_error(std::string("Jolt refuses a compound: ") + result.GetError().c_str());
        made.emplace_back(result.Get().GetPtr());
    }
    const auto batch = std::make_shared<JoltBatch>(std::move(made), pairs);
    return {[batch] { batch->run(); }, [batch] { return batch->depths(); }};
}

} // namespace bench
