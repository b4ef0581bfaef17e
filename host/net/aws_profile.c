/* Debian's libraries for INI files cut a line at 200 or 1,024 bytes, which a session's token can pass. */
#include "host/net/aws_profile.h"

#include <ctype.h>

#include "base/text.h"

static wb_bytes trimmed(const char *start, const char *end) {
    while (start < end && isspace((unsigned char)*start))
        start++;
    while (end > start && isspace((unsigned char)end[-1]))
        end--;
    return (wb_bytes){start, (size_t)(end - start)};
}

/* `line` starts with its bracket. */
static bool is_heading_of(wb_bytes line, const char *section) {
    static const char prefix[] = "profile ";
    const char *bracket = memchr(line.items, ']', line.count);
    if (!bracket)
        return false;
    wb_bytes name = trimmed(line.items + 1, bracket);
    if (name.count > strlen(prefix) && memcmp(name.items, prefix, strlen(prefix)) == 0)
        name = trimmed(name.items + strlen(prefix), bracket);
    return name.count == strlen(section) && memcmp(name.items, section, name.count) == 0;
}

/* A comment starts with # or ;, and so is never the key that is wanted. */
static void take_value_if_named(wb_bytes line, const char *key, wb_bytes *value) {
    const char *equals = memchr(line.items, '=', line.count);
    if (!equals)
        return;
    wb_bytes name = trimmed(line.items, equals);
    if (name.count == strlen(key) && strncasecmp(name.items, key, name.count) == 0)
        *value = trimmed(equals + 1, line.items + line.count);
}

char *wb_aws_profile_value(const char *text, const char *section, const char *key) {
    wb_bytes value = {0};
    bool is_in_section = false;
    const char *start = text + wb_byte_order_mark_length(text, strlen(text));
    while (*start) {
        const char *end = strchrnul(start, '\n');
        wb_bytes line = trimmed(start, end);
        if (line.count > 0 && line.items[0] == '[')
            is_in_section = is_heading_of(line, section);
        else if (is_in_section)
            take_value_if_named(line, key, &value);
        start = *end ? end + 1 : end;
    }
    return value.count > 0 ? wb_format("%.*s", (int)value.count, value.items) : NULL;
}
