// glTF as its specification has it.
#include "model_files.h"

#include <string.h>

// One buffer, in.bin, which is all of buffer view 0.
static void write_gltf(const char *nodes, const char *mesh, const char *accessors, const char *more,
                       const void *bytes, size_t size) {
    FILE *file = create_file("in.bin");
    fwrite(bytes, 1, size, file);
    fclose(file);
    file = create_file("in.gltf");
    fprintf(file,
            "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],\"nodes\":[%s],\"meshes\":[{"
            "\"name\":\"m\",%s}],\"accessors\":[%s],"
            "\"bufferViews\":[{\"buffer\":0,\"byteLength\":%zu}],\"buffers\":[{\"uri\":\"in.bin\","
            "\"byteLength\":%zu}]%s}",
            nodes, mesh, accessors, size, size, more);
    fclose(file);
}

#define ACCESSOR(type, count, offset, component)                                                             \
    "{\"bufferView\":0,\"type\":\"" #type "\",\"count\":" #count ",\"byteOffset\":" #offset                  \
    ",\"componentType\":" #component "}"
#define PLAIN_MESH "\"primitives\":[{\"attributes\":{\"POSITION\":0}}]"
#define NODE "{\"mesh\":0}"

static void quantised_instanced_skinned_and_morphed_cubes_have_their_sizes(void **state) {
    (void)state;
    copy_sample_models();
    expect_output("vicinal info quantized.gltf", CUBE_INFO);
    expect_output("vicinal info skinned.gltf", CUBE_INFO);
    expect_output("vicinal info space.gltf", CUBE_INFO);
    expect_parts("morphed.gltf", "cube,12,2,0,0,0,1,1,2\n");
    expect_parts("instanced.gltf",
                 "cube,12,1,10,0,0,11,1,1\ncube,12,1,10.5,0,0,11.5,1,1\ncube,12,1,20,0,0,21,1,1\n");
}

// gltfpack -cc and draco_encoder made these of the unit cube. gltfpack's scale is a little short.
static void meshopt_and_draco_are_unpacked(void **state) {
    (void)state;
    copy_sample_models();
    expect_output("vicinal info draco.gltf", CUBE_INFO);
    expect_output("vicinal info - <meshopt.glb | tail -n 1 | cut -d, -f1-4,7-10",
                  "1,8,12,true,0,0,0,0.9999999956144999\n");
    expect_failure("sed 's/base64,RFJB/base64,AAAA/' draco.gltf | vicinal info -", 1,
                   "KHR_draco_mesh_compression data of a primitive is damaged");
    expect_failure("LC_ALL=C sed 's/ATTRIBUTES/ATTRIBUTEZ/g' meshopt.glb | vicinal info -", 1,
                   "EXT_meshopt_compression data");
    expect_failure("head -c -8 meshopt.glb | vicinal info -", 1, "cut short");
}

static void every_component_type_is_read_plain_and_normalized(void **state) {
    (void)state;
    static const struct {
        int code, size;
        bool is_normalized;
        const char *row;
    } TYPES[] = {{5120, 1, false, "m,1,,-128,0,0,0,127,0\n"},
                 {5120, 1, true, "m,1,,-1,0,0,0,1,0\n"},
                 {5121, 1, false, "m,1,,0,0,0,255,255,0\n"},
                 {5121, 1, true, "m,1,,0,0,0,1,1,0\n"},
                 {5122, 2, false, "m,1,,-32768,0,0,0,32767,0\n"},
                 {5122, 2, true, "m,1,,-1,0,0,0,1,0\n"},
                 {5123, 2, false, "m,1,,0,0,0,65535,65535,0\n"},
                 {5123, 2, true, "m,1,,0,0,0,1,1,0\n"},
                 {5125, 4, false, "m,1,,0,0,0,4294967295,4294967295,0\n"}};
    for (size_t i = 0; i < sizeof TYPES / sizeof *TYPES; i++) {
        // With a stride of 12, the second vertex has the least x, or the greatest, and the third the greatest
        // y.
        unsigned char bytes[36] = {0};
        size_t size = (size_t)TYPES[i].size;
        bool is_signed = TYPES[i].code % 2 == 0;
        memset(bytes + 12, is_signed ? 0 : 255, size);
        memset(bytes + 24 + size, 255, size);
        bytes[12 + size - 1] = is_signed ? 128 : 255;
        bytes[24 + 2 * size - 1] = is_signed ? 127 : 255;
        char accessor[200];
        snprintf(accessor, sizeof accessor,
                 "{\"bufferView\":0,\"type\":\"VEC3\",\"count\":3,\"componentType\":%d,\"normalized\":%s}",
                 TYPES[i].code, TYPES[i].is_normalized ? "true" : "false");
        write_gltf(NODE, PLAIN_MESH, accessor, "", bytes, sizeof bytes);
        expect_output("sed -i 's/\"buffer\":0,/&\"byteStride\":12,/' in.gltf", "");
        expect_parts("in.gltf", TYPES[i].row);
    }
}

