# The distributed suite. Its program starts bench_ranks on each number of ranks.
add_executable(bench_ranks ranks.cpp waiting.cpp)
target_link_libraries(bench_ranks PRIVATE bench_common vicinal::mpi)
vicinal_compile_options(bench_ranks)

add_executable(bench_distributed main.cpp)
target_link_libraries(bench_distributed PRIVATE bench_common)
target_compile_definitions(bench_distributed PRIVATE
    BENCH_LAUNCHER="${PROJECT_SOURCE_DIR}/scripts/run-ranks.sh" BENCH_RANKS="$<TARGET_FILE:bench_ranks>")
add_dependencies(bench_distributed bench_ranks)
set_target_properties(bench_distributed PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
vicinal_compile_options(bench_distributed)
