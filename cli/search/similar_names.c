// Compares names by Unicode's caseless matching, which libunistring does.
#include "search/similar_names.h"

#include "shell/memory.h"

#include <stdlib.h>
#include <unicase.h>

bool check_no_similar_names(const name_set *names, name_set *folded, const char *file, const char *noun) {
    for (uint32_t i = (uint32_t)folded->count; i < names->count; i++) {
        text_span name = name_set_text(names, i);
        size_t size = 0;
        uint8_t *key = u8_casefold((const uint8_t *)name.text, name.size, NULL, UNINORM_NFKC, NULL, &size);
        if (!key)
            exit_out_of_memory();
        uint32_t first = name_set_add(folded, (text_span){(const char *)key, size});
        free(key);
        if (first < i)
            return report_error_at(
                (place){.file = file},
                "the %s %s and %s differ only in letter case or in how a character is stored; "
                "write them alike, or rename one",
                noun, quote(name_set_text(names, first).text).text, quote(name.text).text);
    }
    return true;
}
