// Frusta, and culling arrays by them.
#include "view.h"

#include "rounding.h"

namespace {

// Each plane's four numbers, and then those of the eye.
result<double> numbers_of(const vcn_frustum &frustum) {
    std::vector<double> numbers;
    for (size_t i = 0; i < frustum.plane_count; i++) {
        numbers.insert(numbers.end(), frustum.planes[i].normal, frustum.planes[i].normal + 3);
        numbers.push_back(frustum.planes[i].offset);
    }
    numbers.insert(numbers.end(), frustum.eye, frustum.eye + 4);
    return give(numbers);
}

// The eye is at the origin.
result<double> from_camera(const table<double, 3> &target_and_up, float field_of_view, float aspect,
                           float near_distance, float far_distance, float parallel_height) {
    require(target_and_up.shape(0) == 2);
    vcn_camera camera{};
    vector3::of(&target_and_up(0, 0)).store(camera.target);
    vector3::of(&target_and_up(1, 0)).store(camera.up);
    camera.field_of_view = field_of_view;
    camera.aspect = aspect;
    camera.near_distance = near_distance;
    camera.far_distance = far_distance;
    camera.parallel_height = parallel_height;
    vcn_frustum frustum;
    call(vcn_frustum_from_camera, &camera, &frustum);
    return numbers_of(frustum);
}

result<double> from_matrix(const table<float, 4> &rows, bool has_depth_from_zero) {
    require(rows.shape(0) == 4);
    vcn_matrix_options options{};
    options.clip_space = has_depth_from_zero ? VCN_CLIP_DIRECT3D : VCN_CLIP_OPENGL;
    options.is_transposed = true;
    vcn_frustum frustum;
    call(vcn_frustum_from_matrix, rows.data(), &options, &frustum);
    return numbers_of(frustum);
}

vcn_box round_box(const double *box) {
    const double origin[3] = {};
    return box_around(box, origin);
}

// It grows by as much as its centre moves.
vcn_ball round_ball(const double *ball) {
    vcn_ball rounded;
    vector3::of(ball).store(rounded.center);
    double moved = (vector3::of(rounded.center) - vector3::of(ball)).length();
    rounded.radius = ball[3] < 0 ? -1 : rounded_towards(ball[3] + moved, 1);
    return rounded;
}

template <int Width, auto Round, auto Cull>
result<int64_t> cull(const frustum_rows &view, const table<double, Width> &rows, unsigned thread_count) {
    vcn_frustum frustum = frustum_of(view);
    std::vector<int64_t> kept;
    without_gil([&] {
        std::vector<decltype(Round(nullptr))> items(rows.shape(0));
        for (size_t i = 0; i < items.size(); i++)
            items[i] = Round(&rows(i, 0));
        workers threads(thread_count);
        vcn_cull_options options{};
        options.tasks = threads;
        std::vector<uint32_t> positions(items.size());
        size_t count = 0;
        call(Cull, &frustum, items.data(), 0, items.size(), &options, positions.data(), &count);
        kept.assign(positions.data(), positions.data() + count);
    });
    return give(kept);
}

} // namespace

vcn_frustum frustum_of(const frustum_rows &rows) {
    require(rows.shape(0) >= 1 && rows.shape(0) <= VCN_FRUSTUM_MAX_PLANES + 1);
    vcn_frustum frustum{};
    frustum.plane_count = rows.shape(0) - 1;
    for (size_t i = 0; i < frustum.plane_count; i++)
        frustum.planes[i] = {{rows(i, 0), rows(i, 1), rows(i, 2)}, rows(i, 3)};
    std::copy_n(&rows(frustum.plane_count, 0), 4, frustum.eye);
    return frustum;
}

void bind_view(nb::module_ &module) {
    module.attr("MAX_PLANES") = VCN_FRUSTUM_MAX_PLANES;
    module.def("frustum_from_camera", from_camera);
    module.def("frustum_from_matrix", from_matrix);
    module.def("cull_boxes", cull<6, round_box, vcn_frustum_cull_boxes>);
    module.def("cull_balls", cull<4, round_ball, vcn_frustum_cull_balls>);
}
