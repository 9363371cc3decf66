// One run of the distributed suite, on the ranks that it is started on: bench_ranks SCENE COUNT STEPS
//
// SCENE is `uniform`, `clustered`, or `plain` for the uniform one in a neighbour list without MPI. Rank 0
// prints a line of `name value` for each figure.
#include "common/random.h"
#include "common/require.h"
#include "common/timings.h"
#include "distributed/waiting.h"

#include <vicinal/mpi.h>

#include <array>
#include <cmath>
#include <iostream>
#include <map>

namespace bench {
namespace {

// Those of a Lennard-Jones liquid, whose lists last for about ten steps.
constexpr double density = 0.8442, cutoff = 2.5, skin = 0.3, speed = 0.016;

// Timing starts after a rebuild at this step, by when a list has the memory that it goes on using.
constexpr size_t warm_step = 10;

constexpr uint64_t cluster_count = 20;

// A particle costs about as much as this many of its pairs.
constexpr double pairs_per_particle = 10;

struct Particle {
    uint64_t id;
    std::array<double, 3> position, start, velocity;
};

struct Scene {
    bool is_clustered;
    uint64_t count;
    double side;
    vcn_cell cell;
};

using Figures = std::map<std::string, double>;

double share_of(uint64_t key, uint64_t draw) {
    return static_cast<double>(scramble(scramble(key + 1) + draw) >> 11) * 0x1p-53;
}

std::array<double, 3> direction_of(uint64_t key, uint64_t draw) {
    const double z = 2 * share_of(key, draw) - 1;
    const double angle = 2 * M_PI * share_of(key, draw + 1);
    return {std::sqrt(1 - z * z) * std::cos(angle), std::sqrt(1 - z * z) * std::sin(angle), z};
}

Scene make_scene(bool is_clustered, uint64_t count) {
    Scene scene{
        is_clustered, count, std::cbrt(static_cast<double>(count) / density * (is_clustered ? 10 : 1)), {}};
    for (int axis = 0; axis < 3; axis++) {
        scene.cell.vectors[axis][axis] = scene.side;
        scene.cell.is_periodic[axis] = true;
    }
    return scene;
}

// Clusters are balls of the liquid's density, and cluster k has a share of 2k + 1.
Particle make_particle(const Scene &scene, uint64_t id) {
    Particle result{id, {}, {}, direction_of(id, 3)};
    const bool is_in_cluster = scene.is_clustered && share_of(id, 5) < 0.9;
    const auto cluster = static_cast<uint64_t>(std::sqrt(share_of(id, 6)) * cluster_count);
    const double members =
        0.9 * static_cast<double>(scene.count * (2 * cluster + 1)) / (cluster_count * cluster_count);
    const double distance = std::cbrt(share_of(id, 7) * members / density * 3 / (4 * M_PI));
    for (size_t c = 0; c < 3; c++) {
        const double at = is_in_cluster ? share_of(scene.count + cluster, c) * scene.side +
                                              distance * direction_of(id, 8)[c]
                                        : share_of(id, c) * scene.side;
        result.position[c] = result.start[c] = at - scene.side * std::floor(at / scene.side);
    }
    return result;
}

std::vector<Particle> make_particles(const Scene &scene, uint64_t first, uint64_t step) {
    std::vector<Particle> particles;
    for (uint64_t id = first; id < scene.count; id += step)
        particles.push_back(make_particle(scene, id));
    return particles;
}

void move_to(std::vector<Particle> &particles, size_t step) {
    for (Particle &each : particles)
        for (size_t c = 0; c < 3; c++)
            each.position[c] = each.start[c] + static_cast<double>(step) * speed * each.velocity[c];
}

// As simulations keep them.
void sort_by_place(std::vector<Particle> &particles) {
    const auto key = [](const Particle &each) {
        return std::array<int, 3>{static_cast<int>(each.start[2] / cutoff),
                                  static_cast<int>(each.start[1] / cutoff),
                                  static_cast<int>(each.start[0] / cutoff)};
    };
    std::sort(particles.begin(), particles.end(), [&](auto &a, auto &b) { return key(a) < key(b); });
}

template <typename IdOf> uint64_t hash_pairs(const vcn_neighbor_rows &rows, IdOf id_of) {
    uint64_t sum = 0;
    for (size_t a = 0; a < rows.row_count; a++)
        for (size_t i = rows.offsets[a]; i < rows.offsets[a + 1]; i++)
            sum += scramble(id_of(a) + 1) * scramble(id_of(rows.neighbors[i]) + 1);
    return sum;
}

// Plays the steps from `first` to `last` on a plain list, and returns the hash of the last one's pairs.
uint64_t play_plainly(const Scene &scene, size_t first, size_t last, Figures &figures) {
    std::vector<Particle> particles = make_particles(scene, 0, 1);
    sort_by_place(particles);
    vcn_neighbor_list_options options{};
    options.cutoff = cutoff;
    options.skin = first < last ? skin : 0;
    options.is_exact = options.is_unsorted = true;
    vcn_neighbor_list *list = nullptr;
    require_ok(vcn_neighbor_list_create(&options, &list, nullptr));
    vcn_particles given{};
    given.count = particles.size();
    given.positions = particles[0].position.data();
    given.stride = sizeof(Particle);
    if (first < last)
        require_ok(vcn_neighbor_list_update(list, &given, &scene.cell, nullptr));
    for (size_t step = first; step <= last; step++) {
        move_to(particles, step);
        const double start = thread_ms();
        require_ok(vcn_neighbor_list_update(list, &given, &scene.cell, nullptr));
        if (step > first)
            figures["slowest_ms"] += (thread_ms() - start) / static_cast<double>(last - first);
    }
    const uint64_t hash = hash_pairs(vcn_neighbor_list_rows(list), [&](size_t i) { return particles[i].id; });
    vcn_neighbor_list_destroy(list);
    return hash;
}

double over_ranks(MPI_Op operation, double value) {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, operation, MPI_COMM_WORLD);
    return value;
}

class Run {
public:
    Run(const Scene &scene, int rank, int rank_count)
        : scene_(scene), rank_count_(rank_count),
          particles_(make_particles(scene, static_cast<uint64_t>(rank), static_cast<uint64_t>(rank_count))) {
        vcn_mpi_domain_options options{};
        options.kind = VCN_MPI_PARTICLES;
        options.cutoff = cutoff;
        options.skin = skin;
        require_ok(vcn_mpi_domain_create(MPI_COMM_WORLD, &options, &domain_, nullptr));
        require_ok(vcn_mpi_field_create(domain_, sizeof(double[3]), &forces_, nullptr));
        balance({});
        if (scene.is_clustered)
            balance(weights_from_pairs());
    }

