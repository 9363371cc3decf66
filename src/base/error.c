// Error messages and the names of statuses.
#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void vcni_report(vcn_error *error, vcn_status status, size_t index, const char *format, ...) {
    if (!error)
        return;
    error->status = status;
    error->index = index;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

vcn_status vcni_check_reserved(const uint64_t *words, size_t size, const char *type_name, vcn_error *error) {
    for (size_t i = 0; i < size / sizeof *words; i++)
        if (words[i])
            return vcni_fail(error, VCN_ERROR_ARGUMENT, 0,
                             "The reserved words of a %s are not zero; start from an all-zero struct.",
                             type_name);
    return VCN_OK;
}

const char *vcn_status_name(vcn_status status) {
    switch (status) {
    case VCN_OK:
        return "ok";
    case VCN_ERROR_ARGUMENT:
        return "invalid argument";
    case VCN_ERROR_GEOMETRY:
        return "invalid geometry";
    case VCN_ERROR_ID:
        return "id unknown or in use";
    case VCN_ERROR_MEMORY:
        return "out of memory";
    case VCN_ERROR_LIMIT:
        return "limit exceeded";
    case VCN_ERROR_BUFFER:
        return "buffer too small";
    case VCN_ERROR_FORMAT:
        return "invalid saved data";
    case VCN_ERROR_FILE:
        return "file error";
    case VCN_ERROR_BUSY:
        return "file is locked";
    case VCN_ERROR_UNSYNCED:
        return "committed but not synced";
    }
    return "unknown status";
}