#define SPARSE                                                                                               \
    "\"sparse\":{\"count\":2,\"indices\":{\"bufferView\":0,\"byteOffset\":9,\"componentType\":5121},"        \
    "\"values\":{\"bufferView\":0,\"byteOffset\":11}}"

static void a_sparse_accessor_changes_its_data_or_zeros(void **state) {
    (void)state;
    unsigned char bytes[] = {1, 1, 1, 2, 1, 1, 1, 2, 1, 1, 2, 5, 1, 1, 1, 7, 1};
    write_gltf(NODE, PLAIN_MESH,
               "{\"bufferView\":0,\"type\":\"VEC3\",\"count\":3,\"componentType\":5121," SPARSE "}", "",
               bytes, sizeof bytes);
    expect_parts("in.gltf", "m,1,,1,1,1,5,7,1\n");
    write_gltf(NODE, PLAIN_MESH, "{\"type\":\"VEC3\",\"count\":3,\"componentType\":5121," SPARSE "}", "",
               bytes, sizeof bytes);
    expect_parts("in.gltf", "m,1,,0,0,0,5,7,1\n");
    expect_failure("sed 's/\"count\":3/\"count\":2/' in.gltf | vicinal info -", 1, "sets element 2 of 2");
    expect_failure("sed 's/\"count\":3/\"count\":3e9/' in.gltf | vicinal info -", 1, "it unfolds to over");
}

static void strips_and_fans_keep_their_winding(void **state) {
    (void)state;
    unsigned char bytes[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 2, 1, 3, 0, 2, 0, 2, 1, 3, 2, 1, 2, 3};
    const char *accessors = ACCESSOR(VEC3, 4, 0, 5121) "," ACCESSOR(SCALAR, 6, 12, 5121) "," ACCESSOR(
        SCALAR, 5, 18, 5121) "," ACCESSOR(SCALAR, 3, 23, 5121);
    const char *node = "{\"mesh\":0,\"scale\":[6,1,1]}", *row = "m,4,1,0,0,0,6,1,1\n";
    write_gltf(node, "\"primitives\":[{\"attributes\":{\"POSITION\":0},\"indices\":1,\"mode\":5}]", accessors,
               "", bytes, sizeof bytes);
    expect_parts("in.gltf", row);
    write_gltf(node,
               "\"primitives\":[{\"attributes\":{\"POSITION\":0},\"indices\":2,\"mode\":6},{\"attributes\":{"
               "\"POSITION\":0},\"indices\":3},{\"attributes\":{\"POSITION\":0},\"mode\":1}]",
               accessors, "", bytes, sizeof bytes);
    expect_parts("in.gltf", row);
}

static void a_nodes_morph_weights_go_before_those_of_its_mesh(void **state) {
    (void)state;
    unsigned char bytes[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 4, 0, 0, 4, 0, 0, 4};
    write_gltf("{\"mesh\":0,\"children\":[1,2]},{\"mesh\":0,\"weights\":[1,2]},{\"mesh\":0}",
               "\"weights\":[0.5,0],\"primitives\":[{\"attributes\":{\"POSITION\":0},\"targets\":[{"
               "\"POSITION\":1},{\"POSITION\":0}]}]",
               ACCESSOR(VEC3, 3, 0, 5121) "," ACCESSOR(VEC3, 3, 9, 5121), "", bytes, sizeof bytes);
    expect_parts("in.gltf", "m,1,,0,0,2,1,1,2\nm,1,,0,0,4,3,3,4\nm,1,,0,0,2,1,1,2\n");
}

