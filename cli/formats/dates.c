// Cuts a date into three parts, and tells from their sizes and separators which is which.
#include "formats/dates.h"

#include <ctype.h>
#include <math.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>
#include <time.h>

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

// Z, UTC, or an offset such as +02:00, +0200 or +02.
static bool read_zone(const char *text, parsed_date *date, int *offset_minutes) {
    date->has_zone = *text;
    text = skip_word(skip_word(skip_word(text, "Z"), "UTC"), "GMT");
    if (*text != '+' && *text != '-')
        return !*text;
    date_part hour, minute = {0};
    const char *end = read_digits(text + 1, 4, &hour);
    if (end && hour.digit_count == 4) {
        minute.value = hour.value % 100;
        hour.value /= 100;
    } else if (end && *end == ':') {
        end = read_digits(end + 1, 2, &minute);
    }
    *offset_minutes = (hour.value * 60 + minute.value) * (*text == '-' ? -1 : 1);
    date->is_shifted = *offset_minutes != 0;
    return end && !*end && hour.digit_count != 3 && hour.value < 24 && minute.value < 60;
}

// Hours and minutes, then optionally seconds with a fraction, AM or PM, and a zone.
static bool read_time(const char *text, parsed_date *date, int64_t *microseconds) {
    date_part hour, minute, second = {0};
    text = read_digits(text + (*text == 'T' ? 1 : strspn(text, " ,")), 2, &hour);
    text = text && *text == ':' ? read_digits(text + 1, 2, &minute) : NULL;
    if (text && *text == ':')
        text = read_digits(text + 1, 2, &second);
    if (!text)
        return false;
    if ((*text == '.' || *text == ',') && second.digit_count > 0) {
        for (int64_t unit = 100000; isdigit((unsigned char)*++text); unit /= 10) {
            *microseconds += (*text - '0') * unit;
            date->is_rounded |= unit == 0 && *text != '0';
        }
    }
    text += strspn(text, " ");
    bool is_afternoon = skip_word(text, "pm") > text;
    if ((is_afternoon || skip_word(text, "am") > text) && hour.value <= 12) {
        hour.value = hour.value % 12 + (is_afternoon ? 12 : 0);
        text += 2 + strspn(text + 2, " ");
    }
    int offset = 0;
    bool is_read = read_zone(text, date, &offset);
    *microseconds += ((hour.value * 60 + minute.value - offset) * 60 + second.value) * INT64_C(1000000);
    return is_read && hour.value < 24 && minute.value < 60 && second.value < 60;
}

// A double holds each microsecond from 1685 to 2254, and each second of any year.
static void add_time(double *day, int64_t microseconds, parsed_date *date) {
    if (isnan(*day))
        return;
    int64_t exact = (int64_t)*day + microseconds;
    *day = (int64_t)(double)exact > exact ? nextafter((double)exact, -INFINITY) : (double)exact;
    date->is_rounded |= (int64_t)*day != exact;
}

// NAN if there is no such day, which timegm shows by going on into another month.
static double start_of_day(int year, date_part month, date_part day) {
    struct tm date = {.tm_year = year - 1900, .tm_mon = month.value - 1, .tm_mday = day.value};
    double seconds = (double)timegm(&date);
    bool is_day = month.digit_count <= 2 && day.digit_count > 0 && day.digit_count <= 2;
    return is_day && date.tm_mon == month.value - 1 ? seconds * 1e6 : NAN;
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
    *date = (parsed_date){.has_time = *rest && strcmp(rest, ".") != 0};
    read_days(parts, order, date);
    if (isnan(date->day_first) && isnan(date->month_first))
        return "is not a day of the calendar; write it like 1960-01-31 or 31.01.1960";
    int64_t microseconds = 0;
    if (date->has_time && !read_time(rest, date, &microseconds))
        return "has more after the date than a time such as 14:30:00 and a zone such as Z or +02:00";
    add_time(&date->day_first, microseconds, date);
    add_time(&date->month_first, microseconds, date);
    return NULL;
}

bool looks_like_date(const char *text) {
    date_part parts[PART_COUNT];
    // Three digits in the middle are a group of thousands, as in 1.234.567.
    return read_parts(text, parts) && parts[1].digit_count <= 2 && parts[2].digit_count != 3;
}
