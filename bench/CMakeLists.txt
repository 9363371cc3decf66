# One program for each suite, bench_<suite>. A peer that is not found is left out; run.sh fetches them all.
enable_language(CXX)

add_library(bench_common STATIC
    common/answers.cpp common/models.cpp common/queries.cpp common/race.cpp common/report.cpp common/suite.cpp)
target_include_directories(bench_common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(bench_common PUBLIC vicinal)
target_compile_definitions(bench_common PRIVATE BENCH_DEFAULT_DATA="${PROJECT_SOURCE_DIR}/build/data")
vicinal_compile_options(bench_common)

# Jolt's own CMake package turns its profiler on in Release builds, which the packaged library was built without.
find_path(JOLT_INCLUDE_DIR Jolt/Jolt.h)
find_library(JOLT_LIBRARY Jolt)
if(JOLT_INCLUDE_DIR AND JOLT_LIBRARY)
    add_library(bench_jolt SHARED IMPORTED)
    set_target_properties(bench_jolt PROPERTIES IMPORTED_LOCATION ${JOLT_LIBRARY})
    target_include_directories(bench_jolt INTERFACE ${JOLT_INCLUDE_DIR})
    target_compile_definitions(bench_jolt INTERFACE
        NDEBUG JPH_SHARED_LIBRARY JPH_CROSS_PLATFORM_DETERMINISTIC JPH_OBJECT_STREAM)
    target_compile_options(bench_jolt INTERFACE -fno-rtti)
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
        target_compile_definitions(bench_jolt INTERFACE
            JPH_USE_AVX2 JPH_USE_AVX JPH_USE_SSE4_1 JPH_USE_SSE4_2 JPH_USE_LZCNT JPH_USE_TZCNT JPH_USE_F16C)
        target_compile_options(bench_jolt INTERFACE -mavx2 -mbmi -mpopcnt -mlzcnt -mf16c)
    endif()
endif()

find_package(Bullet MODULE QUIET)

option(VICINAL_BENCH_FCL "Race FCL if it is found; its drivers are slow to compile" OFF)
if(VICINAL_BENCH_FCL)
    find_package(fcl CONFIG QUIET)
endif()

find_package(embree 4 CONFIG QUIET)
if(embree_FOUND)
    add_library(bench_embree STATIC common/embree.cpp)
    target_link_libraries(bench_embree PUBLIC bench_common embree)
    # conda-forge's Embree needs the C++ library that lies beside it, which is newer than Debian's.
    target_link_directories(bench_embree INTERFACE $<TARGET_FILE_DIR:embree>)
    target_compile_definitions(bench_embree INTERFACE BENCH_HAS_EMBREE)
    vicinal_compile_options(bench_embree)
endif()

if(TARGET bench_jolt)
    add_subdirectory(contacts)
    add_subdirectory(engine)
endif()

add_subdirectory(collision)
add_subdirectory(index)
add_subdirectory(mesh)
add_subdirectory(particles)
add_subdirectory(scale)
add_subdirectory(view)
add_subdirectory(world)
if(VICINAL_MPI)
    add_subdirectory(distributed)
endif()
if(TARGET vicinal_tool)
    add_subdirectory(tool)
endif()