    Run(const Run &) = delete;
    Run &operator=(const Run &) = delete;

    ~Run() {
        vcn_mpi_domain_destroy(domain_);
    }

    Figures play(size_t step_count) {
        Figures sums;
        double own_ms = 0;
        move_to(particles_, warm_step);
        update();
        for (size_t step = 1; step <= step_count; step++)
            own_ms += time_step(warm_step + step, sums);
        const auto steps = static_cast<double>(step_count);
        Figures figures = {
            {"clock_ms", sums["clock_ms"] / steps},
            {"slowest_ms", over_ranks(MPI_MAX, own_ms) / steps},
            {"mean_ms", over_ranks(MPI_SUM, own_ms) / steps / rank_count_},
            {"ghosts", over_ranks(MPI_MAX, static_cast<double>(vcn_mpi_domain_locals(domain_).ghost_count))}};
        for (const std::string kind : {"steady", "rebuild"})
            for (const char *unit : {"_ms", "_bytes", "_messages"})
                figures[kind + unit] = over_ranks(MPI_MAX, sums[kind + unit] / std::max(sums[kind], 1.0));
        return figures;
    }

    uint64_t hash() const {
        const uint64_t *ids = vcn_mpi_domain_locals(domain_).ids;
        uint64_t sum = hash_pairs(vcn_mpi_domain_rows(domain_), [&](size_t i) { return ids[i]; });
        MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
        return sum;
    }

private:
    vcn_mpi_bodies bodies() const {
        vcn_mpi_bodies result{};
        result.count = particles_.size();
        result.ids = particles_.empty() ? nullptr : &particles_[0].id;
        result.positions = particles_.empty() ? nullptr : particles_[0].position.data();
        result.id_stride = result.position_stride = sizeof(Particle);
        result.cell = &scene_.cell;
        return result;
    }

