#include "viewer/library/m3u.h"

#include <glib.h>

bool wb_is_m3u(const char *path) {
    return wb_has_suffix(path, ".m3u") || wb_has_suffix(path, ".m3u8");
}

static void add_entry(const char *line, wb_texts *entries) {
    char *path = g_filename_from_uri(line, NULL, NULL);
    WB_PUSH(entries, wb_copy_text(path ? path : line));
    g_free(path);
}

bool wb_parse_m3u(wb_bytes text, wb_texts *entries, wb_error *error) {
    if (text.count == 0)
        return true;
    if (wb_is_wide_text(text.items, text.count) || memchr(text.items, '\0', text.count))
        return wb_fail(error, WB_NOT_UTF8);

    size_t skipped = wb_byte_order_mark_length(text.items, text.count);
    wb_buffer copy = {0};
    wb_append(&copy, text.items + skipped, text.count - skipped);
    char *rest;
    for (char *line = strtok_r(copy.items, "\r\n", &rest); line; line = strtok_r(NULL, "\r\n", &rest)) {
        g_strstrip(line);
        if (line[0] != '\0' && line[0] != '#')
            add_entry(line, entries);
    }
    WB_CLEAR(&copy);
    return true;
}
