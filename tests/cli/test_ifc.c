// IFC, through IfcConvert. Where that is not installed, the tests that need it are skipped, unless
// VICINAL_TEST_IFC is set.
#include "model_files.h"

#include <stdlib.h>

#define PROXY(name, id) "IfcBuildingElementProxy_" name "_000000000000000000000" #id
#define KINDS " | tail -n +2 | cut -d, -f3"

static void need_ifc_convert(void) {
    if (!getenv("VICINAL_TEST_IFC") && run("command -v IfcConvert").status != 0)
        skip();
    copy_sample_models();
}

// Writes in.ifc, from a sample and a script for sed.
static void edit(const char *sample, const char *script) {
    char command[256];
    write_file("script", script);
    snprintf(command, sizeof command, "sed -f script %s >in.ifc", sample);
    expect_output(command, "");
}

static void without_ifc_convert_the_message_says_how_to_get_it(void **state) {
    (void)state;
    copy_sample_models();
    expect_failure("PATH=$TOOL_FOLDER vicinal info wall.ifc", 1,
                   "IfcConvert, which is not installed; get it from");
    expect_failure("head -n 30 wall.ifc | vicinal info -", 1, "cut short");
}

static void a_crash_or_an_interrupt_leaves_nothing_behind(void **state) {
    (void)state;
    copy_sample_models();
    write_file("IfcConvert", "#!/bin/sh\nkill -SEGV $$\n");
    expect_failure("chmod +x IfcConvert; mkdir tmp; TMPDIR=tmp PATH=$PWD:$PATH vicinal info wall.ifc", 1,
                   "IfcConvert crashed");
    write_file("IfcConvert", "#!/bin/sh\nkill -TERM $PPID\nexec sleep 60\n");
    assert_int_equal(run("TMPDIR=tmp PATH=$PWD:$PATH vicinal info wall.ifc; exit $?").status, 128 + 15);
    expect_output("ls tmp", "");
}

static void profiles_and_survey_coordinates_give_the_right_clashes(void **state) {
    (void)state;
    need_ifc_convert();
    expect_output("for f in survey i-beam angle; do vicinal clash $f.ifc" KINDS "; done",
                  "overlap\noverlap\noverlap\n");
    expect_output("vicinal clash pipe.ifc" KINDS, "");
    expect_output("vicinal info ifc4_tess.ifc", CUBE_INFO);
    expect_parts("survey.ifc",
                 PROXY("wall", 3) ",12,1,500000,5400000,100,500001,5400001,101\n" PROXY(
                     "duct", 4) ",12,0.25,500000.25,5400000.9,100.25,500000.75,5400001.9,100.75\n");
}

#define IN_FEET                                                                                              \
    "s/^#9=.*/"                                                                                              \
    "#9=IFCCONVERSIONBASEDUNIT(#90,.LENGTHUNIT.,'FOOT',#91);#90=IFCDIMENSIONALEXPONENTS(1,0,0,0,0,0,0);"     \
    "#91=IFCMEASUREWITHUNIT(IFCLENGTHMEASURE(304.8),#92);#92=IFCSIUNIT(*,.LENGTHUNIT.,.MILLI.,.METRE.);/"

static void coordinates_stay_in_the_files_unit_with_z_up(void **state) {
    (void)state;
    need_ifc_convert();
    write_file("in.csv", "x,y,z,dx,dy,dz\n2000,0,1500,0,1,0\n");
    expect_output("vicinal raycast wall_mm.ifc in.csv | cut -d, -f2", "t\n5000\n");
    edit("wall.ifc", IN_FEET);
    expect_output("vicinal info in.ifc | tail -n 1 | cut -d, -f7-", "0,5,0,4,5.3,3\n");
}

static void a_part_has_the_class_name_and_guid_of_its_element(void **state) {
    (void)state;
    need_ifc_convert();
    expect_output("vicinal info --parts names.ifc | cut -d, -f2",
                  "name\n" PROXY("T\u00FCr", 3) "\n" PROXY("it's", 4) "\n");
    edit("wall.ifc",
         "s/IFCBUILDINGELEMENTPROXY/IFCWALLSTANDARDCASE/; s/#25,$,$/#25,$/; /^#30=/d\n"
         "s/'wall'/"
         "'\\\\X\\\\E9\\\\S\\\\d\\\\X4\\\\0001F600\\\\X0\\\\\\\\X2\\\\D83DDE00\\\\X0\\\\\\\\\\\\;)\\/*'/");
    expect_output(
        "vicinal info --parts in.ifc | cut -d, -f2",
        "name\n\"IfcWallStandardCase_\u00E9\u00E4\U0001F600\U0001F600\\;)/*_0000000000000000000003\"\n");
}

static void it_may_be_piped_packed_or_have_any_name(void **state) {
    (void)state;
    need_ifc_convert();
    write_zip("in.ifczip", (const char *[]){"a/model.IFC", run("cat ifc4_tess.ifc").out, NULL});
    expect_output("vicinal info in.ifczip", CUBE_INFO);
    expect_output("(printf '\\357\\273\\277'; cat ifc4_tess.ifc) | gzip | vicinal info -", CUBE_INFO);
    expect_output("cp ifc4_tess.ifc './--help; $x.ifc'; vicinal info -- '--help; $x.ifc'", CUBE_INFO);
}

