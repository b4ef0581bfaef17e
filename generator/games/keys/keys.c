/* The keys game's table. Each phrase gets a pattern (patterns.c). Its moments are listened to (sounds.c),
 * some become chords (chords.c) and holds (holds.c), and a search finds the keys that feel best (fingering.c,
 * by costs.c). The notes then go on a keyboard that takes only what two hands can play (settle.c). */
#include "generator/games/keys/keys.h"

#include "generator/games/keys/accents.h"
#include "generator/games/keys/fingering.h"
#include "generator/games/keys/patches.h"
#include "generator/games/keys/patterns.h"
#include "generator/games/keys/report.h"
#include "generator/games/keys/settle.h"
#include "generator/games/keys/write.h"
#include "rules/keys/proof.h"

static void *begin(wb_plan *plan, wb_error *error) {
    (void)error;
    return wb_keys_plan_create(plan);
}

static const char *name_placed(const wb_recipe *recipe, const wb_placed_spawn *spawn) {
    (void)recipe;
    (void)spawn;
    return "note";
}

static bool place_by_hand(void *state, const wb_placement *placement) {
    wb_add_placed_note(state, placement);
    return true;
}

/* A pattern changes no rhythm, so that an easier chart's is a part of a harder one's. */
static bool choose_style(void *state, const wb_active_rule *active, wb_passage *passage,
                         wb_rhythm_style *style) {
    (void)state;
    if (passage->pattern == WB_NOT_GIVEN)
        passage->pattern = wb_choose_pattern(active, passage);
    *style = (wb_rhythm_style){.density = wb_constant_curve(1), .nests = true};
    return passage->pattern != WB_NOT_GIVEN;
}

static void add_step(wb_keys_plan *plan, const wb_active_rule *active, int pattern, const wb_step *step) {
    const wb_keys_rule *rule = active->rule->game;
    double time = step->moment->time;
    const char *id = wb_plan_id_at(plan->common, active->rule->name, time);
    wb_planned_note note = {
        .time = time,
        .duration = step->hold,
        .warning = wb_rule_setting(active, WB_SET_WARNING, time),
        .shortest_hold = wb_rule_setting(active, WB_SET_SHORTEST_HOLD, time),
        .lane = step->lead,
        .lanes = rule->lanes,
        .origin = WB_NOTE_LEAD,
        .cause = wb_moment_cause(active, step->moment),
        .properties = &rule->properties,
        .scope = active->scope,
    };
    note.cause.formation = wb_pattern_names[pattern];
    wb_add_note(plan, note, id);
    WB_PUSH(&plan->common->taken, time);

    note.origin = WB_NOTE_OF_CHORD;
    note.duration = 0;
    for (note.lane = 0; note.lane < plan->lanes; note.lane++)
        if (note.lane != step->lead && wb_has_lane(step->keys, note.lane))
            wb_add_note(plan, note, id);
}

static void place(void *state, const wb_active_rule *active, const wb_passages *passages) {
    WB_EACH (passage, passages) {
        wb_steps steps = wb_hear_steps(active, passage->phrase, &passage->moments);
        wb_accenter accenter = {state, active, passage->phrase, passage->pattern, &steps};
        wb_choose_chords(&accenter);
        wb_choose_holds(&accenter);
        wb_choose_fingering(state, active, passage, &steps);
        WB_EACH (step, &steps)
            if (step->moment->played && !step->moment->silent)
                add_step(state, active, passage->pattern, step);
        WB_CLEAR(&steps);
    }
}

static bool settle(void *state, wb_error *error) {
    return wb_settle_notes(state, error);
}

static void begin_patch(void *state, const wb_patch *patch) {
    wb_begin_keys_patch(state, patch);
}

static bool settle_patch(void *state, const wb_patch *patch, wb_error *error) {
    (void)patch;
    return wb_settle_notes(state, error);
}

static void fill_level(void *state) {
    wb_fill_keys_level(state);
}

static void end(void *state) {
    wb_keys_plan_destroy(state);
}

static bool prove(const wb_level *level, wb_error *error) {
    wb_chart_verdict verdict;
    wb_judge_chart(level, &verdict);
    if (verdict.fault_count)
        return wb_fail(error, "no chart that can be played was found: at %.2f s %s", verdict.faults[0].time,
                       verdict.faults[0].message);
    return true;
}

const wb_game wb_keys_game = {
    .dialect = &wb_keys_dialect,
    .begin = begin,
    .name_placed = name_placed,
    .place_by_hand = place_by_hand,
    .choose_style = choose_style,
    .place = place,
    .settle = settle,
    .begin_patch = begin_patch,
    .settle_patch = settle_patch,
    .fill_level = fill_level,
    .end = end,
    .prove = prove,
    .report = wb_report_on_chart,
    .write_spawns = wb_write_notes,
    .write_as_placed = wb_write_as_placed_note,
};
