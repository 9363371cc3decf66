// Reads the features of a BED file, the format of genome browsers and bedtools.
#ifndef CLI_FORMATS_BED_H
#define CLI_FORMATS_BED_H

#include "formats/text_input.h"

#include <stdint.h>

#define MAX_BED_POSITION 1000000000000000

/// The bases from `start` up to, but not including, `end`. The texts are valid until the next read.
typedef struct bed_feature {
    text_span chromosome, name; ///< The name is empty if the line has none.
    uint64_t start, end;
} bed_feature;

/// Skips track, browser, comment and empty lines, and a line that names the columns.
read_result bed_read(text_input *input, bed_feature *feature);

#endif
