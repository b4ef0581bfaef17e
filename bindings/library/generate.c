/* The public functions that take an analysis to a level. */
#include "base/version.h"
#include "bindings/library/call.h"
#include "bindings/library/options.h"
#include "generator/level_json.h"
#include "pipeline/music.h"

/* A rough share of the time, for the progress: reading the analysis takes longer than composing. */
#define SHARE_AFTER_READING 0.6

typedef struct {
    wb_bytes analysis;
    const warpbeat_options *options;
    const warpbeat_host *host;
} level_job;

static bool read_music(wb_bytes analysis, const wb_design *design, wb_music *music, wb_error *error) {
    if (!analysis.items)
        return wb_fail(error, "the analysis is NULL");
    if (analysis.count > 0 && analysis.items[analysis.count - 1] == '\0')
        analysis.count--; /* the length may count the NUL */
    wb_loaded_track track = {.path = "the analysis"};
    track.saved = wb_json_parse(analysis.items, analysis.count, error);
    if (!track.saved)
        return wb_fail_within(error, "%s", track.path);
    bool is_prepared = wb_prepare_music(&track, design, music, error);
    wb_loaded_track_free(&track); /* which is most of the memory */
    return is_prepared;
}

/* It frees no more, since its whole heap is about to go. */
static bool write_level(void *context, wb_buffer *text, wb_error *error) {
    const level_job *job = context;
    wb_stage stage = {.host = job->host, .start = SHARE_AFTER_READING, .end = 1};
    wb_design design = {.threads = 1, .progress = wb_progress_of(&stage)};
    wb_music music;
    if (!wb_design_from_options(job->options, &design, error) ||
        !read_music(job->analysis, &design, &music, error))
        return false;
    const wb_level *level = wb_make_level(&music, &design, design.inputs.difficulty, error);
    if (!level)
        return false;
    wb_write_level_file(level, text);
    return wb_report_progress(&design.progress, 1, error);
}

char *warpbeat_generate(const char *analysis, size_t length, const warpbeat_options *options,
                        const warpbeat_host *given_host, warpbeat_error *error) {
    warpbeat_host host;
    if (!wb_take_host(given_host, &host, error))
        return NULL;
    return wb_call_for_text(&host, write_level, &(level_job){{analysis, length}, options, &host}, error);
}

void warpbeat_free(char *text) {
    wb_heap_free(text);
}

const char *warpbeat_version(void) {
    return WB_VERSION;
}
