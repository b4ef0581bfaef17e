/* Starting and stopping the service. Each connection has a thread, so a handler may simply wait. */
#ifndef WB_HTTP_SERVER_H
#define WB_HTTP_SERVER_H

#include "http/service.h"

typedef struct wb_server wb_server;

/* Returns NULL on failure. */
wb_server *wb_server_start(const wb_service_options *options, wb_error *error);
/* Lets requests finish, gives running jobs back to the queue, and frees it. */
void wb_server_stop(wb_server *server);

wb_service *wb_server_service(wb_server *server);
/* As "http://127.0.0.1:8080". */
const char *wb_server_url(const wb_server *server);

#endif
