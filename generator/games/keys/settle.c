/* Notes go on the keyboard in rounds, by how much each matters: what the designer placed, what is locked,
 * what was settled before, the new rhythm, its chords, and last its holds. */
#include "generator/games/keys/settle.h"

/* In beats. */
#define OFF_BY_ROUNDING 0.01

typedef WB_LIST(wb_planned_note *) note_list;

typedef enum { PLACED, NEWLY_LOCKED, SETTLED, NEW_LEADS, NEW_CHORDS } settling_round;

static settling_round round_of(const wb_planned_note *note) {
    static const settling_round when_new[] = {[WB_NOTE_PLACED] = PLACED,
                                              [WB_NOTE_LOCKED] = NEWLY_LOCKED,
                                              [WB_NOTE_LEAD] = NEW_LEADS,
                                              [WB_NOTE_OF_CHORD] = NEW_CHORDS};
    return note->is_settled ? SETTLED : when_new[note->origin];
}

static int compare_notes(const void *a, const void *b) {
    const wb_planned_note *first = *(wb_planned_note *const *)a;
    const wb_planned_note *second = *(wb_planned_note *const *)b;
    if (first->origin != second->origin)
        return WB_COMPARE(first->origin, second->origin);
    return WB_COMPARE(first, second);
}

/* The time in which new placed or locked notes could clash with others. */
static wb_interval reach_of_newcomers(const wb_keys_plan *plan) {
    wb_interval reach = {INFINITY, -INFINITY};
    WB_EACH (note, &plan->notes) {
        if (note->is_settled || note->origin > WB_NOTE_LOCKED)
            continue;
        if (plan->common->loop_seconds > 0)
            return (wb_interval){-INFINITY, INFINITY};
        reach.low = fmin(reach.low, note->time - plan->limits.same_key_seconds);
        reach.high = fmax(reach.high, note->time + note->duration + plan->limits.same_key_seconds);
    }
    return reach;
}

/* The new notes, and the settled ones that may have to make way for them, which are lifted. */
static note_list list_waiting(wb_keys_plan *plan) {
    wb_interval reach = reach_of_newcomers(plan);
    note_list waiting = {0};
    WB_EACH (note, &plan->notes) {
        bool is_in_reach = note->time + note->duration >= reach.low && note->time <= reach.high;
        if (note->is_settled && (note->origin == WB_NOTE_PLACED || !is_in_reach))
            continue;
        wb_lift_note(plan, note);
        WB_PUSH(&waiting, note);
    }
    WB_SORT(&waiting, compare_notes);
    return waiting;
}

static bool try_lane(wb_keys_plan *plan, wb_planned_note *note, int lane) {
    if (lane < 0 || lane >= plan->lanes || !wb_has_lane(note->lanes, lane))
        return false;
    if (wb_key_state_at(&plan->keyboard, lane, note->time) != WB_KEY_IS_FREE)
        return false;
    wb_tap_key(&plan->keyboard, lane, note->time);
    note->lane = lane;
    note->is_on_keyboard = true;
    return true;
}

static void warn_if_locked(const wb_keys_plan *plan, const wb_planned_note *note) {
    if (round_of(note) == NEWLY_LOCKED)
        wb_plan_warn(plan->common, note->time, "The locked note \"%s\" had to make way for another.",
                     note->id);
}

static void move_or_drop(wb_keys_plan *plan, wb_planned_note *note) {
    warn_if_locked(plan, note);
    int own = note->lane;
    for (int distance = 1; distance < plan->lanes; distance++)
        if (try_lane(plan, note, own - distance) || try_lane(plan, note, own + distance))
            return;
    note->is_dropped = true;
}

/* It still ends on a step of the kind that it was meant to end on. Gives 0 for a tap. */
static double cut_hold(const wb_grid *grid, const wb_planned_note *note, double room) {
    double meant_end = wb_grid_beats(grid, note->time + note->duration);
    bool is_in_triplets = wb_beats_off_step(meant_end, WB_TRIPLETS) + OFF_BY_ROUNDING <
                          wb_beats_off_step(meant_end, WB_SIXTEENTHS);
    double steps = is_in_triplets ? WB_TRIPLETS : WB_SIXTEENTHS;
    double end = wb_grid_seconds(grid, floor(wb_grid_beats(grid, note->time + room) * steps) / steps);
    double length = fmin(wb_round_spawn(wb_round_spawn(end) - note->time), room);
    return length < note->shortest_hold ? 0 : length;
}

