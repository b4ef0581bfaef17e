#include "host/pipeline/remix.h"

#include "analyzer/corrections.h"
#include "generator/edit/carry_grid.h"
#include "generator/edit/remix.h"
#include "generator/flatten.h"
#include "host/pipeline/edits.h"

/* Two tempos are an octave apart if their ratio is within a hundredth of 2 or of a half. */
#define OCTAVE_TOLERANCE 0.01

typedef struct {
    const wb_loaded_track *track;
    wb_design design; /* the old one's, with the new mix's corrections */
    wb_music music;
} new_mix_hearing;

/* The new mix's tempo in the old one's octave, or 0 if it is there already or is simply another tempo. */
static double tempo_in_old_octave(double old_bpm, double new_bpm) {
    double ratio = old_bpm > 0 ? new_bpm / old_bpm : 1;
    if (fabs(ratio - 2) < 2 * OCTAVE_TOLERANCE)
        return new_bpm / 2;
    if (fabs(ratio - 0.5) < OCTAVE_TOLERANCE / 2)
        return new_bpm * 2;
    return 0;
}

static bool hear_again(new_mix_hearing *hearing, wb_error *error) {
    wb_music_free(&hearing->music);
    return wb_prepare_music(hearing->track, &hearing->design, &hearing->music, error);
}

/* An offset and the changes are times in the old mix, so the new one is first heard without them. */
static bool hear_new_mix(new_mix_hearing *hearing, const wb_analysis *old_analysis, wb_error *error) {
    wb_corrections *corrections = &hearing->design.inputs.corrections;
    corrections->has_offset = false;
    corrections->change_count = 0;
    if (!hear_again(hearing, error))
        return false;
    double bpm = tempo_in_old_octave(old_analysis->tempo.bpm, hearing->music.analysis.tempo.bpm);
    if (bpm == 0)
        return true;
    corrections->bpm = bpm;
    return hear_again(hearing, error);
}

static bool carry_grid(new_mix_hearing *hearing, wb_mix_map *map, wb_texts *notes, wb_error *error) {
    bool (*const steps[])(const wb_mix_map *, wb_corrections *) = {wb_carry_whole_grid,
                                                                   wb_carry_passage_grids};
    bool is_carried = false;
    for (size_t i = 0; i < WB_COUNT(steps); i++) {
        if (!steps[i](map, &hearing->design.inputs.corrections))
            continue;
        if (!hear_again(hearing, error))
            return false;
        wb_refresh_new_mix(map, &hearing->music.analysis);
        is_carried = true;
    }
    const wb_corrections *old = &map->old_mix.analysis->corrections;
    bool is_unchecked = !map->spans.items[0].is_by_clock && (old->has_offset || old->change_count);
    if (is_unchecked)
        WB_PUSH(notes, wb_copy_text("The offset and the changes of grid belonged to the old mix and were "
                                    "removed. Check the new one's beats."));
    else if (wb_grids_differ(map))
        WB_PUSH(notes, wb_copy_text("The new mix's beats differ from the old one's in places, and so does "
                                    "the level there. Check them."));
    else if (is_carried)
        WB_PUSH(notes, wb_copy_text("The new mix was given the old one's beats and bars, under \"tempo\"."));
    return true;
}

/* The recipe that this one extends may have an offset or changes too, which a null or an empty list takes
 * away. */
static void write_tempo(json_t *recipe, const wb_corrections *before, const wb_corrections *after) {
    json_t *tempo = json_object_get(recipe, "tempo");
    if (before->has_offset && !json_object_get(tempo, "offset"))
        wb_set_tempo(recipe, "offset", json_null());
    else
        json_object_del(tempo, "offset");
    if (!wb_same_whole_grid(before, after) || after->has_offset)
        wb_set_whole_grid(recipe, after);
    if (before->change_count || after->change_count)
        wb_set_tempo(recipe, "changes", wb_grid_changes_to_json(after));
}

json_t *wb_carry_to_new_mix(const json_t *own, const wb_loaded_track *old_mix, const wb_loaded_track *new_mix,
                            const wb_design *design, wb_texts *notes, wb_error *error) {
    wb_music old_music;
    if (!wb_prepare_music(old_mix, design, &old_music, error))
        return NULL;
    new_mix_hearing hearing = {.track = new_mix, .design = *design};
    wb_mix_map map;
    json_t *moved = NULL;
    if (hear_new_mix(&hearing, &old_music.analysis, error) &&
        wb_map_mixes(&old_music.analysis, &hearing.music.analysis, &map, error)) {
        json_t *flat = wb_with_design_script(design);
        if (carry_grid(&hearing, &map, notes, error))
            moved = wb_remix_recipe(own, flat, &map, notes, error);
        json_decref(flat);
        wb_mix_map_free(&map);
    }
    if (moved) {
        write_tempo(moved, &design->inputs.corrections, &hearing.design.inputs.corrections);
        wb_pin_generator(moved, design->recipe);
    }
    wb_music_free(&hearing.music);
    wb_music_free(&old_music);
    return moved;
}
