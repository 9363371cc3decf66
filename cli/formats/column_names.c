// Ranks each name by how well it matches a column: as it stands, as another spelling, or as a near miss,
// which is never used and never passed over.
#include "formats/column_names.h"

#include <ctype.h>
#include <stdio.h>

enum {
    MAX_LISTED_NAMES = 12,
    MIN_TYPO_NAME_SIZE = 4 // Shorter names, such as "x" and "vx", differ by one letter on purpose.
};

#define LENGTH_UNITS "nm,um,\u00B5m,\u03BCm,mm,cm,dm,m,km,ft,inch,px"
#define UNITS LENGTH_UNITS ",ns,us,ms,s"
static const char UNITLESS_COLUMNS[] = "id,frame,static,group,layers,ignored_layers,portal,room_a,room_b";

// Optional columns that change the answer, and what else a table may call them.
static const char *const NEAR_MISSES[][2] = {
    {"frame",
     "step,step_id,step_no,time,sim_time,time_index,t,tick,timestamp,date,datetime,snapshot,iteration,iter"},
    {"static", ""},
    {"group", "collision_group"},
    {"layers", "collision_layer,collision_layers"},
    {"ignored_layers", "collision_mask"},
    {"max_t", "max_distance,max_dist,max_length,max_range,length,range"},
    {"ax", "height,half_height,length,half_length"},
    {"z", "zz,zc,zs,zu,zm,zmm,zlo,zhi,zval,zvalue,zmeters,zmetres,coord_z,point_z,loc_z,location_z,"
          "elevation,elev,altitude,alt"}};

typedef enum likeness { UNLIKE, NEAR_MISS, OTHER_NAME, SAME_NAME } likeness;

const char *find_unit(const char *name) {
    const char *unit = strpbrk(name, "([");
    if (unit)
        return unit > name && strchr(")]", unit[strlen(unit) - 1]) ? unit : "";
    for (unit = name + strlen(name); unit > name && !strchr("_/ ", *--unit);)
        continue;
    return unit > name && is_among(unit, UNITS) ? unit : "";
}

static plain_name without_unit(const char *name) {
    plain_name bare = make_plain(name);
    if (bare.size + 1 < sizeof bare.text) // Else it was cut short.
        bare.text[bare.size -= make_plain(find_unit(name)).size] = '\0';
    return bare;
}

static likeness compare_name(const char *name, const column_spec *column) {
    plain_name found = make_plain(name), wanted = make_plain(column->name);
    if (strcmp(found.text, wanted.text) == 0)
        return SAME_NAME;
    bool has_unit = *find_unit(name) && (strpbrk(name, "([") || !is_among(column->name, UNITLESS_COLUMNS));
    plain_name bare = has_unit ? without_unit(name) : found;
    bool is_near =
        wanted.size >= MIN_TYPO_NAME_SIZE && *found.text == *wanted.text && typo_count(&bare, &wanted) == 1;
    for (size_t i = 0; i <= MAX_OTHER_NAMES && (i == 0 || column->other_names[i - 1]); i++) {
        plain_name spelling = i == 0 ? wanted : make_plain(column->other_names[i - 1]);
        if (strcmp(found.text, spelling.text) == 0 || strcmp(bare.text, spelling.text) == 0)
            return OTHER_NAME;
        is_near |= spelling.size >= MIN_TYPO_NAME_SIZE &&
                   strncmp(found.text, spelling.text, spelling.size) == 0 &&
                   is_among(found.text + spelling.size, "id,no,nr,num,number,idx,index,name,mask,flag");
    }
    return is_near ? NEAR_MISS : UNLIKE;
}

static size_t find_name(const csv_row *row, const char *names) {
    for (size_t i = 0; i < row->filled_count; i++)
        if (is_among(row->cells[i].text, names))
            return i;
    return NO_POSITION;
}

// Empty if the column is left out: by the user, or as an "r" that is no radius.
static const char *name_at(const table_header *header, size_t position) {
    const char *name = position < header->names->count ? header->names->cells[position].text : "";
    bool is_red = header->has_colours && is_among(name, "r");
    return is_red || (header->options.ignored && is_among(name, header->options.ignored)) ? "" : name;
}

static likeness find_column(const table_header *header, size_t column, size_t *position, size_t *rival) {
    likeness best = UNLIKE;
    for (size_t i = 0; i < header->names->filled_count; i++) {
        likeness found = compare_name(name_at(header, i), &header->schema->columns[column]);
        if (found >= best)
            *rival = i;
        if (found > best) {
            best = found;
            *position = i;
        }
    }
    return best;
}

size_t header_score(const table_header *header) {
    size_t score = 0, position = 0;
    for (size_t column = 0; column < header->schema->column_count; column++) {
        likeness found = find_column(header, column, &position, &position);
        score += (found >= NEAR_MISS) + (found >= OTHER_NAME);
    }
    return score;
}

static const char *unused_name_at(const table_header *header, size_t position) {
    for (size_t column = 0; column < header->schema->column_count; column++)
        if (header->positions[column] == position)
            return "";
    return name_at(header, position);
}

