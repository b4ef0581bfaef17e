/* Deadlines for connections. libmicrohttpd drops only the idle, so a client that trickles would stay. */
#ifndef WB_HTTP_WATCHDOG_H
#define WB_HTTP_WATCHDOG_H

#include <microhttpd.h>
#include <pthread.h>
#include <stdbool.h>

typedef struct wb_watched_connection wb_watched_connection;

typedef struct {
    pthread_mutex_t lock;
    wb_watched_connection *first; /* of a linked list */
    size_t connection_count;
    size_t most_connections; /* near this, those that are between requests make room */
    double timeout_seconds;
} wb_watchdog;

/* For MHD_OPTION_NOTIFY_CONNECTION, with the watchdog as its context. */
void wb_watch_connection(void *context, struct MHD_Connection *connection, void **socket_context,
                         enum MHD_ConnectionNotificationCode code);

typedef enum { WB_AWAITING_HEADERS, WB_AWAITING_BODY, WB_ANSWERING } wb_connection_phase;

void wb_watch_phase(const wb_watchdog *watchdog, struct MHD_Connection *connection,
                    wb_connection_phase phase);
/* Bytes of a body buy more time. */
void wb_watch_bytes(const wb_watchdog *watchdog, struct MHD_Connection *connection, size_t count);

/* Shuts down the connections that are late. Call it a few times a second. */
void wb_drop_late_connections(wb_watchdog *watchdog);

#endif
