// Reading sound models: the formats, their dialects, and parts in their places.
#include "model_files.h"

static void every_format_gives_the_same_cube(void **state) {
    (void)state;
    write_cube_obj("a.obj", 0, false);
    write_cube_off("b.off", 0);
    write_cube_text_stl("c.stl", 0);
    write_cube_binary_stl("d.STL", 0, "made by hand");
    write_cube_ply("e.ply", 0, "ascii");
    write_cube_ply("f.ply", 0, "binary_little_endian");
    write_cube_ply("g.Ply", 0, "binary_big_endian");
    write_cube_gltf("h.GLTF", "{\"mesh\":0}");
    expect_output(
        "for f in ?.*; do vicinal info $f; gzip <$f | vicinal info -; done | sort | uniq -c | tr -d ' '",
        "161,8,12,true,6,1,0,0,0,1,1,1\n16" INFO_HEADER);
    expect_output("mkdir far; gzip h.GLTF; mv h.GLTF.gz cube.bin far; vicinal info far/h.GLTF.gz", CUBE_INFO);
    expect_output("mv a.obj a.stl; vicinal info a.stl --format OBJ", CUBE_INFO);
}

static void a_binary_stl_may_start_with_solid(void **state) {
    (void)state;
    write_cube_binary_stl("in.stl", 0, "solid cube\nfacet normal 0 0 1\nouter loop\nvertex 5 5 5\n");
    expect_output("vicinal info in.stl", CUBE_INFO);
    expect_output("vicinal info - <in.stl", CUBE_INFO);
}

static void a_binary_stl_may_be_padded_or_have_no_count(void **state) {
    (void)state;
    copy_sample_models();
    expect_output("vicinal info count0.stl", INFO_HEADER "1,8,12,true,22,6,0,0,0,1,2,3\n");
    write_cube_binary_stl("a.stl", 0, "solid");
    write_cube_text_stl("text.stl", 0);
    expect_output(
        "(head -c 80 a.stl; head -c 4 /dev/zero; tail -c +85 a.stl) >b.stl; "
        "for f in a.stl b.stl text.stl; do for size in 1 2 50 340; do for byte in 0 32 12; do "
        "(cat $f; head -c $size /dev/zero | tr '\\0' \"\\\\$byte\") >padded.stl; vicinal info padded.stl; "
        "done; done; done | sort -ru",
        CUBE_INFO);
    expect_output("(cat a.stl; yes 'endsolid, made by an exporter' | head -n 5) | vicinal info -", CUBE_INFO);
    expect_failure("(cat a.stl; tail -c 100 a.stl) | vicinal info -", 1,
                   "counts 12 triangles, but there seem to be 14");
    expect_failure("head -c 670 b.stl | vicinal info -", 1, "ends within a triangle");
}

static void a_molecule_has_its_elements_before_the_coordinates(void **state) {
    (void)state;
    const char *out = INFO_HEADER "1,2,0,false,0,,0,0,0,0,0,1\n";
    expect_info("in.xyz", "2\n\n8 0 0 0\n1 0 0 1\n", out);
    expect_info("in.xyz", " 2\r\nhydroxyl, relaxed\r\nO 0 0 0 -0.4\r\nH 0 0 1 0.4\r\n\r\n", out);
    expect_info("in.xyz", "2\n# a comment\n8 0 0 0\n1 0 0 1\n", out);
    expect_info("in.xyz", "2\n10 10 10\n8 0 0 0\n1 0 0 1\n", out);
    expect_info("in.xyz", "2\nProperties=species:S:1:pos:R:3\nO 0 0 0\nH 0 0 1\n", out);
    expect_info("in.xyz", "2\n0 0 0 7\n0 0 1 7\n", out);
    expect_info("in.xyz", "2\n\n0 0 0\n0 0 1\n", out);
    expect_bad_model("in.xyz", "3\n\n8 0 0 0\n1 0 0 1\n", "counts 3 points, but fewer follow");
    expect_bad_model("in.xyz", "1\n\n8 0 0 0\n1\n\n8 0 0 1\n", "one frame at a time");
    expect_bad_model("in.xyz", "1\nProperties=Z:I:1:mass:R:1:pos:R:3\n8 16 0 0 0\n",
                     "'pos' must be the second");
}

