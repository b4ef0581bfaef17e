/* The table of routes. */
#ifndef WB_HTTP_ROUTES_H
#define WB_HTTP_ROUTES_H

#include "http/access.h"

typedef enum { WB_BODY_NONE, WB_BODY_JSON, WB_BODY_BYTES, WB_BODY_AUDIO } wb_body_kind;

typedef struct {
    const char *method;
    const char *pattern;
    wb_access access;
    wb_body_kind body;
    wb_handler *handle;
    const char *part; /* for a handler that serves several parts of a track or a revision */
} wb_endpoint;

/* The first stands for requests that match no route, and has no handler. */
extern const wb_endpoint wb_endpoints[];

/* Fills in the exchange's path values. If nothing matches, responds and returns the first endpoint. */
const wb_endpoint *wb_find_endpoint(wb_exchange *exchange);

#endif
