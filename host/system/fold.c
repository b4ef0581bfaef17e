#include "host/system/fold.h"

#include <utf8proc.h>

#include "base/text.h"

char *wb_fold_text(const char *text) {
    char *clean = wb_clean_copy(text);
    utf8proc_uint8_t *folded = NULL;
    utf8proc_option_t options = UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT |
                                UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK;
    utf8proc_map((const utf8proc_uint8_t *)clean, 0, &folded, options);
    free(clean);
    return wb_must(folded);
}
