// Turns half-open features into closed intervals of whole numbers, with a gap between chromosomes.
#include "search/genome.h"

#include "formats/numbers.h"
#include "shell/memory.h"
#include "shell/spelling.h"

#include <math.h>
#include <stdlib.h>

// A feature of no length at base 0 reaches back to base -1.
enum { GAP_BASES = 2 };

typedef struct located_feature {
    vcn_interval bases;
    uint32_t chromosome;
} located_feature;

void genome_release(genome *layout) {
    name_set_release(&layout->chromosomes);
    name_set_release(&layout->short_names);
    free(layout->extents);
}

// A feature of no length lies between two bases, and bedtools takes it to cover both.
static vcn_interval covered_bases(const bed_feature *feature) {
    double start = (double)feature->start, end = (double)feature->end;
    return start == end ? (vcn_interval){start - 1, start} : (vcn_interval){start, end - 1};
}

static read_result read_feature(void *context, void *item, text_span *id) {
    genome *layout = context;
    bed_feature feature;
    read_result result = bed_read(layout->input, &feature);
    if (result != READ_OK)
        return result;
    place where = text_input_place(layout->input);
    if (layout->chromosomes.count == MAX_NAMES)
        return read_ok_if(report_error_at(where, "there are more than %d chromosomes", MAX_NAMES));
    *(located_feature *)item =
        (located_feature){covered_bases(&feature), name_set_add(&layout->chromosomes, feature.chromosome)};
    if (!layout->uses_names)
        return READ_OK;
    *id = feature.name;
    return read_ok_if(id->size > 0 || report_error_at(where, "--names needs a name in the fourth column"));
}

// One number for "chr1", "Chr01" and "1", and one for "chrM" and "MT".
static uint32_t add_short_name(genome *layout, size_t chromosome) {
    plain_name plain = make_plain(name_set_text(&layout->chromosomes, (uint32_t)chromosome).text);
    const char *name = plain.text + (strncmp(plain.text, "chr", 3) == 0 ? 3 : 0);
    name = strcmp(name, "mt") == 0 ? "m" : name + strspn(name, "0");
    return name_set_add(&layout->short_names, (text_span){name, strlen(name)});
}

static bool lay_out(genome *layout, const located_feature *features, size_t count) {
    layout->extent_count = layout->chromosomes.count;
    layout->extents = allocate(layout->extent_count, sizeof *layout->extents);
    for (size_t i = 0; i < count; i++) {
        vcn_interval *extent = &layout->extents[features[i].chromosome];
        extent->max = fmax(extent->max, features[i].bases.max);
    }
    double origin = 0;
    for (size_t i = 0; i < layout->extent_count; i++) {
        layout->extents[i] = (vcn_interval){origin, origin + layout->extents[i].max};
        origin = layout->extents[i].max + GAP_BASES;
        add_short_name(layout, i);
    }
    layout->short_name_count = layout->short_names.count;
    return origin < MAX_EXACT_WHOLE - MAX_BED_POSITION ||
           report_error_at((place){.file = text_input_place(layout->input).file},
                           "the chromosomes together are longer than 8e15 bases");
}

bool genome_read_features(genome *layout, text_input *input, row_list *features) {
    layout->input = input;
    layout->feature_file = text_input_place(input).file;
    row_source source = {read_feature, layout, sizeof(located_feature)};
    if (!row_list_read_all(features, &source, text_input_place(input).file) ||
        !lay_out(layout, features->items, features->count))
        return false;
    const located_feature *located = features->items;
    vcn_interval *intervals = allocate(features->count, sizeof *intervals);
    for (size_t i = 0; i < features->count; i++) {
        double origin = layout->extents[located[i].chromosome].min;
        intervals[i] = (vcn_interval){origin + located[i].bases.min, origin + located[i].bases.max};
    }
    free(features->items);
    features->items = intervals;
    features->item_capacity = features->count;
    return true;
}

static bool check_new_chromosome(genome *layout, uint32_t chromosome) {
    return add_short_name(layout, chromosome) >= layout->short_name_count ||
           report_error_at(text_input_place(layout->input),
                           "%s spells the chromosome %s another way; name them alike in both files",
                           layout->feature_file,
                           quote(name_set_text(&layout->chromosomes, chromosome).text).text);
}

static bool check_shared_chromosome(const genome *layout) {
    return layout->has_known_query || layout->extent_count == 0 ||
           layout->chromosomes.count == layout->extent_count ||
           report_error_at(
               (place){.file = text_input_place(layout->input).file},
               "none of its chromosomes, such as %s, is in %s, which has names such as %s; name "
               "them alike in both files",
               quote(name_set_text(&layout->chromosomes, (uint32_t)layout->extent_count).text).text,
               layout->feature_file, quote(name_set_text(&layout->chromosomes, 0).text).text);
}

static read_result read_query(void *context, void *item, text_span *id) {
    genome *layout = context;
    located_feature query = {0};
    size_t known_count = layout->chromosomes.count;
    read_result result = read_feature(layout, &query, id);
    vcn_range *range = item;
    *range = (vcn_range){.min = -GAP_BASES, .max = -GAP_BASES}; // Where nothing lies.
    if (result != READ_OK)
        return result == READ_END && check_shared_chromosome(layout) ? READ_END : READ_FAILED;
    if (query.chromosome >= layout->extent_count)
        return read_ok_if(query.chromosome < known_count || check_new_chromosome(layout, query.chromosome));
    layout->has_known_query = true;
    vcn_interval extent = layout->extents[query.chromosome];
    if (extent.min + query.bases.min <= extent.max)
        *range = (vcn_range){.min = extent.min + query.bases.min,
                             .max = fmin(extent.min + query.bases.max, extent.max)};
    return READ_OK;
}

row_source genome_queries(genome *layout, text_input *input) {
    layout->input = input;
    return (row_source){read_query, layout, sizeof(vcn_range)};
}
