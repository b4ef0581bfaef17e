/* warpbeat serve and worker */
#include <errno.h>
#include <signal.h>
#include <stdio.h>

#include "cli/cli.h"
#include "cli/service/store_flags.h"
#include "http/jobs/worker.h"
#include "http/preload.h"
#include "http/server.h"

enum {
    DEFAULT_PORT = 8080,
    LARGEST_PORT = 65535,
    MOST_WORKERS = 256,
    DEFAULT_QUEUE_TRACKS = 1000,
    MOST_QUEUE_TRACKS = 1000000000,
    DEFAULT_TIMEOUT_SECONDS = 30,
    /* Longer rides out a longer stall of a worker; shorter hands a dead one's track on sooner. */
    DEFAULT_LEASE_SECONDS = 30,
    LONGEST_SECONDS = 3600,               /* of either */
    PRELOAD_POLL_NANOSECONDS = 100000000, /* between looks at a track that is being analysed */
};

static wb_service_options read_options(wb_arguments *arguments) {
    wb_request request = wb_request_from(arguments);
    const char *token = getenv("WARPBEAT_TOKEN");
    const char *address = wb_argument(arguments, "listen");
    wb_service_options options = {.store = wb_store_place_from(arguments),
                                  .address = address ? address : "127.0.0.1",
                                  .token = token && *token ? token : NULL,
                                  .most_bytes = request.listening.audio.most_bytes,
                                  .most_seconds = request.listening.audio.most_seconds};
    options.port = (int)wb_whole_argument(arguments, "port", 0, LARGEST_PORT, DEFAULT_PORT);
    options.workers =
        (int)wb_whole_argument(arguments, "workers", 0, MOST_WORKERS, request.listening.threads);
    options.most_queued =
        (int)wb_whole_argument(arguments, "max-queue", 1, MOST_QUEUE_TRACKS, DEFAULT_QUEUE_TRACKS);
    options.timeout_seconds =
        wb_number_argument(arguments, "timeout", 1, LONGEST_SECONDS, DEFAULT_TIMEOUT_SECONDS);
    options.lease_seconds = wb_number_argument(arguments, "lease", 1, LONGEST_SECONDS, DEFAULT_LEASE_SECONDS);
    if (options.store.blobs && options.most_bytes > WB_MOST_BUCKET_FILE_BYTES)
        wb_arguments_fail(
            arguments,
            "with --blobs, --max-bytes can be at most %lld, since S3 takes no more than 5 GB in one PUT",
            WB_MOST_BUCKET_FILE_BYTES);
    return options;
}

/* Before any thread starts, so that only the main one takes them, when it waits for them. */
static sigset_t block_stop_signals(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    signal(SIGPIPE, SIG_IGN);
    return signals;
}

static void await_signal(const sigset_t *signals) {
    while (sigwaitinfo(signals, NULL) < 0)
        continue;
}

bool wb_worker_command(wb_arguments *arguments) {
    wb_service_options options = read_options(arguments);
    if (options.workers == 0)
        wb_arguments_fail(arguments, "a worker needs --workers of 1 or more");
    else if (!options.store.database)
        wb_arguments_fail(arguments,
                          "a worker needs --database; the embedded store's server has workers of its own");
    if (arguments->failed)
        return false;
    sigset_t stop_signals = block_stop_signals();
    wb_service service = {0};
    bool ok =
        wb_service_open(&service, &options, arguments->error) && wb_start_workers(&service, arguments->error);
    if (ok) {
        wb_log("working on up to %d tracks at once", options.workers);
        await_signal(&stop_signals);
        wb_log("stopping");
    }
    wb_service_close(&service);
    return ok;
}

/* Stores a file and publishes a level of it. A failure is only a warning. Returns false if a signal asks to
 * stop. */
static bool preload(wb_server *server, const char *path, const sigset_t *stop_signals) {
    wb_service *service = wb_server_service(server);
    wb_preloaded preloaded;
    wb_error error;
    if (!wb_preload_track(service, path, &preloaded, &error)) {
        wb_warn(error.message);
        return true;
    }
    while (!wb_preload_level(service, &preloaded, &error)) {
        if (error.kind != WB_ERROR_BUSY) {
            wb_warn(error.message);
            return true;
        }
        struct timespec pause = {.tv_nsec = PRELOAD_POLL_NANOSECONDS};
        if (sigtimedwait(stop_signals, NULL, &pause) > 0)
            return false;
    }
    const char *url = wb_server_url(server);
    printf("%s is loaded.\n", path);
    if (preloaded.is_published) {
        printf("  Games fetch  %s/v1/levels/%s/timeline\n", url, preloaded.name);
        printf("  Fly it with  %s play %s/v1/levels/%s\n", program_invocation_name, url, preloaded.name);
    } else {
        printf("  Its level, %s, is not published, so games cannot fetch it.\n", preloaded.name);
        printf("  Publish it at %s/\n", url);
    }
    fflush(stdout);
    return true;
}

static void serve_until_signal(wb_server *server, const wb_arguments *arguments,
                               const sigset_t *stop_signals) {
    WB_EACH (path, &arguments->operands)
        if (!preload(server, *path, stop_signals))
            return;
    await_signal(stop_signals);
}

bool wb_serve_command(wb_arguments *arguments) {
    wb_service_options options = read_options(arguments);
    if (arguments->failed)
        return false;
    sigset_t stop_signals = block_stop_signals();
    wb_server *server = wb_server_start(&options, arguments->error);
    if (!server)
        return false;
    printf("Warpbeat is at %s/\n", wb_server_url(server));
    fflush(stdout);
    serve_until_signal(server, arguments, &stop_signals);
    wb_log("stopping");
    wb_server_stop(server);
    return true;
}
