// The three steps of creating a mesh, for callers that have its arrays or its tree from elsewhere.
#ifndef VICINAL_MESH_CREATE_H
#define VICINAL_MESH_CREATE_H

#include "mesh/mesh.h"

// Makes a mesh with no tree, and room for the arrays that the counts and flags of `data` announce. It has
// texture coordinates if `data->uvs` is not NULL. No array of `data` is read.
vcn_status vcni_mesh_allocate(const vcn_mesh_data *data, const vcn_bvh_options *options, vcn_mesh **mesh,
                              vcn_error *error);

// Checks the positions, indices and texture coordinates that the caller has filled in.
vcn_status vcni_mesh_check(const vcn_mesh *mesh, vcn_error *error);

// Builds the tree unless it has its shape already, and fills the leaves. Returns false if memory ran out.
bool vcni_mesh_finish(vcn_mesh *mesh, vcn_builder builder);

// Checks `count` positions at any alignment, with the errors of `vcn_mesh_create`. Replaces a stride of 0.
vcn_status vcni_check_positions(const float *positions, size_t *stride, size_t count, vcn_error *error);

#endif
