#include "generator/recipe/regions.h"

#include <string.h>

enum { MOST_RULES = 256, MOST_REGIONS = 4096, MOST_REPEATS = 4096 };

/* Whether something's "only", if it has one, includes this difficulty. */
static bool applies(const wb_recipe *recipe, const wb_json *json) {
    wb_json only = wb_json_member(json, "only");
    bool found = !only.value;
    for (size_t i = 0, count = wb_count_of(&only, WB_DIFFICULTIES); i < count; i++) {
        wb_json item = wb_one_of(&only, i);
        found |= wb_json_choice(&item, NULL, wb_difficulty_names) == recipe->inputs.difficulty;
    }
    return found;
}

/* An item of a list. Errors call it by its name, since its number changes as recipes are merged. */
static wb_json named_item(const wb_json *list, size_t index) {
    wb_json item = wb_json_item(list, index);
    item.key = json_string_value(json_object_get(item.value, "name"));
    if (!json_is_object(item.value))
        wb_json_fail(&item, "must be an object in { }");
    return item;
}

bool wb_read_hand_spawn(wb_recipe *recipe, const wb_json *json, wb_hand_spawn *spawn) {
    WB_CHECK_KEYS(json, "at", "spawn", "x", "id", "path", "mirror", "duration", "warning", "from", "parent",
                  "movable", "extra", "properties", "cause", "only");
    wb_json at = wb_json_member(json, "at"), from = wb_json_member(json, "from"),
            cause = wb_json_member(json, "cause");
    wb_json_require(&at);
    *spawn = (wb_hand_spawn){.at = wb_read_when(&at, NULL)};
    spawn->prototype = wb_read_name(json, wb_json_text(json, "spawn"), recipe->prototype_names, "prototype");
    spawn->path = wb_read_name(json, wb_json_text_or(json, "path", "straight"), recipe->path_names, "path");
    spawn->x = wb_json_number_or(json, "x", 0, 1, 0.5);
    spawn->id = wb_json_text_or(json, "id", NULL);
    if (spawn->id && (!*spawn->id || strlen(spawn->id) > 2UL * WB_MOST_NAME_BYTES))
        wb_json_fail(json, "an id must have 1 to %d bytes", 2 * WB_MOST_NAME_BYTES);
    spawn->parent = wb_json_text_or(json, "parent", NULL);
    spawn->duration = wb_read_length(json, "duration");
    spawn->warning = wb_read_length(json, "warning");
    spawn->mirror = wb_json_flag_or(json, "mirror", false);
    spawn->movable = wb_json_flag_or(json, "movable", false);
    spawn->extra = wb_json_flag_or(json, "extra", false);
    spawn->properties = wb_read_properties(json, &recipe->arena);
    if (from.value && (spawn->from = wb_read_point(&from)).y < 0.01)
        wb_json_fail(&from, "must be in front of the ship");
    if ((from.value || spawn->parent) && spawn->path)
        wb_json_fail(json, "a spawn with \"from\" or \"parent\" flies straight, so it cannot have a path");
    WB_CHECK_KEYS(&cause, "rule", "source", "strength", "formation", "frequency", "note");
    wb_json_text_or(&cause, "rule", NULL), wb_json_text_or(&cause, "source", NULL),
        wb_json_text_or(&cause, "formation", NULL);
    wb_json_number_or(&cause, "strength", 0, 1, 0), wb_json_number_or(&cause, "frequency", 0, 1e5, 0);
    wb_json_whole_or(&cause, "note", 0, WB_MIDI_NOTES - 1, 0);
    spawn->cause = cause.value;
    return applies(recipe, json);
}

bool wb_read_hand_cue(wb_recipe *recipe, const wb_json *json, wb_hand_cue *cue) {
    WB_CHECK_KEYS(json, "at", "name", "duration", "properties", "only");
    wb_json at = wb_json_member(json, "at");
    wb_json_require(&at);
    cue->at = wb_read_when(&at, NULL);
    cue->name = wb_json_text(json, "name");
    cue->duration = wb_read_length(json, "duration");
    cue->properties = wb_read_properties(json, &recipe->arena);
    return applies(recipe, json);
}

