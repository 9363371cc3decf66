# Tests that run the real command through a shell, each in a folder of its own.
add_library(cli_harness STATIC harness.c model_files.c picture_files.c)
vicinal_compile_options(cli_harness)
target_compile_definitions(cli_harness
    PUBLIC _XOPEN_SOURCE=700
    PRIVATE TOOL_FOLDER="$<TARGET_FILE_DIR:vicinal_tool>" SAMPLE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/models")
target_include_directories(cli_harness SYSTEM PRIVATE ${SPNG_INCLUDE_DIR} ${ZIP_INCLUDE_DIR})
target_link_libraries(cli_harness PUBLIC cmocka::cmocka m PRIVATE ${SPNG_LIBRARY} ${ZIP_LIBRARY})
add_dependencies(cli_harness vicinal_tool)

file(GLOB test_sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS test_*.c)
foreach(source ${test_sources})
    string(REGEX REPLACE "^test_|\\.c$" "" topic ${source})
    add_executable(test_cli_${topic} test_${topic}.c)
    vicinal_compile_options(test_cli_${topic})
    target_link_libraries(test_cli_${topic} PRIVATE cli_harness)
    add_test(NAME cli_${topic} COMMAND test_cli_${topic})
endforeach()

# The peer of `make test-data`, which alone builds it.
enable_language(CXX)
find_package(fcl QUIET)
if(fcl_FOUND)
    add_executable(fcl_gaps EXCLUDE_FROM_ALL real_data/fcl_gaps.cpp)
    vicinal_compile_options(fcl_gaps)
    target_include_directories(fcl_gaps SYSTEM PRIVATE ${ASSIMP_INCLUDE_DIR})
    target_link_libraries(fcl_gaps PRIVATE fcl ${ASSIMP_LIBRARY})
endif()
