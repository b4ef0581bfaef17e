/* The tasks that decode audio. */
#include <stdio.h>
#include <unistd.h>

#include "analyzer/analyze.h"
#include "base/json_write.h"
#include "base/numbers.h"
#include "host/audio/encode.h"
#include "host/audio/excerpt.h"
#include "host/audio/feature_cache.h"
#include "host/audio/metering.h"
#include "host/audio/playable.h"
#include "host/audio/spectrum_png.h"
#include "host/system/file.h"
#include "http/jobs/child/derive.h"
#include "http/jobs/child/tasks.h"

#define SOURCE_PATH "in/source"
#define FEATURES_PATH "out/features"
#define AUDIO_PATH "out/audio"

/* The share of a track's job that listening takes, for its progress. */
#define LISTENED_SHARE 0.8

enum {
    /* Each report can become a write to the database, so smaller steps are not told. */
    PROGRESS_STEP_PERCENT = 4,
    PICTURE_MOST_PIXELS = 4096, /* across; wider shows more of a long track, in a larger file */
    THUMBNAIL_MOST_PIXELS = 256,
    EXCERPT_SECONDS = 10, /* as schemas/openapi.json promises */
};

static void report_progress(void *context, double listened_share) {
    int *reported_percent = context;
    int percent = (int)(100 * LISTENED_SHARE * listened_share);
    if (percent < *reported_percent + PROGRESS_STEP_PERCENT)
        return;
    *reported_percent = percent;
    dprintf(STDOUT_FILENO, "progress %.2f\n", percent / 100.0);
}

static wb_listen_options listen_options(const json_t *arguments) {
    wb_listen_options options = wb_listen_defaults();
    options.threads = (int)WB_MAX(json_integer_value(json_object_get(arguments, "threads")), 1);
    options.audio.name = wb_text_argument(arguments, "name");
    options.audio.most_bytes = INT64_MAX; /* the upload was held to the limit */
    options.audio.most_seconds = json_number_value(json_object_get(arguments, "most_seconds"));
    return options;
}

json_t *wb_probe_task(json_t *arguments, wb_error *error) {
    wb_listen_options options = listen_options(arguments);
    json_t *answer = json_object();
    if (!wb_audio_check_limits(SOURCE_PATH, &options.audio, error) && error->kind == WB_ERROR_LIMIT)
        json_object_set_new(answer, "refusal", wb_json_clean_string(error->message));
    return answer;
}

static bool write_picture(const char *name, const wb_spectrum *spectrum, size_t most_pixels,
                          wb_error *error) {
    wb_buffer png = {0};
    return wb_spectrum_png(spectrum, most_pixels, &png, error) && wb_write_output(name, &png, error);
}

static bool write_spectrum(const wb_spectrum *spectrum, wb_error *error) {
    if (!write_picture("spectrum.png", spectrum, PICTURE_MOST_PIXELS, error) ||
        !write_picture("thumbnail.png", spectrum, THUMBNAIL_MOST_PIXELS, error))
        return false;
    wb_buffer bytes = {0};
    wb_spectrum_encode(spectrum, &bytes);
    return wb_write_output("spectrum", &bytes, error);
}

/* The caller frees `features` and `analysis` whether or not this succeeds. */
static bool listen_and_analyze(const wb_listen_options *options, wb_features *features, wb_analysis *analysis,
                               wb_error *error) {
    if (!wb_listen(SOURCE_PATH, options, features, error))
        return false;
    wb_analyze_options uncorrected = wb_analyze_defaults();
    uncorrected.threads = options->threads;
    return wb_analyze(features, &uncorrected, analysis, error);
}

static json_t *describe_track(const wb_analysis *analysis) {
    const wb_tempo *tempo = &analysis->tempo;
    json_t *summary = wb_json_pack("{sf sf sf si so}", "duration", analysis->track.duration, "bpm",
                                   tempo->bpm, "confidence", tempo->confidence, "meter", tempo->meter,
                                   "warnings", wb_json_texts(&analysis->warnings));
    json_object_set_new(summary, "melody_notes", json_integer((json_int_t)analysis->melody.count));
    const wb_tags *tags = &analysis->track.tags;
    if (*tags->artist)
        json_object_set_new(summary, "artist", json_string(tags->artist));
    if (tags->loop_end > 0)
        json_object_set_new(summary, "loop_points",
                            wb_json_pack("{sf sf}", "start", tags->loop_start, "end", tags->loop_end));
    return wb_json_pack("{ss so}", "title", analysis->track.title, "summary", summary);
}