// The second cube of the sample covers the upper half of the first.
static void an_opening_is_cut_out_and_is_no_part(void **state) {
    (void)state;
    need_ifc_convert();
    edit("names.ifc",
         "s/^#42=.*/"
         "#42=IFCOPENINGELEMENT('0000000000000000000004',#5,$,$,$,#41,#38,$);#44=IFCRELVOIDSELEMENT('"
         "0000000000000000000006',#5,$,$,#29,#42);/; s/#29,#42),#15/#29),#15/");
    expect_parts("in.ifc", PROXY("T\u00FCr", 3) ",12,0.5,0,0,0,1,1,0.5\n");
}

#define KINDS_OF(files) "vicinal clash " files KINDS

static void a_model_that_states_no_frame_shares_that_of_the_building(void **state) {
    (void)state;
    need_ifc_convert();
    expect_output(KINDS_OF("wall.ifc duct.obj"), "overlap\n");
    expect_output(KINDS_OF("wall_mm.ifc duct.obj --model-unit duct.obj=m"), "overlap\n");
    expect_output(KINDS_OF("wall.ifc wall_mm.ifc"), "duplicate\n");
    edit("wall.ifc", IN_FEET);
    expect_output(KINDS_OF("in.ifc duct.obj --model-unit duct.obj=ft"), "overlap\n");
}

#define ON_MAP(position)                                                                                     \
    "s/^DATA;/&#90=IFCPROJECTEDCRS('EPSG:25832',$,$,$,$,$,$);#91=IFCMAPCONVERSION(#8,#90," position ",$);/"

// The second cube has its x to the north, so it reaches 1 to the west of its origin.
static void buildings_meet_where_they_lie_on_the_map(void **state) {
    (void)state;
    need_ifc_convert();
    edit("ifc4_tess.ifc", ON_MAP("500000.,5400000.,100.,1.,0."));
    expect_output("mv in.ifc first.ifc; vicinal info first.ifc", CUBE_INFO);
    edit("ifc4_tess.ifc", ON_MAP("500005.,5400000.,100.,0.,1."));
    expect_output("vicinal clash first.ifc in.ifc --clearance 9 | cut -d, -f3,4; vicinal clash in.ifc "
                  "first.ifc --clearance 9 | cut -d, -f3,4",
                  "kind,distance\nnear,3\nkind,distance\nnear,3\n");
}

static void buildings_with_different_world_systems_are_not_compared(void **state) {
    (void)state;
    need_ifc_convert();
    edit("wall.ifc", "/^#8=/s/#7,.*/#90,$);#90=IFCAXIS2PLACEMENT3D(#26,$,$);/");
    expect_failure("vicinal clash wall.ifc in.ifc", 1,
                   "its WorldCoordinateSystem differs from that of wall.ifc");
    expect_output(KINDS_OF("in.ifc in.ifc"), "duplicate\n");
    edit("wall.ifc", "/^#8=/s/#7,.*/#90,$);#90=IFCAXIS2PLACEMENT3D(#6,#22,$);/");
    expect_output(KINDS_OF("wall.ifc in.ifc"), "duplicate\n");
}

static void a_shape_that_ifc_convert_drops_is_an_error(void **state) {
    (void)state;
    need_ifc_convert();
    edit("names.ifc", "s/#32,#34,#35,1.0/#32,#34,#35,0./");
    expect_failure("vicinal info in.ifc", 1, "IfcExtrudedAreaSolid");
    edit("names.ifc", "/^#41=/d");
    expect_failure("vicinal info in.ifc", 1, "#41");
    edit("names.ifc", "s/IFC2X3/IFC9/");
    expect_failure("vicinal info in.ifc", 1, "IFC9");
}

// This stand-in for IfcConvert reports no error, but gives only the first element.
static void an_element_that_does_not_come_out_is_an_error(void **state) {
    (void)state;
    copy_sample_models();
    write_file("IfcConvert", "#!/bin/sh\nfor out; do :; done\nprintf 'g id-29\\n"
                             "v 0 0 0\\nv 1 0 0\\nv 0 1 0\\nf 1 2 3\\n' >$out\n");
    expect_output("chmod +x IfcConvert; PATH=$PWD:$PATH vicinal info wall.ifc", TRIANGLE_INFO);
    expect_failure("PATH=$PWD:$PATH vicinal info names.ifc", 1, "no shape for '" PROXY("it's", 4));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(without_ifc_convert_the_message_says_how_to_get_it),
        CLI_TEST(a_crash_or_an_interrupt_leaves_nothing_behind),
        CLI_TEST(profiles_and_survey_coordinates_give_the_right_clashes),
        CLI_TEST(coordinates_stay_in_the_files_unit_with_z_up),
        CLI_TEST(a_part_has_the_class_name_and_guid_of_its_element),
        CLI_TEST(it_may_be_piped_packed_or_have_any_name),
        CLI_TEST(an_opening_is_cut_out_and_is_no_part),
        CLI_TEST(a_model_that_states_no_frame_shares_that_of_the_building),
        CLI_TEST(buildings_meet_where_they_lie_on_the_map),
        CLI_TEST(buildings_with_different_world_systems_are_not_compared),
        CLI_TEST(a_shape_that_ifc_convert_drops_is_an_error),
        CLI_TEST(an_element_that_does_not_come_out_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
