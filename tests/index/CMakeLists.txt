# The tests of the kd-tree, the interval tree and the R-tree.
vicinal_add_tests()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING)
    add_executable(test_index_r_file_owner r_file_owner.c)
    # With the locks that the BSDs get, in place of the library's own file system.
    add_executable(test_index_r_file_sharing_by_flock
        test_r_file_sharing.c ${PROJECT_SOURCE_DIR}/src/base/system/file_posix.c)
    target_compile_definitions(test_index_r_file_sharing_by_flock PRIVATE VCNI_WHOLE_FILE_LOCKS)
    foreach(name index_r_file_owner index_r_file_sharing_by_flock)
        target_link_libraries(test_${name} PRIVATE test_support)
        vicinal_compile_options(test_${name})
        add_test(NAME ${name} COMMAND test_${name})
    endforeach()
endif()