/* What is left to do once the track has been analysed. Each part writes files of its own. */
enum { ANALYSIS_PART, SPECTRUM_PART, FEATURES_PART, PARTS };

typedef struct {
    const wb_features *features;
    const wb_analysis *analysis;
    bool is_written[PARTS];
    wb_error errors[PARTS];
} track_output;

static void write_part(void *context, size_t part) {
    track_output *output = context;
    wb_error *error = &output->errors[part];
    if (part == ANALYSIS_PART)
        output->is_written[part] =
            wb_write_json_output("analysis", wb_analysis_to_json(output->analysis), error);
    else if (part == SPECTRUM_PART)
        output->is_written[part] = write_spectrum(&output->features->spectrum, error);
    else
        output->is_written[part] = wb_features_save(output->features, FEATURES_PATH, error);
}

static bool write_parts(track_output output, int threads, wb_error *error) {
    json_object_seed(0); /* Jansson asks for this before threads use it */
    wb_host_parallel_for(PARTS, threads, write_part, &output);
    for (size_t part = 0; part < PARTS; part++)
        if (!output.is_written[part]) {
            *error = output.errors[part];
            return false;
        }
    return true;
}

static bool pass_on_audio(wb_error *error) {
    int64_t length = wb_playable_ogg_length(SOURCE_PATH);
    return length == 0 || wb_copy_file_start(SOURCE_PATH, length, AUDIO_PATH, error);
}

json_t *wb_analyze_task(json_t *arguments, wb_error *error) {
    int reported_percent = 0;
    wb_listen_options options = listen_options(arguments);
    options.progress = report_progress;
    options.progress_context = &reported_percent;
    wb_features features = {0};
    wb_analysis analysis = {0};
    json_t *answer = NULL;
    if (listen_and_analyze(&options, &features, &analysis, error) &&
        write_parts((track_output){.features = &features, .analysis = &analysis}, options.threads, error) &&
        pass_on_audio(error))
        answer = describe_track(&analysis);
    wb_features_free(&features);
    wb_analysis_free(&analysis);
    return answer;
}

json_t *wb_encode_task(json_t *arguments, wb_error *error) {
    wb_listen_options options = listen_options(arguments);
    return wb_encode_ogg(SOURCE_PATH, &options, AUDIO_PATH, error) ? json_object() : NULL;
}

_Static_assert(WB_METERS_VERSION == 1, "WB_METERS_PART names the version");

json_t *wb_meters_task(json_t *arguments, wb_error *error) {
    wb_listen_options options = listen_options(arguments);
    wb_meters meters;
    if (!wb_measure_meters(SOURCE_PATH, &options.audio, &(wb_progress){0}, &meters, error))
        return NULL;
    json_t *json = wb_json_pack("{ss si}", "format", WB_METERS_FORMAT, "version", WB_METERS_VERSION);
    wb_add_meters_to_json(&meters, json);
    json_object_set_new(json, "history", wb_history_to_json(&meters.history));
    wb_meters_free(&meters);
    return wb_write_json_output(WB_METERS_PART, json, error) ? json_object() : NULL;
}

static bool are_same_music(const wb_analysis *a, const wb_analysis *b) {
    json_t *first = wb_analysis_to_json(a);
    json_t *second = wb_analysis_to_json(b);
    static const char *const keys[] = {"beats", "bars",      "sections", "onsets",
                                       "peaks", "intensity", "envelopes"};
    bool same = true;
    for (size_t i = 0; same && i < WB_COUNT(keys); i++)
        same = json_equal(json_object_get(first, keys[i]), json_object_get(second, keys[i]));
    json_decref(first);
    json_decref(second);
    return same;
}

json_t *wb_listen_task(json_t *arguments, wb_error *error) {
    wb_listen_options options = listen_options(arguments);
    wb_features features = {0};
    wb_analysis stored = {0};
    wb_analysis today = {0};
    json_t *answer = NULL;
    if (wb_read_analysis_input("in/analysis", &stored, error) &&
        listen_and_analyze(&options, &features, &today, error) &&
        wb_features_save(&features, FEATURES_PATH, error))
        answer = wb_json_pack("{sb}", "analysis_is_dated", !are_same_music(&stored, &today));
    wb_features_free(&features);
    wb_analysis_free(&stored);
    wb_analysis_free(&today);
    return answer;
}

json_t *wb_excerpt_task(json_t *arguments, wb_error *error) {
    long long from = json_integer_value(json_object_get(arguments, "from"));
    return wb_write_excerpt("in/audio", from, EXCERPT_SECONDS, "out/excerpt", error) ? json_object() : NULL;
}
