/* warpbeat analyze */
#include "cli/cli.h"
#include "host/audio/spectrum_png.h"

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

static bool write_results(const wb_arguments *arguments, const wb_loaded_track *track,
                          const wb_analysis *analysis) {
    const char *spectrum = wb_argument(arguments, "spectrum");
    if (spectrum && !write_spectrum(arguments, track, spectrum))
        return false;
    return wb_output_json(arguments, wb_analysis_to_json(analysis));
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
        ok = write_results(arguments, &track, &music.analysis);
        WB_EACH (warning, &music.analysis.warnings)
            wb_warn(*warning);
        wb_music_free(&music);
    }
    wb_loaded_track_free(&track);
    wb_design_free(&design);
    return ok;
}