// The last vertex hangs half on each joint, through two sets of them. The node's own move does not count.
static void joints_alone_place_a_skinned_mesh(void **state) {
    (void)state;
    unsigned char bytes[57] = {0, 0, 0, 1, 0, 0, 0, 1, 0, [21] = 2, [25] = 2, [29] = 1, [41] = 1, [53] = 1};
    write_gltf("{\"mesh\":0,\"skin\":0,\"translation\":[99,0,0]},{\"translation\":[10,0,0],\"children\":[2]},"
               "{\"translation\":[0,0,8]}",
               "\"primitives\":[{\"attributes\":{\"POSITION\":0,\"JOINTS_0\":1,\"WEIGHTS_0\":2,\"JOINTS_1\":"
               "3,\"WEIGHTS_1\":4}}]",
               ACCESSOR(VEC3, 3, 0, 5121) "," ACCESSOR(VEC4, 3, 9, 5121) "," ACCESSOR(
                   VEC4, 3, 21, 5121) "," ACCESSOR(VEC4, 3, 33, 5121) "," ACCESSOR(VEC4, 3, 45, 5121),
               ",\"skins\":[{\"joints\":[1,2]}]", bytes, sizeof bytes);
    expect_parts("in.gltf", "m,1,,10,0,0,11,1,4\n");
    expect_failure("sed 's/:.1,2.}/:[1]}/' in.gltf | vicinal info -", 1, "uses joint 1, but its skin has 1");
}

static void instances_are_scaled_turned_and_moved_within_their_node(void **state) {
    (void)state;
    unsigned char bytes[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 5, 0, 0, 0, 0, 1, 1, 2, 3, 1};
    write_gltf("{\"mesh\":0,\"scale\":[10,1,1],\"extensions\":{\"EXT_mesh_gpu_instancing\":{\"attributes\":{"
               "\"TRANSLATION\":1,\"ROTATION\":2,\"SCALE\":3}}}}",
               PLAIN_MESH,
               ACCESSOR(VEC3, 3, 0, 5121) "," ACCESSOR(VEC3, 1, 9, 5121) "," ACCESSOR(
                   VEC4, 1, 12, 5121) "," ACCESSOR(VEC3, 1, 16, 5121),
               "", bytes, sizeof bytes);
    expect_parts("in.gltf", "m,1,,20,0,0,50,2,0\n");
}

// Eight cubes in a row, scaled and turned so that each is rounded differently. The rays go down their seams.
static void a_ray_neither_slips_between_repeated_parts_nor_hits_both(void **state) {
    (void)state;
    char nodes[1024];
    int size = snprintf(nodes, sizeof nodes,
                        "{\"scale\":[0.37,0.37,1],\"rotation\":[0,0,1,2],\"children\":[1,2,3,4,5,6,7,8]}");
    for (int i = 0; i < 8; i++)
        size +=
            snprintf(nodes + size, sizeof nodes - (size_t)size, ",{\"mesh\":0,\"translation\":[%d,0,0]}", i);
    write_cube_gltf("in.gltf", nodes);
    FILE *file = create_file("in.csv");
    fputs("x,y,z,dx,dy,dz\n", file);
    for (int i = 0; i < 700; i++) {
        double x = 0.37 * (1 + i % 7), y = 0.37 * random_between(0.1, 0.9);
        fprintf(file, "%.17g,%.17g,2,0,0,-1\n", 0.6 * x - 0.8 * y, 0.8 * x + 0.6 * y);
    }
    fclose(file);
    expect_output("vicinal raycast in.gltf in.csv | cut -d, -f2 | grep -cx 1", "700\n");
    expect_output("vicinal raycast in.gltf in.csv --all | cut -d, -f2,10 | grep -cx -e 1,1 -e 2,-1",
                  "1400\n");
}

static void only_the_default_scene_is_read(void **state) {
    (void)state;
    write_cube_gltf("in.gltf", "{\"mesh\":0,\"name\":\"a\"},{\"mesh\":0,\"name\":\"b\",\"matrix\":[0,2,0,0,-"
                               "1,0,0,0,0,0,1,0,5400000.25,0,0,1]}");
    expect_output("sed -i 's/\"scene\":0,\"scenes\":./\"scene\":0,\"scenes\":[{\"nodes\":[1]},/' in.gltf; "
                  "sed 's/\"scene\":0/\"scene\":1/' in.gltf >a.gltf",
                  "");
    expect_parts("in.gltf", "b,12,2,5399999.25,0,0,5400000.25,2,1\n");
    expect_parts("a.gltf", "a,12,1,0,0,0,1,1,1\n");
}

