# vicinal::mpi, which uses only the public headers of the core. It is static, as it fits one MPI's ABI only.
find_path(VICINAL_ZOLTAN_INCLUDE_DIR zoltan.h PATH_SUFFIXES trilinos)
if(NOT TARGET vicinal::mpi_engines OR NOT VICINAL_ZOLTAN_INCLUDE_DIR)
    message(FATAL_ERROR "VICINAL_MPI needs MPI and Zoltan: on Debian, libopenmpi-dev and libtrilinos-zoltan-dev.")
endif()

file(GLOB sources CONFIGURE_DEPENDS src/*.c)
add_library(vicinal_mpi STATIC ${sources})
add_library(vicinal::mpi ALIAS vicinal_mpi)
vicinal_compile_options(vicinal_mpi)
target_include_directories(vicinal_mpi PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_include_directories(vicinal_mpi SYSTEM PRIVATE ${VICINAL_ZOLTAN_INCLUDE_DIR})
target_link_libraries(vicinal_mpi PUBLIC
    $<BUILD_INTERFACE:vicinal::vicinal> $<INSTALL_INTERFACE:vicinal::vicinal> vicinal::mpi_engines)
set_target_properties(vicinal_mpi PROPERTIES C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} EXPORT_NAME mpi)
