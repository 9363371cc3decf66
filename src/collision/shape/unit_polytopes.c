// The polytopes that every box and every triangle is an affine image of.
#include "collision/shape/polytope.h"

// Bit k of a corner's number is set on the positive side of axis k.
static const float cube_corners[8][3] = {{-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {1, 1, -1},
                                         {-1, -1, 1},  {1, -1, 1},  {-1, 1, 1},  {1, 1, 1}};
static const float cube_corner_lanes[1][3][8] = {
    {{-1, 1, -1, 1, -1, 1, -1, 1}, {-1, -1, 1, 1, -1, -1, 1, 1}, {-1, -1, -1, -1, 1, 1, 1, 1}}};
static const float cube_facet_lanes[1][4][8] = {{{-1, 1, 0, 0, 0, 0, -1, -1},
                                                 {0, 0, -1, 1, 0, 0, 0, 0},
                                                 {0, 0, 0, 0, -1, 1, 0, 0},
                                                 {1, 1, 1, 1, 1, 1, 1, 1}}};
static const vcni_face cube_faces[6] = {{0, 4, 0}, {4, 4, 0}, {8, 4, 0}, {12, 4, 0}, {16, 4, 0}, {20, 4, 0}};
static const uint32_t cube_face_corners[24] = {0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4,
                                               2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6};
static const vcni_edge cube_edges[12] = {
    {{-1, -1, -1}, {2, 0, 0}, {{0, 1, 0}, {0, 0, 1}}}, {{-1, 1, -1}, {2, 0, 0}, {{0, -1, 0}, {0, 0, 1}}},
    {{-1, -1, 1}, {2, 0, 0}, {{0, 1, 0}, {0, 0, -1}}}, {{-1, 1, 1}, {2, 0, 0}, {{0, -1, 0}, {0, 0, -1}}},
    {{-1, -1, -1}, {0, 2, 0}, {{0, 0, 1}, {1, 0, 0}}}, {{1, -1, -1}, {0, 2, 0}, {{0, 0, 1}, {-1, 0, 0}}},
    {{-1, -1, 1}, {0, 2, 0}, {{0, 0, -1}, {1, 0, 0}}}, {{1, -1, 1}, {0, 2, 0}, {{0, 0, -1}, {-1, 0, 0}}},
    {{-1, -1, -1}, {0, 0, 2}, {{1, 0, 0}, {0, 1, 0}}}, {{1, -1, -1}, {0, 0, 2}, {{-1, 0, 0}, {0, 1, 0}}},
    {{-1, 1, -1}, {0, 0, 2}, {{1, 0, 0}, {0, -1, 0}}}, {{1, 1, -1}, {0, 0, 2}, {{-1, 0, 0}, {0, -1, 0}}},
};
static const uint32_t cube_edge_ends[16] = {0x03, 0x0c, 0x30, 0xc0, 0x05, 0x0a,
                                            0x50, 0xa0, 0x11, 0x22, 0x44, 0x88};

// Each facet is a face.
static const uint32_t own_faces[6] = {0, 1, 2, 3, 4, 5};

const vcni_polytope vcni_unit_cube = {
    .corner_count = 8,
    .face_count = 6,
    .corners = cube_corners,
    .corner_lanes = cube_corner_lanes,
    .faces = cube_faces,
    .face_corners = cube_face_corners,
    .facet_count = 6,
    .edge_count = 12,
    .facet_lanes = cube_facet_lanes,
    .facet_faces = own_faces,
    .facet_slop = 0x1p-17F,
    .edges = cube_edges,
    .edge_ends = cube_edge_ends,
    .half_size = {1, 1, 1},
    .reach = 1.7320509F,
};

static const float triangle_corners[3][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
static const float triangle_corner_lanes[1][3][8] = {{{0, 1}, {0, 0, 1}, {0}}};
static const float triangle_facet_lanes[1][4][8] = {{{0}, {0}, {1, -1, 1, 1, 1, 1, 1, 1}, {0}}};
static const vcni_face triangle_faces[2] = {{0, 3, 0}, {3, 3, 0}};
static const uint32_t triangle_face_corners[6] = {0, 1, 2, 0, 2, 1};
static const vcni_edge triangle_edges[3] = {
    {{0, 0, 0}, {1, 0, 0}, {{0, 1, 0}, {0, 1, 0}}},
    {{1, 0, 0}, {-1, 1, 0}, {{-1, 0, 0}, {-1, 0, 0}}},
    {{0, 0, 0}, {0, 1, 0}, {{1, 0, 0}, {1, 0, 0}}},
};
static const uint32_t triangle_edge_ends[8] = {0x3, 0x6, 0x5};

const vcni_polytope vcni_unit_triangle = {
    .corner_count = 3,
    .face_count = 2,
    .corners = triangle_corners,
    .corner_lanes = triangle_corner_lanes,
    .faces = triangle_faces,
    .face_corners = triangle_face_corners,
    .facet_count = 2,
    .edge_count = 3,
    .facet_lanes = triangle_facet_lanes,
    .facet_faces = own_faces,
    .facet_slop = 0x1p-18F,
    .edges = triangle_edges,
    .edge_ends = triangle_edge_ends,
    .center = {0.5F, 0.5F, 0},
    .half_size = {0.5F, 0.5F, 0},
    .reach = 1,
};
