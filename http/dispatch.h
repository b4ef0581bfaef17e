/* The life of a request: libmicrohttpd's callbacks, whose context is a wb_front. */
#ifndef WB_HTTP_DISPATCH_H
#define WB_HTTP_DISPATCH_H

#include "http/service.h"
#include "http/watchdog.h"

typedef struct {
    wb_service service;
    wb_watchdog watchdog;
} wb_front;

enum MHD_Result wb_dispatch(void *front, struct MHD_Connection *connection, const char *path,
                            const char *method, const char *version, const char *bytes, size_t *count,
                            void **state);
void wb_complete(void *front, struct MHD_Connection *connection, void **state,
                 enum MHD_RequestTerminationCode code);

#endif
