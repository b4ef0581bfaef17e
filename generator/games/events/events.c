/* A rule's cues are chosen as another game's spawns are, so they share the recipe's rate and keep their
 * distance from each other. Those of an `extra` rule are left to cues.c, like the cues of any game. */
#include "generator/games/events/events.h"

#include "base/statistics.h"
#include "generator/games/put_cues.h"
#include "generator/report/windows.h"

static const wb_field rule_fields[] = {
    WB_FIELD("extra", WB_FLAG, "Its cues and those of other rules leave each other no room.",
             WB_DEFAULT(false)),
    WB_FIELD("properties", WB_PROPERTIES, "Your own values, which pass through to the game."),
    {0},
};

static const void *read_rule(wb_recipe *recipe, const wb_json *json) {
    if (!wb_json_member(json, "cue").value)
        wb_json_fail(json, "needs \"cue\", the name that your game knows its events by");
    bool is_extra = wb_flag_field(json, rule_fields, "extra");
    if (is_extra && wb_flag_field(json, wb_rule_fields, "fill"))
        wb_json_fail(json, "\"fill\" makes up what other rules leave, so it cannot go with \"extra\"");
    /* Any pointer says that the game places the rule, which has nothing else of its own. */
    return is_extra ? NULL : recipe;
}

static const void *refuse_placed_spawn(wb_recipe *recipe, const wb_json *json) {
    (void)recipe;
    wb_json_fail(json, "a level of events has no spawns; put it under \"cues\"");
    return NULL;
}

static const wb_dialect dialect = {
    .game = WB_EVENTS_GAME,
    .has_only_cues = true,
    .fields.named_game = WB_EVENTS_GAME,
    .fields.groups[WB_PART_RULE] = rule_fields,
    .read_rule = read_rule,
    .read_placed_spawn = refuse_placed_spawn,
};

static bool choose_style(void *state, const wb_active_rule *active, wb_passage *passage,
                         wb_rhythm_style *style) {
    (void)state;
    (void)active;
    (void)passage;
    *style = (wb_rhythm_style){.density = wb_constant_curve(1), .is_literal = true};
    return true;
}

static void place(void *state, const wb_active_rule *active, const wb_passages *passages) {
    (void)state;
    wb_plan *plan = active->plan;
    size_t first = plan->cues.count;
    wb_put_cues(active, passages);
    for (size_t i = first; i < plan->cues.count; i++)
        WB_PUSH(&plan->taken, plan->cues.items[i].cue.time);
    plan->spawn_count = plan->cues.count; /* they have the same limit */
}

static double cues_a_second(const void *times, double start, double end) {
    return wb_count_in_window(times, start, end) / (end - start);
}

static void report_on_cues(const wb_level *level, wb_report *report) {
    const char **names = WB_NEW(const char *, level->cue_count);
    wb_doubles times = {0};
    wb_doubles moments = {0};
    for (size_t i = 0; i < level->cue_count; i++) {
        names[i] = level->cues[i].name;
        WB_PUSH(&times, level->cues[i].time);
        WB_PUSH(&moments, level->cues[i].time);
    }
    wb_sort_apart(&moments, WB_SAME_MOMENT);
    wb_report_windows(&moments, cues_a_second, &times, report);
    wb_report_rests(&moments, report);
    wb_report_patterns(names, level->cue_count, report);
    WB_PUSH(&report->counts, (wb_report_count){"cues", level->cue_count});
    wb_append_text(&report->summary, "Nobody plays them, so there is nothing to prove.");
    wb_free((void *)names);
    WB_CLEAR(&times);
    WB_CLEAR(&moments);
}

/* Readers find the list in every level. */
static void write_no_spawns(const wb_level *level, wb_json_writer *writer) {
    (void)level;
    wb_json_open_array(writer, "spawns");
    wb_json_close_array(writer);
}

const wb_game wb_events_game = {
    .dialect = &dialect,
    .choose_style = choose_style,
    .place = place,
    .report = report_on_cues,
    .write_spawns = write_no_spawns,
};
