// Goes through the elements of an XML text.
#ifndef CLI_MODELS_XML_H
#define CLI_MODELS_XML_H

#include "formats/byte_input.h"

typedef struct xml_element {
    const char *name; ///< Without its namespace.
    text_span space;  ///< The URI of that, or empty.
    size_t depth;     ///< 0 for the root.
    place where;
    const char **attributes;
    const struct xml_walk *walk;
} xml_element;

/// Returns false after reporting an error, which ends the walk.
typedef bool xml_visitor(void *context, const xml_element *element);

/// Visits the start of each element. Reports an error if the text is not well-formed.
bool xml_visit(text_span text, const char *label, xml_visitor *visit, void *context);

/// The value of an attribute, or NULL. For one with a prefix, `name` is the namespace's URI, a space and its
/// name.
const char *xml_attribute(const xml_element *element, const char *name);

/// The URI that the root gives to a prefix, or NULL.
const char *xml_namespace(const xml_element *element, const char *prefix);

#endif
