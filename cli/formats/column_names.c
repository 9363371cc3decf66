// Ranks each name by how well it matches a column: as it stands, as another spelling, or with a typo.
#include "formats/column_names.h"

#include "shell/spelling.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum {
    MAX_LISTED_NAMES = 12,
    MIN_TYPO_NAME_SIZE = 4, // Shorter names, such as "x" and "vx", differ by one letter on purpose.
    MAX_BARE_UNIT_SIZE = 2
};

typedef enum likeness { UNLIKE, MISTYPED, OTHER_NAME, SAME_NAME } likeness;

// What stands in brackets at the end of a name such as "x (mm)", with them; or NULL.
static const char *find_unit(const char *name) {
    const char *unit = strpbrk(name, "([");
    return unit && unit > name && strchr(")]", unit[strlen(unit) - 1]) ? unit : NULL;
}

static bool is_spelling_of(const plain_name *found, const column_spec *column) {
    for (size_t i = 0; i < MAX_OTHER_NAMES && column->other_names[i]; i++)
        if (strcmp(found->text, make_plain(column->other_names[i]).text) == 0)
            return true;
    return strcmp(found->text, make_plain(column->name).text) == 0;
}

// As "zz", "z_mm" and "z/m" are of "z".
static bool is_slip_of_short_name(const char *name, const plain_name *found, const plain_name *wanted) {
    if (found->size <= wanted->size || found->size > wanted->size + MAX_BARE_UNIT_SIZE ||
        strncasecmp(name, wanted->text, wanted->size) != 0)
        return false;
    const char *rest = found->text + wanted->size;
    return (rest[0] == rest[-1] && !rest[1]) ||
           (strchr("_/ ", name[wanted->size]) && isalpha((unsigned char)*rest));
}

static likeness compare_name(const char *name, const column_spec *column) {
    plain_name found = make_plain(name), wanted = make_plain(column->name), bare = found;
    if (strcmp(found.text, wanted.text) == 0)
        return SAME_NAME;
    const char *unit = find_unit(name);
    if (unit && found.size + 1 < sizeof found.text) // Else it was cut short.
        bare.text[found.size - make_plain(unit).size] = '\0';
    if (is_spelling_of(&found, column) || (unit && is_spelling_of(&bare, column)))
        return OTHER_NAME;
    if (wanted.size < MIN_TYPO_NAME_SIZE)
        return is_slip_of_short_name(name, &found, &wanted) ? MISTYPED : UNLIKE;
    return typo_count(&found, &wanted) == 1 ? MISTYPED : UNLIKE;
}

static likeness find_column(const csv_row *row, const column_spec *column, size_t *position) {
    likeness best = UNLIKE;
    for (size_t i = 0; i < row->filled_count; i++) {
        likeness found = compare_name(row->cells[i].text, column);
        if (found > best) {
            best = found;
            *position = i;
        }
    }
    return best;
}

size_t header_score(const csv_row *row, const table_schema *schema) {
    size_t score = 0, position = 0;
    for (size_t column = 0; column < schema->column_count; column++) {
        likeness found = find_column(row, &schema->columns[column], &position);
        score += (found >= MISTYPED) + (found >= OTHER_NAME);
    }
    return score;
}

bool names_column(const csv_row *row, const column_spec *column) {
    size_t position = 0;
    return find_column(row, column, &position) >= OTHER_NAME;
}

static bool is_ignored(const table_header *header, size_t position) {
    for (size_t column = 0; column < header->schema->column_count; column++)
        if (header->positions[column] == position)
            return false;
    return true;
}

static bool report_names(const csv_row *names, const char *wanted) {
    char list[MAX_LISTED_NAMES * (sizeof(excerpt) + 2)] = "";
    size_t size = 0;
    for (size_t i = 0; i < names->filled_count && i < MAX_LISTED_NAMES; i++)
        size += (size_t)snprintf(list + size, sizeof list - size, "%s%s", i > 0 ? ", " : "",
                                 quote(names->cells[i].text).text);
    return report_error_at(
        names->where,
        "there is no column %s among %s%s; if the file has no header, name its columns with --header",
        quote(wanted).text, list, names->filled_count > MAX_LISTED_NAMES ? " and more" : "");
}

