/* The life of a request: libmicrohttpd's callbacks, whose context is a wb_dispatcher. */
#ifndef WB_HTTP_DISPATCH_H
#define WB_HTTP_DISPATCH_H

#include "http/service.h"
#include "http/watchdog.h"

typedef struct {
    wb_service service;
    wb_watchdog watchdog;
} wb_dispatcher;

/* Called for the headers, then for each piece of the body, and then once more to respond. */
enum MHD_Result wb_dispatch(void *context, struct MHD_Connection *connection, const char *path,
                            const char *method, const char *version, const char *bytes, size_t *count,
                            void **state);
/* Called when the request has ended, whether or not it was answered. */
void wb_complete(void *context, struct MHD_Connection *connection, void **state,
                 enum MHD_RequestTerminationCode code);

#endif
