#include "http/metrics.h"

#include <string.h>

#include "base/numbers.h"
#include "base/version.h"

static const double bounds[] = {0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, INFINITY};

/* They belong to the process, as a scraper sees it. */
static struct {
    _Atomic(const char *) method, pattern;
    atomic_llong by_class[6], within[WB_COUNT(bounds)], microseconds;
} counts[WB_MOST_ROUTES];

void wb_count_request(size_t route, const char *method, const char *pattern, unsigned status,
                      double seconds) {
    size_t bucket = 0;
    while (seconds > bounds[bucket])
        bucket++;
    counts[route].method = method;
    counts[route].pattern = pattern;
    counts[route].by_class[WB_MIN(status / 100, 5)]++;
    counts[route].within[bucket]++;
    counts[route].microseconds += llround(seconds * 1e6);
}

static void add_heading(wb_buffer *text, const char *name, const char *type, const char *help) {
    wb_append_format(text, "# HELP warpbeat_%s %s\n# TYPE warpbeat_%s %s\n", name, help, name, type);
}

static void add_requests(wb_buffer *text, bool durations) {
    for (size_t route = 0; route < WB_MOST_ROUTES; route++) {
        if (!counts[route].pattern)
            continue;
        char *labels = wb_format("method=\"%s\",route=\"%s\"", counts[route].method, counts[route].pattern);
        long long total = 0;
        for (int class = 0; !durations && class < 6; class ++)
            if (counts[route].by_class[class])
                wb_append_format(text, "warpbeat_requests_total{%s,status=\"%dxx\"} %lld\n", labels, class,
                                 (long long)counts[route].by_class[class]);
        for (size_t bucket = 0; durations && bucket < WB_COUNT(bounds); bucket++) {
            wb_append_format(text, "warpbeat_request_seconds_bucket{%s,le=\"", labels);
            wb_append_format(text, isinf(bounds[bucket]) ? "+Inf" : "%g", bounds[bucket]);
            wb_append_format(text, "\"} %lld\n", total += counts[route].within[bucket]);
        }
        if (durations)
            wb_append_format(
                text, "warpbeat_request_seconds_sum{%s} %.6f\nwarpbeat_request_seconds_count{%s} %lld\n",
                labels, (double)counts[route].microseconds / 1e6, labels, total);
        free(labels);
    }
}

bool wb_get_metrics(wb_exchange *exchange) {
    const wb_service *service = exchange->service;
    json_t *rows = wb_store_track_counts(service->store, &exchange->error);
    if (!rows)
        return false;
    wb_buffer text = {0};
    add_heading(&text, "build_info", "gauge", "The version that is running.");
    wb_append_format(&text, "warpbeat_build_info{version=\"" WB_VERSION "\"} 1\n");
    add_heading(&text, "tracks", "gauge", "Tracks in the store.");
    for (const char *const *status = (const char *[]){"queued", "analyzing", "ready", "failed", NULL};
         *status; status++) {
        long long count = 0;
        for (size_t i = 0; i < json_array_size(rows); i++)
            if (!strcmp(json_string_value(json_object_get(json_array_get(rows, i), "status")), *status))
                count = json_integer_value(json_object_get(json_array_get(rows, i), "count"));
        wb_append_format(&text, "warpbeat_tracks{status=\"%s\"} %lld\n", *status, count);
    }
    add_heading(&text, "jobs_total", "counter", "Analyses that have ended.");
    wb_append_format(
        &text, "warpbeat_jobs_total{result=\"ready\"} %lld\nwarpbeat_jobs_total{result=\"failed\"} %lld\n",
        (long long)service->jobs_ready, (long long)service->jobs_failed);
    add_heading(&text, "uploads", "gauge", "Uploads in progress.");
    wb_append_format(&text, "warpbeat_uploads %d\n", (int)service->uploads);
    add_heading(&text, "requests_total", "counter", "Requests by class of status; 0xx were abandoned.");
    add_requests(&text, false);
    add_heading(&text, "request_seconds", "histogram",
                "From a request's headers to the end of its response.");
    add_requests(&text, true);
    wb_respond(exchange, MHD_HTTP_OK, "text/plain; version=0.0.4; charset=utf-8", text.items, text.count);
    free(text.items);
    json_decref(rows);
    return true;
}
