// A column or a unit that would change the answer is used or refused, and others are passed over.
#include "model_files.h"

static void a_time_step_is_a_frame_or_is_refused(void **state) {
    (void)state;
    expect_pairs("Time Step,x,y,radius\n0,0,0,1\n10,0,0,1\n", "--count", "frame,pairs\n0,0\n10,0\n");
    expect_failure("vicinal nearest in.csv in.csv -k 1 --ignore radius", 1,
                   "column 'Time Step' sets the rows apart in time");
    expect_failure("vicinal rtree build in.idx in.csv --ignore radius", 1, "sets the rows apart in time");
    expect_failure("echo x,y,time | vicinal rtree build in.idx -", 1, "column 'time' sets the rows apart");
    expect_refusal("date,x,y,radius\n", "column 'date' may stand for 'frame'");
    expect_refusal("t (s),x,y,radius\n", "column 't (s)' may stand for 'frame'");
    expect_refusal("frame_id,x,y,radius\n", "or leave it out with --ignore 'frame_id'");
    expect_pairs("time,x,y,radius\n0,0,0,1\n1,0,0,1\n", "--ignore Time", "a,b\n0,1\n");
    expect_pairs("frame,timestep,time,x,y,radius\n1,5,0.5,0,0,1\n", "--count", "frame,pairs\n1,0\n");
}

static void events_need_the_ids_of_a_recording(void **state) {
    (void)state;
    expect_pairs("frame,particle_id,x,y,radius\n1,7,0,0,1\n", "--count", "frame,pairs\n1,0\n");
    expect_failure("vicinal pairs in.csv --events", 1, "column 'particle_id' may stand for 'id'");
}

static void a_third_axis_is_used_or_refused(void **state) {
    (void)state;
    expect_pairs("x,y,z_m,radius\n0,0,0,1\n0,0,3,1\n0,0,5,1\n", "", "a,b\n1,2\n");
    expect_output("vicinal nearest in.csv in.csv -k 2 --ignore radius | sed -n 3p", "0,1,3\n");
    expect_refusal("x,y,zz,radius\n", "column 'zz' may stand for 'z'");
    expect_refusal("x,y,Elevation (m),radius\n", "may stand for 'z'");
    expect_refusal("x,y,zPosition,radius\n", "may stand for 'z'");
    expect_refusal("x,y,Z_top,radius\n", "column 'Z_top' may stand for 'z'");
    expect_failure("vicinal nearest in.csv in.csv -k 1 --ignore radius", 1, "may stand for 'z'");
    expect_output("vicinal nearest in.csv in.csv -k 1 --columns x,y", "query,id,distance\n");
    expect_refusal("min_x,min_y,max_x,max_y,min_z1,max_z1\n", "may stand for 'z'");
    expect_refusal("min_x,min_y,max_x,max_y,z\n", "column 'z': the shapes are read in 2D");
    expect_refusal("x,y,radius,z_min,z_max\n", "the shapes are read in 2D");
}

static void a_near_miss_of_an_optional_column_is_refused(void **state) {
    (void)state;
    expect_refusal("x,y,radius,statc\n", "column 'statc' may stand for 'static'");
    expect_refusal("x,y,radius,group_id\n", "may stand for 'group'");
    write_cube_obj("in.obj", 0, false);
    expect_failure("echo x,y,z,dx,dy,dz,max_distance | vicinal raycast in.obj -", 1, "may stand for 'max_t'");
    expect_failure("echo x,y,z,dx,dy,dz,radius,height | vicinal sweep in.obj -", 1, "may stand for 'ax'");
}

static void harmless_columns_are_passed_over(void **state) {
    (void)state;
    expect_pairs(
        "x,y,radius,vz,rot_z,z_order,zip,zone,idx,name,players,status,static_friction,frame_rate,mass (kg)\n",
        "", "a,b\n");
    expect_pairs("min_x,min_y,min_z,max_x,max_y,max_z,z_offset,width\n", "", "a,b\n");
    expect_output("echo x,y,z,r,g,b,gps_time | vicinal rtree build in.idx -", "");
}

static void a_colour_is_no_radius(void **state) {
    (void)state;
    expect_refusal("x,y,r,g,b\n0,0,255,0,0\n", "'r' is a colour");
    expect_pairs("x,y,R,G,B,radius\n0,0,255,0,0,1\n9,0,255,0,0,1\n", "", "a,b\n");
    expect_output("vicinal range in.csv r=255 x=9 | tail -n 1", "9,0,255,0,0,1\n");
}

static void a_point_with_a_size_is_no_entry_and_no_window(void **state) {
    (void)state;
    expect_failure("echo x,y,radius | vicinal rtree build in.idx -", 1, "column 'radius' gives a size");
    expect_output("echo x,y,radius | vicinal rtree build in.idx - --ignore radius", "");
    expect_failure("echo x,y,width,height | vicinal rtree window in.idx -", 1, "give boxes as min_x");
}

