// One model keeps its file's coordinates, and several are brought into one frame.
#include "model_files.h"

#define KINDS " | tail -n +2 | cut -d, -f3"

// Each has one triangle, with the corners (0, 0, 0), (1, 0, 0) and (1, 2, 3).
#define AS_IN_THE_FILE "0,0,0,1,2,3\n"

static void write_collada(const char *asset, const char *node) {
    FILE *file = create_file("in.dae");
    fprintf(
        file,
        "<COLLADA version='1.4.1'><asset>%s</asset><library_geometries><geometry id='g'><mesh><source id='p'>"
        "<float_array id='a' count='9'>0 0 0 1 0 0 1 2 3</float_array><technique_common><accessor "
        "source='#a' count='3' stride='3'>"
        "<param name='X'/><param name='Y'/><param name='Z'/></accessor></technique_common></source><vertices "
        "id='v'><input semantic='POSITION' source='#p'/></vertices>"
        "<triangles count='1'><input semantic='VERTEX' source='#v' offset='0'/><p>0 1 "
        "2</p></triangles></mesh></geometry></library_geometries>"
        "<library_visual_scenes><visual_scene id='s'><node id='n'>%s<instance_geometry "
        "url='#g'/></node></visual_scene></library_visual_scenes>"
        "<scene><instance_visual_scene url='#s'/></scene></COLLADA>",
        asset, node);
    fclose(file);
}

static void write_fbx(void) {
    write_file("in.fbx", "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: "
                         "7400\n}\nGlobalSettings: {\nProperties70: {\n"
                         "P: \"UpAxis\", \"int\", \"\", \"\",2\nP: \"FrontAxis\", \"int\", \"\", \"\",1\nP: "
                         "\"FrontAxisSign\", \"int\", \"\", \"\",-1\nP: \"UnitScaleFactor\", \"double\", "
                         "\"\", \"\",2.54\n}\n}\n"
                         "Objects: {\nGeometry: 1, \"Geometry::\", \"Mesh\" {\nVertices: *9 {\na: "
                         "0,0,0,1,0,0,1,2,3\n}\nPolygonVertexIndex: *3 {\na: 0,1,-3\n}\n}\n"
                         "Model: 2, \"Model::n\", \"Mesh\" {\nVersion: 232\n}\n}\nConnections: {\nC: "
                         "\"OO\",2,0\nC: \"OO\",1,2\n}\n");
}

// Chunks, each of an id and a size. The master scale is 2.
static void write_3ds(void) {
    static const char BYTES[] = "MM\x64\0\0\0"
                                "==\x5E\0\0\0"
                                "\0\1\x0A\0\0\0\0\0\0\x40"
                                "\0\x40\x4E\0\0\0n\0"
                                "\0\x41\x46\0\0\0"
                                "\x10\x41\x2C\0\0\0\3\0"
                                "\0\0\0\0\0\0\0\0\0\0\0\0"
                                "\0\0\x80\x3F\0\0\0\0\0\0\0\0"
                                "\0\0\x80\x3F\0\0\0\x40\0\0\x40\x40"
                                "\x20\x41\x14\0\0\0\1\0\0\0\1\0\2\0\0\0\0\0\0";
    FILE *file = create_file("in.3ds");
    fwrite(BYTES, 1, sizeof BYTES, file);
    fclose(file);
}

// \"point\" is where the third corner lies in millimetres with y up, or in the file's unit if it states none.
static void expect_frame(const char *name, const char *point) {
    char command[256];
    snprintf(command, sizeof command, "vicinal info %s | tail -n 1 | cut -d, -f7-", name);
    expect_output(command, AS_IN_THE_FILE);
    snprintf(command, sizeof command,
             "echo %s >at.xyz; vicinal nearest at.xyz %s --radius 1e-9 --model-unit at.xyz=mm --model-up "
             "at.xyz=y | tail -n +2 | cut -d, -f1",
             point, name);
    expect_output(command, "2\n");
}

