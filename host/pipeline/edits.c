#include "host/pipeline/edits.h"

#include <math.h>

#include "base/json_write.h"
#include "generator/edit/remix.h"
#include "generator/recipe/layers.h"

static void set_tempo(json_t *own, const char *key, json_t *value) {
    if (!json_is_object(json_object_get(own, "tempo")))
        json_object_set_new(own, "tempo", json_object());
    json_object_set_new(json_object_get(own, "tempo"), key, value);
}

json_t *wb_own_recipe(const wb_request *request, wb_error *error) {
    const char *name = request->recipe ? request->recipe : WB_DEFAULT_RECIPE,
               *built_in = wb_built_in_version(name);
    json_t *own = built_in ? wb_json_pack("{ss si ss}", "format", WB_RECIPE_FORMAT, "version",
                                          WB_RECIPE_VERSION, "extends", built_in)
                           : wb_read_json_file(name, error);
    if (!own)
        return NULL;
    if (request->seed >= 0)
        json_object_set_new(own, "seed", json_integer(request->seed));
    if (request->corrections.bpm > 0)
        set_tempo(own, "bpm", json_real(request->corrections.bpm));
    if (request->corrections.has_offset)
        set_tempo(own, "offset", json_real(request->corrections.offset));
    if (request->corrections.meter)
        set_tempo(own, "meter", json_integer(request->corrections.meter));
    return own;
}

bool wb_lock_passage(json_t *own, const wb_loaded_track *heard, const wb_design *design, const wb_lock *lock,
                     wb_error *error) {
    wb_music music;
    json_t *levels[WB_DIFFICULTIES] = {0};
    if (!wb_prepare_music(heard, design, &music, error))
        return false;
    bool ok = true;
    for (int difficulty = 0; ok && difficulty < WB_DIFFICULTIES; difficulty++)
        ok = (levels[difficulty] = wb_make_level(&music, design, difficulty, error)) != NULL;
    ok = ok && wb_lock_region(own, lock, &music.analysis, levels, error);
    for (int difficulty = 0; difficulty < WB_DIFFICULTIES; difficulty++)
        json_decref(levels[difficulty]);
    wb_music_free(&music);
    return ok;
}

json_t *wb_follow_mix(const json_t *own, const wb_loaded_track *old, const wb_loaded_track *fresh,
                      const wb_design *design, wb_texts *notes, wb_error *error) {
    wb_music before, after;
    if (!wb_prepare_music(old, design, &before, error))
        return NULL;
    /* An offset is a time in the old mix. The new one is heard without it, at the old one's tempo if that
     * was heard an octave away. */
    wb_design adapted = *design;
    adapted.inputs.corrections.has_offset = false;
    bool ok = wb_prepare_music(fresh, &adapted, &after, error);
    double ratio =
        ok && before.analysis.tempo.bpm > 0 ? after.analysis.tempo.bpm / before.analysis.tempo.bpm : 1;
    bool octave = fabs(ratio - 2) < 0.02 || fabs(ratio - 0.5) < 0.005;
    if (octave) {
        adapted.inputs.corrections.bpm = after.analysis.tempo.bpm * (ratio > 1 ? 0.5 : 2);
        wb_music_free(&after);
        ok = wb_prepare_music(fresh, &adapted, &after, error);
    }
    json_t *moved = ok ? wb_remix_recipe(own, &before.analysis, &after.analysis, notes, error) : NULL;
    if (moved && octave)
        set_tempo(moved, "bpm", json_real(adapted.inputs.corrections.bpm));
    if (moved && !json_object_del(json_object_get(moved, "tempo"), "offset"))
        WB_PUSH(notes,
                wb_copy_text(
                    "The offset belonged to the old mix and was removed. Check the new one's bar lines."));
    wb_music_free(&before);
    if (ok)
        wb_music_free(&after);
    return moved;
}
