// A model reads only files in its own folder, and no output replaces a file that it refers to.
#include "model_files.h"

#define LEADS_OUT "leads out of its folder; to allow that, name the other folder with --allow-folder"

static void a_buffer_outside_the_folder_needs_a_flag(void **state) {
    (void)state;
    copy_sample_models();
    expect_failure("vicinal info upload/outside.gltf", 1, "'../private/part.bin', which " LEADS_OUT);
    expect_output("vicinal info upload/outside.gltf --allow-folder private --allow-folder upload", CUBE_INFO);
    expect_output("cd upload; vicinal info - --allow-folder .. <outside.gltf", CUBE_INFO);
    expect_failure("mkdir priv; vicinal info upload/outside.gltf --allow-folder priv", 1, LEADS_OUT);
    expect_failure("vicinal info upload/outside.gltf --allow-folder missing", 2, "no folder 'missing'");
}

static outcome read_buffer_at(const char *uri) {
    char command[256];
    snprintf(
        command, sizeof command,
        "sed \"s,../private/part.bin,%s,\" upload/outside.gltf >upload/in.gltf; vicinal info upload/in.gltf",
        uri);
    return run(command);
}

static void no_spelling_or_link_leads_out(void **state) {
    (void)state;
    copy_sample_models();
    expect_output(
        "mkdir upload/sub upload2; cp private/part.bin upload/sub; cp private/part.bin upload2; cd upload; "
        "ln -s ../private/part.bin link.bin; ln -s ../private door; ln -s sub/part.bin near.bin; mkfifo "
        "pipe.bin",
        "");
    static const char *const OUTSIDE[] = {"$PWD/private/part.bin",
                                          "file://$PWD/private/part.bin",
                                          "link.bin",
                                          "door/part.bin",
                                          "%2e%2e%2Fprivate/part.bin",
                                          "..%5Cprivate%5Cpart.bin",
                                          "sub/../../private/part.bin",
                                          "../upload2/part.bin",
                                          "../private/missing.bin"};
    for (size_t i = 0; i < sizeof OUTSIDE / sizeof *OUTSIDE; i++)
        expect_contains(read_buffer_at(OUTSIDE[i]).err, LEADS_OUT);
    static const char *const INSIDE[] = {"sub/part.bin", "near.bin", "../upload/sub/part.bin",
                                         "$PWD/upload/sub/part.bin"};
    for (size_t i = 0; i < sizeof INSIDE / sizeof *INSIDE; i++)
        assert_string_equal(read_buffer_at(INSIDE[i]).out, CUBE_INFO);
    expect_contains(read_buffer_at("pipe.bin").err, "no regular file");
}

static void assimp_is_held_to_the_folder_too(void **state) {
    (void)state;
    write_cube_obj("cube.obj", 0, false);
    expect_output("mkdir upload", "");
    write_file("upload/in.lws", "LWSC\n3\nLoadObjectLayer 1 ../cube.obj\n");
    expect_failure("vicinal info upload/in.lws", 1, LEADS_OUT);
    expect_output("vicinal info upload/in.lws --allow-folder . | cut -d, -f3", "triangles\n12\n");
    expect_failure("vicinal info upload/in.lws --allow-folder . -o cube.obj", 1, "--output would replace");
}

static void no_output_replaces_a_buffer_a_material_or_a_texture(void **state) {
    (void)state;
    write_cube_gltf("in.gltf", "{\"mesh\":0,\"children\":[1]},{\"mesh\":0}");
    write_file("in.obj", "mtllib my looks.mtl\n" TRIANGLE_OBJ);
    write_file("my looks.mtl", "newmtl a\nmap_Kd -s 1 1 1 my skin.png\n");
    write_file("in.ac", "AC3Db\nOBJECT world\nkids 1\nOBJECT poly\ntexture \"my skin.png\"\nnumvert 3\n0 0 "
                        "0\n1 0 0\n0 1 0\nnumsurf 1\nSURF 0x0\nrefs 3\n0 0 0\n1 1 0\n2 1 1\nkids 0\n");
    write_cube_ply("in.ply", 0, "ascii");
    write_file("my skin.png", "kept");
    expect_output("sed -i 's/\"scene\":0/&,\"images\":[{\"uri\":\"my%20skin.png\"}]/' in.gltf; sed -i '2a "
                  "comment TextureFile my skin.png' in.ply; ln -s cube.bin link.csv",
                  "");
    expect_failure("vicinal info in.gltf -o cube.bin", 1,
                   "--output would replace 'cube.bin', which in.gltf refers to");
    expect_failure("vicinal pairs in.gltf -o link.csv", 1, "would replace 'cube.bin'");
    expect_failure("vicinal nearest in.obj in.gltf -k 1 -o cube.bin", 1, "would replace 'cube.bin'");
    expect_failure("vicinal clash in.gltf --picture 'my skin.png'", 1,
                   "--picture would replace 'my skin.png'");
    expect_failure("vicinal info in.obj -o 'my looks.mtl'", 1, "would replace 'my looks.mtl'");
    expect_output("for f in in.obj in.ac in.ply in.gltf; do vicinal render $f -o 'my skin.png' 2>&1 | grep "
                  "-c 'would replace'; done; cat my*.png",
                  "1\n1\n1\n1\nkept");
    expect_output("touch other.csv; vicinal info in.obj -o other.csv; cat other.csv", TRIANGLE_INFO);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(a_buffer_outside_the_folder_needs_a_flag),
        CLI_TEST(no_spelling_or_link_leads_out),
        CLI_TEST(assimp_is_held_to_the_folder_too),
        CLI_TEST(no_output_replaces_a_buffer_a_material_or_a_texture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
