/* One request and its response. */
#ifndef WB_HTTP_EXCHANGE_H
#define WB_HTTP_EXCHANGE_H

#include <microhttpd.h>

#include "http/service.h"

enum { WB_MOST_PATH_VALUES = 2, WB_NAME_SIZE = 80 };

typedef struct wb_upload wb_upload;

typedef struct {
    wb_service *service;
    struct MHD_Connection *connection;
    const char *method, *path;
    char values[WB_MOST_PATH_VALUES]
               [WB_NAME_SIZE]; /* of the route's placeholders, which hold only safe letters */
    const char *detail;        /* the route's own, for a handler that serves several */
    bool authorized;
    char user[WB_NAME_SIZE];
    wb_buffer body;
    json_t *json;
    wb_upload *upload;
    wb_error error;
    unsigned status;
    struct MHD_Response *response;
    size_t response_bytes;
} wb_exchange;

/* It either responds, or returns false with an error that becomes a problem. */
typedef bool wb_handler(wb_exchange *exchange);

/* Each is NULL if it is absent. */
const char *wb_header(const wb_exchange *exchange, const char *name);
const char *wb_query_value(const wb_exchange *exchange, const char *name);

/* Letters, digits, dots, dashes and underscores; at most 64, and a letter or digit first. */
bool wb_is_name(const char *text);
#define WB_NAME_RULE \
    "a name has 1 to 64 letters, digits, dots, dashes and underscores, and starts with a letter or digit"

/* What If-Match or If-None-Match expects, for the store. */
long long wb_expected_version(const wb_exchange *exchange);
bool wb_read_page(wb_exchange *exchange, wb_page *page);

/* These respond and return true. Those that take JSON release it, and return false for NULL. */
bool wb_respond(wb_exchange *exchange, unsigned status, const char *type, const void *bytes, size_t count);
bool wb_respond_json(wb_exchange *exchange, unsigned status, json_t *json);
/* With the number under `key` as its ETag. */
bool wb_respond_versioned(wb_exchange *exchange, unsigned status, json_t *json, const char *key);
/* {name: rows, "next": the key to ask after}. The rows were asked for with one more than the limit. */
bool wb_respond_page(wb_exchange *exchange, const char *name, json_t *rows, int limit, const char *key);
bool wb_respond_problem(wb_exchange *exchange, unsigned status, const char *detail);
bool wb_respond_error(wb_exchange *exchange);
/* Takes the descriptor. With a `blob`, it has an ETag and answers conditions and ranges. */
bool wb_respond_file(wb_exchange *exchange, int descriptor, const char *type, const char *blob);
bool wb_respond_blob(wb_exchange *exchange, const char *blob, const char *type);

void wb_add_header(const wb_exchange *exchange, const char *name, const char *format, ...) WB_PRINTF(3);

#endif
