#include "http/watchdog.h"

#include <assert.h>
#include <math.h>
#include <stdatomic.h>
#include <sys/socket.h>

#include "base/memory.h"
#include "host/system/process.h"

/* A body that comes slower than this uses up its timeout. Higher frees a connection from a client that
 * trickles sooner; lower lets a worse line finish. The manual gives this number. */
#define SLOWEST_BYTES_PER_SECOND 4096.0
/* With more than this share of the connections in use, one that is between requests gets only so long. */
enum { CROWDED_PERCENT = 80 };
#define CROWDED_TIMEOUT_SECONDS 1.0

struct wb_watched_connection {
    wb_watched_connection *previous;
    wb_watched_connection *next;
    int socket;
    _Atomic double deadline;
    _Atomic wb_connection_phase phase;
};

static wb_watched_connection *add_connection(wb_watchdog *watchdog, struct MHD_Connection *connection) {
    wb_watched_connection *watched = WB_NEW(wb_watched_connection, 1);
    watched->socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    watched->deadline = wb_now() + watchdog->timeout_seconds;
    watched->next = watchdog->first;
    if (watchdog->first)
        watchdog->first->previous = watched;
    watchdog->first = watched;
    watchdog->connection_count++;
    return watched;
}

static void remove_connection(wb_watchdog *watchdog, wb_watched_connection *watched) {
    assert(watchdog->connection_count > 0);
    if (watched->previous)
        watched->previous->next = watched->next;
    else
        watchdog->first = watched->next;
    if (watched->next)
        watched->next->previous = watched->previous;
    free(watched);
    watchdog->connection_count--;
}

void wb_watch_connection(void *context, struct MHD_Connection *connection, void **socket_context,
                         enum MHD_ConnectionNotificationCode code) {
    wb_watchdog *watchdog = context;
    pthread_mutex_lock(&watchdog->lock);
    if (code == MHD_CONNECTION_NOTIFY_STARTED)
        *socket_context = add_connection(watchdog, connection);
    else if (*socket_context)
        remove_connection(watchdog, *socket_context);
    pthread_mutex_unlock(&watchdog->lock);
}

static wb_watched_connection *find_watched(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

void wb_watch_phase(const wb_watchdog *watchdog, struct MHD_Connection *connection,
                    wb_connection_phase phase) {
    wb_watched_connection *watched = find_watched(connection);
    watched->deadline = phase == WB_ANSWERING ? INFINITY : wb_now() + watchdog->timeout_seconds;
    watched->phase = phase;
}

void wb_watch_bytes(const wb_watchdog *watchdog, struct MHD_Connection *connection, size_t count) {
    wb_watched_connection *watched = find_watched(connection);
    double extended = watched->deadline + (double)count / SLOWEST_BYTES_PER_SECOND;
    watched->deadline = fmin(extended, wb_now() + watchdog->timeout_seconds);
}

void wb_drop_late_connections(wb_watchdog *watchdog) {
    pthread_mutex_lock(&watchdog->lock);
    double now = wb_now();
    bool is_crowded = 100 * watchdog->connection_count > CROWDED_PERCENT * watchdog->most_connections;
    for (wb_watched_connection *watched = watchdog->first; watched; watched = watched->next) {
        double deadline = watched->deadline;
        if (is_crowded && watched->phase == WB_AWAITING_HEADERS)
            deadline -= watchdog->timeout_seconds - CROWDED_TIMEOUT_SECONDS;
        if (now > deadline)
            shutdown(watched->socket, SHUT_RDWR);
    }
    pthread_mutex_unlock(&watchdog->lock);
}
