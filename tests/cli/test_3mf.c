// 3MF as slicers write it.
#include "model_files.h"

#define MODEL(attributes, resources, items)                                                                  \
    "<model xmlns='http://schemas.microsoft.com/3dmanufacturing/core/2015/02' "                              \
    "xmlns:q='http://schemas.microsoft.com/3dmanufacturing/production/2015/06' "                             \
    "xmlns:b='urn:beams' " attributes "><resources>" resources "</resources><build>" items                   \
    "</build></model>"
#define VERTICES                                                                                             \
    "<vertices><vertex x='0' y='0' z='0'/><vertex x='1' y='0' z='0'/><vertex x='0' y='1' z='0'/><vertex "    \
    "x='0' y='0' z='6'/></vertices>"
#define TRIANGLES                                                                                            \
    "<triangle v1='0' v2='2' v3='1'/><triangle v1='0' v2='1' v3='3'/><triangle v1='0' v2='3' "               \
    "v3='2'/><triangle v1='1' v2='2' v3='3'/>"
#define OBJECT(attributes)                                                                                   \
    "<object " attributes "><mesh>" VERTICES "<triangles>" TRIANGLES "</triangles></mesh></object>"
#define ITEM "<item objectid='1'/>"
#define ROOT "3D/3dmodel.model"

static void write_3mf(const char *model) {
    write_zip("in.3mf", (const char *[]){ROOT, model, NULL});
}

static void expect_bad_3mf(const char *model, const char *message) {
    write_3mf(model);
    expect_failure("vicinal info in.3mf", 1, message);
}

static void thumbnails_and_objects_in_other_files_are_no_trouble(void **state) {
    (void)state;
    copy_sample_models();
    expect_parts("thumb.3mf", "Object_1,12,1000,20,5,5,30,15,15\n");
    expect_output("vicinal info - <slicer.3mf", INFO_HEADER "1,8,12,true,22,6,10,0,0,11,2,3\n");
    expect_failure("head -c 1000 slicer.3mf >cut.3mf; vicinal info cut.3mf", 1, "cut short");
}

static void components_are_placed_within_the_items_of_the_build(void **state) {
    (void)state;
    write_3mf(MODEL("unit='inch'",
                    OBJECT("id='1'")
                        OBJECT("id='7' name='unused'") "<object id='2' name='pair'><components><component "
                                                       "objectid='1' transform='0 1 0 -1 0 0 0 0 1 5 0 0'/>"
                                                       "<component objectid='1' transform=' -1 0 0  0 1 0 0 "
                                                       "0 1 0 0 0 '/></components></object>",
                    "<item objectid='2' transform='2 0 0 0 1 0 0 0 1 5400000.5 0 0'/>" ITEM));
    expect_parts("in.3mf", "pair,4,2,5400008.5,0,0,5400010.5,1,6\npair,4,2,5399998.5,0,0,5400000.5,1,"
                           "6\nObject_1,4,1,0,0,0,1,1,6\n");
}

static void each_file_of_the_archive_has_its_own_ids(void **state) {
    (void)state;
    write_zip("in.3mf", (const char *[]){"_rels/.rels",
                                         "<Relationships><Relationship "
                                         "Type='http://schemas.microsoft.com/3dmanufacturing/2013/01/"
                                         "3dmodel' Target='/a/ROOT.model'/></Relationships>",
                                         "a/root.model",
                                         MODEL("requiredextensions='q'", OBJECT("id='1' name='here'"),
                                               ITEM "<item objectid='1' q:path='/a/my%20part.model'/>"),
                                         "a/my part.model",
                                         MODEL("", OBJECT("id='1' name='there &amp; back'"), ITEM), NULL});
    expect_parts("in.3mf", "here,4,1,0,0,0,1,1,6\nthere & back,4,1,0,0,0,1,1,6\n");
}

#define VOLUMES(kind)                                                                                        \
    "<config><object id='1'><metadata type='object' key='name' value='peg'/><volume firstid='0' "            \
    "lastid='3'><metadata key='volume_type' value='ModelPart'/></volume>"                                    \
    "<volume firstid='4' lastid='7'><metadata key='volume_type' value='" kind                                \
    "'/></volume></object></config>"
