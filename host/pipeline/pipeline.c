#include "host/pipeline/pipeline.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "analyzer/analyze.h"
#include "analyzer/grid/replace.h"
#include "base/numbers.h"
#include "generator/recipe/layers.h"
#include "host/system/file.h"

#define MOST_JSON_BYTES ((size_t)512 << 20U)

wb_request wb_request_defaults(void) {
    return (wb_request){.difficulty = -1, .seed = -1, .listening = wb_listen_defaults()};
}

json_t *wb_read_json_file(const char *path, wb_error *error) {
    wb_buffer text = {0};
    if (!wb_read_file(path, MOST_JSON_BYTES, &text, error))
        return NULL;
    json_t *json = wb_json_parse(text.items, text.count, error);
    free(text.items);
    if (!json)
        wb_error_add_context(error, "%s", path);
    return json;
}

wb_level *wb_read_level_file(const char *path, wb_error *error) {
    json_t *json = wb_read_json_file(path, error);
    wb_level *level = json ? wb_level_from_json(json, error) : NULL;
    if (json && !level)
        wb_error_add_context(error, "%s", path);
    json_decref(json);
    return level;
}

static bool starts_as_json(const char *path) {
    struct stat status;
    char head[64] = "";
    FILE *file = !stat(path, &status) && S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
    if (!file)
        return false;
    head[fread(head, 1, sizeof head - 1, file)] = '\0';
    fclose(file);
    const char *start = head + strspn(head, "\xef\xbb\xbf \t\r\n");
    return *start == '{' && start[1 + strspn(start + 1, " \t\r\n")] == '"';
}

bool wb_load_track(const char *path, const wb_request *request, wb_loaded_track *heard, wb_error *error) {
    *heard = (wb_loaded_track){.path = path};
    if (starts_as_json(path))
        return (heard->saved = wb_read_json_file(path, error)) != NULL;
    return wb_listen(path, &request->listening, &heard->features, error);
}

void wb_loaded_track_free(wb_loaded_track *heard) {
    wb_features_free(&heard->features);
    json_decref(heard->saved);
    heard->saved = NULL;
}

static char *locate_file(const char *from, const char *name) {
    return from ? wb_path_beside(from, name) : wb_copy_text(name);
}

static bool read_design_file(void *design, const char *path, wb_buffer *text, wb_error *error) {
    WB_PUSH(&((wb_design *)design)->files, wb_copy_text(path));
    if (!wb_read_file(path, WB_MOST_RECIPE_BYTES, text, error))
        return false;
    wb_append(text, "", 0);
    return true;
}

bool wb_load_design(const wb_request *request, wb_design *design, wb_error *error) {
    *design = (wb_design){.threads = request->listening.threads};
    wb_recipe_source files = {locate_file, read_design_file, design};
    wb_recipe_inputs *inputs = &design->inputs;
    design->recipe = wb_load_recipe(request->recipe ? request->recipe : WB_DEFAULT_RECIPE, &files, error);
    if (!design->recipe || !wb_recipe_read_inputs(design->recipe, inputs, error))
        return false;
    wb_override_corrections(&inputs->corrections, &request->corrections);
    inputs->peaks_per_second =
        request->peaks_per_second > 0 ? request->peaks_per_second : inputs->peaks_per_second;
    inputs->eq = request->eq ? request->eq : inputs->eq;
    inputs->midi = request->midi ? request->midi : inputs->midi;
    inputs->script = request->script ? request->script : inputs->script;
    inputs->difficulty = request->difficulty >= 0 ? request->difficulty : inputs->difficulty;
    inputs->seed = request->seed >= 0 ? request->seed : inputs->seed;
    return (!inputs->midi || read_design_file(design, inputs->midi, &design->midi, error)) &&
           (!inputs->script || read_design_file(design, inputs->script, &design->script, error));
}

