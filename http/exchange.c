#include "http/exchange.h"

#include <ctype.h>
#include <limits.h>

enum { LONGEST_NAME = 64, DEFAULT_PAGE_ROWS = 100, MOST_PAGE_ROWS = 1000 };

const char *wb_header(const wb_exchange *exchange, const char *name) {
    return MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

const char *wb_query_value(const wb_exchange *exchange, const char *name) {
    return MHD_lookup_connection_value(exchange->connection, MHD_GET_ARGUMENT_KIND, name);
}

const char *wb_header_after(const wb_exchange *exchange, const char *name, const char *prefix) {
    const char *value = wb_header(exchange, name);
    if (!value || strncasecmp(value, prefix, strlen(prefix)) != 0)
        return NULL;
    return value + strlen(prefix);
}

bool wb_is_name(const char *text) {
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-");
    return isalnum((unsigned char)text[0]) && length <= LONGEST_NAME && text[length] == '\0';
}

long long wb_expected_version(const wb_exchange *exchange) {
    const char *if_match = wb_header(exchange, "If-Match");
    if (!if_match) {
        const char *if_none_match = wb_header(exchange, "If-None-Match");
        bool must_be_new = if_none_match && strcmp(if_none_match, "*") == 0;
        return must_be_new ? 0 : WB_EXPECT_ANYTHING;
    }
    if (strcmp(if_match, "*") == 0)
        return WB_EXPECT_SOMETHING;
    /* A proxy that compresses may have weakened the tag to W/"3". One that is not ours matches nothing. */
    char *end;
    long long number = strtoll(if_match + strspn(if_match, "W/\""), &end, 10);
    bool is_our_tag = number > 0 && (*end == '\0' || strcmp(end, "\"") == 0);
    return is_our_tag ? number : LLONG_MAX;
}

bool wb_read_query_number(wb_exchange *exchange, const char *name, long long most, long long *number) {
    const char *text = wb_query_value(exchange, name);
    if (!text || *text == '\0')
        return true;
    char *end;
    *number = strtoll(text, &end, 10);
    if (*end != '\0' || *number < 0 || *number > most)
        return wb_fail_as(&exchange->error, WB_ERROR_USAGE, "%s must be a whole number from 0 to %lld", name,
                          most);
    return true;
}

bool wb_read_level_change(wb_exchange *exchange, wb_level_change *change) {
    *change = wb_level_change_defaults(exchange->path_values[0]);
    change->expected = wb_expected_version(exchange);
    change->expected_identity = wb_query_value(exchange, "if_id");
    change->author = *exchange->user ? exchange->user : NULL;
    change->request = wb_query_value(exchange, "request");
    if (change->request && !wb_is_name(change->request))
        return wb_fail_as(&exchange->error, WB_ERROR_USAGE, "request: " WB_NAME_RULE);
    return wb_read_query_number(exchange, "if_published", WB_LARGEST_REVISION, &change->expected_published);
}

bool wb_read_page(wb_exchange *exchange, wb_page *page) {
    const char *after = wb_query_value(exchange, "after");
    const char *search = wb_query_value(exchange, "search");
    const char *limit = wb_query_value(exchange, "limit");
    long rows = DEFAULT_PAGE_ROWS;
    if (limit) {
        char *end;
        rows = strtol(limit, &end, 10);
        if (*end != '\0' || rows < 1 || rows > MOST_PAGE_ROWS)
            return wb_fail_as(&exchange->error, WB_ERROR_USAGE, "limit must be from 1 to %d", MOST_PAGE_ROWS);
    }
    *page = (wb_page){.after = after ? after : "", .search = search ? search : "", .limit = (int)rows + 1};
    return true;
}