static void a_required_extension_that_is_not_read_is_refused_by_name(void **state) {
    (void)state;
    write_cube_gltf("in.gltf", NODE);
    expect_failure("sed 's/\"scene\":0/&,\"extensionsRequired\":[\"ACME_bend\"]/' in.gltf | vicinal info -",
                   1, "needs the extension 'ACME_bend'");
    expect_failure("sed 's/\"scene\":0/&,\"extensions\":{\"CESIUM_RTC\":{}}/' in.gltf | vicinal info -", 1,
                   "'CESIUM_RTC'");
    expect_output("sed "
                  "'s/\"scene\":0/"
                  "&,\"extensionsUsed\":[\"ACME_bend\"],\"extensionsRequired\":[\"KHR_materials_unlit\"]/' "
                  "in.gltf | vicinal info -",
                  CUBE_INFO);
}

static void damage_is_named(void **state) {
    (void)state;
    static const char *const CASES[][2] = {{"{\"mesh\":0,\"children\":[0]}", "in or below a loop"},
                                           {"{\"children\":[1,1]},{\"mesh\":0}", "nodes[1] has two parents"},
                                           {"{\"mesh\":1}", "meshes[1], but there is no such"},
                                           {"{\"mesh\":0,\"scale\":[1,2]}", "'scale' must be 3 numbers"},
                                           {"{\"mesh\":-1}", "'mesh' must be a whole number"}};
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        write_cube_gltf("in.gltf", CASES[i][0]);
        expect_failure("vicinal info in.gltf", 1, CASES[i][1]);
    }
    write_cube_gltf("in.gltf", NODE);
    expect_failure("sed 's/\"count\":8/\"count\":9/' in.gltf | vicinal info -", 1,
                   "accessors[0] does not fit");
    expect_failure("sed 's,cube.bin,ftp://host.invalid/cube.bin,' in.gltf | vicinal info -", 1,
                   "is not fetched");
    expect_failure("truncate -s 131 cube.bin; vicinal info in.gltf", 1, "should have 132 bytes, but has 131");
}

// The second has whole numbers, which its material scales back.
static void a_texture_lies_as_on_the_same_obj(void **state) {
    (void)state;
    write_file("in.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 1\nvt 1 1\nvt 0 0\nf 1/1 2/2 3/3\n");
    unsigned char bytes[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 4, 0, 0, 4};
    write_gltf(NODE, "\"primitives\":[{\"material\":0,\"attributes\":{\"POSITION\":0,\"TEXCOORD_0\":1}}]",
               ACCESSOR(VEC3, 3, 0, 5121) "," ACCESSOR(VEC2, 3, 9, 5121),
               ",\"materials\":[{\"pbrMetallicRoughness\":{\"baseColorTexture\":{\"extensions\":{\"KHR_"
               "texture_transform\":{\"scale\":[0.25,0.25]}}}}}]",
               bytes, sizeof bytes);
    expect_output(
        "vicinal solid cube | vicinal render - -o t.png --size 16x16 >log; for f in in.obj in.gltf; do "
        "vicinal render $f --texture t.png --size 64x48 -o $f.png >log; done; cmp in.obj.png in.gltf.png",
        "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(quantised_instanced_skinned_and_morphed_cubes_have_their_sizes),
        CLI_TEST(meshopt_and_draco_are_unpacked),
        CLI_TEST(every_component_type_is_read_plain_and_normalized),
        CLI_TEST(a_sparse_accessor_changes_its_data_or_zeros),
        CLI_TEST(strips_and_fans_keep_their_winding),
        CLI_TEST(a_nodes_morph_weights_go_before_those_of_its_mesh),
        CLI_TEST(joints_alone_place_a_skinned_mesh),
        CLI_TEST(instances_are_scaled_turned_and_moved_within_their_node),
        CLI_TEST(a_ray_neither_slips_between_repeated_parts_nor_hits_both),
        CLI_TEST(only_the_default_scene_is_read),
        CLI_TEST(a_required_extension_that_is_not_read_is_refused_by_name),
        CLI_TEST(damage_is_named),
        CLI_TEST(a_texture_lies_as_on_the_same_obj),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
