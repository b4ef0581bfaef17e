/* warpbeat analyze */

#include "cli/cli.h"
#include "host/audio/spectrum_png.h"

enum { WIDEST_PICTURE = 16384 };

static bool write_spectrum(const wb_arguments *arguments, const wb_loaded_track *heard, const char *path) {
    wb_error *error = arguments->error;
    if (heard->saved)
        return wb_fail(error, "%s: an analysis holds no spectrogram; give the track", heard->path);
    wb_buffer bytes = {0};
    bool ok = true;
    if (wb_has_suffix(path, ".png"))
        ok = wb_spectrum_png(&heard->features.spectrum, WIDEST_PICTURE, &bytes, error);
    else
        wb_spectrum_encode(&heard->features.spectrum, &bytes);
    ok = ok && wb_output_to(arguments, path, &bytes);
    free(bytes.items);
    return ok;
}

bool wb_analyze_command(wb_arguments *arguments) {
    wb_request request = wb_request_from(arguments);
    wb_error *error = arguments->error;
    const char *spectrum = wb_argument(arguments, "spectrum");
    wb_design design = {0};
    wb_loaded_track heard = {0};
    wb_music music = {0};
    bool ok = !arguments->failed && wb_load_design(&request, &design, error) &&
              wb_load_track(arguments->operands.items[0], &request, &heard, error) &&
              wb_prepare_music(&heard, &design, &music, error) &&
              (!spectrum || write_spectrum(arguments, &heard, spectrum)) &&
              wb_output_json(arguments, wb_analysis_to_json(&music.analysis));
    WB_EACH (warning, &music.analysis.warnings)
        wb_warn(*warning);
    wb_music_free(&music);
    wb_loaded_track_free(&heard);
    wb_design_free(&design);
    return ok;
}