static void each_format_keeps_its_coordinates_and_tells_its_frame(void **state) {
    (void)state;
    write_collada("<unit meter='0.0254'/><up_axis>Z_UP</up_axis>", "");
    expect_frame("in.dae", "25.4 76.2 -50.8");
    write_collada("<unit meter='0,01'/>", "");
    expect_frame("in.dae", "10 20 30");
    write_collada("<up_axis>X_UP</up_axis>", "");
    expect_frame("in.dae", "-2000 1000 3000");
    write_fbx();
    expect_frame("in.fbx", "25.4 76.2 -50.8");
    write_3ds();
    expect_frame("in.3ds", "1 3 -2");
    write_file("in.x", "xof 0303txt 0032\nMesh {\n3;\n0;0;0;,1;0;0;,1;2;3;;\n1;\n3;2,1,0;;\n}\n");
    expect_output("vicinal info in.x | tail -n 1 | cut -d, -f7-", AS_IN_THE_FILE);
    write_file("in.dxf", "0\nSECTION\n2\nHEADER\n9\n$ACADMAINTVER\n70\n6\n9\n$"
                         "INSUNITS\n70\n5\n0\nENDSEC\n0\nSECTION\n2\nENTITIES\n0\n3DFACE\n11\n1\n12\n1\n22\n2"
                         "\n32\n3\n0\nENDSEC\n0\nEOF\n");
    expect_frame("in.dxf", "10 30 -20");
    write_file("in.amf",
               "<amf unit='feet'><object "
               "id='1'><mesh><vertices><vertex><coordinates><x>0</x><y>0</y><z>0</z></coordinates></vertex>"
               "<vertex><coordinates><x>1</x><y>0</y><z>0</z></coordinates></"
               "vertex><vertex><coordinates><x>1</x><y>2</y><z>3</z></coordinates></vertex></vertices>"
               "<volume><triangle><v1>0</v1><v2>1</v2><v3>2</v3></triangle></volume></mesh></object></amf>");
    expect_frame("in.amf", "304.8 914.4 -609.6");
}

static void use_controller(const char *controller) {
    char script[2048];
    snprintf(script, sizeof script,
             "s|<library_visual_scenes>|<library_controllers><controller "
             "id='c'>%s</controller></library_controllers>&|\n"
             "s|instance_geometry url='#g'|instance_controller url='#c'|\n"
             "s|</visual_scene>|<node id='j' sid='j' name='j'><translate>0 0 10</translate></node>&|",
             controller);
    write_collada("", "");
    write_file("script", script);
    expect_output("sed -i -f script in.dae", "");
}

#define SOURCE(id, kind, count, values, type)                                                                \
    "<source id='" id "'><" kind "_array id='" id "a' count='" #count "'>" values "</" kind "_array>"        \
    "<technique_common><accessor source='#" id "a' count='1' stride='" #count "'><param type='" type         \
    "'/></accessor></technique_common></source>"

static void bones_place_a_skin_and_a_blend_shape_with_a_weight_is_refused(void **state) {
    (void)state;
    use_controller(
        "<skin source='#g'><bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>" SOURCE(
            "J", "Name", 1, "j", "name")
            SOURCE("B", "float", 16, "2 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1", "float4x4")
                SOURCE("W", "float", 1, "1",
                       "float") "<joints><input semantic='JOINT' source='#J'/><input "
                                "semantic='INV_BIND_MATRIX' source='#B'/></joints>"
                                "<vertex_weights count='3'><input semantic='JOINT' source='#J' "
                                "offset='0'/><input semantic='WEIGHT' source='#W' offset='1'/>"
                                "<vcount>1 1 1</vcount><v>0 0 0 0 0 0</v></vertex_weights></skin>");
    expect_parts("in.dae", "n,1,,0,0,10,2,2,13\n");
    expect_failure("sed -i 's/<bind.*matrix>//' in.dae; vicinal info in.dae", 1, "no <bind_shape_matrix>");
    use_controller("<morph source='#g'/>");
    expect_failure("vicinal info in.dae", 1, "misreads its <morph>");
    write_fbx();
    expect_failure("sed -i 's/^Version: 232/&\\nDeformPercent: 100/' in.fbx; vicinal info in.fbx", 1,
                   "a blend shape has a weight");
}

