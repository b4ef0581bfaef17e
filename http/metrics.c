#include "http/metrics.h"

#include <assert.h>

#include "base/numbers.h"
#include "base/version.h"
#include "host/system/threads.h"
#include "http/respond.h"

/* The histogram's upper bounds. Steps of about five reach from a cached fetch to a save in a few buckets. */
static const double bucket_seconds[] = {0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, INFINITY};

enum { STATUS_CLASSES = 6 }; /* 0xx, for abandoned requests, to 5xx */

typedef struct {
    _Atomic(const char *) method;
    _Atomic(const char *) pattern; /* NULL until the route's first request */
    atomic_llong by_status_class[STATUS_CLASSES];
    atomic_llong by_bucket[WB_COUNT(bucket_seconds)];
    atomic_llong microseconds;
} route_counts;

/* They belong to the process, as a scraper sees it. */
static route_counts routes[WB_MOST_ROUTES];

void wb_count_request(size_t route, const char *method, const char *pattern, unsigned status,
                      double seconds) {
    assert(route < WB_MOST_ROUTES);
    size_t bucket = 0;
    while (seconds > bucket_seconds[bucket])
        bucket++;
    route_counts *counts = &routes[route];
    counts->method = method;
    counts->pattern = pattern;
    counts->by_status_class[WB_MIN(status / 100, STATUS_CLASSES - 1)]++;
    counts->by_bucket[bucket]++;
    counts->microseconds += llround(seconds * 1e6);
}

static void write_heading(wb_buffer *text, const char *name, const char *type, const char *help) {
    wb_append_format(text, "# HELP warpbeat_%s %s\n# TYPE warpbeat_%s %s\n", name, help, name, type);
}

static void write_statuses(wb_buffer *text, const route_counts *counts, const char *labels) {
    for (int status_class = 0; status_class < STATUS_CLASSES; status_class++) {
        long long count = counts->by_status_class[status_class];
        if (count > 0)
            wb_append_format(text, "warpbeat_requests_total{%s,status=\"%dxx\"} %lld\n", labels, status_class,
                             count);
    }
}

static void write_durations(wb_buffer *text, const route_counts *counts, const char *labels) {
    long long total = 0;
    for (size_t bucket = 0; bucket < WB_COUNT(bucket_seconds); bucket++) {
        total += counts->by_bucket[bucket];
        wb_append_format(text, "warpbeat_request_seconds_bucket{%s,le=\"", labels);
        if (isinf(bucket_seconds[bucket]))
            wb_append_format(text, "+Inf");
        else
            wb_append_format(text, "%g", bucket_seconds[bucket]);
        wb_append_format(text, "\"} %lld\n", total);
    }
    wb_append_format(text, "warpbeat_request_seconds_sum{%s} %.6f\n", labels,
                     (double)counts->microseconds / 1e6);
    wb_append_format(text, "warpbeat_request_seconds_count{%s} %lld\n", labels, total);
}

typedef void route_writer(wb_buffer *text, const route_counts *counts, const char *labels);

static void write_each_route(wb_buffer *text, route_writer *write) {
    for (size_t i = 0; i < WB_MOST_ROUTES; i++) {
        if (!routes[i].pattern)
            continue;
        char *labels = wb_format("method=\"%s\",route=\"%s\"", routes[i].method, routes[i].pattern);
        write(text, &routes[i], labels);
        free(labels);
    }
}

static long long count_with_status(const json_t *track_counts, const char *status) {
    for (size_t i = 0; i < json_array_size(track_counts); i++) {
        const json_t *row = json_array_get(track_counts, i);
        if (strcmp(json_string_value(json_object_get(row, "status")), status) == 0)
            return json_integer_value(json_object_get(row, "count"));
    }
    return 0;
}

static void write_gauge(wb_buffer *text, const char *name, long long value, const char *help) {
    write_heading(text, name, "gauge", help);
    wb_append_format(text, "warpbeat_%s %lld\n", name, value);
}

static bool write_store_health(wb_buffer *text, wb_store *store, wb_error *error) {
    wb_store_health health;
    long long encodings;
    if (!wb_store_check_health(store, &health, error) || !wb_store_count_encodings(store, &encodings, error))
        return false;
    write_gauge(text, "disk_free_bytes", health.free_bytes, "On the disk of --data, beside the reserve.");
    write_gauge(text, "disk_full", health.disk_is_full, "1 while nothing new can be stored there.");
    write_gauge(text, "database_read_only", health.records_are_read_only, "1 while it refuses writes.");
    write_gauge(text, "s3_failing", health.bucket_is_failing, "1 if its last read or its last write failed.");
    write_gauge(text, "encodings", encodings, "Ready tracks whose audio is still to be encoded.");
    return true;
}

static void write_metrics(wb_buffer *text, const wb_service *service, const json_t *track_counts) {
    write_heading(text, "build_info", "gauge", "The version that is running.");
    wb_append_format(text, "warpbeat_build_info{version=\"" WB_VERSION "\"} 1\n");

    static const char *const statuses[] = {"queued", "analyzing", "ready", "failed"};
    write_heading(text, "tracks", "gauge", "Tracks in the store.");
    for (size_t i = 0; i < WB_COUNT(statuses); i++)
        wb_append_format(text, "warpbeat_tracks{status=\"%s\"} %lld\n", statuses[i],
                         count_with_status(track_counts, statuses[i]));

    write_heading(text, "jobs_total", "counter", "Analyses that have ended.");
    wb_append_format(text, "warpbeat_jobs_total{result=\"ready\"} %lld\n", (long long)service->jobs_ready);
    wb_append_format(text, "warpbeat_jobs_total{result=\"failed\"} %lld\n", (long long)service->jobs_failed);

    write_gauge(text, "uploads", service->open_uploads, "Uploads in progress.");
    write_gauge(text, "cores", wb_core_count(), "That this process may use, within its container's quota.");

    const wb_watchdog *connections = service->connections;
    write_gauge(text, "connections", (long long)connections->open_count, "Open connections.");
    write_gauge(text, "connections_limit", (long long)connections->most_connections,
                "The most that can be open.");
    write_heading(text, "connections_shed_total", "counter",
                  "Slow or idle ones that were dropped to make room.");
    wb_append_format(text, "warpbeat_connections_shed_total %lld\n", (long long)connections->shed_count);

    write_heading(text, "requests_total", "counter", "Requests by class of status; 0xx were abandoned.");
    write_each_route(text, write_statuses);

    write_heading(text, "request_seconds", "histogram",
                  "From a request's headers to the end of its response.");
    write_each_route(text, write_durations);
}

bool wb_get_metrics(wb_exchange *exchange) {
    json_t *track_counts = wb_store_track_counts(exchange->service->store, &exchange->error);
    if (!track_counts)
        return false;
    wb_buffer text = {0};
    write_metrics(&text, exchange->service, track_counts);
    bool ok =
        write_store_health(&text, exchange->service->store, &exchange->error) &&
        wb_respond(exchange, MHD_HTTP_OK, "text/plain; version=0.0.4; charset=utf-8", text.items, text.count);
    free(text.items);
    json_decref(track_counts);
    return ok;
}
