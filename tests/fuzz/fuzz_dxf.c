// DXF.
#include "fuzz/tool_input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    try_model_reader(read_dxf, (model_file){0}, data, size);
    return 0;
}
