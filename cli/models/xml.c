// Parses with expat, which fetches no external entities and limits the growth of internal ones.
#include "models/xml.h"

#include "shell/memory.h"

#include <expat.h>
#include <stdlib.h>

enum { CHUNK_BYTES = 1 << 20 };

typedef struct xml_walk {
    XML_Parser parser;
    const char *label;
    xml_visitor *visit;
    void *context;
    size_t depth;
    bool has_failed;
    char **prefixes; // Each is followed by its URI.
    size_t prefix_count, prefix_capacity;
} xml_walk;

static place current_place(const xml_walk *walk) {
    return (place){.file = walk->label, .line = XML_GetCurrentLineNumber(walk->parser)};
}

static void start_element(void *context, const char *name, const char **attributes) {
    xml_walk *walk = context;
    const char *mark = strrchr(name, ' ');
    xml_element element = {mark ? mark + 1 : name,
                           {name, mark ? (size_t)(mark - name) : 0},
                           walk->depth++,
                           current_place(walk),
                           attributes,
                           walk};
    if (!walk->has_failed && !walk->visit(walk->context, &element)) {
        walk->has_failed = true;
        XML_StopParser(walk->parser, XML_FALSE);
    }
}

static void end_element(void *context, const char *name) {
    (void)name;
    ((xml_walk *)context)->depth--;
}

static void declare_namespace(void *context, const char *prefix, const char *uri) {
    xml_walk *walk = context;
    if (walk->depth > 0 || !prefix || !uri)
        return;
    walk->prefixes = reserve(walk->prefixes, &walk->prefix_capacity, walk->prefix_count + 2, sizeof(char *));
    walk->prefixes[walk->prefix_count++] = copy_text(prefix);
    walk->prefixes[walk->prefix_count++] = copy_text(uri);
}

bool xml_visit(text_span text, const char *label, xml_visitor *visit, void *context) {
    xml_walk walk = {XML_ParserCreateNS(NULL, ' '), label, visit, .context = context};
    if (!walk.parser)
        exit_out_of_memory();
    XML_SetUserData(walk.parser, &walk);
    XML_SetElementHandler(walk.parser, start_element, end_element);
    XML_SetStartNamespaceDeclHandler(walk.parser, declare_namespace);
    bool succeeded = true;
    for (size_t start = 0; succeeded && start <= text.size; start += CHUNK_BYTES) {
        bool is_last = text.size - start < CHUNK_BYTES;
        succeeded = XML_Parse(walk.parser, text.text + start,
                              is_last ? (int)(text.size - start) : CHUNK_BYTES, is_last) == XML_STATUS_OK;
    }
    if (!succeeded && !walk.has_failed)
        report_error_at(current_place(&walk), "the XML is damaged: %s",
                        XML_ErrorString(XML_GetErrorCode(walk.parser)));
    XML_ParserFree(walk.parser);
    while (walk.prefix_count > 0)
        free(walk.prefixes[--walk.prefix_count]);
    free(walk.prefixes);
    return succeeded;
}

const char *xml_attribute(const xml_element *element, const char *name) {
    for (const char **pair = element->attributes; *pair; pair += 2)
        if (strcmp(*pair, name) == 0)
            return pair[1];
    return NULL;
}

const char *xml_namespace(const xml_element *element, const char *prefix) {
    for (size_t i = 0; i < element->walk->prefix_count; i += 2)
        if (strcmp(element->walk->prefixes[i], prefix) == 0)
            return element->walk->prefixes[i + 1];
    return NULL;
}
