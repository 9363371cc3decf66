// 3MF. Checksums would stop nearly every mutation, so the input is the archive's files, with a NUL between
// them.
#include "fuzz/tool_input.h"

#include <stdlib.h>
#include <zip.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const NAMES[] = {"3D/3dmodel.model", "a.model", "Metadata/model_settings.config",
                                        "_rels/.rels"};
    char *text = copy_as_text(data, size);
    zip_source_t *buffer = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_t *zip = zip_open_from_source(buffer, ZIP_TRUNCATE, NULL);
    zip_source_keep(buffer);
    for (size_t i = 0, start = 0; i < COUNT_OF(NAMES) && start <= size;
         start += strlen(text + start) + 1, i++)
        require(zip_file_add(zip, NAMES[i], zip_source_buffer(zip, text + start, strlen(text + start), 0),
                             0) >= 0 &&
                zip_set_file_compression(zip, i, ZIP_CM_STORE, 0) == 0);
    zip_stat_t facts;
    require(zip_close(zip) == 0 && zip_source_stat(buffer, &facts) == 0 && zip_source_open(buffer) == 0);
    uint8_t *packed = allocate_array(facts.size, 1);
    require(zip_source_read(buffer, packed, facts.size) == (zip_int64_t)facts.size);
    zip_source_close(buffer);
    zip_source_free(buffer);
    try_model_reader(read_3mf, (model_file){0}, packed, facts.size);
    free(packed);
    free(text);
    return 0;
}
