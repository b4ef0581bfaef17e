/* The tasks that tell a musician about a stored track. */
#include "analyzer/mix/balance.h"
#include "host/export/notes.h"
#include "host/export/tempo_map.h"
#include "host/pipeline/comparison.h"
#include "host/system/file.h"
#include "http/jobs/child/design_inputs.h"
#include "http/jobs/child/tasks.h"
#include "pipeline/packed.h"

enum { MOST_SPECTRUM_BYTES = INT32_MAX }; /* two days of audio */

/* The spectrum lies in `bytes`, which the caller clears. */
static bool read_spectrum(const char *path, wb_buffer *bytes, wb_spectrum *spectrum, wb_error *error) {
    return wb_read_file(path, MOST_SPECTRUM_BYTES, bytes, error) && wb_spectrum_view(bytes, spectrum, error);
}

static bool judge_by_reference(const json_t *record, wb_analysis *analysis, wb_error *error) {
    wb_buffer bytes = {0};
    wb_spectrum spectrum;
    double levels[WB_MIX_BANDS];
    bool ok = read_spectrum("in/reference.spectrum", &bytes, &spectrum, error);
    if (ok)
        wb_measure_band_levels(&spectrum, &(wb_interval){0, INFINITY}, 1, levels);
    WB_CLEAR(&bytes);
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
    const json_t *reference = json_object_get(inputs->arguments, "reference");
    wb_analysis analysis;
    wb_unpack_analysis(&inputs->track.packed, &analysis);
    wb_buffer bytes = {0};
    wb_spectrum spectrum;
    bool ok = read_spectrum("in/track.spectrum", &bytes, &spectrum, error);
    if (ok)
        wb_measure_balance(&spectrum, 1, &analysis);
    WB_CLEAR(&bytes);
    ok = ok && (!reference || judge_by_reference(reference, &analysis, error)) &&
         wb_write_json_output("mix", wb_analysis_to_json(&analysis), error);
    wb_analysis_free(&analysis);
    return ok ? json_object() : NULL;
}

json_t *wb_mix_task(json_t *arguments, wb_error *error) {
    return wb_run_on_design(arguments, judge_mix, error);
}

typedef struct {
    wb_analysis analysis;
    wb_history history;
} metered_mix;

/* The caller frees `mix` whether or not this succeeds. */
static bool read_metered_mix(const wb_loaded_track *track, const char *meters_path, metered_mix *mix,
                             wb_error *error) {
    wb_unpack_analysis(&track->packed, &mix->analysis);
    json_t *meters = wb_read_json_file(meters_path, error);
    bool ok = meters && wb_history_from_json(json_object_get(meters, "history"), &mix->history, error);
    json_decref(meters);
    return ok;
}

static json_t *compare(const wb_design_inputs *inputs, wb_error *error) {
    wb_loaded_track other;
    metered_mix mixes[2] = {0};
    const wb_compared_mix first = {&mixes[0].analysis, &mixes[0].history};
    const wb_compared_mix second = {&mixes[1].analysis, &mixes[1].history};
    bool ok = wb_load_task_track(inputs->arguments, "mix", &other, error) &&
              read_metered_mix(&inputs->track, "in/track.meters", &mixes[0], error) &&
              read_metered_mix(&other, "in/mix.meters", &mixes[1], error) &&
              wb_write_json_output("compare", wb_compare_mixes(&first, &second), error);
    wb_loaded_track_free(&other);
    for (size_t i = 0; i < WB_COUNT(mixes); i++) {
        wb_analysis_free(&mixes[i].analysis);
        WB_CLEAR(&mixes[i].history);
    }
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
