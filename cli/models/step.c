// Finds the statements of a STEP file and the values in them, and decodes its strings.
#include "models/step.h"

#include "formats/numbers.h"
#include "shell/memory.h"

#include <ctype.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

static const char *pass_comment(const char *next, const char *end) {
    if (end - next < 2 || next[0] != '/' || next[1] != '*')
        return next;
    for (next += 2; end - next >= 2; next++)
        if (next[0] == '*' && next[1] == '/')
            return next + 2;
    return end;
}

static const char *pass_spaces(const char *next, const char *end) {
    for (const char *start = NULL; start != next;) {
        start = next;
        next = next < end && isspace((unsigned char)*next) ? next + 1 : pass_comment(next, end);
    }
    return next;
}

// The first of the `marks` outside strings, comments and brackets, or `end`.
static const char *find_mark(const char *next, const char *end, const char *marks) {
    bool is_in_string = false;
    for (ptrdiff_t depth = 0; next < end; next++) {
        while (!is_in_string && pass_comment(next, end) != next)
            next = pass_comment(next, end);
        if (next == end ||
            (!is_in_string && (*next == marks[0] || *next == marks[1]) && (depth == 0 || *next == ';')))
            return next;
        if (is_in_string && end - next > 3 && memcmp(next, "\\S\\'", 4) == 0 && next[-1] != '\\' &&
            end - next > 4 && next[4] != '\'' && next[4] != ',' && next[4] != ')')
            next += 3; // Here the quote stands for another character.
        else if (*next == '\'')
            is_in_string = !is_in_string;
        else if (!is_in_string)
            depth += (*next == '(') - (*next == ')');
    }
    return end;
}

static text_span take_word(const char **next, const char *end) {
    const char *start = *next = pass_spaces(*next, end);
    while (*next < end && (isalnum((unsigned char)**next) || **next == '_'))
        ++*next;
    text_span word = {start, (size_t)(*next - start)};
    *next = pass_spaces(*next, end);
    return word;
}

static bool parse_entity(const char *next, const char *end, step_entity *entity) {
    if (*next++ != '#' || !parse_whole(take_word(&next, end), &entity->id) || next == end || *next++ != '=')
        return false;
    entity->type = take_word(&next, end);
    entity->values = (text_span){next, (size_t)(end - next)};
    return true;
}

static int compare_ids(const void *a, const void *b) {
    uint64_t first = ((const step_entity *)a)->id, second = ((const step_entity *)b)->id;
    return (first > second) - (first < second);
}

bool step_index(text_span text, const char *name, step_file *file) {
    static const char FIRST[] = "ISO-10303-21", LAST[] = "END-ISO-10303-21";
    size_t capacity = 0;
    *file = (step_file){reserve(NULL, &capacity, 1, sizeof(step_entity)), 0};
    const char *end = text.text + text.size, *next = pass_spaces(text.text, end);
    if (strncasecmp(next, FIRST, strlen(FIRST)) != 0)
        return report_error_at((place){.file = name}, "an IFC file starts with %s, but this does not", FIRST);
    while (strncasecmp(next, LAST, strlen(LAST)) != 0) {
        const char *stop = find_mark(next, end, ";;");
        if (stop == end)
            return report_error_at((place){.file = name}, "the file ends without %s, so it may be cut short",
                                   LAST);
        file->entities = reserve(file->entities, &capacity, file->count + 1, sizeof(step_entity));
        file->count += parse_entity(next, stop, &file->entities[file->count]);
        next = pass_spaces(stop + 1, end);
    }
    qsort(file->entities, file->count, sizeof(step_entity), compare_ids);
    for (size_t i = 1; i < file->count; i++)
        if (file->entities[i].id == file->entities[i - 1].id)
            return report_error_at((place){.file = name}, "two entities are #%llu; export it again",
                                   (unsigned long long)file->entities[i].id);
    return true;
}

const step_entity *step_find(const step_file *file, uint64_t id) {
    return bsearch(&(step_entity){.id = id}, file->entities, file->count, sizeof(step_entity), compare_ids);
}