#define PARTS(kind)                                                                                          \
    "<config><object id='3'><part id='1' subtype='normal_part'><metadata key='name' "                        \
    "value='peg'/></part><part id='2' subtype='" kind "'/></object></config>"

static void write_project(const char *model, const char *name, const char *settings) {
    write_zip("in.3mf", (const char *[]){ROOT, model, name, settings, NULL});
}

static void a_slicers_modifiers_are_no_parts_and_its_negative_volumes_are_refused(void **state) {
    (void)state;
    const char *joined = MODEL(
        "", "<object id='1'><mesh>" VERTICES "<triangles>" TRIANGLES TRIANGLES "</triangles></mesh></object>",
        ITEM);
    write_project(joined, "Metadata/Slic3r_PE_model.config", VOLUMES("SupportBlocker"));
    expect_parts("in.3mf", "peg,4,1,0,0,0,1,1,6\n");
    write_project(joined, "Metadata/Slic3r_PE_model.config", VOLUMES("NegativeVolume"));
    expect_failure("vicinal info in.3mf", 1, "negative volume");
    const char *apart = MODEL(
        "",
        OBJECT("id='1'") OBJECT("id='2'") "<object id='3'><components><component objectid='1'/><component "
                                          "objectid='2'/></components></object>",
        "<item objectid='3'/>");
    write_project(apart, "Metadata/model_settings.config", PARTS("modifier_part"));
    expect_parts("in.3mf", "peg,4,1,0,0,0,1,1,6\n");
    write_project(apart, "Metadata/model_settings.config", PARTS("negative_part"));
    expect_failure("vicinal info in.3mf", 1, "negative volume");
}

static void what_is_not_read_is_refused_by_name(void **state) {
    (void)state;
    expect_bad_3mf(MODEL("requiredextensions='q b'", OBJECT("id='1'"), ITEM),
                   "needs the extension 'urn:beams'");
    expect_bad_3mf(MODEL("", "<object id='1'><mesh>" VERTICES "<b:beamlattice/></mesh></object>", ITEM),
                   "<beamlattice>");
    expect_bad_3mf(MODEL("unit='cubit'", OBJECT("id='1'"), ITEM), "'cubit' is unknown");
    expect_bad_3mf(MODEL("", OBJECT("id='2'"), ITEM), "places object 1, which it does not have");
    expect_bad_3mf(MODEL("", OBJECT("id='1'") OBJECT("id='1'"), ITEM), "two objects have the id 1");
    expect_bad_3mf(MODEL("", OBJECT("id='1'"), ""), "places no object");
    expect_bad_3mf(MODEL("", "", "<item objectid='1' q:path='/../in.3mf'/>"), "has no file '/../in.3mf'");
    expect_bad_3mf(MODEL("", OBJECT("id='1'"), "<item objectid='1' transform='1 0 0'/>"),
                   "must be 12 numbers");
    expect_bad_3mf(
        MODEL("", "<object id='1'><components><component objectid='1'/></components></object>", ITEM),
        "contains itself");
    expect_bad_3mf("<model><resources>", "the XML is damaged");
}

static void objects_that_double_again_and_again_are_refused_at_once(void **state) {
    (void)state;
    char text[8192];
    int size = snprintf(text, sizeof text, "<model><resources>" OBJECT("id='1'"));
    for (int id = 2; id <= 60; id++)
        size += snprintf(text + size, sizeof text - (size_t)size,
                         "<object id='%d'><components><component objectid='%d'/><component "
                         "objectid='%d'/></components></object>",
                         id, id - 1, id - 1);
    snprintf(text + size, sizeof text - (size_t)size,
             "</resources><build><item objectid='60'/></build></model>");
    expect_bad_3mf(text, "more than 10000000 parts");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(thumbnails_and_objects_in_other_files_are_no_trouble),
        CLI_TEST(components_are_placed_within_the_items_of_the_build),
        CLI_TEST(each_file_of_the_archive_has_its_own_ids),
        CLI_TEST(a_slicers_modifiers_are_no_parts_and_its_negative_volumes_are_refused),
        CLI_TEST(what_is_not_read_is_refused_by_name),
        CLI_TEST(objects_that_double_again_and_again_are_refused_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
