/* The public functions that take samples to an analysis. */
#include "base/json_write.h"
#include "bindings/library/call.h"
#include "bindings/library/hearing.h"
#include "bindings/library/options.h"
#include "pipeline/music.h"

/* Rough shares of the time, for the progress. Between the two, the network listens to the whole track. */
#define SHARE_AFTER_FEEDING 0.8
#define SHARE_BEFORE_ANALYSIS 0.9

/* The heap holds the hearing and the features. The listener itself is detached from it, so that it can go on
 * telling of a failure after the heap is cleared. */
struct warpbeat_listener {
    warpbeat_host host;
    wb_heap heap;
    wb_stage feeding;
    wb_hearing *hearing; /* NULL once the track has ended */
    bool has_frames;
    wb_loaded_track track;
    warpbeat_error failure; /* that left it of no more use */
};

static bool is_usable(const warpbeat_listener *listener, warpbeat_error *error) {
    if (!listener)
        return wb_refuse(error, "the listener is NULL");
    if (listener->failure.status != WARPBEAT_OK && error)
        *error = listener->failure;
    return listener->failure.status == WARPBEAT_OK;
}

/* For work that changes the listener, and so spoils it if it fails. */
static bool change_listener(warpbeat_listener *listener, wb_call_work *work, void *context,
                            warpbeat_error *error) {
    bool is_changed = wb_call(&listener->host, &listener->heap, work, context, &listener->failure);
    if (!is_changed)
        wb_heap_clear(&listener->heap);
    if (error)
        *error = listener->failure;
    return is_changed;
}

/* Starting. */

typedef struct {
    const warpbeat_track *track;
    warpbeat_listener *listener;
} start_job;

static bool name_track(const warpbeat_track *given, wb_track *track, wb_error *error) {
    if (given->title)
        wb_clean_text(track->title, sizeof track->title, given->title, SIZE_MAX);
    if (given->artist)
        wb_clean_text(track->tags.artist, sizeof track->tags.artist, given->artist, SIZE_MAX);
    if (!given->id)
        return true;
    wb_clean_text(track->id, sizeof track->id, given->id, SIZE_MAX);
    if (strcmp(track->id, given->id) != 0)
        return wb_fail(error,
                       "the track's id must be plain text of at most %zu bytes, with no space at an end",
                       sizeof track->id - 1);
    return true;
}

static bool start_hearing(void *context, wb_error *error) {
    const start_job *job = context;
    warpbeat_listener *listener = job->listener;
    wb_features *features = &listener->track.features;
    if (!name_track(job->track, &features->track, error))
        return false;
    listener->feeding = (wb_stage){.host = &listener->host, .end = SHARE_AFTER_FEEDING};
    wb_hearing_options options = {
        .layout = {.rate = job->track->sample_rate, .channels = job->track->channels},
        .threads = listener->host.threads,
        .expected_seconds = job->track->seconds,
        .progress = wb_progress_of(&listener->feeding),
    };
    listener->hearing = wb_hearing_create(&options, features, error);
    return listener->hearing != NULL;
}

static bool create_listener(void *context, wb_error *error) {
    start_job *job = context;
    if (!job->track || job->track->size != sizeof *job->track)
        return wb_fail(error, "the track must start from warpbeat_default_track(), of a header no newer than "
                              "this library");
    job->listener = WB_NEW(warpbeat_listener, 1);
    wb_heap_detach(job->listener);
    return true;
}

warpbeat_listener *warpbeat_listen(const warpbeat_track *track, const warpbeat_host *given_host,
                                   warpbeat_error *error) {
    warpbeat_host host;
    if (!wb_take_host(given_host, &host, error))
        return NULL;
    wb_heap first_heap;
    wb_heap_begin(&first_heap, &host);
    start_job job = {.track = track};
    if (!wb_call(&host, &first_heap, create_listener, &job, error))
        return NULL;

    warpbeat_listener *listener = job.listener;
    listener->host = host;
    wb_heap_begin(&listener->heap, &host);
    if (change_listener(listener, start_hearing, &job, error))
        return listener;
    warpbeat_listener_free(listener);
    return NULL;
}

void warpbeat_listener_free(warpbeat_listener *listener) {
    if (listener)
        wb_heap_clear(&listener->heap);
    wb_heap_free(listener);
}

/* Feeding. */

typedef struct {
    wb_hearing *hearing;
    wb_frames frames;
} feed_job;

static bool add_frames(void *context, wb_error *error) {
    const feed_job *job = context;
    return wb_hearing_add(job->hearing, job->frames, error);
}

static bool feed(warpbeat_listener *listener, wb_frames frames, warpbeat_error *error) {
    if (!is_usable(listener, error))
        return false;
    if (!listener->hearing)
        return wb_refuse(error, "the track ended when it was analysed; another needs a new listener");
    if (frames.count > 0 && !frames.floats && !frames.integers)
        return wb_refuse(error, "the frames are NULL");
    if (frames.count > 0)
        listener->has_frames = true;
    return change_listener(listener, add_frames, &(feed_job){listener->hearing, frames}, error);
}

bool warpbeat_feed(warpbeat_listener *listener, const float *frames, size_t count, warpbeat_error *error) {
    return feed(listener, (wb_frames){.floats = frames, .count = count}, error);
}

bool warpbeat_feed_int16(warpbeat_listener *listener, const int16_t *frames, size_t count,
                         warpbeat_error *error) {
    return feed(listener, (wb_frames){.integers = frames, .count = count}, error);
}

/* Analysing. */

static bool end_track(void *context, wb_error *error) {
    warpbeat_listener *listener = context;
    if (!wb_hearing_finish(listener->hearing, error))
        return false;
    wb_hearing_destroy(listener->hearing);
    listener->hearing = NULL;
    return true;
}

typedef struct {
    const warpbeat_listener *listener;
    const warpbeat_options *options;
} analysis_job;

/* It frees nothing, since its whole heap is about to go. */
static bool write_analysis(void *context, wb_buffer *text, wb_error *error) {
    const analysis_job *job = context;
    const warpbeat_host *host = &job->listener->host;
    wb_stage stage = {.host = host, .start = SHARE_BEFORE_ANALYSIS, .end = 1};
    wb_design design = {.threads = host->threads, .progress = wb_progress_of(&stage)};
    wb_music music;
    if (!wb_design_from_options(job->options, &design, error) ||
        !wb_prepare_music(&job->listener->track, &design, &music, error))
        return false;
    wb_json_write(wb_analysis_to_json(&music.analysis), text);
    return true;
}

char *warpbeat_analyze(warpbeat_listener *listener, const warpbeat_options *options, warpbeat_error *error) {
    if (!is_usable(listener, error))
        return NULL;
    if (!listener->has_frames) {
        wb_refuse(error, "the track has no samples to analyse");
        return NULL;
    }
    if (listener->hearing && !change_listener(listener, end_track, listener, error))
        return NULL;
    return wb_call_for_text(&listener->host, write_analysis, &(analysis_job){listener, options}, error);
}