    void update() {
        const vcn_mpi_bodies given = bodies();
        require_ok(vcn_mpi_domain_update(domain_, &given, nullptr));
    }

    std::vector<double> weights_from_pairs() const {
        const vcn_neighbor_rows rows = vcn_mpi_domain_rows(domain_);
        std::vector<double> weights(rows.row_count);
        for (size_t i = 0; i < rows.row_count; i++)
            weights[i] = pairs_per_particle + static_cast<double>(rows.offsets[i + 1] - rows.offsets[i]);
        return weights;
    }

    void balance(const std::vector<double> &weights) {
        const vcn_mpi_bodies given = bodies();
        vcn_mpi_migration migration{};
        migration.payload = particles_.data();
        migration.payload_size = sizeof(Particle);
        migration.rebalances = true;
        migration.weights = weights.empty() ? nullptr : weights.data();
        vcn_mpi_share share;
        require_ok(vcn_mpi_domain_migrate(domain_, &given, &migration, &share, nullptr));
        const auto *arrived = static_cast<const Particle *>(share.payload);
        particles_.assign(arrived, arrived + share.bodies.count);
        sort_by_place(particles_);
        update();
    }

    // Returns this rank's working time.
    double time_step(size_t step, Figures &sums) {
        move_to(particles_, step);
        const vcn_mpi_stats before = vcn_mpi_domain_get_stats(domain_);
        MPI_Barrier(MPI_COMM_WORLD);
        const double clock_start = wall_ms();
        const double work_start = working_ms();
        update();
        require_ok(vcn_mpi_field_sum_doubles(forces_, nullptr));
        const double worked = working_ms() - work_start;
        sums["clock_ms"] += over_ranks(MPI_MAX, wall_ms() - clock_start);
        const vcn_mpi_stats after = vcn_mpi_domain_get_stats(domain_);
        const std::string kind = after.was_rebuilt ? "rebuild" : "steady";
        sums[kind]++;
        sums[kind + "_ms"] += worked;
        sums[kind + "_bytes"] += static_cast<double>(after.sent_bytes - before.sent_bytes);
        sums[kind + "_messages"] += static_cast<double>(after.sent_messages - before.sent_messages);
        return worked;
    }

    Scene scene_;
    int rank_count_;
    std::vector<Particle> particles_;
    vcn_mpi_domain *domain_ = nullptr;
    vcn_mpi_field *forces_ = nullptr;
};

void run(const std::string &name, uint64_t count, size_t step_count) {
    int rank = 0;
    int rank_count = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
    const Scene scene = make_scene(name == "clustered", count);
    Figures figures;
    const size_t last_step = warm_step + step_count;
    uint64_t hash = 0;
    if (name == "plain") {
        hash = play_plainly(scene, warm_step, last_step, figures);
    } else {
        Run ranks(scene, rank, rank_count);
        figures = ranks.play(step_count);
        hash = ranks.hash();
    }
    if (rank != 0)
        return;
    require(hash == play_plainly(scene, last_step, last_step, figures),
            "the last step's pairs differ from those of one neighbour list");
    for (const auto &[figure, value] : figures)
        std::cout << figure << ' ' << value << '\n';
}

} // namespace
} // namespace bench

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    try {
        bench::require(argc == 4, "Usage: bench_ranks SCENE COUNT STEPS");
        bench::run(argv[1], std::stoull(argv[2]), std::stoul(argv[3]));
    } catch (const std::exception &failure) {
        std::cerr << failure.what() << '\n';
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    MPI_Finalize();
    return 0;
}
