/* The tasks that tell a musician about a stored track. */
#include "analyzer/mix/balance.h"
#include "host/export/notes.h"
#include "host/export/tempo_map.h"
#include "host/pipeline/comparison.h"
#include "host/pipeline/packed.h"
#include "host/system/file.h"
#include "http/jobs/child/design_inputs.h"
#include "http/jobs/child/tasks.h"

enum { MOST_SPECTRUM_BYTES = INT32_MAX }; /* two days of audio */

/* What a task knows of one track. */
typedef struct {
    wb_analysis analysis;
    wb_buffer spectrum_bytes;
    wb_spectrum spectrum; /* lies in those */
} stored_mix;

static void stored_mix_free(stored_mix *mix) {
    wb_analysis_free(&mix->analysis);
    WB_CLEAR(&mix->spectrum_bytes);
}

static bool read_spectrum(const char *path, stored_mix *mix, wb_error *error) {
    return wb_read_file(path, MOST_SPECTRUM_BYTES, &mix->spectrum_bytes, error) &&
           wb_spectrum_view(&mix->spectrum_bytes, &mix->spectrum, error);
}

static bool judge_by_reference(const json_t *record, wb_analysis *analysis, wb_error *error) {
    stored_mix reference = {0};
    double levels[WB_MIX_BANDS];
    bool ok = read_spectrum("in/other.spectrum", &reference, error);
    if (ok)
        wb_measure_band_levels(&reference.spectrum, &(wb_interval){0, INFINITY}, 1, levels);
    stored_mix_free(&reference);
    if (!ok)
        return false;
    wb_track track = {.duration =
                          json_number_value(json_object_get(json_object_get(record, "summary"), "duration"))};
    wb_clean_text(track.id, sizeof track.id, wb_text_argument(record, "id"), SIZE_MAX);
    wb_clean_text(track.title, sizeof track.title, wb_text_argument(record, "title"), SIZE_MAX);
    if (!wb_check_reference(levels, error))
        return wb_fail_within(error, "%s", track.title);
    wb_judge_by_reference(&track, levels, analysis);
    return true;
}

/* The balance is always measured anew, since a stored analysis may have release 1's. */
static json_t *judge_mix(const wb_design_inputs *inputs, wb_error *error) {
    const json_t *reference = json_object_get(inputs->arguments, "other");
    stored_mix mix = {0};
    wb_unpack_analysis(&inputs->track.packed, &mix.analysis);
    bool ok = read_spectrum("in/track.spectrum", &mix, error);
    if (ok)
        wb_measure_balance(&mix.spectrum, 1, &mix.analysis);
    ok = ok && (!reference || judge_by_reference(reference, &mix.analysis, error)) &&
         wb_write_json_output("mix", wb_analysis_to_json(&mix.analysis), error);
    stored_mix_free(&mix);
    return ok ? json_object() : NULL;
}

json_t *wb_mix_task(json_t *arguments, wb_error *error) {
    return wb_run_on_design(arguments, judge_mix, error);
}

static bool read_loudness(const char *path, double *loudness, wb_error *error) {
    json_t *meters = wb_read_json_file(path, error);
    if (!meters)
        return false;
    const json_t *value = json_object_get(json_object_get(meters, "loudness"), "as_stereo");
    *loudness = json_is_number(value) ? json_number_value(value) : -INFINITY;
    json_decref(meters);
    return true;
}

static json_t *compare(const wb_design_inputs *inputs, wb_error *error) {
    wb_loaded_track other;
    if (!wb_load_task_track(inputs->arguments, "mix", &other, error)) {
        wb_loaded_track_free(&other);
        return NULL;
    }
    stored_mix mixes[2] = {0};
    wb_unpack_analysis(&inputs->track.packed, &mixes[0].analysis);
    wb_unpack_analysis(&other.packed, &mixes[1].analysis);
    wb_loaded_track_free(&other);
    wb_compared_mix first = {.analysis = &mixes[0].analysis, .spectrum = &mixes[0].spectrum};
    wb_compared_mix second = {.analysis = &mixes[1].analysis, .spectrum = &mixes[1].spectrum};
    bool ok = read_spectrum("in/track.spectrum", &mixes[0], error) &&
              read_spectrum("in/other.spectrum", &mixes[1], error) &&
              read_loudness("in/track.meters", &first.loudness, error) &&
              read_loudness("in/other.meters", &second.loudness, error) &&
              wb_write_json_output("compare", wb_compare_mixes(&first, &second), error);
    for (size_t i = 0; i < WB_COUNT(mixes); i++)
        stored_mix_free(&mixes[i]);
    return ok ? json_object() : NULL;
}

json_t *wb_compare_task(json_t *arguments, wb_error *error) {
    return wb_run_on_design(arguments, compare, error);
}

static bool write_midi(const char *part, const wb_level *level, const wb_analysis *analysis, wb_buffer *bytes,
                       wb_error *error) {
    if (strcmp(part, "melody") == 0)
        return wb_write_melody_midi(level, analysis, bytes, error);
    if (strcmp(part, "drums") == 0) {
        wb_write_drums_midi(level, analysis, bytes);
        return true;
    }
    if (!wb_level_about(level)->has_pulse)
        return wb_fail(error, "the track has no pulse, and so no tempo map");
    return wb_write_tempo_map(level, bytes, error);
}

static json_t *export_midi(const wb_design_inputs *inputs, wb_error *error) {
    wb_music music;
    if (!wb_prepare_music(&inputs->track, &inputs->design, &music, error))
        return NULL;
    wb_level *level = wb_make_level(&music, &inputs->design, inputs->design.inputs.difficulty, error);
    wb_buffer bytes = {0};
    bool ok =
        level &&
        write_midi(wb_text_argument(inputs->arguments, "part"), level, &music.analysis, &bytes, error) &&
        wb_write_output("midi", &bytes, error);
    wb_level_free(level);
    wb_music_free(&music);
    return ok ? json_object() : NULL;
}

json_t *wb_midi_task(json_t *arguments, wb_error *error) {
    return wb_run_on_design(arguments, export_midi, error);
}
