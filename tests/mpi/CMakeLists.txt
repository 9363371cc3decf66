# The tests of vicinal::mpi, which `make test-mpi` builds as mpi_tests and runs. Their names start with mpi_.
set(run_ranks ${PROJECT_SOURCE_DIR}/scripts/run-ranks.sh)

add_library(mpi_test_support STATIC ranks.c scene.c trial.c)
target_link_libraries(mpi_test_support PUBLIC vicinal::mpi test_support)
vicinal_compile_options(mpi_test_support)

add_custom_target(mpi_tests DEPENDS vicinal_shared)
foreach(topic checkpoints faults scenes traffic)
    add_executable(test_mpi_${topic} test_${topic}.c)
    target_link_libraries(test_mpi_${topic} PRIVATE mpi_test_support)
    vicinal_compile_options(test_mpi_${topic})
    add_dependencies(mpi_tests test_mpi_${topic})
    foreach(ranks 1 2 3 8)
        add_test(NAME mpi_${topic}_on_${ranks} COMMAND ${run_ranks} ${ranks} $<TARGET_FILE:test_mpi_${topic}>)
        set_tests_properties(mpi_${topic}_on_${ranks} PROPERTIES PROCESSORS ${ranks} TIMEOUT 600)
    endforeach()
endforeach()

# Here messages are cut into pieces at 1,000 bytes instead of a gigabyte.
target_sources(test_mpi_scenes PRIVATE ${PROJECT_SOURCE_DIR}/mpi/src/route.c)
target_compile_definitions(test_mpi_scenes PRIVATE VCNI_MPI_PIECE_SIZE=1000)

if(VICINAL_EXAMPLES)
    add_dependencies(mpi_tests lennard_jones mpi_grains mpi_lennard_jones)
    add_test(NAME mpi_examples COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_examples.sh ${PROJECT_BINARY_DIR}/examples)
endif()
add_test(NAME mpi_installed COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_installed.sh ${PROJECT_BINARY_DIR})
