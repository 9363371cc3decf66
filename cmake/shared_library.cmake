# The shared library, linked from the objects of the static one so that nothing is compiled twice.
get_target_property(kernel_objects vicinal SOURCES)
list(FILTER kernel_objects INCLUDE REGEX "TARGET_OBJECTS")
add_library(vicinal_shared SHARED $<TARGET_OBJECTS:vicinal> ${kernel_objects})
add_dependencies(vicinal_shared vicinal)
target_include_directories(vicinal_shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
get_target_property(system_libraries vicinal LINK_LIBRARIES)
if(system_libraries)
    target_link_libraries(vicinal_shared PRIVATE ${system_libraries})
endif()
set_target_properties(vicinal_shared PROPERTIES
    OUTPUT_NAME vicinal EXPORT_NAME shared LINKER_LANGUAGE C
    VERSION ${PROJECT_VERSION} SOVERSION ${VICINAL_ABI_VERSION})

if(MSVC)
    # The import library would overwrite the static vicinal.lib.
    set_target_properties(vicinal_shared PROPERTIES ARCHIVE_OUTPUT_NAME vicinal_dll)
endif()

if(WIN32 OR CYGWIN)
    # With `dllexport` in the objects, a program linked with the static library would export the API too.
    file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/vicinal/*.h)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
    set(exports EXPORTS)
    foreach(header ${headers})
        file(READ ${header} text)
        string(REGEX MATCHALL "\nVCN_API[^;(]*\\(" declarations "${text}")
        list(TRANSFORM declarations REPLACE ".*[^a-z0-9_](vcn_[a-z0-9_]+)\\($" "\\1")
        list(APPEND exports ${declarations})
    endforeach()
    list(JOIN exports "\n" exports)
    file(CONFIGURE OUTPUT vicinal.def CONTENT "${exports}\n")
    target_sources(vicinal_shared PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/vicinal.def)
endif()
