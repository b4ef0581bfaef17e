#include "http/watchdog.h"

#include <math.h>
#include <stdatomic.h>
#include <sys/socket.h>

#include "base/memory.h"
#include "host/system/process.h"

#define SLOWEST_BYTES_A_SECOND 4096.0
#define CROWDED_PATIENCE_SECONDS 1.0

struct wb_watched {
    wb_watched *next, **link;
    int socket;
    _Atomic double deadline;
    _Atomic wb_connection_phase phase;
};

void wb_watch_connection(void *watchdog, struct MHD_Connection *connection, void **context,
                         enum MHD_ConnectionNotificationCode code) {
    wb_watchdog *self = watchdog;
    wb_watched *watched = *context;
    pthread_mutex_lock(&self->lock);
    if (code == MHD_CONNECTION_NOTIFY_STARTED) {
        *context = watched = WB_NEW(wb_watched, 1);
        watched->socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        watched->deadline = wb_now() + self->timeout_seconds;
        watched->next = self->first, watched->link = &self->first;
        if (self->first)
            self->first->link = &watched->next;
        self->first = watched, self->count++;
    } else if (watched) {
        *watched->link = watched->next;
        if (watched->next)
            watched->next->link = watched->link;
        free(watched);
        self->count--;
    }
    pthread_mutex_unlock(&self->lock);
}

static wb_watched *watched_of(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

void wb_watch_phase(const wb_watchdog *watchdog, struct MHD_Connection *connection,
                    wb_connection_phase phase) {
    wb_watched *watched = watched_of(connection);
    watched->deadline = phase == WB_ANSWERING ? INFINITY : wb_now() + watchdog->timeout_seconds;
    watched->phase = phase;
}

void wb_watch_bytes(const wb_watchdog *watchdog, struct MHD_Connection *connection, size_t count) {
    wb_watched *watched = watched_of(connection);
    watched->deadline = fmin(watched->deadline + (double)count / SLOWEST_BYTES_A_SECOND,
                             wb_now() + watchdog->timeout_seconds);
}

void wb_watchdog_patrol(wb_watchdog *watchdog) {
    pthread_mutex_lock(&watchdog->lock);
    double now = wb_now(), hurry = 10 * watchdog->count > 8 * watchdog->most
                                       ? watchdog->timeout_seconds - CROWDED_PATIENCE_SECONDS
                                       : 0;
    for (wb_watched *watched = watchdog->first; watched; watched = watched->next)
        if (now + (watched->phase == WB_AWAITING_HEADERS ? hurry : 0) > watched->deadline)
            shutdown(watched->socket, SHUT_RDWR);
    pthread_mutex_unlock(&watchdog->lock);
}
