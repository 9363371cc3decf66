# The world suite. Jolt's driver is a library of its own, as it needs other compiler flags.
add_executable(bench_world
    floor.cpp frame_cases.cpp hard_cases.cpp main.cpp pair_digest.cpp query_cases.cpp race.cpp scene.cpp
    scenes.cpp small_cases.cpp vicinal_driver.cpp)
target_link_libraries(bench_world PRIVATE bench_common)
set_target_properties(bench_world PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
vicinal_compile_options(bench_world)

if(TARGET bench_jolt)
    add_library(bench_world_jolt STATIC jolt_driver.cpp)
    target_link_libraries(bench_world_jolt PRIVATE bench_common bench_jolt)
    vicinal_compile_options(bench_world_jolt)
    target_sources(bench_world PRIVATE engine_cases.cpp)
    target_link_libraries(bench_world PRIVATE bench_engine bench_world_jolt)
    target_compile_definitions(bench_world PRIVATE BENCH_HAS_JOLT)
else()
    message(STATUS "Jolt was not found: bench_world runs without it, and without the engine scenes")
endif()

if(BULLET_FOUND)
    target_sources(bench_world PRIVATE bullet_driver.cpp)
    target_include_directories(bench_world SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
    target_link_libraries(bench_world PRIVATE ${BULLET_COLLISION_LIBRARY} ${BULLET_MATH_LIBRARY})
    target_compile_definitions(bench_world PRIVATE BENCH_HAS_BULLET)
else()
    message(STATUS "Bullet was not found: bench_world runs without it")
endif()
