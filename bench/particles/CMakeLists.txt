# The particles suite. Its peer LAMMPS is a program, which --lammps names.
add_executable(bench_particles cell_list.cpp lammps.cpp main.cpp systems.cpp)
target_link_libraries(bench_particles PRIVATE bench_common)
set_target_properties(bench_particles PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
vicinal_compile_options(bench_particles)