bool report_missing_column(const table_header *header, size_t column) {
    const csv_row *names = header->names;
    suggestion nearest = {.typed = header->schema->columns[column].name};
    for (size_t i = 0; i < names->filled_count; i++)
        if (is_ignored(header, i))
            suggestion_consider(&nearest, names->cells[i].text);
    if (nearest.best)
        return report_error_at(names->where, "there is no column '%s'; the nearest name is %s", nearest.typed,
                               quote(nearest.best).text);
    if (column < header->typed_column_count)
        return report_names(names, nearest.typed);
    return report_error_at(names->where, "there is no column '%s'; the table needs %s", nearest.typed,
                           header->schema->needed);
}

static bool assign_column(table_header *header, size_t column) {
    const csv_row *names = header->names;
    const column_spec *spec = &header->schema->columns[column];
    size_t position = NO_POSITION;
    likeness best = find_column(names, spec, &position);
    header->positions[column] = best >= OTHER_NAME ? position : NO_POSITION;
    for (size_t i = 0; best >= OTHER_NAME && i < names->filled_count; i++) {
        likeness rival = i == position ? UNLIKE : compare_name(names->cells[i].text, spec);
        if (rival == best)
            return report_error_at(names->where, "columns %zu and %zu both stand for '%s'; rename one",
                                   position + 1, i + 1, spec->name);
        if (rival == OTHER_NAME)
            report_warning_at(names->where, "column %s is ignored, as there is also %s",
                              quote(names->cells[i].text).text, quote(names->cells[position].text).text);
    }
    return true;
}

static const char *name_of(const table_header *header, size_t column) {
    size_t position = header->positions[column];
    return position == NO_POSITION ? "" : header->names->cells[position].text;
}

static bool differ_in_units(const char *name, const char *other) {
    return find_unit(name) && find_unit(other) &&
           strcmp(make_plain(find_unit(name)).text, make_plain(find_unit(other)).text) != 0;
}

// Columns that the user has named may well measure different things.
static void warn_of_mixed_units(const table_header *header) {
    const char *first = "";
    for (size_t column = header->typed_column_count; column < header->schema->column_count; column++) {
        const char *name = name_of(header, column);
        if (differ_in_units(first, name)) {
            report_warning_at(header->names->where,
                              "%s and %s differ in their units, but nothing is converted", quote(first).text,
                              quote(name).text);
            return;
        }
        first = find_unit(name) ? name : first;
    }
}

void warn_of_other_units(const table_header *header, const table_header *other) {
    for (size_t column = 0; column < header->schema->column_count; column++) {
        if (differ_in_units(name_of(header, column), name_of(other, column))) {
            report_warning_at(header->names->where,
                              "%s differs in its unit from %s in %s, but nothing is converted",
                              quote(name_of(header, column)).text, quote(name_of(other, column)).text,
                              other->names->where.file);
            return;
        }
    }
}

bool assign_columns(table_header *header) {
    for (size_t column = 0; column < header->schema->column_count; column++)
        if (!assign_column(header, column))
            return false;
    warn_of_mixed_units(header);
    return true;
}

void warn_of_mistyped_columns(const table_header *header) {
    const csv_row *names = header->names;
    for (size_t i = 0; i < names->filled_count; i++) {
        for (size_t column = 0; column < header->schema->column_count && is_ignored(header, i); column++) {
            const column_spec *spec = &header->schema->columns[column];
            if (header->positions[column] == NO_POSITION &&
                compare_name(names->cells[i].text, spec) == MISTYPED) {
                report_warning_at(names->where, "column %s is ignored; did you mean '%s'?",
                                  quote(names->cells[i].text).text, spec->name);
                break;
            }
        }
    }
}