static void byte_order_marks_and_line_ends_change_nothing(void **state) {
    (void)state;
    write_cube_obj("a.obj", 0, false);
    write_cube_off("b.off", 0);
    write_cube_text_stl("c.stl", 0);
    write_cube_ply("d.ply", 0, "ascii");
    write_cube_gltf("e.gltf", "{\"mesh\":0}");
    expect_output(
        "for f in ?.*; do (printf '\\357\\273\\277'; sed 's/$/\\r/' $f) >marked$f; vicinal info marked$f; "
        "tr '\\n' '\\r' <$f | vicinal info -; done | sort -ru",
        CUBE_INFO);
}

static void each_use_of_a_gltf_mesh_is_a_part_in_its_place(void **state) {
    (void)state;
    write_cube_gltf("in.gltf",
                    "{\"name\":\"base\",\"mesh\":0,\"translation\":[10,0,0],\"children\":[1,3]},"
                    "{\"scale\":[2,2,2],\"translation\":[0,4,0],\"children\":[2]},"
                    "{\"name\":\"arm, "
                    "turned\",\"mesh\":0,\"translation\":[0,0,1],\"rotation\":[0,0,0.70710678,0.70710678]},"
                    "{\"name\":\"mirror\",\"mesh\":0,\"translation\":[-3,0,0],\"scale\":[-1,1,1]}");
    expect_output("vicinal info in.gltf --parts | tail -n +2",
                  "0,base,8,12,true,6,1,10,0,0,11,1,1\n"
                  "1,\"arm, turned\",8,12,true,24,8,8,4,2,10,6,4\n"
                  "2,mirror,8,12,true,6,1,6,0,0,7,1,1\n");
    expect_output("vicinal info in.gltf", INFO_HEADER "3,24,36,true,36,10,6,0,0,11,6,4\n");
    write_file("in.csv", "x,y,z,dx,dy,dz\n0,0.25,0.5,1,0,0\n");
    expect_output("vicinal raycast in.gltf in.csv --all",
                  HIT_HEADER "0,6,2,11,6,0.25,0.5,-1,0,0\n0,7,2,8,7,0.25,0.5,1,0,0\n"
                             "0,10,0,8,10,0.25,0.5,-1,0,0\n0,11,0,11,11,0.25,0.5,1,0,0\n");
    write_file("in.csv", "x,y,z\n6.25,0.5,0.5\n");
    expect_output("vicinal closest in.gltf in.csv --signed | cut -d, -f2,3", "distance,part\n-0.25,2\n");
}

static void obj_parts_are_objects_and_their_groups(void **state) {
    (void)state;
    write_file(
        "in.obj",
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\no unused\no Nut #2 \nusemtl a\nf 1 2 3\nusemtl b\nf 1 2 3\n"
        "g left\nf 1 2 3\ng =T\xFCr\nf 1 2 3\ng left\nf 1 2 3\no Nut #2\nf 1 2 3\n");
    expect_output("vicinal info in.obj --parts | cut -d, -f1,2,4",
                  "part,name,triangles\n0,,1\n1,Nut #2,2\n2,left,2\n3,'=T?r,1\n4,Nut #2,1\n");
}

static void dialects_of_the_text_formats_are_read(void **state) {
    (void)state;
    expect_info(
        "in.obj",
        "# caf\xE9\nv 0 0 0 1 0 0\nv\t1,0 0 0\nv 0 \\\n+1e0 0#top\nvt 0 0\nl 1 2\nf -3/1 -2//1 -1/1/1",
        TRIANGLE_INFO);
    expect_info("in.obj", "f 1 2 3\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 9 9 9\n", TRIANGLE_INFO);
    expect_info("in.off",
                "# a\nCOFF3 1 0\n\n0 0 0 9 9 9\n# b\n1 0 0 9 9 9\n0 1 0 9 9 9\n3 0 1 2 0.5 0.5 0.5\n",
                TRIANGLE_INFO);
    expect_info("in.stl",
                "solid none\nendsolid\nSOLID\nFACET NORMAL nan nan nan OUTER LOOP VERTEX 0 0 0 VERTEX 1 0 "
                "0\nVERTEX 0 1 0 ENDLOOP ENDFACET\nENDSOLID",
                TRIANGLE_INFO);
    expect_info(
        "in.ply",
        "ply\nformat ascii 1.0\nelement tristrips 1\nproperty list int int vertex_indices\nelement vertex 4\n"
        "property float z\nproperty uchar red\nproperty float x\nproperty float y\nend_header\n"
        "9 0 1 2 3 -1 2 1 0 3\n0 9 0 0\n0 9 1 0\n0 9 0 1\n1 9 0 0\n",
        INFO_HEADER "1,4,4,false,2.3660254037844384,,0,0,0,1,1,1\n");
}

