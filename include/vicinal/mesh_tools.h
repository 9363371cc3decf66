// Making and checking meshes: triangulating polygons, welding vertices, measuring, repairing, and a few
// solids.
#ifndef VICINAL_MESH_TOOLS_H
#define VICINAL_MESH_TOOLS_H

#include <vicinal/mesh.h>

/// The most corners of one polygon.
#define VCN_POLYGON_MAX_CORNERS 100000

/// The most segments of a sphere.
#define VCN_SPHERE_MAX_SEGMENTS 4096

#ifdef __cplusplus
extern "C" {
#endif

/// Polygons of three or more corners, one after the other. Positions are as in `vcn_mesh_data`.
typedef struct vcn_polygon_data {
    const float *positions;
    size_t position_stride;
    size_t vertex_count;
    const uint32_t *indices;       ///< The vertex of each corner. NULL stands for 0, 1, 2, ...
    const uint32_t *corner_counts; ///< For each polygon.
    size_t polygon_count;
    uint64_t reserved[4];
} vcn_polygon_data;

typedef struct vcn_triangulate_options {
    const vcn_allocator *allocator; ///< For scratch memory. NULL: the C library's.
    uint64_t reserved[4];
} vcn_triangulate_options;

/// Cuts each polygon of n corners into n - 2 triangles that wind as it does. A polygon may be concave, not
/// quite flat, or reach a hole through a doubled edge. One that crosses itself still gives n - 2 triangles.
/// Repeated corners and spikes give triangles with no area. The time is n log n.
///
/// `indices` gets three vertices for each triangle. `corners` gets the same as positions in the list of all
/// corners, to carry over texture coordinates. Either may be NULL. The index in `error` is that of the vertex
/// for VCN_ERROR_GEOMETRY, and else that of the polygon.
VCN_API vcn_status vcn_polygons_triangulate(const vcn_polygon_data *polygons,
                                            const vcn_triangulate_options *options, uint32_t *indices,
                                            uint32_t *corners, vcn_error *error);

typedef struct vcn_weld_options {
    float tolerance; ///< A vertex joins the first kept one within this distance. 0: at an equal position.
    const vcn_allocator *allocator; ///< For scratch memory. NULL: the C library's.
    uint64_t reserved[4];
} vcn_weld_options;

/// Merges up to VCN_MESH_MAX_VERTICES vertices by position. `remap` gets the new index of each; new indices
/// count up in the order of their first use, so `remap[i] <= i`. `welded` may be NULL, or `positions` itself;
/// it gets the kept positions, packed. `*welded_count` is their number.
VCN_API vcn_status vcn_vertices_weld(const float *positions, size_t stride, size_t count,
                                     const vcn_weld_options *options, uint32_t *remap, float *welded,
                                     size_t *welded_count, vcn_error *error);

/// Vertices at equal positions count as one here. Triangles with two equal corners have no edges.
typedef struct vcn_mesh_measures {
    double area;
    double volume; ///< Negative if the fronts face inwards. Meaningful if closed and consistently wound.

    size_t position_count;       ///< Distinct positions that the triangles use.
    size_t degenerate_count;     ///< Triangles with no area.
    size_t open_edge_count;      ///< Edges of an odd number of triangles, such as the rim of a hole.
    size_t miswound_edge_count;  ///< Other edges that are not passed equally often in each direction.
    size_t branching_edge_count; ///< Edges of more than two triangles.

    bool is_closed;             ///< There are edges, and none is open.
    bool is_consistently_wound; ///< No edge is miswound.

    uint64_t component_count; ///< Sets of triangles that hang together by edges.
    uint64_t reserved[5];
} vcn_mesh_measures;

/// Takes scratch memory from the mesh's allocator, and about as long as building.
VCN_API vcn_status vcn_mesh_measure(const vcn_mesh *mesh, vcn_mesh_measures *measures, vcn_error *error);

typedef struct vcn_repair_options {
    /// Optional, for a mesh of several objects: a number for each triangle. A shell within that of another
    /// object is then a cavity only if the two were plainly wound against each other.
    const uint32_t *objects;
    const vcn_bvh_options *tree; ///< For the new mesh. Its allocator also gives the scratch memory.
    uint64_t reserved[6];
} vcn_repair_options;

typedef struct vcn_repair_report {
    size_t solid_count;   ///< Triangles that bound a solid. They come first in the repaired mesh.
    size_t open_count;    ///< The others: sheets, fins and shells with holes.
    size_t dropped_count; ///< Doubles, walls between two pieces of a solid, and those with two equal corners.
    size_t flipped_count; ///< Triangles whose winding was reversed.
    size_t shell_count;   ///< Closed surfaces, those of cavities included.
    size_t cavity_count;
    bool may_overlap; ///< It has several shells, which may pass through each other.
    bool has_cracks;  ///< Some shell has hairline cracks or pinholes, as at T-junctions. They stay.
    uint64_t reserved[6];
} vcn_repair_report;

/// Makes a mesh of what `mesh` looks like, for `vcn_mesh_contains` and the signed distance: it drops doubled
/// and two-sided triangles, closes cracks as thin as a rounding, winds neighbours alike, and turns the front
/// of each closed shell away from its solid. Shells that overlap stay, and stand for their union. A shell
/// within a solid is a cavity, unless nine tenths of each were wound the same way. Holes are not filled, but
/// a shell with only hairline cracks counts as closed.
///
/// The vertices stay as they are, and the triangles keep their texture coordinates. `sources` has room for an
/// index for each triangle of `mesh`, and gets the one that each new triangle came from. The solid triangles
/// keep their order, and so do the open ones. Destroy the new mesh as any other; it does not refer to `mesh`.
/// Any of `options`, `repaired`, `sources` and `report` may be NULL.
VCN_API vcn_status vcn_mesh_repair(const vcn_mesh *mesh, const vcn_repair_options *options,
                                   vcn_mesh **repaired, uint32_t *sources, vcn_repair_report *report,
                                   vcn_error *error);

// The solids are closed, wind counter-clockwise and have texture coordinates for each corner. A flat box or
// a radius of 0 is accepted, and gives triangles with no area.

/// 8 vertices and 12 triangles. A NULL `box` is the one from (0, 0, 0) to (1, 1, 1).
VCN_API vcn_status vcn_mesh_create_cube(const vcn_box *box, const vcn_bvh_options *options, vcn_mesh **mesh,
                                        vcn_error *error);

/// A regular tetrahedron with its corners on `ball`. NULL is the ball of radius 1 around the origin.
VCN_API vcn_status vcn_mesh_create_tetrahedron(const vcn_ball *ball, const vcn_bvh_options *options,
                                               vcn_mesh **mesh, vcn_error *error);

/// A sphere with its poles along y, of `segments` segments and half as many rings: segments * (segments - 2)
/// triangles. `segments` is even and at least 4.
VCN_API vcn_status vcn_mesh_create_sphere(const vcn_ball *ball, unsigned segments,
                                          const vcn_bvh_options *options, vcn_mesh **mesh, vcn_error *error);

#ifdef __cplusplus
}
#endif

#endif
