# The playground's WebAssembly modules. `make web` configures this with cmake/toolchains/wasm32-wasi.cmake.
set(cli ${PROJECT_SOURCE_DIR}/cli)
set(shared_glue glue/mesh_painter.c glue/picture.c glue/support.c)
set(physics_glue glue/level.c glue/physics.c glue/pile.c glue/plan.c glue/plan_painter.c glue/timeline.c)
set(view_glue glue/bodies.c glue/brute_force.c glue/interval_tree.c glue/mesh.c glue/node_list.c glue/particles.c
    glue/points.c glue/r_tree.c glue/solids.c glue/trees.c)
set(solver ${PROJECT_SOURCE_DIR}/examples/solver/solver.c)

function(vicinal_web_options target)
    vicinal_compile_options(${target})
    target_compile_definitions(${target} PRIVATE _XOPEN_SOURCE=700)
    target_include_directories(${target} PRIVATE ${cli} ${PROJECT_SOURCE_DIR}/examples)
    target_link_libraries(${target} PRIVATE vicinal)
endfunction()

if(NOT WASI)
    # For the linter.
    add_library(web_glue OBJECT EXCLUDE_FROM_ALL ${shared_glue} ${physics_glue} ${view_glue} glue/reader.c)
    vicinal_web_options(web_glue)
    return()
endif()

# Only the world is timed, so all but its inner loops gives up some speed for size. Brute force gets its best chance.
get_target_property(untimed_sources vicinal SOURCES)
get_target_property(kernel_sources vicinal_simd128 SOURCES)
list(APPEND untimed_sources ${kernel_sources})
list(FILTER untimed_sources EXCLUDE REGEX "/src/((bvh|world)/kernels|world/hash)/")
set_source_files_properties(${untimed_sources} TARGET_DIRECTORY vicinal PROPERTIES COMPILE_OPTIONS -Oz)
set_source_files_properties(glue/brute_force.c glue/mesh_painter.c glue/picture.c ${cli}/render/canvas.c
    ${cli}/render/raster.c ${solver} PROPERTIES COMPILE_OPTIONS -O2)
# The glue has a `check` of its own, which shows its message on the page.
set_source_files_properties(${solver} PROPERTIES COMPILE_DEFINITIONS check=check_in_solver)

# clang then runs binaryen's wasm-opt, which reads a section that --strip-all would remove.
function(vicinal_add_module name)
    add_executable(${name} ${ARGN})
    vicinal_web_options(${name})
    set_target_properties(${name} PROPERTIES SUFFIX .wasm)
    target_link_options(${name} PRIVATE -mexec-model=reactor LINKER:--gc-sections,--strip-debug,--compress-relocations)
endfunction()

# The views that collide shapes have a module of their own, so the first picture need not wait for all the others.
set(rasteriser ${cli}/render/canvas.c ${cli}/render/raster.c ${cli}/render/texture.c)
vicinal_add_module(physics ${physics_glue} ${shared_glue} ${solver} ${rasteriser})
vicinal_add_module(playground ${view_glue} ${shared_glue} ${rasteriser})

vicinal_add_module(reader glue/reader.c ${cli}/bodies/float_space.c ${cli}/formats/name_set.c ${cli}/formats/numbers.c
    ${cli}/models/bounds.c ${cli}/models/placement.c
    ${cli}/models/mesh_draft.c ${cli}/models/model.c ${cli}/models/obj.c ${cli}/models/scanner.c ${cli}/models/stl.c
    ${cli}/shell/memory.c ${cli}/shell/messages.c ${cli}/shell/progress.c)

# Every public function and nothing else, to measure the library's size.
file(CONFIGURE OUTPUT empty.c CONTENT "typedef int empty;\n")
vicinal_add_module(whole_library ${CMAKE_CURRENT_BINARY_DIR}/empty.c)
target_link_options(whole_library PRIVATE
    "LINKER:--export-dynamic,--whole-archive,$<TARGET_FILE:vicinal>,--no-whole-archive")
