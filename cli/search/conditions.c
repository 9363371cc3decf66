// Reads a condition as a column, a comparison and a value, and narrows the column's range by it.
#include "search/conditions.h"

#include "formats/numbers.h"
#include "shell/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct comparison {
    const char *sign;
    bool takes_below, takes_equal, takes_above;
} comparison;

static const comparison COMPARISONS[] = {{"<", true, false, false}, {"<=", true, true, false},
                                         {">", false, false, true}, {">=", false, true, true},
                                         {"=", false, true, false}, {"==", false, true, false}};

static const char SIGNS[] = "<>=!";

// All that is equal to the value of a condition. For a date with no time, that is the whole day.
typedef struct compared_value {
    vcn_range equal;
    bool is_date;
    parsed_date date;
} compared_value;

static const comparison *find_comparison(const char *sign, size_t size) {
    for (size_t i = 0; i < sizeof COMPARISONS / sizeof *COMPARISONS; i++)
        if (strlen(COMPARISONS[i].sign) == size && strncmp(sign, COMPARISONS[i].sign, size) == 0)
            return &COMPARISONS[i];
    return NULL;
}

// These return NULL, or what is wrong with the value.

static const char *read_date(const char *text, int order, compared_value *value) {
    parsed_date date;
    const char *fault = parse_lone_date(text, (date_order)order, &date);
    if (fault)
        return fault;
    double start = date.day_first, end = date.has_time ? start : start + MICROSECONDS_PER_DAY;
    *value = (compared_value){{start, end, false, !date.has_time}, true, date};
    return NULL;
}

static const char *read_value(const char *text, int order, compared_value *value) {
    parsed_number number;
    if (!parse_any_number(text, &number))
        return looks_like_date(text) ? read_date(text, order, value)
                                     : "is neither a number such as -1234.5 nor a date such as 1960-01-31; "
                                       "the column comes first, and text is not compared";
    if (number.decimal_mark == ',' && number.could_mark_thousands)
        return "has a comma that could mark decimals or thousands; write a decimal point, or no mark";
    *value = (compared_value){.equal = {.min = number.value, .max = number.value}};
    return isfinite(number.value) ? NULL : "is too large; the limit is about 1.8e308";
}

static void raise_min(vcn_range *range, double min, bool excludes) {
    if (min >= range->min) {
        range->excludes_min = excludes || (min == range->min && range->excludes_min);
        range->min = min;
    }
}

static void lower_max(vcn_range *range, double max, bool excludes) {
    if (max <= range->max) {
        range->excludes_max = excludes || (max == range->max && range->excludes_max);
        range->max = max;
    }
}

static void narrow(vcn_range *range, const comparison *how, vcn_range equal) {
    if (!how->takes_below)
        raise_min(range, how->takes_equal ? equal.min : equal.max, !how->takes_equal && !equal.excludes_max);
    if (!how->takes_above)
        lower_max(range, how->takes_equal ? equal.max : equal.min, !how->takes_equal || equal.excludes_max);
}

void conditions_release(conditions *all) {
    for (size_t i = 0; i < all->bound_count; i++)
        free(all->bounds[i].text);
    free(all->bounds);
    typed_columns_release(&all->columns);
}

static bool add_bound(conditions *all, const char *condition, const char *text, compared_value *value) {
    all->bounds = reserve(all->bounds, &all->bound_capacity, all->bound_count + 1, sizeof *all->bounds);
    condition_bound *bound = &all->bounds[all->bound_count++];
    *bound = (condition_bound){.text = copy_trimmed((text_span){text, strlen(text)})};
    const char *fault = read_value(bound->text, all->order, value);
    if (fault)
        return report_error("in the condition %s, %s %s", quote(condition).text, quote(bound->text).text,
                            fault);
    // Times are rounded down, which moves none into another day.
    bound->value = value->is_date && !value->date.has_time ? NAN : value->equal.min;
    bound->is_rounded = value->is_date ? value->date.is_rounded : has_lost_digits(bound->text, bound->value);
    return true;
}

bool conditions_add(conditions *all, const char *text) {
    size_t name_size = strcspn(text, SIGNS), sign_size = strspn(text + name_size, SIGNS);
    const char *rest = text + name_size + sign_size;
    if (sign_size == 0)
        return report_error("%s is no condition; write one like 'salary>3000', in quotes, or the shell takes "
                            "< and > for files",
                            quote(text).text);
    const comparison *how = find_comparison(text + name_size, sign_size);
    if (!how || name_size == 0 || strpbrk(rest, SIGNS))
        return report_error("the condition %s must be a column, one of < <= > >= =, and a value; for both "
                            "sides give two, like 'age>=20' 'age<30'",
                            quote(text).text);
    compared_value value = {0};
    size_t known_count = all->columns.count, column = 0;
    if (!add_bound(all, text, rest, &value) ||
        !typed_columns_add(&all->columns, (text_span){text, name_size}, &column))
        return false;
    condition_bound *bound = &all->bounds[all->bound_count - 1];
    bound->column = column;
    if (column == known_count) {
        all->ranges[column] = (vcn_range){.min = -INFINITY, .max = INFINITY};
        all->holds_dates[column] = value.is_date;
    }
    if (all->holds_dates[column] != value.is_date)
        return report_error("column %s is compared with both a number and a date",
                            quote(all->columns.specs[column].name).text);
    narrow(&all->ranges[column], how, value.equal);
    return !value.is_date || time_zones_add(&all->zones[column], &value.date, bound->text, (place){0});
}

bool conditions_check_tie(const conditions *all, size_t column, const char *text, place where, double value,
                          const parsed_date *date) {
    for (const condition_bound *bound = all->bounds; bound < all->bounds + all->bound_count; bound++)
        if (bound->column == column && bound->value == value && strcmp(bound->text, text) != 0 &&
            (bound->is_rounded || (date ? date->is_rounded : has_lost_digits(text, value))))
            return report_error_at(where,
                                   "%s cannot be told from the condition's %s, as they have more digits than "
                                   "a double holds; %s",
                                   quote(text).text, quote(bound->text).text,
                                   date ? "round them to microseconds"
                                        : "subtract a common offset, or round them");
    return true;
}