static void a_size_or_a_range_that_a_query_would_pass_over_is_refused(void **state) {
    (void)state;
    write_cube_obj("in.obj", 0, false);
    write_file("in.csv", "x,y,z,dx,dy,dz,radius\n");
    expect_failure("vicinal nearest in.obj in.csv -k 1", 1, "column 'radius' gives a size");
    expect_failure("vicinal nearest in.csv in.obj -k 1", 1, "column 'radius' gives a size");
    expect_output("vicinal nearest in.csv in.csv -k 1 --columns x,y,z", "query,id,distance\n");
    expect_failure("vicinal closest in.obj in.csv", 1, "column 'radius' gives a size");
    expect_failure("vicinal raycast in.obj in.csv", 1, "a ray has no width");
    expect_output("vicinal raycast in.obj in.csv --ignore radius", HIT_HEADER);
    expect_failure("echo x,y,z,dx,dy,dz,t_min | vicinal raycast in.obj -", 1, "column 't_min'");
    expect_failure("echo x,y,z,dx,dy,dz,radius,skin | vicinal sweep in.obj -", 1, "give --skin");
    expect_refusal("x,y,z,radius,height\n", "may make a capsule");
}

static void intervals_lie_on_one_axis(void **state) {
    (void)state;
    write_file("in.csv", "chrom,start,end\nchr1,1,2\nchr2,1,2\n");
    expect_failure("vicinal overlap in.csv in.csv", 1, "column 'chrom' names a chromosome");
    expect_failure("echo Chromosome/scaffold name,start,end | vicinal overlap - in.csv", 1, "a chromosome");
    expect_failure("echo date,start,end | vicinal overlap - in.csv", 1, "join the date and the time");
    expect_failure("echo start,start_time,end | vicinal overlap - in.csv", 1, "join the date and the time");
}

static void mixed_units_are_refused(void **state) {
    (void)state;
    expect_pairs("id (text),X (m),Y_m,Z [m],R (m)\na,0,0,0,1\nb,0,0,3,1\nc,0,0,5,1\n", "", "a,b\nb,c\n");
    expect_refusal("x (m),y (m),radius (mm)\n0,0,1\n",
                   "line 1: 'x (m)' differs in its unit from 'radius (mm)'");
    expect_refusal("x,y,radius,unit\n0,0,1,m\n900,0,1,mm\n", "line 3: the unit is 'mm' here but 'm' above");
    expect_pairs("x,y,radius,unit\n0,0,1,m\n1,0,1,m\n9,0,1,tank\n", "", "a,b\n0,1\n");
    expect_refusal("x_m,y_m,z_ft,radius\n", "differs in its unit");
    expect_refusal("x (m),x (ft),y,radius\n", "columns 1 and 2 both stand for 'x'");
    write_file("a.csv", "x (mm),y (mm),start (ms),end (ms),depth (m),age (years)\n");
    write_file("b.csv", "x (m),y (m),start_s,end_s\n");
    expect_failure("vicinal nearest a.csv b.csv -k 1", 1,
                   "'x (m)' differs in its unit from 'x (mm)' in a.csv");
    expect_failure("vicinal overlap a.csv b.csv", 1, "'start_s' differs in its unit");
    expect_failure("vicinal nearest a.csv a.csv -k 1 --columns x,depth", 1, "differs in its unit");
    expect_output("vicinal nearest a.csv a.csv -k 1 --columns x,age", "query,id,distance\n");
    expect_output("vicinal range a.csv 'x>0' 'depth>0' --json", "");
    expect_output("echo x,y | vicinal nearest a.csv - -k 1", "query,id,distance\n");
}

static void names_that_differ_only_in_case_or_form_are_refused(void **state) {
    (void)state;
    expect_refusal("x,y,radius,group\n0,0,1,Wall\n0,0,1,wall\n",
                   "the groups 'Wall' and 'wall' differ only in");
    expect_refusal("x,y,radius,layers,ignored_layers\n0,0,1,T\u00FCr,\n0,0,1,,Tu\u0308r\n",
                   "the layers 'T\u00FCr' and");
    expect_pairs("id,x,y,radius,group\na,0,0,1,T\u00FCr\nA,0,0,1,Tur\n", "", "a,b\na,A\n");
    expect_pairs("x,y,radius,layers,ignored_layers\n0,0,1,Default,\n0,0,1,,default\n", "", "a,b\n");
    write_file("in.csv", "portal,room_a,room_b,x,y,z\nd,hall,den,0,0,5\ne,Den,loft,0,0,9\n");
    expect_failure("vicinal visible in.csv --room hall --eye 0,0,0 --target 0,0,1", 1,
                   "the rooms 'den' and 'Den'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLI_TEST(a_time_step_is_a_frame_or_is_refused),
        CLI_TEST(events_need_the_ids_of_a_recording),
        CLI_TEST(a_third_axis_is_used_or_refused),
        CLI_TEST(a_near_miss_of_an_optional_column_is_refused),
        CLI_TEST(harmless_columns_are_passed_over),
        CLI_TEST(a_colour_is_no_radius),
        CLI_TEST(a_point_with_a_size_is_no_entry_and_no_window),
        CLI_TEST(a_size_or_a_range_that_a_query_would_pass_over_is_refused),
        CLI_TEST(intervals_lie_on_one_axis),
        CLI_TEST(mixed_units_are_refused),
        CLI_TEST(names_that_differ_only_in_case_or_form_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
