/* A deletion names a sound, and another seed or number of lanes puts that sound's notes in other lanes. So it
 * leaves as many notes there as the designer did, and takes those that are nearest to where the deleted one
 * was. */
#include "generator/games/keys/patches.h"

#include "generator/recipe/deletion.h"
#include "level/notes.h"

static double seconds_of(const wb_keys_plan *plan, const wb_spawn_mark *mark) {
    return wb_when_seconds(mark->at, &wb_root_scope(plan->common)->origin);
}

static bool are_together(const wb_keys_plan *plan, const wb_spawn_mark *a, const wb_spawn_mark *b) {
    return fabs(seconds_of(plan, a) - seconds_of(plan, b)) <= WB_SAME_MOMENT;
}

/* A quick neighbour may be within reach too. */
static bool is_on_its_sound(const wb_keys_plan *plan, const wb_deletion *deletion,
                            const wb_planned_note *note) {
    double distance = fabs(note->time - seconds_of(plan, &deletion->deleted));
    if ((note->origin == WB_NOTE_PLACED) != deletion->placed)
        return false;
    for (size_t i = 0; i < deletion->neighbour_count; i++) {
        const wb_spawn_mark *neighbour = &deletion->neighbours[i];
        if (!are_together(plan, neighbour, &deletion->deleted) &&
            fabs(note->time - seconds_of(plan, neighbour)) < distance)
            return false;
    }
    return true;
}

/* The rest of its chord, less those that the deletions before it took. */
static size_t count_left(const wb_keys_plan *plan, const wb_deletion *deletion) {
    size_t left = 0;
    for (size_t i = 0; i < deletion->neighbour_count; i++)
        left += are_together(plan, &deletion->neighbours[i], &deletion->deleted);
    for (const wb_deletion *earlier = plan->common->recipe->deletions; earlier < deletion && left; earlier++)
        left -=
            earlier->placed == deletion->placed && are_together(plan, &earlier->deleted, &deletion->deleted);
    return left;
}

static double distance_across(const wb_keys_plan *plan, const wb_deletion *deletion,
                              const wb_planned_note *note) {
    return fabs(wb_lane_middle(note->lane, plan->lanes) - deletion->deleted.x);
}

static void apply_deletion(wb_keys_plan *plan, const wb_deletion *deletion) {
    double time = seconds_of(plan, &deletion->deleted);
    WB_LIST(wb_planned_note *) found = {0};
    WB_EACH (note, &plan->notes)
        if (fabs(note->time - time) <= wb_deletion_reach(true) && !note->is_dropped &&
            is_on_its_sound(plan, deletion, note))
            WB_PUSH(&found, note);
    for (size_t left = count_left(plan, deletion); found.count > left; found.count--) {
        wb_planned_note **nearest = found.items;
        WB_EACH (note, &found)
            if (distance_across(plan, deletion, *note) < distance_across(plan, deletion, *nearest))
                nearest = note;
        (*nearest)->is_dropped = true;
        *nearest = *WB_LAST(&found);
    }
    WB_CLEAR(&found);
}

static void drop_what_is_edited_out(wb_keys_plan *plan) {
    const wb_recipe *recipe = plan->common->recipe;
    WB_EACH (note, &plan->notes)
        note->is_dropped = wb_plan_removes(plan->common, note->id);
    for (size_t i = 0; i < recipe->deletion_count; i++)
        if (recipe->deletions[i].crosses) /* any other was of a boss, in another game */
            apply_deletion(plan, &recipe->deletions[i]);
}

void wb_begin_keys_patch(wb_keys_plan *plan, const wb_patch *patch) {
    if (patch->kind == WB_PATCH_EDITS) {
        drop_what_is_edited_out(plan);
    } else {
        WB_EACH (note, &plan->notes)
            note->is_dropped = note->origin != WB_NOTE_PLACED && note->time >= patch->scope->start &&
                               note->time < patch->scope->end;
    }
    wb_sweep_notes(plan);
}