const step_entity *step_follow(const step_file *file, text_span value) {
    uint64_t id = 0;
    const char *next = value.text + (value.size > 0);
    return value.size > 1 && *value.text == '#' && parse_whole(take_word(&next, value.text + value.size), &id)
               ? step_find(file, id)
               : NULL;
}

bool step_equals(text_span value, const char *text) {
    return value.size == strlen(text) && strncasecmp(value.text, text, value.size) == 0;
}

bool step_is(const step_entity *entity, const char *type) {
    return entity && step_equals(entity->type, type);
}

bool step_next(text_span *list, text_span *item) {
    *item = (text_span){"", 0};
    if (list->size == 0 || (*list->text != '(' && *list->text != ','))
        return false;
    const char *end = list->text + list->size, *start = pass_spaces(list->text + 1, end);
    const char *stop = find_mark(start, end, ",)");
    *list = (text_span){stop, (size_t)(end - stop)};
    while (stop > start && isspace((unsigned char)stop[-1]))
        stop--;
    *item = (text_span){start, (size_t)(stop - start)};
    return true;
}

text_span step_value(const step_entity *entity, size_t position) {
    text_span item = {"", 0}, list = entity ? entity->values : item;
    while (step_next(&list, &item) && position-- > 0)
        continue;
    return item;
}

double step_number(text_span value, double fallback) {
    const char *bracket = memchr(value.text, '(', value.size);
    if (bracket)
        step_next(&(text_span){bracket, value.size - (size_t)(bracket - value.text)}, &value);
    char *text = copy_span(value);
    parsed_number number;
    bool is_number = parse_number(text, &number);
    free(text);
    return is_number ? number.value : fallback;
}

// Each byte becomes at most three, and what cannot be converted one '?'.
static char *append_converted(char *out, const char *encoding, char *bytes, size_t size) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    size_t room = 3 * size;
    if ((intptr_t)converter == -1 || iconv(converter, &bytes, &size, &out, &room) == (size_t)-1)
        *out++ = '?';
    if ((intptr_t)converter != -1)
        iconv_close(converter);
    return out;
}

static size_t decode_hex(const char **next, size_t most, char *bytes) {
    size_t size = 0;
    for (; size < most && isxdigit((unsigned char)(*next)[0]) && isxdigit((unsigned char)(*next)[1]);
         *next += 2)
        bytes[size++] = (char)strtol((char[]){(*next)[0], (*next)[1], '\0'}, NULL, 16);
    return size;
}

static bool take(const char **next, const char *start) {
    bool is_there = strncmp(*next, start, strlen(start)) == 0;
    *next += is_there ? strlen(start) : 0;
    return is_there;
}

char *step_string(text_span value) {
    bool is_string = value.size >= 2 && value.text[0] == '\'' && value.text[value.size - 1] == '\'';
    char *source = copy_span(is_string ? (text_span){value.text + 1, value.size - 2} : (text_span){"", 0});
    char *text = allocate(2 * value.size + 1, 1), *out = text, *bytes = allocate(value.size, 1),
         page[] = "ISO-8859-1";
    for (const char *next = source; *next;) {
        const char *start = next;
        if (take(&next, "\\X2\\") || take(&next, "\\X4\\")) {
            out = append_converted(out, start[2] == '2' ? "UTF-16BE" : "UTF-32BE", bytes,
                                   decode_hex(&next, SIZE_MAX, bytes));
            take(&next, "\\X0\\");
        } else if (take(&next, "\\X\\")) {
            out = append_converted(out, "ISO-8859-1", bytes, decode_hex(&next, 1, bytes));
        } else if (take(&next, "\\S\\") && *next) {
            char byte = (char)(*next | 0x80);
            next += take(&next, "''") ? 0 : 1;
            out = append_converted(out, page, &byte, 1);
        } else if (next[0] == '\\' && next[1] == 'P' && next[2] >= 'A' && next[2] <= 'I' && next[3] == '\\') {
            page[strlen(page) - 1] = (char)(next[2] - 'A' + '1');
            next += 4;
        } else if (take(&next, "''") || take(&next, "\\\\")) {
            *out++ = *start;
        } else if (*next && (*out = *next++) != '\r' && *out != '\n') {
            out++;
        }
    }
    *out = '\0';
    free(source);
    free(bytes);
    return text;
}
