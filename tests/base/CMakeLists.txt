# The tests of src/base.
vicinal_add_tests()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    foreach(name cpu_quota pool_refusals)
        add_executable(test_base_${name} ${name}.c)
        target_link_libraries(test_base_${name} PRIVATE test_support)
        vicinal_compile_options(test_base_${name})
        add_test(NAME base_${name} COMMAND test_base_${name})
    endforeach()
    # Only the linkers of Linux can put a test between the library and malloc.
    target_link_options(test_base_pool_refusals PRIVATE LINKER:--wrap=malloc,--wrap=pthread_create)
endif()
