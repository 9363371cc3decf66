// Keeps each named column once.
#include "search/typed_columns.h"

#include "shell/memory.h"
#include "shell/spelling.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *copy_trimmed(text_span text) {
    for (; text.size > 0 && *text.text == ' '; text.size--)
        text.text++;
    while (text.size > 0 && text.text[text.size - 1] == ' ')
        text.size--;
    return copy_span(text);
}

void typed_columns_release(typed_columns *columns) {
    for (size_t i = 0; i < columns->count; i++)
        free((char *)columns->specs[i].name);
    free(columns->list);
}

static void append(typed_columns *columns, const char *name) {
    const char *before = columns->list ? columns->list : "";
    size_t size = strlen(before) + strlen(name) + 2;
    char *list = allocate(size, 1);
    snprintf(list, size, "%s%s%s", before, *before ? "," : "", name);
    free(columns->list);
    columns->list = list;
    columns->specs[columns->count++].name = copy_text(name);
}

bool typed_columns_add(typed_columns *columns, text_span name, size_t *column) {
    char *text = copy_trimmed(name);
    plain_name plain = make_plain(text);
    *column = 0;
    while (*column < columns->count && strcmp(make_plain(columns->specs[*column].name).text, plain.text) != 0)
        ++*column;
    bool succeeded = true;
    if (plain.size == 0)
        succeeded = report_error("%s is no column name; a name needs a letter or a digit", quote(text).text);
    else if (*column == VCN_KD_TREE_MAX_DIMENSIONS)
        succeeded = report_error("column %s is one too many; the limit is %d", quote(text).text,
                                 VCN_KD_TREE_MAX_DIMENSIONS);
    else if (*column == columns->count)
        append(columns, text);
    free(text);
    return succeeded;
}
