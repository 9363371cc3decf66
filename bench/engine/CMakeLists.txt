# The engine scenes, which Jolt simulates. Their users need none of its headers or flags.
add_library(bench_engine STATIC scenes.cpp shapes.cpp simulation.cpp)
target_link_libraries(bench_engine PUBLIC bench_common PRIVATE bench_jolt)
vicinal_compile_options(bench_engine)
