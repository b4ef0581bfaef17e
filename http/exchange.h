/* One request and its response. */
#ifndef WB_HTTP_EXCHANGE_H
#define WB_HTTP_EXCHANGE_H

#include <microhttpd.h>

#include "host/export/level_name.h"
#include "http/service.h"

enum { WB_MOST_PATH_VALUES = 2 };

#define WB_LARGEST_REVISION 1000000000000000LL /* which a double holds exactly */

typedef struct wb_upload wb_upload;

typedef struct {
    wb_service *service;
    struct MHD_Connection *connection;
    wb_requester requester;
    const char *method;
    const char *path;
    /* What stands for the route's placeholders, in order. They hold only safe letters, and unused ones are
     * empty. */
    char path_values[WB_MOST_PATH_VALUES][WB_NAME_SIZE];
    const char *part;        /* which the route serves, for a handler that serves several */
    bool authorized;         /* to read drafts */
    char user[WB_NAME_SIZE]; /* the token's name, or empty */
    bool read_only;          /* the token is */
    wb_buffer body;
    json_t *json; /* the body, on a route that takes JSON */
    wb_upload *upload;
    wb_error error;
    unsigned status;
    struct MHD_Response *response;
    size_t response_bytes;
} wb_exchange;

/* It either responds, or returns false with an error in the exchange, which becomes the response. */
typedef bool wb_handler(wb_exchange *exchange);

/* Each is NULL if it is absent. */
const char *wb_header(const wb_exchange *exchange, const char *name);
const char *wb_query_value(const wb_exchange *exchange, const char *name);

/* What follows `prefix` in a header's value, in either case of letters; NULL if it is absent or starts
 * otherwise. */
const char *wb_header_after(const wb_exchange *exchange, const char *name, const char *prefix);

/* A whole number in the query, from 0 to `most`. Leaves `number` as it is if there is none. */
bool wb_read_query_number(wb_exchange *exchange, const char *name, long long most, long long *number);
/* The page's limit is one more than the client's, so that the extra row tells whether another page follows.
 */
bool wb_read_page(wb_exchange *exchange, wb_page *page);

#endif
