# The engine scenes, which Jolt simulates. Their users need none of its headers or flags.
add_library(bench_engine STATIC archive.cpp replay.cpp scenes.cpp shapes.cpp simulation.cpp)
target_link_libraries(bench_engine PUBLIC bench_common PRIVATE bench_jolt)
vicinal_compile_options(bench_engine)

# Recordings are kept under a hash of the files that decide what is in them.
set(scene_sources jolt_shapes.h recording.h scenes.cpp scenes.h shapes.cpp simulation.cpp simulation.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scene_sources})
set(scenes_hash "")
foreach(source ${scene_sources})
    file(SHA1 ${CMAKE_CURRENT_SOURCE_DIR}/${source} source_hash)
    string(SHA1 scenes_hash "${scenes_hash}${source_hash}")
endforeach()
string(SUBSTRING ${scenes_hash} 0 12 scenes_hash)
set_property(SOURCE archive.cpp PROPERTY COMPILE_DEFINITIONS
    BENCH_SCENES_HASH="${scenes_hash}" BENCH_DEFAULT_RECORDINGS="${PROJECT_BINARY_DIR}/recordings")
