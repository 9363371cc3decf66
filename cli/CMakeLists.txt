# The vicinal command, which sees only the library's public headers.
find_package(ZLIB REQUIRED)
find_package(Iconv REQUIRED)
# libcsv has no pkg-config file, so these are looked for by name.
find_path(ASSIMP_INCLUDE_DIR assimp/cimport.h REQUIRED)
find_library(ASSIMP_LIBRARY assimp REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_path(MESHOPTIMIZER_INCLUDE_DIR meshoptimizer.h REQUIRED)
find_library(MESHOPTIMIZER_LIBRARY meshoptimizer REQUIRED)
find_path(SPNG_INCLUDE_DIR spng.h REQUIRED)
find_library(SPNG_LIBRARY spng REQUIRED)

# All but main, so that the fuzzers can call the readers.
add_library(vicinal_tool_parts STATIC
    bodies/body.c
    bodies/brute_force.c
    bodies/exact_sum.c
    bodies/exact_world.c
    bodies/float_space.c
    bodies/orbits.c
    clash/assembly.c
    clash/part_names.c
    clash/search.c
    clash/verdict.c
    commands/clash.c
    commands/closest.c
    commands/demo.c
    commands/info.c
    commands/model_queries.c
    commands/nearest.c
    commands/overlap.c
    commands/pairs.c
    commands/range.c
    commands/raycast.c
    commands/render.c
    commands/rtree.c
    commands/rtree_change.c
    commands/rtree_query.c
    commands/solid.c
    commands/sweep.c
    commands/visible.c
    formats/bed.c
    formats/body_table.c
    formats/byte_input.c
    formats/column_names.c
    formats/csv_row.c
    formats/dates.c
    formats/kept_rows.c
    formats/layer_cells.c
    formats/name_set.c
    formats/numbers.c
    formats/output_file.c
    formats/png.c
    formats/portal_table.c
    formats/results.c
    formats/row_list.c
    formats/shape_columns.c
    formats/table.c
    formats/table_header.c
    formats/text_input.c
    formats/totals.c
    models/assimp_process.c
    models/assimp_scene.c
    models/bounds.c
    models/format.c
    models/load.c
    models/mesh_draft.c
    models/model.c
    models/obj.c
    models/obj_writer.c
    models/off.c
    models/placement.c
    models/ply.c
    models/ply_header.c
    models/scanner.c
    models/stl.c
    models/xyz.c
    render/canvas.c
    render/culling.c
    render/detail.c
    render/parts_picture.c
    render/picture.c
    render/raster.c
    render/scene_picture.c
    render/shape_painter.c
    render/shot.c
    render/stage.c
    render/stage_painter.c
    render/texture.c
    search/conditions.c
    search/date_column.c
    search/genome.c
    search/lookup.c
    search/point_file.c
    search/rect_table.c
    search/row_points.c
    search/typed_columns.c
    shell/camera_options.c
    shell/memory.c
    shell/menu.c
    shell/messages.c
    shell/options.c
    shell/progress.c
    shell/same_file.c
    shell/spelling.c
    surface/float_mesh.c
    surface/measures.c
    surface/moves.c
    surface/placed_model.c
    surface/points.c
    surface/rays.c
    surface/surface.c
    surface/triangle.c)
vicinal_compile_options(vicinal_tool_parts)
target_compile_definitions(vicinal_tool_parts PUBLIC _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
target_include_directories(vicinal_tool_parts PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(vicinal_tool_parts SYSTEM PRIVATE
    ${ASSIMP_INCLUDE_DIR} ${CSV_INCLUDE_DIR} ${MESHOPTIMIZER_INCLUDE_DIR} ${SPNG_INCLUDE_DIR})
target_link_libraries(vicinal_tool_parts PUBLIC
    vicinal ${ASSIMP_LIBRARY} ${CSV_LIBRARY} ${MESHOPTIMIZER_LIBRARY} ${SPNG_LIBRARY} ZLIB::ZLIB Iconv::Iconv m)

add_executable(vicinal_tool main.c)
vicinal_compile_options(vicinal_tool)
set_target_properties(vicinal_tool PROPERTIES OUTPUT_NAME vicinal RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(vicinal_tool PRIVATE vicinal_tool_parts)
