// glTF and GLB. It is read as if it lay in a folder that does not exist, so it can open no other file.
#include "fuzz/tool_input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    try_model_reader(read_gltf, (model_file){.format = "gltf", .keeps_uvs = size % 2 == 0}, data, size);
    return 0;
}
