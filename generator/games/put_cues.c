#include "generator/games/put_cues.h"

#include "base/json_write.h"
#include "generator/select/music.h"

typedef WB_LIST(wb_property) property_list;

void wb_put_cue(wb_plan *plan, const wb_scope *scope, wb_cue cue, const wb_properties *properties) {
    wb_curve_input input = wb_curve_input_at(plan, scope, cue.time);
    cue.name = wb_plan_keep(plan, cue.name);
    cue.duration = fmin(wb_round_spawn(cue.duration), WB_LATEST);
    cue.properties = wb_properties_text(&(wb_properties){0}, input, properties, input, &plan->level->arena);
    wb_plan_add_cue(plan, cue);
}

/* A property of the designer's own wins. Takes the value. */
static void add_fact(property_list *properties, const char *key, json_t *value, wb_arena *arena) {
    wb_buffer text = {0};
    wb_json_write_line(value, &text);
    json_decref(value);
    bool is_given = false;
    WB_EACH (property, properties)
        is_given |= strcmp(property->key, key) == 0;
    if (!is_given)
        WB_PUSH(properties, (wb_property){.key = key, .json = wb_must(wb_arena_text(arena, text.items))});
    WB_CLEAR(&text);
}

static void add_facts(const wb_active_rule *active, const wb_moment *moment, property_list *properties,
                      wb_arena *arena) {
    const wb_analysis *analysis = active->plan->analysis;
    wb_source_kind kind = active->rule->sources[moment->source].kind;
    add_fact(properties, "strength", json_real(moment->strength), arena);
    if (moment->note != WB_NOT_GIVEN)
        add_fact(properties, "note", json_integer(moment->note), arena);
    if (kind == WB_ON_PEAK)
        add_fact(properties, "frequency", json_real(moment->frequency), arena);
    if (kind != WB_ON_SECTION)
        return;
    double middle = moment->time + moment->duration / 2;
    const wb_section *section = &analysis->sections.items[wb_section_index(analysis, middle)];
    add_fact(properties, "label", wb_json_clean_string(section->label), arena);
    if (section->has_role)
        add_fact(properties, "role", json_string(wb_section_role_names[section->role]), arena);
}

static void put_at_moment(const wb_active_rule *active, const wb_moment *moment) {
    const wb_rule *rule = active->rule;
    wb_cue cue = {.name = rule->cue, .time = moment->time, .duration = moment->duration};
    if (!active->plan->recipe->dialect->has_only_cues) {
        wb_put_cue(active->plan, active->scope, cue, &rule->cue_properties);
        return;
    }
    property_list properties = {0};
    WB_EACH (property, &rule->cue_properties)
        WB_PUSH(&properties, *property);
    wb_arena scratch = {0};
    add_facts(active, moment, &properties, &scratch);
    wb_put_cue(active->plan, active->scope, cue, &(wb_properties){properties.items, properties.count});
    wb_arena_free(&scratch);
    WB_CLEAR(&properties);
}

void wb_put_cues(const wb_active_rule *active, const wb_passages *passages) {
    WB_EACH (passage, passages)
        WB_EACH (moment, &passage->moments)
            if (moment->played && !moment->silent)
                put_at_moment(active, moment);
}
