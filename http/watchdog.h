/* Deadlines for connections. libmicrohttpd drops only the idle, so a client that trickles would stay. */
#ifndef WB_HTTP_WATCHDOG_H
#define WB_HTTP_WATCHDOG_H

#include <microhttpd.h>
#include <pthread.h>
#include <stdbool.h>

typedef struct wb_watched wb_watched;

typedef struct {
    pthread_mutex_t lock;
    wb_watched *first;
    size_t count, most; /* near `most`, those that are between requests make room */
    double timeout_seconds;
} wb_watchdog;

/* For MHD_OPTION_NOTIFY_CONNECTION. */
void wb_watch_connection(void *watchdog, struct MHD_Connection *connection, void **context,
                         enum MHD_ConnectionNotificationCode code);

typedef enum { WB_AWAITING_HEADERS, WB_AWAITING_BODY, WB_ANSWERING } wb_connection_phase;

void wb_watch_phase(const wb_watchdog *watchdog, struct MHD_Connection *connection,
                    wb_connection_phase phase);
/* Bytes of a body buy more time. */
void wb_watch_bytes(const wb_watchdog *watchdog, struct MHD_Connection *connection, size_t count);

/* Shuts down the connections that are late. Call it a few times a second. */
void wb_watchdog_patrol(wb_watchdog *watchdog);

#endif
