#include "http/server.h"

#include <netdb.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/numbers.h"
#include "host/net/server_socket.h"
#include "host/system/process.h"
#include "http/dispatch.h"
#include "http/jobs/worker.h"

/* How long open requests get to finish. Longer cuts off fewer of them, and delays a restart more. */
#define DRAIN_SECONDS 20.0

enum {
    MOST_CONNECTIONS = 4096,        /* each has a thread; the manual gives this number */
    FEWEST_CONNECTIONS = 16,        /* however low the limit on descriptors is */
    DESCRIPTORS_PER_CONNECTION = 2, /* its socket, and a file that it sends */
    SPARE_DESCRIPTORS = 200,        /* for the store, and the pipes of children */
    USUAL_DESCRIPTOR_LIMIT = 1024,  /* in case the real one cannot be read */
    STACK_BYTES = 2 << 20,          /* a quarter of the usual, since there can be thousands */
    CONNECTION_BYTES = 1 << 15,     /* libmicrohttpd's buffer, which bounds a request's headers */
    WATCHDOG_MICROSECONDS = 100000, /* how long after its deadline a connection may last */
    DRAIN_POLL_MICROSECONDS = 10000,
};

struct wb_server {
    wb_dispatcher dispatcher;
    struct MHD_Daemon *daemon;
    char url[sizeof "http://[]:" + NI_MAXHOST + NI_MAXSERV];
};

static bool is_loopback(const struct sockaddr *address) {
    if (address->sa_family == AF_INET)
        return ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) == INADDR_LOOPBACK;
    return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)address)->sin6_addr);
}

static bool check_may_listen(const wb_service *service, const char *host, wb_error *error) {
    bool has_tokens;
    if (!wb_store_has_tokens(service->store, &has_tokens, error))
        return false;
    if (!service->on_loopback && !service->options.token && !has_tokens)
        return wb_fail(
            error, "listening on %s needs a token; set WARPBEAT_TOKEN, or run \"warpbeat token create NAME\"",
            host);
    return true;
}

/* Returns the listening socket, or -1. */
static int listen_at(wb_server *server, const char *host, struct addrinfo *address, wb_error *error) {
    wb_service *service = wb_server_service(server);
    service->on_loopback = is_loopback(address->ai_addr);
    if (!check_may_listen(service, host, error))
        return -1;
    int descriptor = wb_open_server_socket(address->ai_addr, address->ai_addrlen);
    if (descriptor < 0) {
        wb_error_set_system(error, "cannot listen on %s, port %d (--port chooses another)", host,
                            service->options.port);
        return -1;
    }
    char port[NI_MAXSERV] = "";
    getnameinfo(address->ai_addr, address->ai_addrlen, NULL, 0, port, sizeof port, NI_NUMERICSERV);
    if (address->ai_family == AF_INET)
        snprintf(server->url, sizeof server->url, "http://%s:%s", host, port);
    else
        snprintf(server->url, sizeof server->url, "http://[%s]:%s", host, port);
    return descriptor;
}

/* Returns the listening socket, or -1. */
static int open_socket(wb_server *server, const wb_service_options *options, wb_error *error) {
    const char *host = strcmp(options->address, "localhost") == 0 ? "127.0.0.1" : options->address;
    char port[NI_MAXSERV];
    snprintf(port, sizeof port, "%d", options->port);
    struct addrinfo hints = {.ai_flags = AI_NUMERICHOST | AI_PASSIVE, .ai_socktype = SOCK_STREAM};
    struct addrinfo *address;
    if (getaddrinfo(host, port, &hints, &address) != 0) {
        wb_error_set(error, WB_ERROR_USAGE,
                     "--listen must be an IP address, such as 0.0.0.0 or ::1, not \"%.64s\"", host);
        return -1;
    }
    int descriptor = listen_at(server, host, address, error);
    freeaddrinfo(address);
    return descriptor;
}