static void hold_as_long_as_possible(wb_keys_plan *plan, wb_planned_note *note) {
    if (!note->is_on_keyboard || note->duration == 0)
        return;
    double room = wb_room_to_hold(&plan->keyboard, note->lane, note->time, note->duration);
    if (room < note->duration) {
        warn_if_locked(plan, note);
        note->duration = cut_hold(&plan->common->grid, note, room);
    }
    wb_hold_key(&plan->keyboard, note->lane, note->time, note->duration);
}

/* The caller frees it. */
static char *why_unplayable(const wb_keys_plan *plan, wb_key_state state) {
    const char *difficulty = wb_difficulty_names[plan->common->recipe->difficulty];
    if (state == WB_KEY_IS_TOO_QUICK)
        return wb_format("is too near another in its lane, since one key needs %g s at %s",
                         plan->limits.same_key_seconds, difficulty);
    if (state == WB_KEY_IS_HELD)
        return wb_format("comes while its key is held, or less than %g s after", WB_RELEASE_SECONDS);
    if (state == WB_HANDS_ARE_FULL)
        return wb_format("needs more than the %d keys that can be down at once at %s", plan->limits.most_down,
                         difficulty);
    return wb_format("is held into a note of its lane, or with more than %d keys down",
                     plan->limits.most_down);
}

/* Returns whether the chart is to be made all the same, for an editor to show. */
static bool refuse(const wb_keys_plan *plan, const wb_planned_note *note, wb_key_state state,
                   wb_error *error) {
    char position[WB_POSITION_SIZE];
    wb_grid_name(&plan->common->grid, note->time, position);
    char *why = why_unplayable(plan, state);
    wb_error_set(error, WB_ERROR_INPUT,
                 "the note \"%s\" placed at %s (%.2f s, lane %d) %s; move or remove it or its neighbours",
                 note->id, position, note->time, note->lane, why);
    wb_free(why);
    return wb_plan_keeps_refusal(plan->common, note->id, error);
}

static bool fit_placed_note(wb_keys_plan *plan, wb_planned_note *note, wb_error *error) {
    wb_keyboard *keyboard = &plan->keyboard;
    if (!try_lane(plan, note, note->lane))
        return refuse(plan, note, wb_key_state_at(keyboard, note->lane, note->time), error);
    if (wb_room_to_hold(keyboard, note->lane, note->time, note->duration) == note->duration) {
        wb_hold_key(keyboard, note->lane, note->time, note->duration);
        return true;
    }
    wb_lift_key(keyboard, note->lane, note->time, 0);
    note->is_on_keyboard = false;
    return refuse(plan, note, WB_KEY_IS_FREE, error);
}

/* They come first in the list. One that stands just where another kind does takes its place. */
static bool fit_placed_notes(wb_keys_plan *plan, const note_list *waiting, wb_error *error) {
    WB_EACH (item, waiting) {
        wb_planned_note *note = *item;
        if (note->origin != WB_NOTE_PLACED)
            note->is_dropped = wb_is_pressed_at(&plan->keyboard, note->lane, note->time);
        else if (!fit_placed_note(plan, note, error))
            return false;
    }
    return true;
}

/* All that can keep their lanes do so first, so that one which has to move displaces no other. */
static void press_round(wb_keys_plan *plan, const note_list *waiting, settling_round round) {
    WB_EACH (note, waiting)
        if (round_of(*note) == round && !(*note)->is_dropped)
            try_lane(plan, *note, (*note)->lane);
    WB_EACH (note, waiting)
        if (round_of(*note) == round && !(*note)->is_dropped && !(*note)->is_on_keyboard)
            move_or_drop(plan, *note);
}

static void hold_round(wb_keys_plan *plan, const note_list *waiting, settling_round round) {
    WB_EACH (note, waiting)
        if (round_of(*note) == round)
            hold_as_long_as_possible(plan, *note);
}

static void fit_other_notes(wb_keys_plan *plan, const note_list *waiting) {
    press_round(plan, waiting, NEWLY_LOCKED);
    hold_round(plan, waiting, NEWLY_LOCKED);
    press_round(plan, waiting, SETTLED);
    hold_round(plan, waiting, SETTLED);
    press_round(plan, waiting, NEW_LEADS);
    press_round(plan, waiting, NEW_CHORDS);
    hold_round(plan, waiting, NEW_LEADS);
}

bool wb_settle_notes(wb_keys_plan *plan, wb_error *error) {
    note_list waiting = list_waiting(plan);
    bool is_settled = fit_placed_notes(plan, &waiting, error);
    if (is_settled) {
        fit_other_notes(plan, &waiting);
        wb_sweep_notes(plan);
    }
    WB_CLEAR(&waiting);
    return is_settled;
}
