/* The table of routes. */
#ifndef WB_HTTP_ROUTES_H
#define WB_HTTP_ROUTES_H

#include "http/access.h"

typedef enum { WB_BODY_NONE, WB_BODY_JSON, WB_BODY_BYTES, WB_BODY_AUDIO } wb_body_kind;

typedef struct {
    const char *method, *pattern;
    wb_access access;
    wb_body_kind body;
    wb_handler *handle;
    const char *detail;
} wb_endpoint;

/* The first stands for requests that match no route, and has no handler. */
extern const wb_endpoint wb_endpoints[];

/* Fills in the exchange's values. If nothing matches, responds and returns the first endpoint. */
const wb_endpoint *wb_find_endpoint(wb_exchange *exchange);

#endif