/* Raises the limit on descriptors as far as is useful, and returns how many connections it allows. */
static size_t make_room_for_connections(void) {
    struct rlimit limit = {USUAL_DESCRIPTOR_LIMIT, USUAL_DESCRIPTOR_LIMIT};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur =
        WB_MIN(limit.rlim_max, SPARE_DESCRIPTORS + DESCRIPTORS_PER_CONNECTION * MOST_CONNECTIONS);
    setrlimit(RLIMIT_NOFILE, &limit);
    if (limit.rlim_cur < SPARE_DESCRIPTORS + DESCRIPTORS_PER_CONNECTION * FEWEST_CONNECTIONS)
        return FEWEST_CONNECTIONS;
    return (limit.rlim_cur - SPARE_DESCRIPTORS) / DESCRIPTORS_PER_CONNECTION;
}

static void *run_watchdog(void *context) {
    wb_dispatcher *dispatcher = context;
    while (!dispatcher->service.stopping) {
        wb_drop_late_connections(&dispatcher->watchdog);
        usleep(WATCHDOG_MICROSECONDS);
    }
    return NULL;
}

static struct MHD_Daemon *start_daemon(wb_dispatcher *dispatcher, int listening_socket) {
    wb_watchdog *watchdog = &dispatcher->watchdog;
    unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC;
    unsigned idle_seconds = (unsigned)watchdog->timeout_seconds + 1; /* so that the watchdog comes first */
    /* clang-format off */
    return MHD_start_daemon(flags, 0, NULL, NULL, wb_dispatch, dispatcher,
                            MHD_OPTION_LISTEN_SOCKET, listening_socket,
                            MHD_OPTION_NOTIFY_COMPLETED, wb_complete, dispatcher,
                            MHD_OPTION_NOTIFY_CONNECTION, wb_watch_connection, watchdog,
                            MHD_OPTION_CONNECTION_LIMIT, (unsigned)watchdog->most_connections,
                            MHD_OPTION_CONNECTION_TIMEOUT, idle_seconds,
                            MHD_OPTION_THREAD_STACK_SIZE, (size_t)STACK_BYTES,
                            MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_BYTES,
                            MHD_OPTION_END);
    /* clang-format on */
}

static bool start(wb_server *server, const wb_service_options *options, wb_error *error) {
    wb_dispatcher *dispatcher = &server->dispatcher;
    dispatcher->watchdog = (wb_watchdog){.lock = PTHREAD_MUTEX_INITIALIZER,
                                         .most_connections = make_room_for_connections(),
                                         .timeout_seconds = options->timeout_seconds};
    dispatcher->service.connections = &dispatcher->watchdog;
    if (!wb_service_open(&dispatcher->service, options, error))
        return false;
    int listening_socket = open_socket(server, options, error);
    if (listening_socket < 0)
        return false;
    server->daemon = start_daemon(dispatcher, listening_socket);
    if (!server->daemon)
        return wb_fail_system(error, "cannot start the HTTP server");
    return wb_start_thread(&dispatcher->service, run_watchdog, dispatcher, error) &&
           wb_start_workers(&dispatcher->service, error);
}

wb_server *wb_server_start(const wb_service_options *options, wb_error *error) {
    wb_server *server = WB_NEW(wb_server, 1);
    if (!start(server, options, error)) {
        wb_server_stop(server);
        return NULL;
    }
    return server;
}

static void drain_and_stop_daemon(wb_server *server) {
    wb_service *service = wb_server_service(server);
    int listening_socket = MHD_quiesce_daemon(server->daemon);
    if (listening_socket >= 0)
        shutdown(listening_socket, SHUT_RDWR); /* new clients are refused at once, not left waiting */
    wb_service_stop(service);
    double deadline = wb_now() + DRAIN_SECONDS;
    while (service->open_requests > 0 && wb_now() < deadline)
        usleep(DRAIN_POLL_MICROSECONDS);
    MHD_stop_daemon(server->daemon);
    if (listening_socket >= 0)
        close(listening_socket);
}

void wb_server_stop(wb_server *server) {
    if (server->daemon)
        drain_and_stop_daemon(server);
    wb_service_close(wb_server_service(server));
    free(server);
}

wb_service *wb_server_service(wb_server *server) {
    return &server->dispatcher.service;
}

const char *wb_server_url(const wb_server *server) {
    return server->url;
}
