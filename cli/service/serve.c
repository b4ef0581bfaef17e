/* warpbeat serve and worker */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "cli/cli.h"
#include "host/system/threads.h"
#include "http/preload.h"
#include "http/server.h"
#include "http/work/worker.h"

/* Returns false if a signal asks to stop. */
static bool preload(wb_server *server, const char *path, const sigset_t *stop) {
    wb_service *service = wb_server_service(server);
    char id[WB_HASH_SIZE], name[WB_NAME_SIZE];
    wb_error error;
    bool stored = wb_preload_track(service, path, id, name, &error), ok = false;
    while (stored && !(ok = wb_preload_level(service, id, name, &error)) && error.kind == WB_ERROR_BUSY)
        if (sigtimedwait(stop, NULL, &(struct timespec){0, 100000000}) > 0)
            return false;
    if (ok)
        printf("%s is loaded.\n  Games fetch  %s/v1/levels/%s/timeline\n  Fly it with  %s play "
               "%s/v1/levels/%s\n",
               path, wb_server_url(server), name, program_invocation_name, wb_server_url(server), name);
    else
        wb_warn(error.message);
    fflush(stdout);
    return true;
}

static wb_service_options read_options(wb_arguments *arguments) {
    wb_request request = wb_request_from(arguments);
    const char *token = getenv("WARPBEAT_TOKEN"), *address = wb_argument(arguments, "listen");
    wb_service_options options = {.store = wb_store_place_from(arguments),
                                  .address = address ? address : "127.0.0.1",
                                  .token = token && *token ? token : NULL,
                                  .most_bytes = request.listening.audio.most_bytes,
                                  .most_seconds = request.listening.audio.most_seconds};
    options.port = (int)wb_whole_argument(arguments, "port", 0, 65535, 8080);
    options.workers = (int)wb_whole_argument(arguments, "workers", 0, 256, request.listening.threads);
    options.most_queued = (int)wb_whole_argument(arguments, "max-queue", 1, 1e9, 1000);
    options.timeout_seconds = wb_number_argument(arguments, "timeout", 1, 3600, 30);
    options.lease_seconds = wb_number_argument(arguments, "lease", 1, 3600, 30);
    return options;
}

/* Before any thread starts, so that only sigwaitinfo takes them. */
static sigset_t hold_stop_signals(void) {
    sigset_t stop;
    sigemptyset(&stop);
    sigaddset(&stop, SIGINT), sigaddset(&stop, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stop, NULL);
    signal(SIGPIPE, SIG_IGN);
    return stop;
}

bool wb_worker_command(wb_arguments *arguments) {
    wb_service_options options = read_options(arguments);
    if (!options.store.database || !options.workers)
        wb_arguments_fail(
            arguments, options.workers
                           ? "a worker needs --database; the embedded store's server has workers of its own"
                           : "a worker needs --workers of 1 or more");
    if (arguments->failed)
        return false;
    sigset_t stop = hold_stop_signals();
    wb_service service = {0};
    bool ok =
        wb_service_open(&service, &options, arguments->error) && wb_start_workers(&service, arguments->error);
    if (ok) {
        wb_log("working on up to %d tracks at once", options.workers);
        while (sigwaitinfo(&stop, NULL) < 0)
            continue;
        wb_log("stopping");
    }
    wb_service_close(&service);
    return ok;
}

bool wb_serve_command(wb_arguments *arguments) {
    wb_service_options options = read_options(arguments);
    sigset_t stop = hold_stop_signals();
    wb_server *server = arguments->failed ? NULL : wb_server_start(&options, arguments->error);
    if (!server)
        return false;
    printf("Warpbeat is at %s/\n", wb_server_url(server));
    fflush(stdout);
    bool running = true;
    WB_EACH (path, &arguments->operands)
        running = running && preload(server, *path, &stop);
    while (running && sigwaitinfo(&stop, NULL) < 0)
        continue;
    wb_log("stopping");
    wb_server_stop(server);
    return true;
}
