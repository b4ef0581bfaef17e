#include "generator/recipe/regions.h"

#include "generator/recipe/rules.h"

/* Whether something's "only", if it has one, includes the recipe's difficulty. */
static bool applies(const wb_recipe *recipe, const wb_json *json) {
    wb_json only = wb_json_member(json, "only");
    for (size_t i = 0; i < wb_one_or_list_count(&only); i++) {
        const char *name = json_string_value(wb_one_or_list_item(&only, i).value);
        if (wb_name_index(name, wb_difficulty_names) == recipe->difficulty)
            return true;
    }
    return !only.value;
}

static double number_or(const wb_json *object, const char *key, double fallback) {
    const json_t *value = wb_json_member(object, key).value;
    return value ? json_number_value(value) : fallback;
}

static wb_cause read_cause(const wb_json *spawn) {
    wb_json json = wb_json_member(spawn, "cause");
    return (wb_cause){
        .rule = wb_json_text_or(&json, "rule", NULL),
        .source = wb_json_text_or(&json, "source", "hand"),
        .strength = number_or(&json, "strength", 1),
        .formation = wb_json_text_or(&json, "formation", NULL),
        .frequency = number_or(&json, "frequency", WB_NOT_GIVEN),
        .note = (int)number_or(&json, "note", WB_NOT_GIVEN),
    };
}

wb_placed_spawn wb_read_placed_spawn(wb_recipe *recipe, const wb_json *json) {
    wb_placed_spawn spawn = {.id = wb_json_text_or(json, "id", NULL)};
    spawn.at = wb_read_when(json, "at");
    spawn.duration = wb_read_when(json, "duration");
    spawn.warning = wb_read_when(json, "warning");
    spawn.extra = wb_flag_field(json, wb_placed_spawn_fields, "extra");
    spawn.is_edit = wb_flag_field(json, wb_placed_spawn_fields, "edit");
    spawn.properties = wb_read_properties(json, &recipe->arena);
    spawn.cause = read_cause(json);
    spawn.game = recipe->dialect->read_placed_spawn(recipe, json);
    return spawn;
}

static wb_placed_cue read_cue(wb_recipe *recipe, const wb_json *json) {
    wb_placed_cue cue = {.name = wb_json_text(json, "name")};
    cue.at = wb_read_when(json, "at");
    cue.duration = wb_read_when(json, "duration");
    cue.properties = wb_read_properties(json, &recipe->arena);
    return cue;
}

wb_region wb_read_region(wb_recipe *recipe, const wb_json *json, int depth) {
    wb_region region = {.name = wb_json_text(json, "name")};
    if (depth > WB_DEEPEST_REGION) {
        const wb_json nowhere = {.reader = json->reader}; /* its place would fill the message */
        wb_json_fail(&nowhere, "regions nest deeper than the limit of %d", WB_DEEPEST_REGION);
        return region;
    }
    region.section = wb_json_text_or(json, "section", NULL);
    region.from = wb_read_when(json, "from");
    region.to = wb_read_when(json, "to");
    region.every = wb_read_when(json, "every");
    region.repeat = (int)wb_number_field(json, wb_region_fields, "repeat");
    if (region.repeat > 1 && region.to.unit == WB_UNSET)
        wb_json_fail(json, "a region that repeats needs \"to\"");
    region.seed = (long long)number_or(json, "seed", WB_NOT_GIVEN);
    region.locked = wb_flag_field(json, wb_region_fields, "locked");
    region.is_edit = wb_flag_field(json, wb_region_fields, "edit");
    region.mute = wb_read_texts(json, "mute", &recipe->arena);
    region.pattern =
        recipe->dialect->read_pattern ? recipe->dialect->read_pattern(recipe, json) : WB_NOT_GIVEN;
    wb_read_contents(recipe, json, depth, &region);
    return region;
}

static void read_rules(wb_recipe *recipe, const wb_json *json, wb_region *region) {
    wb_json list = wb_json_member(json, "rules");
    size_t count = json_array_size(list.value);
    wb_rule *rules = WB_TAKE(&recipe->arena, wb_rule, count);
    for (size_t i = 0; i < count; i++) {
        wb_json item = wb_named_item(&list, i);
        rules[i] = wb_read_rule(recipe, &item);
        for (size_t earlier = 0; earlier < i; earlier++)
            if (!strcmp(rules[earlier].name, rules[i].name))
                wb_json_fail(&list, "the name \"%s\" is used twice", rules[i].name);
    }
    region->rules = rules;
    region->rule_count = count;
}

/* An edit may have been made with another recipe, whose prototypes and paths this one lacks. That is no
 * mistake of the designer's, so it lies unused until that recipe is back. Returns whether the item can be
 * used. */
static bool forgive_edit(wb_recipe *recipe, const wb_json *item, bool is_edit, const char *noun,
                         const char *name) {
    wb_json_reader *reader = item->reader;
    if (!reader->failed || !is_edit)
        return true;
    reader->failed = false;
    const char *reason = strstr(reader->error->message, ": ");
    reason = reason ? reason + strlen(": ") : reader->error->message;
    if (applies(recipe, item))
        WB_PUSH(&recipe->warnings, wb_format("The %s \"%s\" is set aside, since in this recipe %.*s.", noun,
                                             name, (int)strcspn(reason, ";"), reason));
    return false;
}

static void read_spawns(wb_recipe *recipe, const wb_json *json, wb_region *region) {
    wb_json list = wb_json_member(json, "spawns");
    wb_placed_spawn *spawns = WB_TAKE(&recipe->arena, wb_placed_spawn, json_array_size(list.value));
    for (size_t i = 0; i < json_array_size(list.value) && !json->reader->failed; i++) {
        wb_json item = wb_json_item(&list, i);
        wb_placed_spawn spawn = wb_read_placed_spawn(recipe, &item);
        spawns[region->spawn_count] = spawn;
        if (forgive_edit(recipe, &item, spawn.is_edit, "spawn", spawn.id ? spawn.id : "") &&
            applies(recipe, &item))
            region->spawn_count++;
    }
    region->spawns = spawns;
}

static void read_cues(wb_recipe *recipe, const wb_json *json, wb_region *region) {
    wb_json list = wb_json_member(json, "cues");
    wb_placed_cue *cues = WB_TAKE(&recipe->arena, wb_placed_cue, json_array_size(list.value));
    for (size_t i = 0; i < json_array_size(list.value); i++) {
        wb_json item = wb_json_item(&list, i);
        cues[region->cue_count] = read_cue(recipe, &item);
        if (applies(recipe, &item))
            region->cue_count++;
    }
    region->cues = cues;
}

static void read_regions(wb_recipe *recipe, const wb_json *json, int depth, wb_region *region) {
    wb_json list = wb_json_member(json, "regions");
    wb_region *regions = WB_TAKE(&recipe->arena, wb_region, json_array_size(list.value));
    for (size_t i = 0; i < json_array_size(list.value) && !json->reader->failed; i++) {
        wb_json item = wb_named_item(&list, i);
        wb_region inner = wb_read_region(recipe, &item, depth + 1);
        regions[region->region_count] = inner;
        if (forgive_edit(recipe, &item, inner.is_edit, "region", inner.name) && applies(recipe, &item))
            region->region_count++;
    }
    region->regions = regions;
}

void wb_read_contents(wb_recipe *recipe, const wb_json *json, int depth, wb_region *region) {
    region->settings = wb_read_settings(recipe, json);
    read_rules(recipe, json, region);
    read_spawns(recipe, json, region);
    read_cues(recipe, json, region);
    read_regions(recipe, json, depth, region);
}