static void a_backslash_continues_a_line_in_obj_alone(void **state) {
    (void)state;
    expect_info("in.obj",
                "v 0 0 0 1 \\\n0 \\\r\n0\nvn 0 \\\n0 1\nv 1 0 0 # C:\\\n# C:\\\nv 0 1 0\nf 1 2\\\n3\n",
                TRIANGLE_INFO);
    expect_bad_model("in.obj", "vn 0 \\\n0 \\\n1\nv 0 0\n", "line 4");
    expect_info("in.ply",
                "ply\nformat ascii 1.0\ncomment C:\\\nelement vertex 3\nproperty float x\nproperty float y\n"
                "property float z\nelement face 1\nproperty list int int vertex_indices\nend_header\n"
                "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n",
                TRIANGLE_INFO);
    expect_bad_model("in.off", "OFF\n3 1 0\n0 0 \\\n0\n1 0 0\n0 1 0\n3 0 1 2\n",
                     "line 3: expected a finite number for z");
}

static void a_concave_polygon_keeps_its_area(void **state) {
    (void)state;
    expect_info("in.obj",
                "v 3 0 0\nv 3 3 0\nv 2 3 0\nv 2 1 0\nv 1 1 0\nv 1 3 0\nv 0 3 0\nv 0 0 0\nf 1 2 3 4 5 6 7 8\n",
                INFO_HEADER "1,8,6,false,7,,0,0,0,3,3,0\n");
}

static void a_point_cloud_has_vertices_but_no_surface(void **state) {
    (void)state;
    const char *out = INFO_HEADER "1,2,0,false,0,,1.5,2,3,4,5,6\n";
    expect_info("in.xyz", "1.5 2 3 0 0 1\n4 5 6 0 0 1\n4 5 6 1 0 0\n", out);
    expect_info("in.xyz", "X,Y,Z\n1.5, 2, 3\n4,5,6\n", out);
    expect_info("in.xyz", "2\n1,5 2,0 3,0\n4 5 6\n", out);
    expect_info("in.xyz", "1,5;2;3\n4;5;6\n", out);
    expect_info("in.obj", "v 1.5 2 3\nv 4 5 6\n", out);
    write_file("in.csv", "x,y,z,dx,dy,dz\n");
    expect_failure("vicinal raycast in.xyz in.csv", 1, "2 vertices but no triangles");
    expect_failure("vicinal closest in.xyz in.csv", 1, "closest needs a surface");
    expect_failure("vicinal pairs in.xyz", 1, "pairs needs a surface");
}

static void only_a_closed_surface_has_a_volume(void **state) {
    (void)state;
    write_cube_obj("in.obj", 0, true);
    expect_output("vicinal info in.obj", INFO_HEADER "6,8,12,true,6,1,0,0,0,1,1,1\n");
    expect_contains(run("sed '$d' in.obj | vicinal info - --json").out,
                    "\"closed\":false,\"area\":5,\"volume\":null");
    outcome turned = run("(sed '$d' in.obj; echo f 6 8 4 2) >turned.obj; vicinal info turned.obj");
    expect_contains(turned.out, "true,6,,");
    expect_contains(turned.err, "4 edges face opposite ways");
}

static void a_crack_of_rounding_leaves_a_surface_closed(void **state) {
    (void)state;
    const char *text = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 0.3\nv 0 0 0.30000000000000004\nf 1 3 2\nf 1 2 4\nf "
                       "1 4 3\nf 2 3 5\n";
    write_file("in.obj", text);
    expect_output("vicinal info in.obj | cut -d, -f2-4", "vertices,triangles,closed\n5,4,true\n");
    expect_output("sed s/0.300*4/0.3001/ in.obj | vicinal info - | cut -d, -f4", "closed\nfalse\n");
}

