# The libraries that read models.
find_path(ASSIMP_INCLUDE_DIR assimp/cimport.h REQUIRED)
find_library(ASSIMP_LIBRARY assimp REQUIRED)
target_include_directories(vicinal_tool_parts SYSTEM PRIVATE ${ASSIMP_INCLUDE_DIR})
target_link_libraries(vicinal_tool_parts PUBLIC ${ASSIMP_LIBRARY})
