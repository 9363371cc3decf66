# Every block in README.md and docs/ is compiled or run. check_page.sh says how.
set(splitter ${CMAKE_CURRENT_SOURCE_DIR}/split_page.awk)
set(blocks ${CMAKE_CURRENT_BINARY_DIR}/blocks)
set(with_tool sh -c "PATH=\"$0:$PATH\" exec \"$@\"" $<TARGET_FILE_DIR:vicinal_tool>)

file(GLOB pages RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
    ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(page ${pages})
    # Pages are split when CMake runs, as their programs become targets.
    get_filename_component(stem ${page} NAME_WE)
    set(markdown ${PROJECT_SOURCE_DIR}/${page})
    set(list ${blocks}/${stem}/.list)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${markdown} ${splitter})
    if(${markdown} IS_NEWER_THAN ${list} OR ${splitter} IS_NEWER_THAN ${list})
        file(REMOVE_RECURSE ${blocks}/${stem})
        file(MAKE_DIRECTORY ${blocks}/${stem})
        execute_process(COMMAND awk -v folder=${blocks}/${stem} -f ${splitter} ${markdown}
            OUTPUT_FILE ${list} COMMAND_ERROR_IS_FATAL ANY)
    endif()

    file(GLOB programs ${blocks}/${stem}/*.c)
    foreach(source ${programs})
        get_filename_component(name ${source} NAME_WE)
        add_executable(docs_${stem}_${name} ${source})
        target_link_libraries(docs_${stem}_${name} PRIVATE vicinal m)
        vicinal_compile_options(docs_${stem}_${name})
    endforeach()
    add_test(NAME page_${stem} COMMAND ${with_tool}
        ${CMAKE_CURRENT_SOURCE_DIR}/check_page.sh ${PROJECT_SOURCE_DIR} ${page} ${CMAKE_CURRENT_BINARY_DIR})
endforeach()

include_directories(${blocks})
vicinal_add_tests()

add_test(NAME the_page_check_refuses_wrong_blocks
    COMMAND ${with_tool} ${CMAKE_CURRENT_SOURCE_DIR}/test_check_page.sh)

add_executable(filter_fields filter_fields.c)
target_link_libraries(filter_fields PRIVATE vicinal)
vicinal_compile_options(filter_fields)
add_test(NAME the_filter_table_is_what_the_calls_do
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_filter_table.sh $<TARGET_FILE:filter_fields>)
