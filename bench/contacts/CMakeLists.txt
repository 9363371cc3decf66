# The contacts suite. Jolt's driver is a library of its own, as it needs other compiler flags.
add_library(bench_contacts_jolt STATIC jolt_driver.cpp)
target_link_libraries(bench_contacts_jolt PRIVATE bench_common bench_jolt)
vicinal_compile_options(bench_contacts_jolt)

add_executable(bench_contacts compound_cases.cpp depths.cpp frame_cases.cpp main.cpp pair_cases.cpp shape_set.cpp vicinal_driver.cpp)
target_sources(bench_contacts PRIVATE heightfield_cases.cpp)
target_link_libraries(bench_contacts PRIVATE bench_engine bench_contacts_jolt)
set_target_properties(bench_contacts PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
vicinal_compile_options(bench_contacts)

target_sources(bench_contacts_jolt PRIVATE jolt_character.cpp)
target_sources(bench_contacts PRIVATE character_case.cpp doom_level.cpp)

find_package(box2d CONFIG QUIET)
if(box2d_FOUND)
    target_sources(bench_contacts PRIVATE planar_case.cpp)
    set_source_files_properties(planar_case.cpp PROPERTIES COMPILE_OPTIONS -fno-access-control)
    target_link_libraries(bench_contacts PRIVATE box2d::box2d)
    target_compile_definitions(bench_contacts PRIVATE BENCH_HAS_BOX2D)
endif()
