/* The table of routes. */
#ifndef WB_HTTP_ROUTES_H
#define WB_HTTP_ROUTES_H

#include "http/access.h"
#include "http/watchdog.h"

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

bool wb_endpoint_has_room(const wb_endpoint *endpoint, wb_room room);
/* Whether it may use the disk's reserve. Unpublishing does, since it must come before deleting. */
bool wb_endpoint_frees_space(const wb_endpoint *endpoint);
/* Whether its path names a level. The routes for games look for an alias themselves, and only when they must.
 */
bool wb_endpoint_needs_alias_resolved(const wb_endpoint *endpoint);

#endif
