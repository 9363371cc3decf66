// The example's liquid against LAMMPS, and against the conservation of energy.
#include "support/test.h"

int lennard_jones_main(int argc, char **argv);
#define main lennard_jones_main
#include "../../examples/lennard_jones.c" // NOLINT(bugprone-suspicious-include): the example itself is tested.
#undef main

typedef struct energies {
    int step;
    double potential, kinetic; // For each atom.
} energies;

static void compare_with(size_t cells, const energies expected[3]) {
    liquid self = create_liquid(cells);
    double count = (double)self.count;
    for (int i = 0, done = 0; i < 3; i++) {
        for (; done < expected[i].step; done++)
            step(&self);
        require(fabs(self.potential_energy / count - expected[i].potential) < 1e-10);
        require(fabs(kinetic_energy(&self) / count - expected[i].kinetic) < 1e-10);
    }
    destroy_liquid(&self);
}

// The figures are from runs of LAMMPS (22 Jul 2025) on a data file with the example's positions and
// velocities:
//
//     mass 1 1; pair_style lj/cut 2.5; pair_coeff 1 1 1 1; pair_modify shift yes
//     neigh_modify every 1 delay 0 check yes; fix 1 all nve; thermo_style custom step pe ke; run 100
TEST(the_energies_equal_those_of_lammps) {
    compare_with(5, (energies[]){{0, -6.33281199258001, 2.15568},
                                 {1, -6.32911116773368, 2.15196278072501},
                                 {100, -5.34877870753915, 1.171767686389}});
}

TEST(they_do_so_too_in_a_box_smaller_than_the_cutoff) {
    compare_with(1, (energies[]){{0, -6.33281199258096, 1.62},
                                 {1, -6.32822762039695, 1.61539334874965},
                                 {100, -6.0060384204795, 1.29345167021348}});
}

TEST(energy_is_conserved_while_the_list_is_kept_for_most_steps) {
    enum { STEP_COUNT = 500 };
    liquid self = create_liquid(4);
    double kinetic = kinetic_energy(&self), total = self.potential_energy + kinetic;
    for (int i = 0; i < STEP_COUNT; i++) {
        step(&self);
        require(fabs(self.potential_energy + kinetic_energy(&self) - total) < 1e-3 * fabs(total));
    }
    require(kinetic_energy(&self) < 0.7 * kinetic);
    require(self.rebuild_count > 10 && self.rebuild_count < STEP_COUNT / 4);
    destroy_liquid(&self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_energies_equal_those_of_lammps),
        cmocka_unit_test(they_do_so_too_in_a_box_smaller_than_the_cutoff),
        cmocka_unit_test(energy_is_conserved_while_the_list_is_kept_for_most_steps),
    };
    return RUN_TESTS(tests);
}
