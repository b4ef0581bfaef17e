/* warpbeat compare */
#include "analyzer/analyze.h"
#include "cli/cli.h"
#include "host/pipeline/comparison.h"
#include "host/pipeline/mix.h"

typedef struct {
    wb_loaded_track track;
    wb_analysis analysis;
    wb_meters meters;
} heard_mix;

/* The caller frees `mix` whether or not this succeeds. */
static bool hear_mix(const char *path, const wb_request *request, heard_mix *mix, wb_error *error) {
    if (!wb_load_track(path, request, &mix->track, error))
        return false;
    if (mix->track.saved)
        return wb_fail(error, "%s: comparing needs the audio; give the track, not its analysis", path);
    wb_analyze_options options = wb_analyze_defaults();
    options.threads = request->listening.threads;
    return wb_analyze(&mix->track.features, &options, &mix->analysis, error) &&
           wb_meter_track(path, request, &mix->meters, error);
}

static wb_compared_mix compared(const heard_mix *mix) {
    return (wb_compared_mix){&mix->analysis, &mix->meters.history};
}

bool wb_compare_command(wb_arguments *arguments) {
    wb_request request = wb_request_from(arguments);
    heard_mix mixes[2] = {0};
    bool ok = !arguments->failed;
    for (size_t i = 0; ok && i < WB_COUNT(mixes); i++)
        ok = hear_mix(arguments->operands.items[i], &request, &mixes[i], arguments->error);
    if (ok) {
        wb_compared_mix first = compared(&mixes[0]);
        wb_compared_mix second = compared(&mixes[1]);
        ok = wb_output_json(arguments, wb_compare_mixes(&first, &second));
    }
    for (size_t i = 0; i < WB_COUNT(mixes); i++) {
        wb_loaded_track_free(&mixes[i].track);
        wb_analysis_free(&mixes[i].analysis);
        wb_meters_free(&mixes[i].meters);
    }
    return ok;
}
