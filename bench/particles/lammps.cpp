// Writes a data file and a script in which every step moves the particles a little and rebuilds the list.
//
// The time is the log's "Neigh", which leaves out wrapping the particles and making their ghosts. It is
// scaled by the share of the processor that LAMMPS got, as the other contenders have their processor time.
#include "particles/lammps.h"

#include "common/scratch_folder.h"

#include <cmath>
#include <fstream>
#include <iomanip>
#include <sstream>

namespace bench {
namespace {

// Each timed run has at least so many particles times steps, so that the system's clock can resolve it.
constexpr size_t least_particle_steps = 200000;

// One thread, and no network for a build that starts MPI.
constexpr const char *environment = "OMP_NUM_THREADS=1 OMPI_MCA_btl=self OMPI_MCA_pml=ob1 "
                                    "OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_oob_tcp_if_include=lo";

void write_data(const std::string &path, const System &system) {
    std::ofstream file(path);
    const std::array<Triple, 3> &cell = system.cell;
    file << std::setprecision(17) << "Particles\n\n" << system.positions.size() << " atoms\n1 atom types\n";
    file << "0 " << cell[0][0] << " xlo xhi\n0 " << cell[1][1] << " ylo yhi\n0 " << cell[2][2]
         << " zlo zhi\n";
    if (cell[1][0] != 0 || cell[2][0] != 0 || cell[2][1] != 0)
        file << cell[1][0] << ' ' << cell[2][0] << ' ' << cell[2][1] << " xy xz yz\n";
    file << "\nAtoms\n\n";
    for (size_t i = 0; i < system.positions.size(); i++) {
        file << i + 1 << " 1 ";
        if (!system.radii.empty())
            file << 2 * system.radii[i] << " 1 ";
        file << system.positions[i][0] << ' ' << system.positions[i][1] << ' ' << system.positions[i][2]
             << '\n';
    }
    require(file.flush().good(), "cannot write " + path);
}

/// With more than one class of sizes, each gets its own bins.
std::string describe_grains(const System &system, int class_count) {
    std::ostringstream script;
    script << "pair_style gran/hooke 1e-9 NULL 0 NULL 0 0\npair_coeff * *\ncomm_modify vel yes\n"
           << "neighbor " << system.cutoff << (class_count > 1 ? " multi\n" : " bin\n");
    if (class_count == 1)
        return script.str();
    const double largest_radius = (system.reach() - system.cutoff) / 2;
    script << "comm_modify mode multi reduce/multi\nneigh_modify collection/interval " << class_count;
    for (int i = 1; i <= class_count; i++)
        script << ' ' << 2.0001 * std::pow(largest_radius, 1.0 * i / class_count);
    return script.str() + "\n";
}

void write_script(const std::string &path, const System &system, int class_count, size_t step_count,
                  size_t repeat_count) {
    std::ofstream script(path);
    const bool has_grains = !system.radii.empty();
    script << "atom_style " << (has_grains ? "sphere" : "atomic") << "\nread_data particles.data\n";
    if (has_grains)
        script << describe_grains(system, class_count);
    else
        script << "mass 1 1\npair_style zero " << system.cutoff << "\npair_coeff * *\nneighbor 0 bin\n";
    script << "neigh_modify every 1 delay 0 check no\nvelocity all create 1 1 loop local\nfix 1 all nve\n"
           << "timer full\nrun 0\n";
    for (size_t i = 0; i < repeat_count; i++)
        script << "run " << step_count << " pre no\n";
    require(script.flush().good(), "cannot write " + path);
}

LammpsResult read_log(const std::string &path, size_t step_count) {
    LammpsResult result;
    std::ifstream log(path);
    size_t run_count = 0;
    for (std::string line; std::getline(log, line);) {
        std::replace(line.begin(), line.end(), '|', ' ');
        std::istringstream words(line);
        std::string first, skipped;
        words >> first;
        double seconds = 0, processor_percent = 0;
        if (first == "LAMMPS" && result.name.empty() && words >> skipped >> skipped >> first)
            result.name = "LAMMPS " + first.substr(0, 4);
        else if (first == "Neigh" && run_count++ > 0 &&
                 words >> seconds >> skipped >> skipped >> skipped >> processor_percent)
            result.builds.add(10 * seconds * std::min(processor_percent, 100.0) /
                              static_cast<double>(step_count));
        else if (run_count == 1 && line.rfind("Total # of neighbors = ", 0) == 0)
            result.pair_count = static_cast<size_t>(std::stod(line.substr(line.find('=') + 1)));
    }
    return result;
}

std::string last_words(const std::string &path) {
    std::ifstream file(path);
    std::string found;
    for (std::string line; found.rfind("ERROR", 0) != 0 && std::getline(file, line);)
        found = line;
    return found;
}

} // namespace

std::vector<LammpsResult> run_lammps(const std::vector<std::string> &programs, const System &system,
                                     size_t repeat_count) {
    std::vector<LammpsResult> results;
    if (programs.empty())
        return results;
    const ScratchFolder folder;
    write_data(folder.file("particles.data"), system);
    const size_t step_count = (least_particle_steps - 1) / system.positions.size() + 1;
    for (int class_count = 1; class_count <= (system.radii.empty() ? 1 : 4); class_count++) {
        write_script(folder.file("script"), system, class_count, step_count, repeat_count);
        for (const std::string &program : programs) {
            const std::string command = "cd '" + folder.file("") + "' && " + environment + " '" + program +
                                        "' -in script -log none -nocite >log 2>&1 </dev/null";
            const bool has_run = std::system(command.c_str()) == 0;
            LammpsResult result = read_log(folder.file("log"), step_count);
            require(has_run && result.builds.count() == repeat_count,
                    program + " failed: " + last_words(folder.file("log")));
            if (!system.radii.empty())
                result.name += class_count > 1 ? " multi-" + std::to_string(class_count) : " bin";
            results.push_back(result);
        }
    }
    return results;
}

} // namespace bench
