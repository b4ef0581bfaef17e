/* The inspector's HTTP server. It serves the page by itself, and queues all else for the thread that draws.
 */
#ifndef WB_VIEWER_INSPECT_SERVER_H
#define WB_VIEWER_INSPECT_SERVER_H

#include "viewer/inspect/calls.h"

struct MHD_Daemon;

/* Listens on 127.0.0.1. Port 0 becomes the one that the system chose. Returns NULL on failure. */
struct MHD_Daemon *wb_inspector_server_start(wb_call_queue *queue, int *port, wb_error *error);
/* Close the queue first, since this waits for the server's threads. */
void wb_inspector_server_stop(struct MHD_Daemon *server);

#endif
