# The libraries that read models, each by a header and its name.
foreach(library assimp:assimp/cimport.h b64:b64/cdecode.h draco:draco/compression/decode.h expat:expat.h
        jansson:jansson.h zip:zip.h)
    string(REGEX MATCH "(.*):(.*)" library ${library})
    set(name ${CMAKE_MATCH_1})
    string(TOUPPER ${name} prefix)
    find_path(${prefix}_INCLUDE_DIR ${CMAKE_MATCH_2} REQUIRED)
    find_library(${prefix}_LIBRARY ${name} REQUIRED)
    target_include_directories(vicinal_tool_parts SYSTEM PRIVATE ${${prefix}_INCLUDE_DIR})
    target_link_libraries(vicinal_tool_parts PUBLIC ${${prefix}_LIBRARY})
endforeach()

target_sources(vicinal_tool_parts PRIVATE ${CMAKE_CURRENT_LIST_DIR}/draco.cpp)
