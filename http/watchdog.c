#include "http/watchdog.h"

#include <assert.h>
#include <linux/tcp.h>
#include <math.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "host/system/process.h"

/* A body that moves slower than this, either way, uses up its timeout. Higher frees a connection from a
 * client that trickles sooner; lower lets a worse line finish. The manual gives this number, and the next
 * ones. */
#define SLOWEST_BYTES_PER_SECOND 4096.0

/* Percentages of the connections. Past the first, idle ones and slow readers make room. Past the second only
 * timelines are served, and past the third nothing is. What is left is for saying so. */
enum { CROWDED_PERCENT = 70, FULL_PERCENT = 85, OVERFULL_PERCENT = 92 };
#define CROWDED_TIMEOUT_SECONDS 1.0
/* About three times what the audio needs to play as it arrives. A faster reader will soon be done anyway. */
#define CROWDED_BYTES_PER_SECOND 65536.0

/* A reader's speed is taken over this long. Shorter makes room sooner, and mistakes more hiccups for
 * slowness. */
#define SAMPLE_SECONDS 0.5
/* A client that has just connected gets this long to send its request, however full the server is. */
#define GRACE_SECONDS 0.1

/* What the watchdog has seen of a response. */
typedef struct {
    double began; /* when its phase did, which tells one response from the next */
    double sampled_at;
    double acknowledged_bytes; /* by then, on the whole connection */
    double bytes_per_second;   /* NAN until it is known */
} reading_speed;

struct wb_watched_connection {
    wb_watched_connection *previous;
    wb_watched_connection *next;
    int socket;
    bool is_dropped;
    reading_speed speed;
    /* Its own thread writes these. */
    _Atomic double phase_began;
    _Atomic double deadline;
    _Atomic wb_connection_phase phase;
};

static bool is_past(const wb_watchdog *watchdog, size_t percent) {
    return 100 * watchdog->open_count > percent * watchdog->most_connections;
}

wb_room wb_room_left(const wb_watchdog *watchdog) {
    if (is_past(watchdog, OVERFULL_PERCENT))
        return WB_NO_ROOM;
    return is_past(watchdog, FULL_PERCENT) ? WB_ROOM_FOR_TIMELINES : WB_ROOM_FOR_ALL;
}

/* Without the reset, the kernel would go on holding and sending what a slow reader has not taken. */
static void drop(wb_watchdog *watchdog, wb_watched_connection *watched) {
    assert(!watched->is_dropped);
    if (watched->phase == WB_SENDING) {
        struct linger reset_on_close = {.l_onoff = 1, .l_linger = 0};
        setsockopt(watched->socket, SOL_SOCKET, SO_LINGER, &reset_on_close, sizeof reset_on_close);
    }
    shutdown(watched->socket, SHUT_RDWR);
    watched->is_dropped = true;
    watchdog->open_count--;
}

/* Idle connections can come faster than their timeout ends them. So each new one displaces the longest idle.
 */
static void displace_idle_connection(wb_watchdog *watchdog) {
    wb_watched_connection *oldest = NULL;
    double oldest_began = wb_now() - GRACE_SECONDS;
    for (wb_watched_connection *watched = watchdog->first; watched; watched = watched->next) {
        if (watched->is_dropped || watched->phase != WB_AWAITING_HEADERS ||
            watched->phase_began > oldest_began)
            continue;
        oldest = watched;
        oldest_began = watched->phase_began;
    }
    if (oldest) {
        drop(watchdog, oldest);
        watchdog->shed_count++;
    }
}

static wb_watched_connection *add_connection(wb_watchdog *watchdog, struct MHD_Connection *connection) {
    if (is_past(watchdog, FULL_PERCENT - 1))
        displace_idle_connection(watchdog);
    wb_watched_connection *watched = WB_NEW(wb_watched_connection, 1);
    watched->socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    watched->phase_began = wb_now();
    watched->deadline = wb_now() + watchdog->timeout_seconds;
    watched->next = watchdog->first;
    if (watchdog->first)
        watchdog->first->previous = watched;
    watchdog->first = watched;
    watchdog->open_count++;
    return watched;
}

