// Bullet's btDbvtBroadphase as a contender. Its leaves have margins and its pair cache keeps stale pairs for
// a while, so the driver tests what it offers against the exact boxes.
#include "world/peers.h"

#include <BulletCollision/BroadphaseCollision/btDbvtBroadphase.h>
#include <LinearMath/btAabbUtil2.h>

#include <sstream>

namespace bench {
namespace {

btVector3 to_bullet(const float *vector) {
    return {vector[0], vector[1], vector[2]};
}

/// The id is kept in the pointer itself, which saves a trip to memory.
uint32_t id_of(const btBroadphaseProxy *proxy) {
    return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(proxy->m_clientObject));
}

struct IdCollector final : btBroadphaseAabbCallback {
    IdCollector(const vcn_box &box, std::vector<uint32_t> &output)
        : min(to_bullet(box.min)), max(to_bullet(box.max)), ids(output) {}

    bool process(const btBroadphaseProxy *proxy) override {
        if (TestAabbAgainstAabb2(min, max, proxy->m_aabbMin, proxy->m_aabbMax))
            ids.push_back(id_of(proxy));
        return true;
    }

    btVector3 min, max;
    std::vector<uint32_t> &ids;
};

struct FirstHitCollector final : btBroadphaseRayCallback {
    explicit FirstHitCollector(const vcn_ray &ray) : origin(to_bullet(ray.origin)) {
        for (int axis = 0; axis < 3; axis++) {
            m_rayDirectionInverse[axis] = ray.direction[axis] != 0 ? 1 / ray.direction[axis] : BT_LARGE_FLOAT;
            m_signs[axis] = ray.direction[axis] < 0 ? 1 : 0;
        }
        m_lambda_max = 1;
    }

    bool process(const btBroadphaseProxy *proxy) override {
        const btVector3 bounds[2] = {proxy->m_aabbMin, proxy->m_aabbMax};
        btScalar t = 0;
        if (btRayAabb2(origin, m_rayDirectionInverse, m_signs, bounds, t, 0, hit.distance))
            hit = {id_of(proxy), std::max(t, 0.0F)};
        return true;
    }

    btVector3 origin;
    vcn_hit hit = no_hit;
};

struct RemoveEveryPair final : btOverlapCallback {
    bool processOverlap(btBroadphasePair & /*pair*/) override {
        return true;
    }
};

/// Bullet's own rule, by masks, and then the groups.
struct GroupFilter final : btOverlapFilterCallback {
    bool needBroadphaseCollision(btBroadphaseProxy *a, btBroadphaseProxy *b) const override {
        return (a->m_collisionFilterGroup & b->m_collisionFilterMask) != 0 &&
               (groups[id_of(a)] == 0 || groups[id_of(a)] != groups[id_of(b)]);
    }

    std::vector<uint32_t> groups;
};

class BulletContender final : public Contender {
public:
    BulletContender(const BulletSettings &settings, const Population &population)
        : margin_(settings.margin), proxies_(population.id_count) {
        broad_phase_.m_deferedcollide = settings.is_deferred;
        broad_phase_.m_fupdates = settings.upkeep;
        broad_phase_.setVelocityPrediction(settings.prediction);
        filter_.groups = population.groups;
        if (!filter_.groups.empty())
            broad_phase_.m_paircache->setOverlapFilterCallback(&filter_);
        add(population.fixed, btBroadphaseProxy::StaticFilter, ~btBroadphaseProxy::StaticFilter);
        add_dynamic(population.resting);
        add_dynamic(population.moving);
        broad_phase_.calculateOverlappingPairs(nullptr);
    }

    ~BulletContender() override {
        // Destroying a proxy goes through all pairs.
        RemoveEveryPair remover;
        broad_phase_.m_paircache->processAllOverlappingPairs(&remover, nullptr);
        for (btBroadphaseProxy *proxy : proxies_)
            if (proxy != nullptr)
                broad_phase_.destroyProxy(proxy, nullptr);
    }

    void step(const Changes &changes) override {
        gDbvtMargin = margin_;
        for (const uint32_t id : changes.removed) {
            broad_phase_.destroyProxy(proxies_[id], nullptr);
            proxies_[id] = nullptr;
        }
        add_dynamic(changes.added);
        for (size_t i = 0; i < changes.moved.ids.size(); i++) {
            const vcn_box &box = changes.moved.boxes[i];
            broad_phase_.setAabb(proxies_[changes.moved.ids[i]], to_bullet(box.min), to_bullet(box.max),
                                 nullptr);
        }
        broad_phase_.calculateOverlappingPairs(nullptr);
        keep_exact_pairs();
    }

    PairDigest digest() const override {
        PairDigest result;
        for (const auto &[a, b] : pairs_)
            result.add(a, b);
        return result;
    }

    void optimize() override {
        broad_phase_.optimize();
    }

    void overlap_boxes(const std::vector<vcn_box> &boxes, IdLists &found) override {
        for (const vcn_box &box : boxes) {
            IdCollector collector(box, found.ids);
            broad_phase_.aabbTest(collector.min, collector.max, collector);
            found.offsets.push_back(found.ids.size());
        }
    }

    void cast_rays(const std::vector<vcn_ray> &rays, std::vector<vcn_hit> &hits) override {
        for (const vcn_ray &ray : rays) {
            FirstHitCollector collector(ray);
            broad_phase_.rayTest(collector.origin, collector.origin + to_bullet(ray.direction), collector);
            hits.push_back(collector.hit);
        }
    }

private:
    void add(const Batch &batch, int group, int mask) {
        for (size_t i = 0; i < batch.ids.size(); i++) {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): see id_of.
            void *tag = reinterpret_cast<void *>(uintptr_t{batch.ids[i]});
            const vcn_box &box = batch.boxes[i];
            proxies_[batch.ids[i]] = broad_phase_.createProxy(to_bullet(box.min), to_bullet(box.max),
                                                              BOX_SHAPE_PROXYTYPE, tag, group, mask, nullptr);
        }
    }

    void add_dynamic(const Batch &batch) {
        add(batch, btBroadphaseProxy::DefaultFilter, btBroadphaseProxy::AllFilter);
    }

    void keep_exact_pairs() {
        pairs_.clear();
        const btBroadphasePairArray &offered = broad_phase_.m_paircache->getOverlappingPairArray();
        for (int i = 0; i < offered.size(); i++) {
            const btBroadphaseProxy *a = offered[i].m_pProxy0;
            const btBroadphaseProxy *b = offered[i].m_pProxy1;
            if (TestAabbAgainstAabb2(a->m_aabbMin, a->m_aabbMax, b->m_aabbMin, b->m_aabbMax))
                pairs_.emplace_back(id_of(a), id_of(b));
        }
    }

    float margin_;
    GroupFilter filter_;
    btDbvtBroadphase broad_phase_;
    std::vector<btBroadphaseProxy *> proxies_;
    std::vector<std::pair<uint32_t, uint32_t>> pairs_;
};

} // namespace

Driver bullet_driver(const BulletSettings &settings) {
    std::ostringstream text;
    text << settings.is_deferred << ',' << settings.margin << ',' << settings.prediction << ','
         << settings.upkeep;
    return {"bullet", text.str(), [settings](const Population &population) {
                return std::make_unique<BulletContender>(settings, population);
            }};
}

} // namespace bench
