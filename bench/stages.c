/* Times each stage from a track to a level, on one thread. */
#include <stdio.h>

#include "generator/level_json.h"
#include "host/options/arguments.h"
#include "host/system/process.h"

enum { BLOCK = 1 << 15 };

/* Milliseconds since the last call. */
static double lap(void) {
    static double last;
    double before = last;
    last = wb_now();
    return 1e3 * (last - before);
}

static bool decode(const char *path, const wb_audio_options *options, wb_error *error) {
    static float block[BLOCK];
    wb_audio *audio = wb_audio_open(path, options, error);
    bool ok = audio;
    for (size_t count = BLOCK; ok && count;)
        ok = wb_audio_read(audio, block, BLOCK, &count, error);
    if (audio)
        wb_audio_close(audio);
    return ok;
}

int main(int count, char **words) {
    wb_request request = wb_request_defaults();
    request.listening.threads = 1;
    wb_error error = {WB_ERROR_USAGE, "give one track"};
    wb_design design;
    wb_loaded_track track;
    wb_music music;
    wb_buffer text = {0};
    lap();
    if (count != 2 || !decode(words[1], &request.listening.audio, &error))
        return wb_exit_with(&error);
    double decoding = lap();
    if (!wb_load_design(&request, &design, &error) || !wb_load_track(words[1], &request, &track, &error))
        return wb_exit_with(&error);
    printf("decode %.0f ms, spectra and model %.0f ms, ", decoding, lap() - decoding);
    if (!wb_prepare_music(&track, &design, &music, &error))
        return wb_exit_with(&error);
    printf("grid, peaks and sections %.0f ms, ", lap());
    wb_level *level = wb_make_level(&music, &design, design.inputs.difficulty, &error);
    if (!level)
        return wb_exit_with(&error);
    printf("generate %.0f ms, ", lap());
    wb_write_level_file(level, &text);
    printf("write %.0f ms\n", lap());
    return 0;
}