void wb_design_free(wb_design *design) {
    json_decref(design->recipe);
    free(design->midi.items);
    free(design->script.items);
    wb_texts_free(&design->files);
    *design = (wb_design){0};
}

/* Without the audio, peaks can only be thinned. */
static bool reuse_analysis(const wb_loaded_track *heard, const wb_design *design, const wb_eq *eq,
                           wb_music *music, wb_error *error) {
    wb_analysis *analysis = &music->analysis;
    if (!wb_analysis_from_json(heard->saved, analysis, error))
        return false;
    double wanted = design->inputs.peaks_per_second;
    double made = analysis->peaks_per_second > 0
                      ? analysis->peaks_per_second
                      : (double)analysis->peaks.count / fmax(analysis->track.duration, 1);
    if (wanted > made || (design->inputs.eq && strcmp(eq->text, analysis->eq.text) != 0))
        return wb_fail(error, "more peaks or another EQ need the audio; give the track, not its analysis");
    if (wanted > 0 && wanted < made) {
        wb_thin_peaks(&analysis->peaks, (size_t)ceil((double)analysis->peaks.count * wanted / made));
        analysis->peaks_per_second = wanted;
    }
    return wb_regrid(analysis, &design->inputs.corrections, error);
}

static bool add_midi(const wb_design *design, wb_music *music, wb_error *error) {
    const wb_corrections *corrections = &music->analysis.corrections;
    if (!wb_midi_read(design->midi.items, design->midi.count, &music->midi, error))
        return wb_fail_within(error, "%s", design->inputs.midi);
    wb_midi_fit fit = wb_midi_align(&music->midi, &music->analysis);
    if (!fit.matches)
        WB_PUSH(&music->warnings,
                wb_copy_text("The MIDI notes do not match the audio, so they are used at their own times. "
                             "Check that it is the same piece at the same tempo."));
    else if (!fit.grid_fits)
        WB_PUSH(
            &music->warnings,
            wb_copy_text(
                "The MIDI notes were not played to the file's tempo map, so the beats come from the audio."));
    else if (corrections->bpm == 0 && !corrections->meter && !corrections->has_offset)
        wb_adopt_beats(&music->analysis, &music->midi.beats);
    return true;
}

bool wb_prepare_music(const wb_loaded_track *heard, const wb_design *design, wb_music *music,
                      wb_error *error) {
    const wb_recipe_inputs *inputs = &design->inputs;
    wb_analyze_options options = wb_analyze_defaults();
    options.corrections = inputs->corrections, options.threads = design->threads;
    options.peaks.per_second =
        inputs->peaks_per_second > 0 ? inputs->peaks_per_second : options.peaks.per_second;
    *music = (wb_music){0};
    if (!wb_eq_parse(inputs->eq ? inputs->eq : "", &options.peaks.eq, error))
        return false;
    bool ok = (heard->saved ? reuse_analysis(heard, design, &options.peaks.eq, music, error)
                            : wb_analyze(&heard->features, &options, &music->analysis, error)) ||
              wb_fail_within(error, "%s", heard->path);
    ok = ok && (!inputs->midi || add_midi(design, music, error));
    if (!ok)
        wb_music_free(music);
    return ok;
}

void wb_music_free(wb_music *music) {
    wb_analysis_free(&music->analysis);
    wb_midi_free(&music->midi);
    wb_texts_free(&music->warnings);
}

json_t *wb_make_level(const wb_music *music, const wb_design *design, int difficulty, wb_error *error) {
    wb_generate_options options = {.analysis = &music->analysis,
                                   .recipe = design->recipe,
                                   .midi = design->inputs.midi ? &music->midi : NULL,
                                   .script = design->script.items,
                                   .script_length = design->script.count,
                                   .script_name = design->inputs.script,
                                   .warnings = &music->warnings,
                                   .difficulty = difficulty,
                                   .seed = design->inputs.seed};
    return wb_generate(&options, error);
}