static void survey_coordinates_keep_their_detail_or_get_a_warning(void **state) {
    (void)state;
    write_cube_obj("a.obj", 5400000.1, false);
    write_cube_off("b.off", 5400000.1);
    write_cube_text_stl("c.stl", 5400000.1);
    write_cube_ply("d.ply", 5400000.1, "binary_little_endian");
    expect_output("for f in ?.*; do vicinal info $f; done | sort -ru", INFO_HEADER
                  "1,8,12,true,6,1,5400000.1,5400000.1,5400000.1,5400001.1,5400001.1,5400001.1\n");
    write_cube_binary_stl("float.stl", 5400000.1, "");
    expect_contains(run("vicinal info float.stl").err,
                    "precision is lost in the file, which stores float, with steps of 0.5");
    write_cube_gltf("in.gltf", "{\"mesh\":0,\"translation\":[5400000.1,0,0]}");
    expect_parts("in.gltf", "nodes[0],12,1,5400000.1,0,0,5400001.1,1,1\n");
    write_file("near.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf -3 -2 -1\n");
    expect_output("cat a.obj near.obj | vicinal info - | cut -d, -f2-5",
                  "vertices,triangles,closed,area\n11,13,false,6.5\n");
}

static void solids_are_closed_and_have_texture_coordinates(void **state) {
    (void)state;
    expect_output("vicinal solid cube -o in.obj.gz && vicinal info in.obj.gz", CUBE_INFO);
    expect_output("for s in tetrahedron sphere 'sphere --segments 8' 'sphere --segments 64'; do "
                  "vicinal solid $s | vicinal info - | tail -n 1 | cut -d, -f2-4; done",
                  "4,4,true\n482,960,true\n26,48,true\n1986,3968,true\n");
    expect_output("vicinal solid cube | awk -F'[ /]' '/^vt/ {n++} /^f/ && NF == 7 && $3 <= n && $5 <= n && "
                  "$7 <= n {f++} END {print f}'",
                  "12\n");
    expect_failure("vicinal solid shpere", 2, "did you mean 'sphere'?");
    expect_failure("vicinal solid sphere --segments 7", 2, "even");
    expect_failure("vicinal solid sphere --segments 2", 2, "from 4 to 4096");
    expect_failure("vicinal solid cube -o cube.stl", 2, "only OBJ");
}

static void pairs_takes_a_box_for_each_triangle(void **state) {
    (void)state;
    write_file("in.obj", TRIANGLE_OBJ
               "o far\nv 5 0 0\nv 6 0 0\nv 5 1 0\nv 1 1 0\nv 1.0000000001 1 0\nf 4 5 6\nf 4 6 7\nf 4 6 8\n");
    const char *out = "a,b\n0,2\n1,2\n1,3\n2,3\n";
    expect_output("vicinal pairs in.obj", out);
    expect_output("gzip <in.obj | vicinal pairs -", out);
    expect_output("vicinal pairs in.obj --count --picture in.png && test -s in.png", "pairs\n4\n");
    expect_failure("vicinal pairs in.obj --max-pairs 3", 1, "in.obj: more than 3 pairs");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(every_format_gives_the_same_cube),
        CLI_TEST(a_binary_stl_may_start_with_solid),
        CLI_TEST(a_binary_stl_may_be_padded_or_have_no_count),
        CLI_TEST(a_molecule_has_its_elements_before_the_coordinates),
        CLI_TEST(byte_order_marks_and_line_ends_change_nothing),
        CLI_TEST(each_use_of_a_gltf_mesh_is_a_part_in_its_place),
        CLI_TEST(obj_parts_are_objects_and_their_groups),
        CLI_TEST(dialects_of_the_text_formats_are_read),
        CLI_TEST(a_backslash_continues_a_line_in_obj_alone),
        CLI_TEST(a_concave_polygon_keeps_its_area),
        CLI_TEST(a_point_cloud_has_vertices_but_no_surface),
        CLI_TEST(only_a_closed_surface_has_a_volume),
        CLI_TEST(a_crack_of_rounding_leaves_a_surface_closed),
        CLI_TEST(survey_coordinates_keep_their_detail_or_get_a_warning),
        CLI_TEST(solids_are_closed_and_have_texture_coordinates),
        CLI_TEST(pairs_takes_a_box_for_each_triangle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
