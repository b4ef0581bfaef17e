#include "http/server.h"

#include <netdb.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/numbers.h"

#include "host/system/process.h"
#include "http/dispatch.h"
#include "http/work/worker.h"

#define DRAIN_SECONDS 20.0

enum {
    MOST_CONNECTIONS = 4096,
    SPARE_DESCRIPTORS = 200,
    STACK_BYTES = 2 << 20,
    CONNECTION_BYTES = 1 << 15,
    TICK_MICROSECONDS = 100000
};

struct wb_server {
    wb_front front;
    struct MHD_Daemon *daemon;

    char url[NI_MAXHOST + NI_MAXSERV + 16];
};

static bool is_loopback(const struct sockaddr *address) {
    return address->sa_family == AF_INET
               ? ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) == INADDR_LOOPBACK
               : IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)address)->sin6_addr);
}

/* Returns the listening socket, or -1. */
static int listen_on(wb_server *server, wb_error *error) {
    wb_service *service = &server->front.service;
    const char *name = strcmp(service->options.address, "localhost") ? service->options.address : "127.0.0.1";
    char port[NI_MAXSERV];
    snprintf(port, sizeof port, "%d", service->options.port);
    struct addrinfo *found;
    if (getaddrinfo(name, port,
                    &(struct addrinfo){.ai_flags = AI_NUMERICHOST | AI_PASSIVE, .ai_socktype = SOCK_STREAM},
                    &found))
        return wb_error_set(error, WB_ERROR_USAGE,
                            "--listen must be an IP address, such as 0.0.0.0 or ::1, not \"%.64s\"", name),
               -1;
    service->on_loopback = is_loopback(found->ai_addr);
    bool has_tokens;
    bool ok =
        wb_store_has_tokens(service->store, &has_tokens, error) &&
        (service->on_loopback || service->options.token || has_tokens ||
         wb_fail(error,
                 "listening on %s needs a token; set WARPBEAT_TOKEN, or run \"warpbeat token create NAME\"",
                 name));
    int descriptor = ok ? socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0) : -1;
    ok = ok &&
         ((descriptor >= 0 && !setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) &&
           !bind(descriptor, found->ai_addr, found->ai_addrlen) && !listen(descriptor, SOMAXCONN) &&
           !getsockname(descriptor, found->ai_addr, &found->ai_addrlen)) ||
          wb_fail_system(error, "cannot listen on %s, port %s (--port chooses another)", name, port));
    getnameinfo(found->ai_addr, found->ai_addrlen, NULL, 0, port, sizeof port, NI_NUMERICSERV);
    snprintf(server->url, sizeof server->url, found->ai_family == AF_INET ? "http://%s:%s" : "http://[%s]:%s",
             name, port);
    freeaddrinfo(found);
    if (!ok && descriptor >= 0)
        close(descriptor);
    return ok ? descriptor : -1;
}

/* A connection may hold a file open besides its socket. */
static size_t most_connections(void) {
    struct rlimit limit = {1024, 1024};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = WB_MIN(limit.rlim_max, 2 * MOST_CONNECTIONS + SPARE_DESCRIPTORS);
    setrlimit(RLIMIT_NOFILE, &limit);
    return (WB_MAX(limit.rlim_cur, SPARE_DESCRIPTORS + 32) - SPARE_DESCRIPTORS) / 2;
}

static void *patrol(void *context) {
    wb_front *front = context;
    for (; !front->service.stopping; usleep(TICK_MICROSECONDS))
        wb_watchdog_patrol(&front->watchdog);
    return NULL;
}

wb_server *wb_server_start(const wb_service_options *options, wb_error *error) {
    wb_server *server = WB_NEW(wb_server, 1);
    wb_front *front = &server->front;

    front->watchdog = (wb_watchdog){.lock = PTHREAD_MUTEX_INITIALIZER,
                                    .most = most_connections(),
                                    .timeout_seconds = options->timeout_seconds};
    int descriptor = wb_service_open(&front->service, options, error) ? listen_on(server, error) : -1;
    if (descriptor >= 0)
        server->daemon = MHD_start_daemon(
            MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL,
            wb_dispatch, front, MHD_OPTION_LISTEN_SOCKET, descriptor, MHD_OPTION_NOTIFY_COMPLETED,
            wb_complete, front, MHD_OPTION_NOTIFY_CONNECTION, wb_watch_connection, &front->watchdog,
            MHD_OPTION_CONNECTION_LIMIT, (unsigned)front->watchdog.most, MHD_OPTION_CONNECTION_TIMEOUT,
            (unsigned)options->timeout_seconds + 1, MHD_OPTION_THREAD_STACK_SIZE, (size_t)STACK_BYTES,
            MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_BYTES, MHD_OPTION_SIGPIPE_HANDLED_BY_APP,
            1, MHD_OPTION_END);
    bool ok = descriptor >= 0 && (server->daemon || wb_fail_system(error, "cannot start the HTTP server")) &&
              wb_start_thread(&front->service, patrol, front, error) &&
              wb_start_workers(&front->service, error);
    if (!ok)
        wb_server_stop(server);
    return ok ? server : NULL;
}

void wb_server_stop(wb_server *server) {
    wb_service *service = &server->front.service;
    int descriptor = server->daemon ? MHD_quiesce_daemon(server->daemon) : -1;
    if (descriptor >= 0)
        shutdown(descriptor, SHUT_RDWR); /* new clients are refused at once, not left waiting */
    wb_service_stop(service);
    for (double until = wb_now() + DRAIN_SECONDS; service->requests && wb_now() < until;)
        usleep(TICK_MICROSECONDS / 10);
    if (server->daemon)
        MHD_stop_daemon(server->daemon);
    if (descriptor >= 0)
        close(descriptor);
    wb_service_close(service);
    free(server);
}

wb_service *wb_server_service(wb_server *server) {
    return &server->front.service;
}

const char *wb_server_url(const wb_server *server) {
    return server->url;
}
