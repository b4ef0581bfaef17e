#include "http/exchange.h"

enum { DEFAULT_PAGE_ROWS = 100, MOST_PAGE_ROWS = 1000 };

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
