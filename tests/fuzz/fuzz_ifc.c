// All that is read from an IFC file here, and not by IfcConvert.
#include "fuzz/tool_input.h"
#include "models/ifc_facts.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = copy_as_text(data, size);
    step_file file;
    model_frame frame;
    if (step_index((text_span){text, size}, "the input", &file)) {
        require(!ifc_find_frame(&file, "the input", &frame) || frame.unit > 0);
        for (size_t i = 0; i < file.count; i++) {
            require(step_find(&file, file.entities[i].id) == &file.entities[i]);
            free(ifc_element_name(&file.entities[i]));
            ifc_has_body(&file, &file.entities[i]);
            ifc_is_dispensable(&file, &file.entities[i], METRE);
        }
    }
    free(file.entities);
    free(text);
    return 0;
}
