#include "pipeline/music.h"

#include "analyzer/analyze.h"
#include "analyzer/grid/replace.h"
#include "pipeline/packed.h"

void wb_loaded_track_free(wb_loaded_track *track) {
    wb_features_free(&track->features);
    json_decref(track->saved);
    track->saved = NULL;
    WB_CLEAR(&track->packed);
}

static double peaks_per_second_in(const wb_analysis *analysis) {
    if (analysis->peaks_per_second > 0)
        return analysis->peaks_per_second;
    return (double)analysis->peaks.count / fmax(analysis->track.duration, 1);
}

/* Without the audio, peaks can only be thinned. */
static bool reuse_analysis(const wb_loaded_track *track, const wb_recipe_inputs *inputs, const wb_eq *eq,
                           wb_analysis *analysis, wb_error *error) {
    if (!track->saved)
        wb_unpack_analysis(&track->packed, analysis);
    else if (!wb_analysis_from_json(track->saved, analysis, error))
        return false;
    double wanted = inputs->peaks_per_second;
    double present = peaks_per_second_in(analysis);
    bool wants_another_eq = inputs->eq && strcmp(eq->text, analysis->eq.text) != 0;
    if (wanted > present || wants_another_eq)
        return wb_fail(error, "more peaks or another EQ need the audio; give the track, not its analysis, or "
                              "give this recipe when you analyse it");
    if (wanted > 0 && wanted < present) {
        wb_thin_peaks(&analysis->peaks, (size_t)ceil((double)analysis->peaks.count * wanted / present));
        analysis->peaks_per_second = wanted;
    }
    return wb_regrid(analysis, &inputs->corrections, error);
}

static bool analyze_track(const wb_loaded_track *track, const wb_design *design, wb_analysis *analysis,
                          wb_error *error) {
    const wb_recipe_inputs *inputs = &design->inputs;
    wb_analyze_options options = wb_analyze_defaults();
    options.corrections = inputs->corrections;
    options.threads = design->threads;
    options.progress = design->progress;
    if (inputs->peaks_per_second > 0)
        options.peaks.per_second = inputs->peaks_per_second;
    if (!wb_eq_parse(inputs->eq ? inputs->eq : "", &options.peaks.eq, error))
        return false;
    bool is_made;
    if (track->saved || track->packed.items)
        is_made = reuse_analysis(track, inputs, &options.peaks.eq, analysis, error);
    else
        is_made = wb_analyze(&track->features, &options, analysis, error);
    if (!is_made && track->path)
        wb_error_add_context(error, "%s", track->path);
    return is_made;
}

static void warn(wb_music *music, const char *message) {
    WB_PUSH(&music->warnings, wb_copy_text(message));
}

/* The MIDI file's tempo map is exact, so it replaces the beats that were heard, unless the designer has
 * corrected those. */
static bool add_midi(const wb_design *design, wb_music *music, wb_error *error) {
    if (!wb_midi_read(design->midi.items, design->midi.count, &music->midi, error))
        return wb_fail_within(error, "%s", design->inputs.midi);
    wb_midi_fit fit = wb_midi_align(&music->midi, &music->analysis);
    const wb_corrections *corrections = &music->analysis.corrections;
    bool is_corrected = corrections->bpm != 0 || corrections->meter || corrections->has_offset ||
                        corrections->change_count > 0;
    if (!fit.matches) {
        music->midi_use = WB_MIDI_DOES_NOT_MATCH;
        warn(music, "The MIDI notes do not match the audio, so they are used at their own times. "
                    "Check that it is the same piece at the same tempo.");
    } else if (!fit.grid_fits) {
        music->midi_use = WB_MIDI_IGNORES_ITS_MAP;
        warn(music,
             "The MIDI notes were not played to the file's tempo map, so the beats come from the audio.");
    } else if (is_corrected) {
        music->midi_use = WB_MIDI_YIELDS_TO_CORRECTIONS;
    } else {
        music->midi_use = WB_MIDI_GIVES_GRID;
        wb_adopt_beats(&music->analysis, &music->midi.beats);
        music->analysis.tempo.compound = music->midi.compound;
    }
    return true;
}

bool wb_prepare_music(const wb_loaded_track *track, const wb_design *design, wb_music *music,
                      wb_error *error) {
    *music = (wb_music){0};
    bool ok = analyze_track(track, design, &music->analysis, error);
    if (ok && design->inputs.midi)
        ok = add_midi(design, music, error);
    if (!ok)
        wb_music_free(music);
    return ok;
}

void wb_music_free(wb_music *music) {
    wb_analysis_free(&music->analysis);
    wb_midi_free(&music->midi);
    wb_texts_free(&music->warnings);
}

wb_level *wb_make_level(const wb_music *music, const wb_design *design, int difficulty, wb_error *error) {
    wb_recipe_files files = {
        .flat = design->recipe,
        .midi = {design->midi.items, design->midi.count},
        .script = {design->script.items, design->script.count},
        .difficulty = difficulty,
        .run_script = design->run_script,
        .script_name = design->inputs.script,
        .analysis = &music->analysis,
        .seed = design->inputs.seed,
    };
    wb_recipe recipe;
    const wb_game *game = wb_compile_recipe(&files, &recipe, error);
    if (!game)
        return NULL;
    wb_generate_options options = {
        .analysis = &music->analysis,
        .recipe = &recipe,
        .game = game,
        .midi = design->inputs.midi ? &music->midi : NULL,
        .warnings = &music->warnings,
        .seed = design->inputs.seed,
        .progress = design->progress,
        .refusal = design->refusal,
    };
    wb_level *level = wb_generate(&options, error);
    wb_recipe_free(&recipe);
    return level;
}
