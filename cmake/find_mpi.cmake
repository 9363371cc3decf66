# Finds what vicinal::mpi links, for its build and for the installed package. With both MPI and Zoltan, it
# defines vicinal::mpi_engines.
get_property(vicinal_languages GLOBAL PROPERTY ENABLED_LANGUAGES)
if(C IN_LIST vicinal_languages)
    set(vicinal_mpi_language C)
else()
    set(vicinal_mpi_language CXX)
endif()
find_package(MPI QUIET COMPONENTS ${vicinal_mpi_language})

# Zoltan's own package is not used: Debian's names libraries that it does not depend on.
find_library(VICINAL_ZOLTAN_LIBRARY NAMES trilinos_zoltan zoltan)

if(MPI_FOUND AND VICINAL_ZOLTAN_LIBRARY AND NOT TARGET vicinal::mpi_engines)
    add_library(vicinal::mpi_engines INTERFACE IMPORTED)
    target_link_libraries(vicinal::mpi_engines INTERFACE ${VICINAL_ZOLTAN_LIBRARY} MPI::MPI_${vicinal_mpi_language} m)
    # Otherwise C++ programs would have to link the bindings that MPI 3 dropped.
    target_compile_definitions(vicinal::mpi_engines INTERFACE
        "$<$<COMPILE_LANGUAGE:CXX>:OMPI_SKIP_MPICXX;MPICH_SKIP_MPICXX>")
endif()
