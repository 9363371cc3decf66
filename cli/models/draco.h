// Meshes that Draco has compressed, for C. Its decoder trusts its input, so call it in a child process.
#ifndef CLI_MODELS_DRACO_H
#define CLI_MODELS_DRACO_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct draco_mesh;

/// NULL if the bytes are damaged.
struct draco_mesh *draco_decode(const char *bytes, size_t size);

/// Accepts NULL.
void draco_destroy(struct draco_mesh *mesh);

size_t draco_vertex_count(const struct draco_mesh *mesh);
size_t draco_corner_count(const struct draco_mesh *mesh);
void draco_get_corners(const struct draco_mesh *mesh, double *corners);

/// `width` numbers for each vertex, not normalized. False if there is no such attribute of that width.
bool draco_get_attribute(struct draco_mesh *mesh, size_t id, size_t width, double *values);

#ifdef __cplusplus
}
#endif

#endif
