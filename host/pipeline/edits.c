#include "host/pipeline/edits.h"

#include "analyzer/corrections.h"
#include "generator/edit/remix.h"
#include "generator/flatten.h"
#include "generator/game_list.h"
#include <unistd.h>

/* Two tempos are an octave apart if their ratio is within a hundredth of 2 or of a half. */
#define OCTAVE_TOLERANCE 0.01

static void set_tempo(json_t *own, const char *key, json_t *value) {
    if (!json_is_object(json_object_get(own, "tempo")))
        json_object_set_new(own, "tempo", json_object());
    json_object_set_new(json_object_get(own, "tempo"), key, value);
}

static void set_whole_grid(json_t *own, const wb_corrections *corrections) {
    if (corrections->bpm > 0)
        set_tempo(own, "bpm", json_real(corrections->bpm));
    if (corrections->has_offset)
        set_tempo(own, "offset", json_real(corrections->offset));
    if (corrections->meter)
        set_tempo(own, "meter", json_integer(corrections->meter));
    if (corrections->loop)
        set_tempo(own, "loop", json_true());
}

/* A lock counts in the bars of its grid, so the recipe must give that grid from the track too. */
static void keep_saved_corrections(json_t *own, const wb_design *design, const wb_corrections *all) {
    const wb_corrections *in_recipe = &design->inputs.corrections;
    if (!wb_same_whole_grid(all, in_recipe))
        set_whole_grid(own, all);
    if (all->change_count > in_recipe->change_count)
        set_tempo(own, "changes", wb_grid_changes_to_json(all));
}

static json_t *read_or_extend(const char *name, wb_error *error) {
    const char *built_in = access(name, F_OK) == 0 ? wb_built_in_version(name) : wb_built_in_meant(name);
    if (!built_in)
        return wb_read_json_file(name, error);
    return wb_json_pack("{ss si ss}", "format", WB_RECIPE_FORMAT, "version", WB_RECIPE_VERSION, "extends",
                        built_in);
}

/* A recipe's list replaces that of the one it extends, so it must hold those changes as well as the flags'.
 */
static bool set_changes(json_t *own, const wb_request *request, wb_error *error) {
    wb_design design;
    bool loaded = wb_load_design(request, &design, error);
    if (loaded)
        set_tempo(own, "changes", wb_grid_changes_to_json(&design.inputs.corrections));
    wb_design_free(&design);
    return loaded;
}

json_t *wb_own_recipe(const wb_request *request, wb_error *error) {
    json_t *own = read_or_extend(request->recipe ? request->recipe : WB_DEFAULT_RECIPE, error);
    if (!own)
        return NULL;
    if (request->seed != WB_NOT_GIVEN)
        json_object_set_new(own, "seed", json_integer(request->seed));
    set_whole_grid(own, &request->corrections);
    if (request->corrections.change_count && !set_changes(own, request, error)) {
        json_decref(own);
        return NULL;
    }
    return own;
}

bool wb_lock_passage(json_t *own, const wb_loaded_track *track, const wb_design *design, const wb_lock *lock,
                     wb_error *error) {
    wb_music music;
    if (!wb_prepare_music(track, design, &music, error))
        return false;
    wb_level *levels[WB_DIFFICULTIES] = {0};
    bool ok = true;
    for (int difficulty = 0; ok && difficulty < WB_DIFFICULTIES; difficulty++) {
        levels[difficulty] = wb_make_level(&music, design, difficulty, error);
        ok = levels[difficulty] != NULL;
    }
    if (ok)
        ok = wb_lock_region(own, lock, wb_game_of_level(levels[0]), levels, error);
    if (ok) {
        wb_pin_generator(own, design->recipe);
        keep_saved_corrections(own, design, &music.analysis.corrections);
    }
    for (int difficulty = 0; difficulty < WB_DIFFICULTIES; difficulty++)
        wb_level_free(levels[difficulty]);
    wb_music_free(&music);
    return ok;
}

/* The new mix's tempo in the old one's octave, or 0 if it is there already or is simply another tempo. */
static double tempo_in_old_octave(double old_bpm, double new_bpm) {
    double ratio = old_bpm > 0 ? new_bpm / old_bpm : 1;
    if (fabs(ratio - 2) < 2 * OCTAVE_TOLERANCE)
        return new_bpm / 2;
    if (fabs(ratio - 0.5) < OCTAVE_TOLERANCE / 2)
        return new_bpm * 2;
    return 0;
}

/* An offset and the changes are times in the old mix, so the new one is heard without them. `*corrected_bpm`
 * is the tempo that it had to be given, or 0. */
static bool prepare_new_mix(const wb_loaded_track *track, const wb_design *design, const wb_music *old_music,
                            wb_music *music, double *corrected_bpm, wb_error *error) {
    wb_design adapted = *design;
    adapted.inputs.corrections.has_offset = false;
    adapted.inputs.corrections.change_count = 0;
    if (!wb_prepare_music(track, &adapted, music, error))
        return false;
    *corrected_bpm = tempo_in_old_octave(old_music->analysis.tempo.bpm, music->analysis.tempo.bpm);
    if (*corrected_bpm == 0)
        return true;
    wb_music_free(music);
    adapted.inputs.corrections.bpm = *corrected_bpm;
    return wb_prepare_music(track, &adapted, music, error);
}

static void adapt_tempo(json_t *recipe, const wb_design *design, double corrected_bpm, wb_texts *notes) {
    if (design->inputs.corrections.change_count) {
        set_tempo(recipe, "changes", json_array());
        WB_PUSH(notes, wb_copy_text("The changes of grid belonged to the old mix and were removed. "
                                    "Check the new one's beats in those passages."));
    }
    if (corrected_bpm > 0)
        set_tempo(recipe, "bpm", json_real(corrected_bpm));
    json_t *tempo = json_object_get(recipe, "tempo");
    if (!json_object_get(tempo, "offset"))
        return;
    json_object_del(tempo, "offset");
    WB_PUSH(notes, wb_copy_text(
                       "The offset belonged to the old mix and was removed. Check the new one's bar lines."));
}

json_t *wb_carry_to_new_mix(const json_t *own, const wb_loaded_track *old_mix, const wb_loaded_track *new_mix,
                            const wb_design *design, wb_texts *notes, wb_error *error) {
    wb_music old_music;
    if (!wb_prepare_music(old_mix, design, &old_music, error))
        return NULL;
    wb_music new_music;
    double corrected_bpm = 0;
    json_t *moved = NULL;
    if (prepare_new_mix(new_mix, design, &old_music, &new_music, &corrected_bpm, error)) {
        moved = wb_remix_recipe(own, &old_music.analysis, &new_music.analysis, notes, error);
        wb_music_free(&new_music);
    }
    wb_music_free(&old_music);
    if (!moved)
        return NULL;
    adapt_tempo(moved, design, corrected_bpm, notes);
    wb_pin_generator(moved, design->recipe);
    return moved;
}
