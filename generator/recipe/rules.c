#include "generator/recipe/rules.h"

#include <assert.h>

/* The field of a setting, or NULL past the last that the recipe's game has. */
static const wb_field *setting_field(const wb_recipe *recipe, int setting) {
    if (setting < WB_FIRST_GAME_SETTING)
        return &wb_setting_fields[setting];
    const wb_field *group = recipe->dialect->fields.groups[WB_PART_SETTINGS];
    if (!group || !group[setting - WB_FIRST_GAME_SETTING].key)
        return NULL;
    assert(setting < WB_MOST_SETTINGS);
    return &group[setting - WB_FIRST_GAME_SETTING];
}

/* A setting with no default sets no limit. */
void wb_read_setting_defaults(wb_recipe *recipe) {
    for (int setting = 0; setting_field(recipe, setting); setting++) {
        const wb_field *field = setting_field(recipe, setting);
        recipe->setting_defaults[setting] = field->has_default ? field->default_value : INFINITY;
    }
}

wb_settings wb_read_settings(wb_recipe *recipe, const wb_json *json) {
    wb_settings settings = {0};
    for (int setting = 0; setting_field(recipe, setting); setting++) {
        wb_json member = wb_json_member(json, setting_field(recipe, setting)->key);
        settings.curves[setting] = wb_read_curve(&member, &recipe->arena);
    }
    return settings;
}

static wb_midi_filter read_midi_filter(const wb_json *json) {
    const wb_interval no_notes = {1, 0};
    const wb_interval all_notes = {0, WB_MIDI_NOTES - 1};
    wb_json listed = wb_json_member(json, "note");
    wb_json range = wb_json_member(json, "range");
    wb_interval span = wb_read_range(&range, listed.value ? no_notes : all_notes);
    wb_midi_filter filter;
    for (int note = 0; note < WB_MIDI_NOTES; note++)
        filter.notes[note] = note >= span.low && note <= span.high;
    for (size_t i = 0; i < wb_one_or_list_count(&listed); i++) {
        int note = (int)json_number_value(wb_one_or_list_item(&listed, i).value);
        filter.notes[note] = true;
    }
    /* People count these from 1, so an absent 0 becomes WB_NOT_GIVEN. */
    filter.channel = (int)wb_number_field(json, wb_midi_filter_fields, "channel") - 1;
    filter.track = (int)wb_number_field(json, wb_midi_filter_fields, "track") - 1;
    const json_t *drums = wb_json_member(json, "drums").value;
    filter.drums = drums ? json_is_true(drums) : WB_NOT_GIVEN;
    return filter;
}

static wb_source read_source(const wb_json *json, wb_arena *arena) {
    wb_json detail;
    wb_source source = {.band = WB_NOT_GIVEN};
    source.kind = (wb_source_kind)wb_read_variant(json, wb_source_variants, &detail);
    if (json_is_true(detail.value))
        detail.value = NULL;

    /* A bare word is an object with no other keys. */
    wb_json object = *json;
    if (!json_is_object(object.value))
        object.value = NULL;
    source.weight = wb_curve_field(&object, wb_source_fields, "weight", arena);

    double number =
        detail.value ? json_number_value(detail.value) : wb_source_variants[source.kind].default_value;
    if (source.kind == WB_ON_SUBDIVISION) {
        source.parts = (int)number;
    } else if (source.kind == WB_ON_ABOVE || source.kind == WB_ON_BELOW) {
        source.threshold = number;
    } else if (source.kind == WB_ON_ONSET) {
        source.band = wb_json_choice_or(&detail, NULL, wb_band_names, WB_NOT_GIVEN);
    } else if (source.kind == WB_ON_PEAK) {
        source.hz = wb_read_range(&detail, (wb_interval){0, WB_HIGHEST_HZ});
    } else if (source.kind == WB_ON_MIDI) {
        source.midi = read_midi_filter(&detail);
    } else if (source.kind == WB_ON_MELODY) {
        source.pitches = wb_read_range(&detail, (wb_interval){0, WB_MIDI_NOTES - 1});
    }
    source.only_struck = wb_flag_field(&object, wb_source_fields, "struck");
    if (source.only_struck && source.kind != WB_ON_PEAK)
        wb_json_fail(json, "\"struck\" goes only with \"peak\"; every other source is struck already");
    source.widest_stray = wb_number_field(&object, wb_source_fields, "within");
    if (source.widest_stray > 0 && source.kind != WB_ON_MELODY)
        wb_json_fail(json, "\"within\" goes only with \"melody\"");
    source.is_fallback = wb_flag_field(&object, wb_source_fields, "fallback");
    return source;
}

static void read_sources(const wb_json *json, wb_arena *arena, wb_rule *rule) {
    wb_json on = wb_json_member(json, "on");
    size_t count = wb_one_or_list_count(&on);
    if (!on.value)
        wb_json_fail(json, "needs \"on\", such as \"kick\". To change an inherited rule, check its name; to "
                           "silence one in a region, use \"mute\"");
    wb_source *sources = WB_TAKE(arena, wb_source, count);
    for (size_t i = 0; i < count; i++) {
        wb_json item = wb_one_or_list_item(&on, i);
        sources[i] = read_source(&item, arena);
    }
    rule->sources = sources;
    rule->source_count = count;
}

wb_rule wb_read_rule(wb_recipe *recipe, const wb_json *json) {
    wb_arena *arena = &recipe->arena;
    wb_rule rule = {.name = wb_json_text(json, "name")};
    read_sources(json, arena, &rule);
    rule.sections = wb_read_texts(json, "section", arena);
    rule.strength = wb_curve_field(json, wb_rule_fields, "strength", arena);
    wb_json gap = wb_json_member(json, "min_gap");
    if (json_is_string(gap.value))
        rule.min_gap_beats = wb_read_when(&gap, NULL);
    else
        rule.min_gap_seconds = wb_read_curve(&gap, arena);
    rule.settings = wb_read_settings(recipe, json);
    rule.enabled = wb_flag_field(json, wb_rule_fields, "enabled");
    rule.snap = wb_flag_field(json, wb_rule_fields, "snap");
    rule.fill = wb_flag_field(json, wb_rule_fields, "fill");
    rule.cue = wb_json_text_or(json, "cue", NULL);
    if (rule.cue)
        rule.cue_properties = wb_read_properties(json, arena);
    rule.game = recipe->dialect->read_rule(recipe, json);
    return rule;
}

bool wb_recipe_mentions_source(json_t *recipe, wb_source_kind kind) {
    const json_t *on = json_object_get(recipe, "on");
    bool mentions = wb_names_variant(on, wb_source_names[kind]);
    size_t index;
    const char *key;
    json_t *inner;
    json_array_foreach (on, index, inner)
        mentions |= wb_names_variant(inner, wb_source_names[kind]);
    json_array_foreach (recipe, index, inner)
        mentions |= wb_recipe_mentions_source(inner, kind);
    json_object_foreach (recipe, key, inner)
        mentions |= wb_recipe_mentions_source(inner, kind);
    return mentions;
}
