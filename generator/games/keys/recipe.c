#include "generator/games/keys/recipe.h"

enum { USUAL_LANES = 4, MOST_OVERLAP = 64 };

const char *const wb_pattern_names[] = {"melody", "drums", "stream", "roll", "trill", "jumps", "jacks", NULL};

#define LANE WB_WHOLE(0, WB_MOST_LANES - 1)

static const wb_field layer_fields[] = {
    WB_FIELD("lanes", WB_WHOLE(WB_FEWEST_LANES, WB_MOST_LANES), "How many keys there are.",
             WB_DEFAULT(USUAL_LANES)),
    {0},
};

/* In the order of wb_keys_setting. */
static const wb_field setting_fields[] = {
    WB_FIELD("chords", WB_CURVE(0, 1),
             "The share of a phrase's moments that are chords. Jumps and sparse music have more, and rolls "
             "and trills "
             "fewer. Two chords are `recovery` apart.",
             WB_DEFAULT(0)),
    WB_FIELD("holds", WB_CURVE(0, 1), "The most of a phrase's moments that are holds.", WB_DEFAULT(0)),
    WB_FIELD("shortest_hold", WB_CURVE(0.1, 30), "The least seconds that a rule's hold lasts.",
             WB_DEFAULT(0.3)),
    WB_FIELD("overlap", WB_CURVE(0, MOST_OVERLAP), "The most moments that are played while a hold is down.",
             WB_DEFAULT(0)),
    {0},
};

static const wb_field region_fields[] = {
    WB_FIELD("pattern", WB_WORD(wb_pattern_names), "The one pattern to play here."),
    {0},
};

static const wb_field rule_fields[] = {
    WB_FIELD("patterns", WB_CHOICE("pattern"), "One is chosen for each phrase. Without it, from all."),
    WB_FIELD("lane", WB_ONE_OR_LIST_OF(LANE, WB_MOST_LANES),
             "The lanes that it may use, from 0 at the left. Without it, all."),
    WB_FIELD("properties", WB_PROPERTIES, "Your own values, which pass through to the game."),
    {0},
};

static const wb_field placed_note_fields[] = {
    WB_FIELD("lane", LANE, "From 0 at the left. With a `duration` it is a hold.", .need = WB_REQUIRED),
    {0},
};

static const void *read_layer(wb_recipe *recipe, const wb_json *json) {
    wb_keys_recipe *layer = WB_TAKE(&recipe->arena, wb_keys_recipe, 1);
    layer->lanes = (int)wb_number_field(json, layer_fields, "lanes");
    return layer;
}

static int read_lane(const wb_keys_recipe *layer, const wb_json *json) {
    int lane = (int)json_number_value(json->value);
    if (lane >= layer->lanes)
        wb_json_fail(json, "there is no lane %d; the %d lanes count from 0 to %d", lane, layer->lanes,
                     layer->lanes - 1);
    return lane;
}

static const void *read_rule(wb_recipe *recipe, const wb_json *json) {
    const wb_keys_recipe *layer = recipe->game;
    wb_json patterns = wb_json_member(json, "patterns");
    wb_json lanes = wb_json_member(json, "lane");
    if (wb_json_member(json, "cue").value && !patterns.value && !lanes.value)
        return NULL;
    wb_keys_rule *rule = WB_TAKE(&recipe->arena, wb_keys_rule, 1);
    rule->patterns = wb_read_choice(&patterns, wb_pattern_names, "pattern", &recipe->arena);
    rule->properties = wb_read_properties(json, &recipe->arena);
    rule->lanes = lanes.value ? 0 : wb_lane_bit(layer->lanes) - 1;
    for (size_t i = 0; i < wb_one_or_list_count(&lanes); i++) {
        wb_json lane = wb_one_or_list_item(&lanes, i);
        rule->lanes |= wb_lane_bit(read_lane(layer, &lane));
    }
    if (!rule->lanes)
        wb_json_fail(&lanes, "must have a lane");
    return rule;
}

static const void *read_placed_note(wb_recipe *recipe, const wb_json *json) {
    wb_placed_note *note = WB_TAKE(&recipe->arena, wb_placed_note, 1);
    wb_json lane = wb_json_member(json, "lane");
    note->lane = read_lane(recipe->game, &lane);
    return note;
}

static int read_pattern(wb_recipe *recipe, const wb_json *json) {
    (void)recipe;
    return wb_json_member(json, "pattern").value ? wb_word_field(json, region_fields, "pattern")
                                                 : WB_NOT_GIVEN;
}

const wb_dialect wb_keys_dialect = {
    .game = WB_KEYS_GAME,
    .fields.named_game = WB_KEYS_GAME,
    .fields.groups[WB_PART_LAYER] = layer_fields,
    .fields.groups[WB_PART_REGION] = region_fields,
    .fields.groups[WB_PART_RULE] = rule_fields,
    .fields.groups[WB_PART_PLACED_SPAWN] = placed_note_fields,
    .fields.groups[WB_PART_SETTINGS] = setting_fields,
    .read_layer = read_layer,
    .read_rule = read_rule,
    .read_placed_spawn = read_placed_note,
    .read_pattern = read_pattern,
};
