# The seeded run, whose hashes are the same on every platform.
file(GLOB sources CONFIGURE_DEPENDS seeded/*.c)
add_executable(seeded_run ${sources})
target_link_libraries(seeded_run PRIVATE test_support)
vicinal_compile_options(seeded_run)

# Runs it with the files in the folder `saved`, and compares what it prints with the committed hashes.
function(add_seeded_test name mode saved)
    add_test(NAME ${name} COMMAND ${CMAKE_COMMAND}
        "-DCOMMAND=${CMAKE_CROSSCOMPILING_EMULATOR};$<TARGET_FILE:seeded_run>;${mode};${saved}"
        -DEXPECTED=${PROJECT_SOURCE_DIR}/tests/data/seeded-run.txt -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/compare_output.cmake)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT VICINAL_TEST_FLOATS=default)
endfunction()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND (VICINAL_IS_X86_64 OR VICINAL_IS_ARM64))
    add_subdirectory(hostile)
endif()

file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/saved)
if(NOT DEFINED VICINAL_OTHER_PLATFORMS)
    add_seeded_test(seeded_run_gives_the_committed_hashes save saved)
    return()
endif()

# For scripts/test-ports.sh, which copies the files of the other platforms here.
add_seeded_test(seeded_run_gives_the_committed_hashes_in_every_pass all saved)
foreach(platform ${VICINAL_OTHER_PLATFORMS})
    add_seeded_test(seeded_run_loads_the_files_of_${platform} load from-${platform})
endforeach()
