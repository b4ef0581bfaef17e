#include "host/pipeline/mix.h"

#include "analyzer/mix/balance.h"
#include "host/audio/metering.h"

#define HAS_NO_LEVELS "%s: is an older analysis, which has no levels of its bands; give the track"

static bool read_saved_levels(const wb_loaded_track *track, wb_reference *reference, wb_error *error) {
    wb_analysis analysis;
    if (!wb_analysis_from_json(track->saved, &analysis, error))
        return wb_fail_within(error, "%s", track->path);
    bool has_levels = analysis.yardstick.kind != WB_AGAINST_FITTED_LINE;
    bool has_eq = analysis.eq.count > 0;
    reference->track = analysis.track;
    for (int band = 0; band < WB_MIX_BANDS; band++)
        reference->levels[band] = analysis.balance[band].level;
    wb_analysis_free(&analysis);
    if (has_eq)
        return wb_fail(error, "%s: was analysed through an EQ, so it is no true reference; give the track",
                       track->path);
    return has_levels || wb_fail(error, HAS_NO_LEVELS, track->path);
}

bool wb_load_reference(const char *path, const wb_request *request, wb_reference *reference,
                       wb_error *error) {
    wb_loaded_track track;
    if (!wb_load_track(path, request, &track, error))
        return false;
    bool ok = true;
    if (track.saved) {
        ok = read_saved_levels(&track, reference, error);
    } else {
        reference->track = track.features.track;
        wb_measure_band_levels(&track.features.spectrum, &(wb_interval){0, INFINITY}, 1, reference->levels);
    }
    wb_loaded_track_free(&track);
    return ok && (wb_check_reference(reference->levels, error) || wb_fail_within(error, "%s", path));
}

bool wb_apply_reference(const wb_reference *reference, const char *path, wb_analysis *analysis,
                        wb_error *error) {
    if (analysis->yardstick.kind == WB_AGAINST_FITTED_LINE)
        return wb_fail(error, HAS_NO_LEVELS, path);
    wb_judge_by_reference(&reference->track, reference->levels, analysis);
    return true;
}

static bool pass_on_progress(void *context, double share) {
    const wb_listen_options *options = context;
    if (options->progress)
        options->progress(options->progress_context, share);
    return true;
}

bool wb_meter_track(const char *path, const wb_request *request, wb_meters *meters, wb_error *error) {
    wb_listen_options options = request->listening;
    const wb_progress progress = {pass_on_progress, &options};
    return wb_measure_meters(path, &options.audio, &progress, meters, error);
}
