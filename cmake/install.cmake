# What `cmake --install` puts where. Every path in the installed files is relative, so the tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(libraries vicinal)
if(TARGET vicinal_shared)
    list(APPEND libraries vicinal_shared)
endif()
install(TARGETS ${libraries} EXPORT vicinal INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/vicinal TYPE INCLUDE)

get_target_property(system_libraries vicinal LINK_LIBRARIES)
if(Threads::Threads IN_LIST system_libraries)
    set(uses_pthreads 1)
else()
    set(uses_pthreads 0)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/vicinal)
install(EXPORT vicinal NAMESPACE vicinal:: FILE vicinal-targets.cmake DESTINATION ${package_folder})
configure_file(cmake/vicinal-config.cmake.in vicinal-config.cmake @ONLY)
write_basic_package_version_file(vicinal-config-version.cmake
    VERSION ${PROJECT_VERSION} COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/vicinal-config.cmake ${PROJECT_BINARY_DIR}/vicinal-config-version.cmake
    DESTINATION ${package_folder})

file(RELATIVE_PATH pc_to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(pc_libraries "")
set(pc_private_libraries "")
if(uses_pthreads AND TARGET vicinal_shared)
    set(pc_private_libraries "-lm -pthread")
elseif(uses_pthreads)
    set(pc_libraries "-lm -pthread")
endif()
configure_file(cmake/vicinal.pc.in vicinal.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/vicinal.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(VICINAL_MPI)
    install(TARGETS vicinal_mpi EXPORT vicinal-mpi)
    install(DIRECTORY mpi/include/vicinal TYPE INCLUDE)
    install(EXPORT vicinal-mpi NAMESPACE vicinal:: FILE vicinal-mpi-targets.cmake DESTINATION ${package_folder})
    install(FILES cmake/find_mpi.cmake DESTINATION ${package_folder})
    list(TRANSFORM MPI_C_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE pc_mpi_flags)
    list(JOIN pc_mpi_flags " " pc_mpi_flags)
    list(JOIN MPI_C_LIBRARIES " " pc_mpi_libraries)
    configure_file(cmake/vicinal-mpi.pc.in vicinal-mpi.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/vicinal-mpi.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()

if(VICINAL_TOOL)
    install(TARGETS vicinal_tool)
    install(FILES CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/vicinal)
    install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/vicinal PATTERN site EXCLUDE)
endif()

# Writing the manual page runs the tool, which a build should not depend on and a cross build cannot do.
if(VICINAL_TOOL AND NOT CMAKE_CROSSCOMPILING)
    set(manual ${PROJECT_BINARY_DIR}/vicinal.1)
    install(CODE "
        string(TIMESTAMP today %Y-%m-%d UTC)
        file(REMOVE [[${manual}]]) # An earlier install may have left it as root's.
        execute_process(COMMAND [[${PROJECT_SOURCE_DIR}/scripts/write-manual.sh]] [[$<TARGET_FILE:vicinal_tool>]] \${today}
            OUTPUT_FILE [[${manual}]] COMMAND_ERROR_IS_FATAL ANY)")
    install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()