bool wb_read_region(wb_recipe *recipe, const wb_json *json, int depth, wb_region *region) {
    WB_CHECK_KEYS(json, "name", "from", "to", "section", "repeat", "every", "seed", "locked", "mute",
                  "formation", "only", WB_CONTENT_KEYS);
    if (depth > WB_DEEPEST_REGION) {
        wb_json_fail(&(wb_json){.reader = json->reader}, "regions nest deeper than the limit of %d",
                     WB_DEEPEST_REGION);
        return false;
    }
    *region = (wb_region){.name = wb_checked_name(json, wb_json_text(json, "name"))};
    region->section = wb_json_text_or(json, "section", NULL);
    region->from = wb_read_when(json, "from");
    region->to = wb_read_when(json, "to");
    region->every = wb_read_length(json, "every");
    region->repeat = (int)wb_json_whole_or(json, "repeat", 1, MOST_REPEATS, 1);
    if (region->repeat > 1 && !region->to.unit)
        wb_json_fail(json, "a region that repeats needs \"to\"");
    if (region->every.unit && region->every.value < 0.01)
        wb_json_fail(json, "\"every\" must be longer than 0");
    region->seed = wb_json_whole_or(json, "seed", 0, WB_LARGEST_SEED, -1);
    region->locked = wb_json_flag_or(json, "locked", false);
    region->mute = wb_read_texts(json, "mute", &recipe->arena);
    const char *formation = wb_json_text_or(json, "formation", NULL);
    region->formation = formation ? wb_read_name(json, formation, recipe->formation_names, "formation") : -1;
    wb_read_contents(recipe, json, depth, region);
    return applies(recipe, json);
}

void wb_read_contents(wb_recipe *recipe, const wb_json *json, int depth, wb_region *region) {
    wb_arena *arena = &recipe->arena;
    wb_read_settings(json, arena, &region->settings);
    wb_json list = wb_json_member(json, "rules"), item;
    size_t count = region->rule_count = wb_json_length(&list, MOST_RULES);
    wb_rule *rules = WB_TAKE(arena, wb_rule, count);
    for (size_t i = 0; i < count; i++) {
        item = named_item(&list, i);
        wb_read_rule(&item, recipe, &rules[i]);
        for (size_t other = 0; other < i; other++)
            if (!strcmp(rules[other].name, rules[i].name))
                wb_json_fail(&list, "the name \"%s\" is used twice", rules[i].name);
    }
    list = wb_json_member(json, "spawns");
    wb_hand_spawn *spawns = WB_TAKE(arena, wb_hand_spawn, count = wb_json_length(&list, WB_MOST_SPAWNS));
    for (size_t i = 0; i < count && !json->reader->failed; i++) {
        item = wb_json_item(&list, i);
        region->spawn_count += wb_read_hand_spawn(recipe, &item, &spawns[region->spawn_count]);
    }
    list = wb_json_member(json, "cues");
    wb_hand_cue *cues = WB_TAKE(arena, wb_hand_cue, count = wb_json_length(&list, WB_MOST_SPAWNS));
    for (size_t i = 0; i < count; i++) {
        item = wb_json_item(&list, i);
        region->cue_count += wb_read_hand_cue(recipe, &item, &cues[region->cue_count]);
    }
    list = wb_json_member(json, "regions");
    wb_region *regions = WB_TAKE(arena, wb_region, count = wb_json_length(&list, MOST_REGIONS));
    for (size_t i = 0; i < count; i++) {
        item = named_item(&list, i);
        region->region_count += wb_read_region(recipe, &item, depth + 1, &regions[region->region_count]);
    }
    region->rules = rules, region->spawns = spawns, region->cues = cues, region->regions = regions;
}
