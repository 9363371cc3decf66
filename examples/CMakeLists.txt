# Programs that use only the public headers. The one for Bullet is built where Bullet is found.
foreach(example assembly character lennard_jones lockstep map rigid_bodies rts shooter)
    add_executable(${example} ${example}.c)
    target_link_libraries(${example} PRIVATE vicinal $<$<BOOL:${UNIX}>:m>)
    vicinal_compile_options(${example})
endforeach()

if(VICINAL_MPI)
    foreach(example grains lennard_jones)
        add_executable(mpi_${example} mpi/${example}.c)
        target_link_libraries(mpi_${example} PRIVATE vicinal::mpi)
        vicinal_compile_options(mpi_${example})
    endforeach()
endif()

find_package(Bullet MODULE QUIET)
if(NOT BULLET_FOUND)
    message(STATUS "Bullet was not found: its example is left out")
    return()
endif()
enable_language(CXX)

add_library(bullet_example STATIC bullet/falling_bodies.cpp bullet/vicinal_broadphase.cpp)
target_include_directories(bullet_example PUBLIC bullet)
target_include_directories(bullet_example SYSTEM PUBLIC ${BULLET_INCLUDE_DIRS})
target_link_libraries(bullet_example PUBLIC
    vicinal ${BULLET_DYNAMICS_LIBRARY} ${BULLET_COLLISION_LIBRARY} ${BULLET_MATH_LIBRARY})
vicinal_compile_options(bullet_example)

add_executable(bullet_drop bullet/main.cpp)
target_link_libraries(bullet_drop PRIVATE bullet_example)
vicinal_compile_options(bullet_drop)
