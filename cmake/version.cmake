# Sets PROJECT_VERSION and its three parts from the macros in base.h.
set(version_header ${PROJECT_SOURCE_DIR}/include/vicinal/base.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${version_header})
foreach(part MAJOR MINOR PATCH)
    file(STRINGS ${version_header} definition REGEX "^#define VCN_VERSION_${part} ")
    string(REGEX MATCH "[0-9]+" PROJECT_VERSION_${part} "${definition}")
endforeach()
set(PROJECT_VERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}.${PROJECT_VERSION_PATCH})

# The soname's number. It rises only when a program that was built against an earlier release would no longer run.
set(VICINAL_ABI_VERSION 1)
