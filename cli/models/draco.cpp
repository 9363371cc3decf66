// Draco has only a C++ interface.
#include "models/draco.h"

#include <draco/compression/decode.h>

struct draco_mesh {
    std::unique_ptr<draco::Mesh> decoded;
};

draco_mesh *draco_decode(const char *bytes, size_t size) {
    draco::DecoderBuffer buffer;
    buffer.Init(bytes, size);
    auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    return result.ok() ? new draco_mesh{std::move(result).value()} : nullptr;
}

void draco_destroy(draco_mesh *mesh) {
    delete mesh;
}

size_t draco_vertex_count(const draco_mesh *mesh) {
    return mesh->decoded->num_points();
}

size_t draco_corner_count(const draco_mesh *mesh) {
    return size_t{3} * mesh->decoded->num_faces();
}

void draco_get_corners(const draco_mesh *mesh, double *corners) {
    for (draco::FaceIndex face(0); face < mesh->decoded->num_faces(); ++face)
        for (const draco::PointIndex &corner : mesh->decoded->face(face))
            *corners++ = corner.value();
}

bool draco_get_attribute(draco_mesh *mesh, size_t id, size_t width, double *values) {
    int position = mesh->decoded->GetAttributeIdByUniqueId(static_cast<uint32_t>(id));
    draco::PointAttribute *attribute = position < 0 ? nullptr : mesh->decoded->attribute(position);
    if (!attribute || static_cast<size_t>(attribute->num_components()) != width)
        return false;
    attribute->set_normalized(false);
    for (draco::PointIndex point(0); point < mesh->decoded->num_points(); ++point, values += width)
        if (!attribute->ConvertValue(attribute->mapped_index(point), values))
            return false;
    return true;
}
