#include "generator/games/keys/plan.h"

#include "level/notes.h"

/* A locked hold that is cut to less than this can hardly be told from a tap. */
#define SHORTEST_CUT_HOLD_SECONDS 0.2

wb_keys_plan *wb_keys_plan_create(wb_plan *common) {
    const wb_keys_recipe *recipe = common->recipe->game;
    if (!wb_lay_out_lanes(common->level, recipe->lanes))
        wb_host_out_of_memory();
    wb_keys_plan *plan = WB_NEW(wb_keys_plan, 1);
    plan->common = common;
    plan->lanes = recipe->lanes;
    plan->limits = wb_hand_limits_at(common->recipe->difficulty);
    plan->keyboard =
        wb_keyboard_for(common->analysis->track.duration, common->loop_seconds > 0, plan->limits);
    return plan;
}

void wb_keys_plan_destroy(wb_keys_plan *plan) {
    wb_keyboard_free(&plan->keyboard);
    WB_CLEAR(&plan->notes);
    wb_free(plan);
}

/* A generated note is removed by its id only once the chart is finished, so that nothing else changes. */
void wb_add_note(wb_keys_plan *plan, wb_planned_note note, const char *wanted_id) {
    note.id = wb_plan_claim_id(plan->common, wanted_id);
    if (note.origin == WB_NOTE_PLACED && wb_plan_removes(plan->common, note.id))
        return;
    WB_PUSH(&plan->notes, note);
    plan->common->spawn_count++;
}

/* A loop's hold may go on over the seam. */
static double length_in_track(wb_plan *common, const wb_placement *placement) {
    double rest = wb_round_spawn(common->analysis->track.duration - placement->time);
    if (common->loop_seconds > 0 || placement->duration <= rest)
        return placement->duration;
    wb_plan_warn(common, placement->time, "The hold \"%s\" is cut short at the end of the track.",
                 placement->wanted_id);
    return rest;
}

void wb_add_placed_note(wb_keys_plan *plan, const wb_placement *placement) {
    const wb_placed_note *placed = placement->spawn->game;
    wb_planned_note note = {
        .time = placement->time,
        .duration = length_in_track(plan->common, placement),
        .shortest_hold = SHORTEST_CUT_HOLD_SECONDS,
        .warning = placement->warning,
        .lane = placed->lane,
        .lanes = wb_lane_bit(plan->lanes) - 1,
        .origin = placement->scope->lock ? WB_NOTE_LOCKED : WB_NOTE_PLACED,
        .cause = placement->cause,
        .properties = &placement->spawn->properties,
        .scope = placement->scope,
    };
    wb_add_note(plan, note, placement->wanted_id);
}

void wb_lift_note(wb_keys_plan *plan, wb_planned_note *note) {
    if (note->is_on_keyboard)
        wb_lift_key(&plan->keyboard, note->lane, note->time, note->duration);
    note->is_on_keyboard = false;
}

void wb_sweep_notes(wb_keys_plan *plan) {
    size_t kept = 0;
    WB_EACH (note, &plan->notes) {
        if (note->is_dropped) {
            wb_lift_note(plan, note);
            wb_plan_release_id(plan->common, note->id);
            continue;
        }
        note->is_settled = true;
        plan->notes.items[kept] = *note;
        kept++;
    }
    plan->notes.count = kept;
    plan->common->spawn_count = kept;
}
