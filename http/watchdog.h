/* Deadlines for connections, and room for new ones. libmicrohttpd drops only the idle, so a client that
 * trickles would stay, and at its limit it closes a new connection with no answer. */
#ifndef WB_HTTP_WATCHDOG_H
#define WB_HTTP_WATCHDOG_H

#include <microhttpd.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef struct wb_watched_connection wb_watched_connection;

typedef struct {
    pthread_mutex_t lock;
    wb_watched_connection *first; /* of a linked list, newest first */
    atomic_size_t open_count;     /* of those that have not been dropped */
    atomic_llong shed_count;      /* of those that were dropped to make room */
    size_t most_connections;
    double timeout_seconds;
} wb_watchdog;

/* For MHD_OPTION_NOTIFY_CONNECTION, with the watchdog as its context. */
void wb_watch_connection(void *context, struct MHD_Connection *connection, void **socket_context,
                         enum MHD_ConnectionNotificationCode code);

typedef enum { WB_AWAITING_HEADERS, WB_AWAITING_BODY, WB_WORKING, WB_SENDING } wb_connection_phase;

void wb_watch_phase(const wb_watchdog *watchdog, struct MHD_Connection *connection,
                    wb_connection_phase phase);
/* Bytes of a body buy more time. */
void wb_watch_bytes(const wb_watchdog *watchdog, struct MHD_Connection *connection, size_t count);

/* Shuts down the connections that are late, and the slowest readers if it is crowded. Call it a few times a
 * second. */
void wb_drop_late_connections(wb_watchdog *watchdog);

/* Which requests there is room for, from most to fewest. Health checks always have it. */
typedef enum { WB_ROOM_FOR_ALL, WB_ROOM_FOR_TIMELINES, WB_NO_ROOM } wb_room;
wb_room wb_room_left(const wb_watchdog *watchdog);

#endif
