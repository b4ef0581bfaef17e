#include "http/exchange.h"
#include "host/system/errors.h"

#include <ctype.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/json_write.h"

enum { LONGEST_NAME = 64, DEFAULT_PAGE = 100, LARGEST_PAGE = 1000 };

const char *wb_header(const wb_exchange *exchange, const char *name) {
    return MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

const char *wb_query_value(const wb_exchange *exchange, const char *name) {
    return MHD_lookup_connection_value(exchange->connection, MHD_GET_ARGUMENT_KIND, name);
}

bool wb_is_name(const char *text) {
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-");
    return length && length <= LONGEST_NAME && !text[length] && isalnum((unsigned char)*text);
}

long long wb_expected_version(const wb_exchange *exchange) {
    const char *match = wb_header(exchange, "If-Match"), *none = wb_header(exchange, "If-None-Match");
    if (!match)
        return none && !strcmp(none, "*") ? 0 : WB_EXPECT_ANYTHING;
    if (!strcmp(match, "*"))
        return WB_EXPECT_SOMETHING;
    /* A proxy that compresses may have weakened the tag. One that is not ours matches nothing. */
    char *end;
    long long number = strtoll(match + strspn(match, "W/\""), &end, 10);
    return number > 0 && (!*end || !strcmp(end, "\"")) ? number : LLONG_MAX;
}

bool wb_read_page(wb_exchange *exchange, wb_page *page) {
    const char *after = wb_query_value(exchange, "after"), *search = wb_query_value(exchange, "search"),
               *limit = wb_query_value(exchange, "limit");
    char *end = "";
    long count = limit ? strtol(limit, &end, 10) : DEFAULT_PAGE;
    if (*end || count < 1 || count > LARGEST_PAGE)
        return wb_fail_as(&exchange->error, WB_ERROR_USAGE, "limit must be from 1 to %d", LARGEST_PAGE);
    *page = (wb_page){after ? after : "", search ? search : "", (int)count + 1};
    return true;
}

void wb_add_header(const wb_exchange *exchange, const char *name, const char *format, ...) {
    char value[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    MHD_add_response_header(exchange->response, name, value);
}

static bool adopt(wb_exchange *exchange, unsigned status, const char *type, struct MHD_Response *response,
                  size_t count) {
    if (exchange->response)
        MHD_destroy_response(exchange->response);
    exchange->status = status, exchange->response = wb_must(response), exchange->response_bytes = count;
    if (type)
        MHD_add_response_header(response, "Content-Type", type);
    return true;
}

bool wb_respond(wb_exchange *exchange, unsigned status, const char *type, const void *bytes, size_t count) {
    return adopt(exchange, status, type,
                 MHD_create_response_from_buffer(count, (void *)bytes, MHD_RESPMEM_MUST_COPY), count);
}

static bool respond_as(wb_exchange *exchange, unsigned status, const char *type, json_t *json) {
    wb_buffer text = {0};
    if (!json)
        return false;
    wb_json_write(json, &text);
    json_decref(json);
    return adopt(exchange, status, type,
                 MHD_create_response_from_buffer(text.count, text.items, MHD_RESPMEM_MUST_FREE), text.count);
}

bool wb_respond_json(wb_exchange *exchange, unsigned status, json_t *json) {
    return respond_as(exchange, status, "application/json", json);
}

bool wb_respond_versioned(wb_exchange *exchange, unsigned status, json_t *json, const char *key) {
    long long version = json_integer_value(json_object_get(json, key));
    if (!wb_respond_json(exchange, status, json))
        return false;
    wb_add_header(exchange, "ETag", "\"%lld\"", version);
    return true;
}

bool wb_respond_page(wb_exchange *exchange, const char *name, json_t *rows, int limit, const char *key) {
    bool more = rows && !json_array_remove(rows, (size_t)limit - 1);
    json_t *next = more ? json_object_get(json_array_get(rows, (size_t)limit - 2), key) : NULL;
    return rows && wb_respond_json(exchange, MHD_HTTP_OK, wb_json_pack("{so sO?}", name, rows, "next", next));
}

bool wb_respond_problem(wb_exchange *exchange, unsigned status, const char *detail) {
    respond_as(exchange, status, "application/problem+json",
               wb_json_pack("{ss ss si so}", "type", "about:blank", "title",
                            MHD_get_reason_phrase_for(status), "status", (int)status, "detail",
                            wb_json_clean_string(detail)));
    if (status == MHD_HTTP_UNAUTHORIZED)
        wb_add_header(exchange, "WWW-Authenticate", "Bearer");
    if (status == MHD_HTTP_SERVICE_UNAVAILABLE)
        wb_add_header(exchange, "Retry-After", "5");
    return true;
}

/* A fault of the machine names its paths, so those words go only to the log. */
bool wb_respond_error(wb_exchange *exchange) {
    static const unsigned statuses[] = {
        [WB_ERROR_INPUT] = 422, [WB_ERROR_USAGE] = 400,    [WB_ERROR_NOT_FOUND] = 404, [WB_ERROR_LIMIT] = 413,
        [WB_ERROR_FULL] = 507,  [WB_ERROR_CONFLICT] = 409, [WB_ERROR_STALE] = 412,     [WB_ERROR_BUSY] = 503,
        [WB_ERROR_AWAY] = 503,  [WB_ERROR_SYSTEM] = 500};
    const wb_error *error = &exchange->error;
    if (error->kind == WB_ERROR_SYSTEM || error->kind == WB_ERROR_FULL || error->kind == WB_ERROR_AWAY)
        wb_log("fault: %s", error->message);
    return wb_respond_problem(
        exchange, statuses[error->kind],
        error->kind == WB_ERROR_SYSTEM ? "the server met a fault, which its log describes"
        : error->kind == WB_ERROR_FULL ? "the server's disk is full, so nothing was saved"
        : error->kind == WB_ERROR_AWAY ? "the server cannot reach its store; try again"
                                       : error->message);
}

/* One range of bytes. Anything else, such as several, is answered with the whole. */
static bool read_range(const char *header, long long size, long long *first, long long *last) {
    if (!header || strncmp(header, "bytes=", 6) != 0)
        return false;
    char *dash = (char *)header + 6, *end;
    long long from = isdigit((unsigned char)*dash) ? strtoll(dash, &dash, 10) : -1;
    if (*dash != '-')
        return false;
    end = dash + 1;
    long long to = isdigit((unsigned char)*end) ? strtoll(end, &end, 10) : -1;
    if (*end || (from < 0 && to < 0) || (to >= 0 && to < from))
        return false;
    *first = from >= 0 ? from : to < size ? size - to : 0;
    *last = from >= 0 && to >= 0 && to < size ? to : size - 1;
    return true;
}

bool wb_respond_file(wb_exchange *exchange, int descriptor, const char *type, const char *blob) {
    struct stat file;
    if (descriptor < 0 || fstat(descriptor, &file))
        return wb_fail_system(&exchange->error, "a stored file cannot be read");
    const char *known = wb_header(exchange, "If-None-Match"), *if_range = wb_header(exchange, "If-Range");
    bool unchanged = blob && known && (strstr(known, blob) || !strcmp(known, "*"));
    long long size = file.st_size, first = 0, last = size - 1;
    bool ranged = blob && !unchanged && (!if_range || strstr(if_range, blob)) &&
                  read_range(wb_header(exchange, "Range"), size, &first, &last);
    if (ranged && first >= size) {
        close(descriptor);
        wb_respond_problem(exchange, MHD_HTTP_RANGE_NOT_SATISFIABLE, "the range starts past the end");
        wb_add_header(exchange, "Content-Range", "bytes */%lld", size);
        return true;
    }
    adopt(exchange,
          unchanged ? MHD_HTTP_NOT_MODIFIED
          : ranged  ? MHD_HTTP_PARTIAL_CONTENT
                    : MHD_HTTP_OK,
          type,
          MHD_create_response_from_fd_at_offset64((uint64_t)(last - first + 1), descriptor, (uint64_t)first),
          unchanged ? 0 : (size_t)(last - first + 1));
    if (ranged)
        wb_add_header(exchange, "Content-Range", "bytes %lld-%lld/%lld", first, last, size);
    if (blob)
        wb_add_header(exchange, "ETag", "\"%s\"", blob), wb_add_header(exchange, "Accept-Ranges", "bytes");
    return true;
}

bool wb_respond_blob(wb_exchange *exchange, const char *blob, const char *type) {
    int descriptor = wb_store_open_blob(exchange->service->store, blob, &exchange->error);
    return descriptor >= 0 && wb_respond_file(exchange, descriptor, type, blob);
}
