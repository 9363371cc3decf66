# The Python package: the extension `vicinal._core` with the library linked in, and the Python code around it.
# Only the target `vicinal_python` builds it, and only the component `python` installs it.
enable_language(CXX)
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind 2.9 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS core/*.cpp)
nanobind_add_module(_core STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
vicinal_compile_options(_core)
target_link_libraries(_core PRIVATE vicinal)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    # Another copy of the library in the process must not take this one's place.
    target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
endif()
nanobind_add_stub(vicinal_python MODULE _core OUTPUT _core.pyi PYTHON_PATH $<TARGET_FILE_DIR:_core> DEPENDS _core)
set_target_properties(_core vicinal_python PROPERTIES EXCLUDE_FROM_ALL ON)

set(only_by_name DESTINATION vicinal COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS _core LIBRARY ${only_by_name})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/_core.pyi ${only_by_name})
install(DIRECTORY vicinal/ ${only_by_name} PATTERN __pycache__ EXCLUDE)
