# The vicinal command, which sees only the library's public headers.
enable_language(CXX)
find_package(ZLIB REQUIRED)
find_package(Iconv REQUIRED)
# libcsv has no pkg-config file, so these are looked for by name.
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_path(MESHOPTIMIZER_INCLUDE_DIR meshoptimizer.h REQUIRED)
find_library(MESHOPTIMIZER_LIBRARY meshoptimizer REQUIRED)
find_path(SPNG_INCLUDE_DIR spng.h REQUIRED)
find_library(SPNG_LIBRARY spng REQUIRED)
find_path(UNISTRING_INCLUDE_DIR unicase.h REQUIRED)
find_library(UNISTRING_LIBRARY unistring REQUIRED)

# All but main, so that the fuzzers can call the readers.
file(GLOB sources CONFIGURE_DEPENDS */*.c */*.cpp)
add_library(vicinal_tool_parts STATIC ${sources})
vicinal_compile_options(vicinal_tool_parts)
target_compile_definitions(vicinal_tool_parts PUBLIC _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
set_source_files_properties(formats/dates.c PROPERTIES COMPILE_DEFINITIONS _DEFAULT_SOURCE) # For timegm.
target_include_directories(vicinal_tool_parts PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(vicinal_tool_parts SYSTEM PRIVATE
    ${CSV_INCLUDE_DIR} ${MESHOPTIMIZER_INCLUDE_DIR} ${SPNG_INCLUDE_DIR} ${UNISTRING_INCLUDE_DIR})
target_link_libraries(vicinal_tool_parts PUBLIC
    vicinal ${CSV_LIBRARY} ${MESHOPTIMIZER_LIBRARY} ${SPNG_LIBRARY} ${UNISTRING_LIBRARY} ZLIB::ZLIB Iconv::Iconv m)
# For programs in folders that do not enable C++.
target_link_libraries(vicinal_tool_parts INTERFACE "$<$<LINK_LANGUAGE:C>:${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES}>")
include(models/libraries.cmake)

add_executable(vicinal_tool main.c)
vicinal_compile_options(vicinal_tool)
set_target_properties(vicinal_tool PROPERTIES OUTPUT_NAME vicinal RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(vicinal_tool PRIVATE vicinal_tool_parts)
