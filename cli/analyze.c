/* warpbeat analyze */
#include "cli/cli.h"
#include "host/audio/spectrum_png.h"
#include "host/pipeline/mix.h"

/* Many viewers and graphics cards refuse a wider picture. */
enum { WIDEST_PICTURE = 16384 };

static bool write_spectrum(const wb_arguments *arguments, const wb_loaded_track *track, const char *path) {
    if (track->saved)
        return wb_fail(arguments->error, "%s: an analysis holds no spectrogram; give the track", track->path);
    wb_buffer bytes = {0};
    if (!wb_has_suffix(path, ".png")) {
        wb_spectrum_encode(&track->features.spectrum, &bytes);
    } else if (!wb_spectrum_png(&track->features.spectrum, WIDEST_PICTURE, &bytes, arguments->error)) {
        WB_CLEAR(&bytes);
        return false;
    }
    return wb_output_to(arguments, path, &bytes);
}

static bool judge_by_reference(const wb_arguments *arguments, const wb_request *request,
                               wb_analysis *analysis) {
    const char *path = wb_argument(arguments, "reference");
    if (!path)
        return true;
    wb_reference reference;
    return wb_load_reference(path, request, &reference, arguments->error) &&
           wb_apply_reference(&reference, arguments->operands.items[0], analysis, arguments->error);
}

/* A saved analysis keeps the meters that it has, asked for or not. */
static bool add_meters(const wb_arguments *arguments, const wb_request *request, const wb_loaded_track *track,
                       json_t *json) {
    if (wb_carry_meters_in_json(track->saved, json) || !wb_argument(arguments, "meters"))
        return true;
    if (track->saved)
        return wb_fail(arguments->error, "%s: the meters need the audio; give the track, not its analysis",
                       track->path);
    wb_request metering = *request;
    metering.listening.progress_context = "Metering";
    wb_meters meters;
    if (!wb_meter_track(track->path, &metering, &meters, arguments->error))
        return false;
    wb_add_meters_to_json(&meters, json);
    wb_meters_free(&meters);
    return true;
}

static bool write_results(const wb_arguments *arguments, const wb_request *request,
                          const wb_loaded_track *track, const wb_analysis *analysis) {
    const char *spectrum = wb_argument(arguments, "spectrum");
    json_t *json = wb_analysis_to_json(analysis);
    bool ok = add_meters(arguments, request, track, json) &&
              (!spectrum || write_spectrum(arguments, track, spectrum)) &&
              wb_output_json(arguments, json_incref(json));
    const json_t *warnings = json_object_get(json, "warnings");
    for (size_t i = 0; ok && i < json_array_size(warnings); i++)
        wb_warn(json_string_value(json_array_get(warnings, i)));
    json_decref(json);
    return ok;
}

bool wb_analyze_command(wb_arguments *arguments) {
    wb_request request = wb_request_from(arguments);
    if (arguments->failed)
        return false;
    wb_error *error = arguments->error;
    wb_design design;
    wb_loaded_track track = {0};
    wb_music music;
    bool ok = wb_load_design(&request, &design, error) &&
              wb_load_track(arguments->operands.items[0], &request, &track, error) &&
              wb_prepare_music(&track, &design, &music, error);
    if (ok) {
        ok = judge_by_reference(arguments, &request, &music.analysis) &&
             write_results(arguments, &request, &track, &music.analysis);
        wb_music_free(&music);
    }
    wb_loaded_track_free(&track);
    wb_design_free(&design);
    return ok;
}