bool report_missing_column(const table_header *header, size_t column) {
    const csv_row *names = header->names;
    suggestion nearest = {.typed = header->schema->columns[column].name};
    if (header->has_colours && find_name(names, "r") != NO_POSITION && strcmp(nearest.typed, "radius") == 0)
        return report_error_at(names->where, "there is no column 'radius'; beside 'g' and 'b', 'r' is a "
                                             "colour, so name the radius in full");
    char list[MAX_LISTED_NAMES * (sizeof(excerpt) + 2)] = "";
    for (size_t i = 0, size = 0; i < names->filled_count; i++) {
        suggestion_consider(&nearest, unused_name_at(header, i));
        if (i < MAX_LISTED_NAMES)
            size += (size_t)snprintf(list + size, sizeof list - size, "%s%s", i > 0 ? ", " : "",
                                     quote(names->cells[i].text).text);
    }
    if (nearest.best)
        return report_error_at(names->where, "there is no column '%s'; the nearest name is %s", nearest.typed,
                               quote(nearest.best).text);
    if (column < header->options.typed_column_count)
        return report_error_at(
            names->where,
            "there is no column %s among %s%s; if the file has no header, name its columns with --header",
            quote(nearest.typed).text, list, names->filled_count > MAX_LISTED_NAMES ? " and more" : "");
    return report_error_at(names->where, "there is no column '%s'; the table needs %s", nearest.typed,
                           header->schema->needed);
}

// Empty unless it states a unit.
static const char *name_with_unit(const table_header *header, size_t column) {
    const char *name = name_at(header, header->positions[column]);
    bool has_unit = make_plain(find_unit(name)).size > 0;
    return has_unit && !is_among(header->schema->columns[column].name, UNITLESS_COLUMNS) ? name : "";
}

// Columns that the user has named may measure different things, unless both are lengths.
bool check_same_units(const table_header *header, const table_header *other) {
    for (size_t i = 0; i < header->schema->column_count; i++) {
        for (size_t j = 0; *name_with_unit(header, i) && j < header->schema->column_count; j++) {
            const char *name = name_with_unit(header, i), *rival = name_with_unit(other, j);
            if (*rival && !is_among(find_unit(name), make_plain(find_unit(rival)).text) &&
                (i == j || header->options.typed_column_count == 0 ||
                 (is_among(find_unit(name), LENGTH_UNITS) && is_among(find_unit(rival), LENGTH_UNITS))))
                return report_error_at(header->names->where,
                                       "%s differs in its unit from %s in %s; convert one", quote(name).text,
                                       quote(rival).text, other->names->where.file);
        }
    }
    return true;
}

bool assign_columns(table_header *header) {
    const csv_row *names = header->names;
    header->has_colours = header->options.typed_column_count == 0 && find_name(names, "g") != NO_POSITION &&
                          find_name(names, "b") != NO_POSITION;
    header->unit_position = find_name(names, "unit,units,length_unit,time_unit");
    for (size_t column = 0; column < header->schema->column_count; column++) {
        size_t position = 0, rival = 0;
        if (find_column(header, column, &position, &rival) < OTHER_NAME)
            continue;
        if (rival != position)
            return report_error_at(names->where,
                                   "columns %zu and %zu both stand for '%s'; rename one, or leave it out "
                                   "with --ignore",
                                   position + 1, rival + 1, header->schema->columns[column].name);
        header->positions[column] = position;
    }
    return header->options.are_columns_unrelated || check_same_units(header, header);
}

bool check_row_unit(table_header *header, const csv_row *row) {
    const char *unit = header->unit_position < row->count ? row->cells[header->unit_position].text : "";
    if (!*unit || !*name_at(header, header->unit_position) || !is_among(unit, UNITS ",in,min,h"))
        return true;
    if (header->unit.size == 0)
        header->unit = make_plain(unit);
    return is_among(unit, header->unit.text) ||
           report_error_at(
               row->where,
               "the unit is %s here but '%s' above; convert the rows to one, or --ignore its column",
               quote(unit).text, header->unit.text);
}

static bool report_unused(const table_header *header, const char *name, const char *cause) {
    return report_error_at(header->names->where, "column %s %s, or leave it out with --ignore %s",
                           quote(name).text, cause, quote(name).text);
}

bool refuse_unused(const table_header *header, const char *names, const char *cause) {
    for (size_t i = 0; i < header->names->filled_count; i++)
        if (is_among(without_unit(unused_name_at(header, i)).text, names))
            return report_unused(header, name_at(header, i), cause);
    return true;
}

// Such as "z_top", "Z1" or "min_z_survey", but not "zone" or "z_order".
static bool starts_with_z(const char *name) {
    if (tolower((unsigned char)*name) == 'z' && !isalpha((unsigned char)name[1]))
        return !is_among(name + 1, "order,index,score,rot,rotation,angle,vel,velocity");
    return starts_with_any(name, "z_pos,z_coord,z_min,min_z,pos_z,position_z,center_z,centre_z");
}

static bool check_near_misses(const table_header *header, const column_spec *column, const char *names) {
    char cause[sizeof(excerpt)];
    snprintf(cause, sizeof cause, "may stand for '%s', which changes the answer; rename it", column->name);
    for (size_t i = 0; i < header->names->filled_count; i++) {
        const char *name = unused_name_at(header, i);
        if (compare_name(name, column) == NEAR_MISS || (*column->name == 'z' && starts_with_z(name)))
            return report_unused(header, name, cause);
    }
    return refuse_unused(header, names, cause);
}

bool check_unused_columns(const table_header *header) {
    bool has_z = false;
    for (size_t column = header->options.typed_column_count; column < header->schema->column_count;
         column++) {
        const column_spec *spec = &header->schema->columns[column];
        bool is_missing = header->positions[column] == NO_POSITION;
        has_z |= !is_missing && strcmp(spec->name, "min_z") == 0; // It comes before z.
        for (size_t i = 0; is_missing && i < sizeof NEAR_MISSES / sizeof *NEAR_MISSES; i++)
            if (strcmp(spec->name, NEAR_MISSES[i][0]) == 0 && !(has_z && *spec->name == 'z') &&
                !check_near_misses(header, spec, NEAR_MISSES[i][1]))
                return false;
    }
    return true;
}
