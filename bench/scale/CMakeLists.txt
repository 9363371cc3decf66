# The scale suite. It has no peers, and takes its workloads from the other suites.
add_executable(bench_scale
    collision_cases.cpp growth.cpp index_cases.cpp main.cpp mesh_cases.cpp pipeline_cases.cpp torus.cpp view_cases.cpp
    world_cases.cpp
    ../collision/placing.cpp ../index/workloads.cpp ../world/scene.cpp ../world/scenes.cpp)
target_link_libraries(bench_scale PRIVATE bench_common)
set_target_properties(bench_scale PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
vicinal_compile_options(bench_scale)
