// Moves a scene's bodies and lists what changed.
#include "world/scene.h"

#include <algorithm>

namespace bench {
namespace {

void drift(Body &body) {
    for (size_t axis = 0; axis < 3; axis++) {
        const float ahead = body.center[axis] + body.velocity[axis];
        if (ahead < body.walls.min[axis] || ahead > body.walls.max[axis])
            body.velocity[axis] = -body.velocity[axis];
        body.center[axis] += body.velocity[axis];
    }
}

void clear(Batch &batch) {
    batch.ids.clear();
    batch.boxes.clear();
    batch.ids_count_from_zero = true;
}

} // namespace

void Scene::add(Role role, const vcn_box &walls, const Vector &half_size) {
    Body body = {walls, half_size, {}, {}};
    place(body);
    aim(body);
    bodies_.push_back(body);
    roles_.push_back(role);
}

void Scene::make_erratic() {
    is_erratic_ = true;
}

void Scene::make_churn(size_t count) {
    const Body model = bodies_.front();
    for (size_t i = 0; i < count; i++) {
        free_indices_.push_back(bodies_.size());
        add(Role::absent, model.walls, model.half_size);
    }
}

void Scene::scatter_ids() {
    has_scattered_ids_ = true;
}

void Scene::teleport(size_t stride) {
    for (size_t i = random_.below(static_cast<uint32_t>(stride)); i < bodies_.size(); i += stride)
        place(bodies_[i]);
}

void Scene::stop() {
    std::replace(roles_.begin(), roles_.end(), Role::moving, Role::resting);
}

const Changes &Scene::advance() {
    clear(changes_.added);
    clear(changes_.moved);
    const std::vector<size_t> arrivals = free_indices_;
    remove_random_bodies();
    for (size_t i = 0; i < bodies_.size(); i++) {
        if (roles_[i] != Role::moving)
            continue;
        if (is_erratic_)
            aim(bodies_[i]);
        drift(bodies_[i]);
        append(changes_.moved, i);
    }
    for (const size_t i : arrivals) {
        roles_[i] = Role::moving;
        place(bodies_[i]);
        append(changes_.added, i);
    }
    return changes_;
}

Population Scene::population() const {
    Population all = {{}, {}, {}, bodies_.size(), {}};
    for (size_t i = 0; i < bodies_.size(); i++) {
        if (roles_[i] == Role::moving)
            append(all.moving, i);
        else if (roles_[i] == Role::resting)
            append(all.resting, i);
        else if (roles_[i] == Role::fixed)
            append(all.fixed, i);
    }
    return all;
}

uint32_t Scene::id_at(size_t index) const {
    auto id = static_cast<uint32_t>(index);
    // Each step is one to one, so no two bodies get the same id.
    for (int round = 0; has_scattered_ids_ && round < 2; round++) {
        id *= 0x9e3779b1;
        id ^= id >> 15;
    }
    return id;
}

void Scene::append(Batch &batch, size_t index) const {
    const Body &body = bodies_[index];
    vcn_box box;
    for (size_t axis = 0; axis < 3; axis++) {
        box.min[axis] = body.center[axis] - body.half_size[axis];
        box.max[axis] = body.center[axis] + body.half_size[axis];
    }
    const uint32_t id = id_at(index);
    batch.ids_count_from_zero = batch.ids_count_from_zero && id == batch.ids.size();
    batch.ids.push_back(id);
    batch.boxes.push_back(box);
}

void Scene::place(Body &body) {
    for (size_t axis = 0; axis < 3; axis++)
        body.center[axis] = random_.between(body.walls.min[axis], body.walls.max[axis]);
}

void Scene::aim(Body &body) {
    for (size_t axis = 0; axis < 3; axis++)
        body.velocity[axis] =
            body.walls.min[axis] < body.walls.max[axis] ? random_.between(-speed_, speed_) : 0;
}

void Scene::remove_random_bodies() {
    changes_.removed.clear();
    for (size_t &index : free_indices_) {
        do
            index = random_.below(static_cast<uint32_t>(bodies_.size()));
        while (roles_[index] != Role::moving);
        roles_[index] = Role::absent;
        changes_.removed.push_back(id_at(index));
    }
}

} // namespace bench
