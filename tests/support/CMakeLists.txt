# What the library's tests share. They may include src/, for the validators.

# The oracle does most of the work of a test and shares nothing between threads, so it runs optimised and
# without the thread sanitizer in every build.
set(oracle collision/gap_oracle.c mesh/points.c mesh/dyadic.c mesh/ray_oracle.c world/model.c world/model_query.c)
list(APPEND oracle collision/sweep_oracle.c)
list(APPEND oracle collision/flat.c)
list(APPEND oracle particles/oracle.c)
set_source_files_properties(${oracle} PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=thread")

add_library(test_support STATIC
    batch_calls.c
    bvh/bvh_variant.c
    bvh/saved.c
    collision/assorted.c
    collision/clash_check.c
    collision/compound_sample.c
    collision/course.c
    collision/manifold_check.c
    collision/placed.c
    collision/scene_layout.c
    collision/scene_model.c
    collision/scene_questions.c
    collision/scene_sample.c
    collision/scene_script.c
    collision/terrain.c
    counting_allocator.c
    index/interval_model.c
    index/kd_model.c
    index/kd_questions.c
    index/kd_validator.c
    index/r_tree_files.c
    index/r_tree_model.c
    index/strict_store.c
    manual_tasks.c
    mesh/random_ray.c
    mesh/ray_trial.c
    mesh/shapes.c
    mesh/variants.c
    particles/system.c
    random.c
    random_order.c
    test.c
    threads.c
    view/culling.c
    view/bsp_scenes.c
    world/actions.c
    world/boxes.c
    world/change.c
    world/compare.c
    world/paths.c
    world/query.c
    world/random_query.c
    world/scene.c
    world/spelled.c
    world/subject.c
    world/trial.c
    ${oracle})
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(test_support PUBLIC
    _POSIX_C_SOURCE=200809L VICINAL_TEST_DATA="${PROJECT_SOURCE_DIR}/tests/data")
target_link_libraries(test_support PUBLIC vicinal cmocka::cmocka m)
if(MINGW)
    target_link_libraries(test_support PUBLIC -static pthread)
endif()
vicinal_compile_options(test_support)

# Makes a program and a test, FOLDER_TOPIC, of each test_TOPIC.c in the calling folder.
function(vicinal_add_tests)
    get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
    file(GLOB sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS test_*.c)
    if(WASI)
        # These are about threads and locks, which it lacks.
        list(REMOVE_ITEM sources test_pool.c test_r_file_sharing.c)
    endif()
    foreach(source ${sources})
        string(REGEX REPLACE "^test_(.*)\\.c$" "${folder}_\\1" name ${source})
        add_executable(test_${name} ${source})
        target_link_libraries(test_${name} PRIVATE test_support)
        vicinal_compile_options(test_${name})
        add_test(NAME ${name} COMMAND test_${name})
    endforeach()
endfunction()