static void what_assimp_would_misplace_is_refused(void **state) {
    (void)state;
    write_collada("", "<translate>5400000.1 0 0</translate>");
    expect_failure("vicinal info in.dae", 1, "as float, which has steps of 0.5");
    write_collada("", "<asset><unit meter='0.001'/></asset>");
    expect_failure("vicinal info in.dae", 1, "a unit or an up axis that assimp does not heed");
    write_collada("", "<instance_geometry url='#lost'/>");
    expect_failure("vicinal info in.dae", 1, "assimp cannot read all of it");
    write_collada("", "");
    expect_failure("sed -i 's,</triangles>,<ph></ph>&,' in.dae; vicinal info in.dae", 1, "misreads its <ph>");
}

static void the_first_model_that_states_a_unit_gives_it_to_all(void **state) {
    (void)state;
    copy_sample_models();
    expect_output("vicinal clash inch.3mf mm.3mf" KINDS "; vicinal clash mm.3mf inch.3mf" KINDS,
                  "overlap\noverlap\n");
    write_cube_obj("plain.obj", 2, false);
    expect_output("vicinal clash plain.obj mm.3mf inch.3mf | cut -d, -f3", "kind\ncontains\noverlap\n");
    expect_output("vicinal clash plain.obj inch.3mf mm.3mf | cut -d, -f3", "kind\noverlap\n");
}

// The cube of the glTF is a metre, and lies on the side of -y once z is up.
static void a_model_with_another_up_axis_is_turned(void **state) {
    (void)state;
    copy_sample_models();
    expect_output("vicinal clash mm.3mf quantized.gltf --clearance 9 | cut -d, -f3,4",
                  "kind,distance\nnear,5\n");
    expect_output("vicinal clash mm.3mf quantized.gltf --model-up quantized.gltf=z" KINDS, "contains\n");
}

static void flags_go_before_what_the_files_state(void **state) {
    (void)state;
    copy_sample_models();
    expect_output("vicinal clash inch.3mf mm.3mf --model-unit mm" KINDS, "");
    expect_output("vicinal clash inch.3mf mm.3mf --model-unit ./inch.3mf=0.1 --model-unit Millimetres" KINDS,
                  "contains\n");
    expect_failure("vicinal clash inch.3mf mm.3mf --model-unit duct.obj=mm", 1,
                   "'duct.obj', which is none of the models");
    expect_failure("vicinal clash inch.3mf --model-unit cubit", 2, "--model-unit takes");
    expect_failure("vicinal clash inch.3mf --model-up w", 2, "--model-up takes");
}

static void a_picture_stands_on_the_models_own_up_axis(void **state) {
    (void)state;
    copy_sample_models();
    expect_output("for up in '' '--up z' '--up y'; do vicinal render slicer.3mf $up --size 64x48 -o "
                  "\"./$up.png\" >log; done; "
                  "cmp ./.png './--up z.png' && ! cmp -s ./.png './--up y.png'",
                  "");
    expect_output(
        "vicinal render slicer.3mf --eye 10.5,-9,1 --target 10.5,0,1 --size 64x48 -o out.png | cut -d, -f2",
        "drawn\n2\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(each_format_keeps_its_coordinates_and_tells_its_frame),
        CLI_TEST(bones_place_a_skin_and_a_blend_shape_with_a_weight_is_refused),
        CLI_TEST(what_assimp_would_misplace_is_refused),
        CLI_TEST(the_first_model_that_states_a_unit_gives_it_to_all),
        CLI_TEST(a_model_with_another_up_axis_is_turned),
        CLI_TEST(flags_go_before_what_the_files_state),
        CLI_TEST(a_picture_stands_on_the_models_own_up_axis),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