static void remove_connection(wb_watchdog *watchdog, wb_watched_connection *watched) {
    if (watched->previous)
        watched->previous->next = watched->next;
    else
        watchdog->first = watched->next;
    if (watched->next)
        watched->next->previous = watched->previous;
    if (!watched->is_dropped)
        watchdog->open_count--;
    free(watched);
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
    double now = wb_now();
    watched->phase_began = now;
    watched->deadline = phase == WB_WORKING ? INFINITY : now + watchdog->timeout_seconds;
    watched->phase = phase;
}

/* It leaves a deadline alone that the connection's own thread has just set. */
static void buy_time(const wb_watchdog *watchdog, wb_watched_connection *watched, double bytes) {
    double deadline = watched->deadline;
    double extended = fmin(deadline + bytes / SLOWEST_BYTES_PER_SECOND, wb_now() + watchdog->timeout_seconds);
    if (extended > deadline)
        atomic_compare_exchange_strong(&watched->deadline, &deadline, extended);
}

void wb_watch_bytes(const wb_watchdog *watchdog, struct MHD_Connection *connection, size_t count) {
    buy_time(watchdog, find_watched(connection), (double)count);
}

static double acknowledged_bytes_of(const wb_watched_connection *watched) {
    struct tcp_info state = {0};
    socklen_t size = sizeof state;
    getsockopt(watched->socket, IPPROTO_TCP, TCP_INFO, &state, &size);
    return (double)state.tcpi_bytes_acked;
}

/* The first look only sets the mark, since until then the client's buffer was filling. */
static void sample_speed(const wb_watchdog *watchdog, wb_watched_connection *watched, double now) {
    reading_speed *speed = &watched->speed;
    double began = watched->phase_began;
    if (speed->began != began) {
        *speed = (reading_speed){began, now, acknowledged_bytes_of(watched), NAN};
    } else if (now >= speed->sampled_at + SAMPLE_SECONDS) {
        double acknowledged = acknowledged_bytes_of(watched);
        double bytes = acknowledged - speed->acknowledged_bytes;
        *speed = (reading_speed){began, now, acknowledged, bytes / (now - speed->sampled_at)};
        buy_time(watchdog, watched, bytes);
    }
}

typedef WB_LIST(wb_watched_connection *) connection_list;

static int compare_slowest_first(const void *first, const void *second) {
    const reading_speed *a = &(*(wb_watched_connection *const *)first)->speed;
    const reading_speed *b = &(*(wb_watched_connection *const *)second)->speed;
    int by_speed = WB_COMPARE(a->bytes_per_second, b->bytes_per_second);
    return by_speed ? by_speed : WB_COMPARE(a->began, b->began);
}

static void shed_slowest(wb_watchdog *watchdog, connection_list *slow) {
    if (!is_past(watchdog, CROWDED_PERCENT))
        return;
    WB_SORT(slow, compare_slowest_first);
    for (size_t i = 0; i < slow->count && is_past(watchdog, CROWDED_PERCENT); i++) {
        drop(watchdog, slow->items[i]);
        watchdog->shed_count++;
    }
}

void wb_drop_late_connections(wb_watchdog *watchdog) {
    connection_list slow = {0};
    pthread_mutex_lock(&watchdog->lock);
    double now = wb_now();
    for (wb_watched_connection *watched = watchdog->first; watched; watched = watched->next) {
        if (watched->is_dropped)
            continue;
        wb_connection_phase phase = watched->phase;
        if (phase == WB_SENDING)
            sample_speed(watchdog, watched, now);
        bool has_idled = phase == WB_AWAITING_HEADERS && now > watched->phase_began + CROWDED_TIMEOUT_SECONDS;
        if (now > watched->deadline || (has_idled && is_past(watchdog, CROWDED_PERCENT)))
            drop(watchdog, watched);
        else if (phase == WB_SENDING && watched->speed.bytes_per_second < CROWDED_BYTES_PER_SECOND)
            WB_PUSH(&slow, watched);
    }
    shed_slowest(watchdog, &slow);
    pthread_mutex_unlock(&watchdog->lock);
    WB_CLEAR(&slow);
}
