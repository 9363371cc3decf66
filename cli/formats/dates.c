// Cuts a date into three parts, and tells from their sizes and separators which is which.
#include "formats/dates.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MONTH_COUNT = 12,
    PART_COUNT = 3,
    FIRST_COMPACT_YEAR = 1300 // Before it, the eight digits could be a day, a month and a year as well.
};

static const char NO_DATE[] = "is not a date; write it like 1960-01-31 or 31.01.1960";
static const char DIGITS[] = "0123456789";

static const char *const MONTHS[MONTH_COUNT] = {"january",   "february", "march",    "april",
                                                "may",       "june",     "july",     "august",
                                                "september", "october",  "november", "december"};

typedef struct date_part {
    int value;
    size_t digit_count; // 0 for the name of a month.
    char separator;     // The character after it.
} date_part;

static const char *skip_word(const char *text, const char *word) {
    size_t size = strlen(word);
    return strncasecmp(text, word, size) == 0 ? text + size : text;
}

// These return what follows, or NULL.

static const char *read_month_name(const char *text, date_part *part) {
    size_t size = 0;
    while (isalpha((unsigned char)text[size]))
        size++;
    for (int month = 0; size >= 3 && month < MONTH_COUNT; month++) {
        if (strncasecmp(text, MONTHS[month], size) == 0) {
            *part = (date_part){.value = month + 1};
            return text + size;
        }
    }
    return NULL;
}

static const char *read_digits(const char *text, size_t most, date_part *part) {
    *part = (date_part){.digit_count = strspn(text, DIGITS)};
    if (part->digit_count == 0 || part->digit_count > most)
        return NULL;
    for (size_t i = 0; i < part->digit_count; i++)
        part->value = part->value * 10 + (text[i] - '0');
    return text + part->digit_count;
}

static const char *read_part(const char *text, date_part *part) {
    if (!isdigit((unsigned char)*text))
        return read_month_name(text, part);
    text = read_digits(text, 4, part);
    return text ? skip_word(skip_word(skip_word(skip_word(text, "st"), "nd"), "rd"), "th") : NULL;
}

static const char *read_parts(const char *text, date_part parts[PART_COUNT]) {
    date_part all;
    const char *end = read_digits(text, 8, &all);
    if (end && all.digit_count == 8 && all.value / 10000 >= FIRST_COMPACT_YEAR) {
        parts[0] = (date_part){all.value / 10000, 4, '-'};
        parts[1] = (date_part){all.value / 100 % 100, 2, '-'};
        parts[2] = (date_part){all.value % 100, 2, '-'};
        return end;
    }
    for (size_t i = 0; i < PART_COUNT; i++) {
        text = read_part(i > 0 ? text + strspn(text, " -/.,") : text, &parts[i]);
        if (!text)
            return NULL;
        parts[i].separator = *text;
    }
    return text;
}

// Hours and minutes, then optionally seconds with a fraction, AM or PM, and Z.
static bool read_time(const char *text, double *seconds) {
    date_part hour, minute, second = {0};
    text = read_digits(text + (*text == 'T' ? 1 : strspn(text, " ,")), 2, &hour);
    text = text && *text == ':' ? read_digits(text + 1, 2, &minute) : NULL;
    if (text && *text == ':')
        text = read_digits(text + 1, 2, &second);
    if (!text)
        return false;
    double fraction = 0, unit = 1;
    if (*text == '.' && second.digit_count > 0)
        for (text++; isdigit((unsigned char)*text); text++)
            fraction += (*text - '0') * (unit /= 10);
    text += strspn(text, " ");
    bool is_morning = strcasecmp(text, "am") == 0, is_afternoon = strcasecmp(text, "pm") == 0;
    if ((is_morning || is_afternoon) && hour.value <= 12)
        hour.value = hour.value % 12 + (is_afternoon ? 12 : 0);
    else if (*skip_word(text, "Z"))
        return false;
    *seconds = (hour.value * 60 + minute.value) * 60 + second.value + fmin(fraction, LAST_FRACTION);
    return hour.value < 24 && minute.value < 60 && second.value < 60;
}

// Counted from the start of year 0, or NAN if there is no such day.
static double start_of_day(int year, date_part month, date_part day) {
    static const int DAYS_BEFORE[MONTH_COUNT + 1] = {0,   31,  59,  90,  120, 151, 181,
                                                     212, 243, 273, 304, 334, 365};
    if (month.value < 1 || month.value > MONTH_COUNT || month.digit_count > 2 || day.digit_count == 0 ||
        day.digit_count > 2)
        return NAN;
    bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    int length = DAYS_BEFORE[month.value] - DAYS_BEFORE[month.value - 1] + (is_leap && month.value == 2);
    if (day.value < 1 || day.value > length)
        return NAN;
    int leap_days = (year + 3) / 4 - (year + 99) / 100 + (year + 399) / 400 + (is_leap && month.value > 2);
    return (double)(365 * year + leap_days + DAYS_BEFORE[month.value - 1] + day.value - 1) * SECONDS_PER_DAY;
}

static void read_days(const date_part parts[PART_COUNT], date_order order, parsed_date *date) {
    if (parts[0].digit_count == 4) {
        date->day_first = date->month_first = start_of_day(parts[0].value, parts[1], parts[2]);
        return;
    }
    date->day_first = start_of_day(parts[2].value, parts[1], parts[0]);
    date->month_first = start_of_day(parts[2].value, parts[0], parts[1]);
    if (parts[0].digit_count == 0)
        date->day_first = date->month_first;
    else if (parts[1].digit_count == 0 || (parts[0].separator == '.' && order != MONTH_FIRST))
        date->month_first = date->day_first;
}

const char *parse_date(const char *text, date_order order, parsed_date *date) {
    date_part parts[PART_COUNT];
    const char *rest = read_parts(text, parts);
    if (!rest)
        return NO_DATE;
    if (parts[0].digit_count != 4 && parts[2].digit_count != 4)
        return "has no year of four digits, which leaves the century open; write it like 1960-01-31";
    read_days(parts, order, date);
    if (isnan(date->day_first) && isnan(date->month_first))
        return "is not a day of the calendar; write it like 1960-01-31 or 31.01.1960";
    double seconds = 0;
    date->has_time = *rest && strcmp(rest, ".") != 0;
    if (date->has_time && !read_time(rest, &seconds))
        return "has more after the date than a time such as 14:30:00; offsets of time zones are not read";
    date->day_first += seconds;
    date->month_first += seconds;
    return NULL;
}

const char *parse_lone_date(const char *text, date_order order, parsed_date *date) {
    const char *fault = parse_date(text, order, date);
    if (fault)
        return fault;
    if (isnan(date->day_first) || (order == MONTH_FIRST && !isnan(date->month_first)))
        date->day_first = date->month_first;
    if (isnan(date->month_first) || order == DAY_FIRST)
        date->month_first = date->day_first;
    return date->day_first == date->month_first
               ? NULL
               : "could have the day or the month first; write it like 1960-01-31";
}

bool looks_like_date(const char *text) {
    date_part parts[PART_COUNT];
    // Three digits in the middle are a group of thousands, as in 1.234.567.
    return read_parts(text, parts) && parts[1].digit_count <= 2 && parts[2].digit_count != 3;
}
