// What the tool tells the user on standard error, and its exit statuses.
#ifndef CLI_SHELL_MESSAGES_H
#define CLI_SHELL_MESSAGES_H

#include <stdbool.h>
#include <stddef.h>
#include <vicinal/base.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

typedef enum exit_status {
    STATUS_DONE = 0,
    STATUS_FAILED = 1,
    STATUS_USAGE = 2,
    STATUS_UNSYNCED = 3 ///< A change is in the index, but the disk did not confirm it.
} exit_status;

/// Where in the input something is wrong. A line of 0 and a NULL column are left out of the message.
typedef struct place {
    const char *file;
    size_t line;
    const char *column;
} place;

/// These return false, so that a failing function can end with `return report_error(...)`.
PRINTF_LIKE(1) bool report_error(const char *format, ...);
PRINTF_LIKE(2) bool report_error_at(place where, const char *format, ...);

/// Reports the library's error unless `status` is VCN_OK. `file` may be NULL.
bool check_status(vcn_status status, const vcn_error *error, const char *file);

PRINTF_LIKE(2) void report_warning_at(place where, const char *format, ...);

/// Shown only on a terminal.
PRINTF_LIKE(1) void report_summary(const char *format, ...);

typedef struct excerpt {
    char text[128];
} excerpt;

/// The user's text made fit for a message: in quotes, cut short, and with control characters spelled out.
excerpt quote(const char *text);

/// "s" unless `count` is 1.
const char *plural(size_t count);

#endif
