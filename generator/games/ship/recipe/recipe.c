#include "generator/games/ship/recipe/recipe.h"

#include "generator/games/ship/recipe/fields.h"
#include "generator/games/ship/recipe/formations.h"

/* A path is tried out at this tempo as it is read, so that most of its mistakes are found before any track.
 */
#define TRIAL_BEAT_SECONDS 0.5

/* The keys of an object that are not null, after `built_in` if that is given. */
static const char *const *list_names(const wb_json *json, const char *built_in, wb_arena *arena,
                                     size_t *count) {
    const char **names = WB_TAKE(arena, const char *, json_object_size(json->value) + 2);
    names[0] = built_in;
    *count = built_in ? 1 : 0;
    if (built_in && json_object_get(json->value, built_in))
        wb_json_fail(json, "\"%s\" is built in; choose another name", built_in);
    const char *key;
    json_t *value;
    json_object_foreach (json->value, key, value) {
        if (json_is_null(value))
            continue;
        names[*count] = key;
        *count += 1;
    }
    return names;
}

static wb_point read_point(const json_t *pair) {
    return (wb_point){json_number_value(json_array_get(pair, 0)), json_number_value(json_array_get(pair, 1))};
}

static wb_ship read_ship(const wb_json *root) {
    wb_json json = wb_json_member(root, "ship");
    return (wb_ship){
        .radius = wb_number_field(&json, wb_ship_fields, "radius"),
        .max_speed = wb_number_field(&json, wb_ship_fields, "max_speed"),
        .acceleration = wb_number_field(&json, wb_ship_fields, "acceleration"),
    };
}

static wb_prototype read_prototype(const wb_json *json) {
    wb_prototype prototype = {.name = json->key};
    prototype.role = (wb_role)wb_word_field(json, wb_prototype_fields, "role");
    prototype.radius = wb_number_field(json, wb_prototype_fields, "radius");
    prototype.health = (int)wb_number_field(json, wb_prototype_fields, "health");
    const json_t *score = wb_json_member(json, "score").value;
    prototype.score = score ? (int)json_number_value(score) : wb_usual_score(prototype.role);
    return prototype;
}

static void read_prototypes(const wb_json *root, wb_arena *arena, wb_ship_recipe *recipe) {
    wb_json table = wb_json_member(root, "prototypes");
    recipe->prototype_names = list_names(&table, NULL, arena, &recipe->prototype_count);
    wb_prototype *prototypes = WB_TAKE(arena, wb_prototype, recipe->prototype_count);
    wb_properties *properties = WB_TAKE(arena, wb_properties, recipe->prototype_count);
    for (size_t i = 0; i < recipe->prototype_count; i++) {
        wb_json json = wb_json_member(&table, recipe->prototype_names[i]);
        prototypes[i] = read_prototype(&json);
        properties[i] = wb_read_properties(&json, arena);
    }
    recipe->prototypes = prototypes;
    recipe->prototype_properties = properties;
}

static const char *keep_place(const wb_json *json, wb_arena *arena) {
    char place[WB_JSON_PLACE_SIZE];
    wb_json_place(json, place, sizeof place);
    return wb_must(wb_arena_text(arena, place));
}

static wb_leg_recipe read_leg(const wb_json *json, bool is_first, wb_arena *arena) {
    const json_t *list = wb_json_member(json, "points").value;
    const json_t *speed = wb_json_member(json, "speed").value;
    wb_leg_recipe leg = {.place = keep_place(json, arena),
                         .is_pause = wb_json_member(json, "pause").value != NULL};
    if (leg.is_pause == (list != NULL) || (leg.is_pause && is_first))
        wb_json_fail(json, "a leg has either \"points\" or a \"pause\", and the first has points");
    leg.point_count = json_array_size(list);
    wb_point *points = WB_TAKE(arena, wb_point, leg.point_count);
    for (size_t i = 0; i < leg.point_count; i++)
        points[i] = read_point(json_array_get(list, i));
    leg.points = points;
    leg.time = wb_read_when(json, leg.is_pause ? "pause" : "time");
    leg.repeats = wb_flag_field(json, wb_leg_fields, "repeats");
    if (leg.repeats && is_first)
        wb_json_fail(json, "a leg has to bring the spawn in before one that repeats");
    leg.has_speed = speed != NULL;
    leg.speed = json_number_value(speed);
    leg.acceleration = wb_number_field(json, wb_leg_fields, "acceleration");
    leg.ease = (wb_ease)wb_word_field(json, wb_leg_fields, "ease");
    return leg;
}

static void try_out_path(const wb_path_recipe *path, double depth, wb_json_reader *reader) {
    if (reader->failed)
        return;
    wb_arena scratch = {0};
    wb_laid_path laid;
    wb_path_recipe twice_round = wb_repeat_legs(path, 2, &scratch);
    reader->failed =
        !wb_lay_out_path(&twice_round, depth, TRIAL_BEAT_SECONDS, &scratch, &laid, reader->error);
    wb_arena_free(&scratch);
}

static wb_path_recipe read_path(const wb_json *json, double depth, wb_arena *arena) {
    size_t count = wb_one_or_list_count(json);
    if (!count)
        wb_json_fail(json, "must have a leg");
    wb_leg_recipe *legs = WB_TAKE(arena, wb_leg_recipe, count);
    for (size_t i = 0; i < count; i++) {
        wb_json item = wb_one_or_list_item(json, i);
        legs[i] = read_leg(&item, i == 0, arena);
    }
    wb_path_recipe path = {.name = json->key, .place = keep_place(json, arena), .legs = legs, .count = count};
    try_out_path(&path, depth, json->reader);
    return path;
}

static void read_paths(const wb_json *root, wb_arena *arena, wb_ship_recipe *recipe) {
    wb_json table = wb_json_member(root, "paths");
    recipe->path_names = list_names(&table, WB_STRAIGHT_NAME, arena, &recipe->path_count);
    wb_path_recipe *paths = WB_TAKE(arena, wb_path_recipe, recipe->path_count);
    for (size_t i = WB_STRAIGHT + 1; i < recipe->path_count; i++) {
        wb_json json = wb_json_member(&table, recipe->path_names[i]);
        paths[i] = read_path(&json, recipe->depth, arena);
    }
    recipe->paths = paths;
}

static void read_formations(const wb_json *root, wb_arena *arena, wb_ship_recipe *recipe) {
    wb_json table = wb_json_member(root, "formations");
    recipe->formation_names = list_names(&table, NULL, arena, &recipe->formation_count);
    wb_formation *formations = WB_TAKE(arena, wb_formation, recipe->formation_count);
    for (size_t i = 0; i < recipe->formation_count; i++) {
        wb_json json = wb_json_member(&table, recipe->formation_names[i]);
        formations[i] = wb_read_formation(recipe, &json, arena);
    }
    recipe->formations = formations;
}

static const void *read_layer(wb_recipe *recipe, const wb_json *json) {
    wb_arena *arena = &recipe->arena;
    wb_ship_recipe *layer = WB_TAKE(arena, wb_ship_recipe, 1);
    layer->ship = read_ship(json);
    layer->depth = wb_number_field(json, wb_ship_layer_fields, "depth");
    read_prototypes(json, arena, layer);
    read_paths(json, arena, layer);
    read_formations(json, arena, layer);
    return layer;
}

/* A rule that only puts cues would ignore these. Its properties are its cues'. */
static void refuse_spawning_keys(const wb_json *rule) {
    for (const wb_field *field = wb_ship_rule_fields; field->key; field++)
        if (strcmp(field->key, "properties") != 0 && wb_json_member(rule, field->key).value)
            wb_json_fail(rule,
                         "\"%s\" is for spawns, and this rule has only a cue. To have fewer cues, use "
                         "\"strength\" or \"min_gap\"",
                         field->key);
}

static const void *read_rule(wb_recipe *recipe, const wb_json *json) {
    bool spawns = wb_json_member(json, "spawn").value || wb_json_member(json, "formations").value;
    if (!spawns && wb_json_member(json, "cue").value) {
        refuse_spawning_keys(json);
        return NULL;
    }
    wb_ship_rule *rule = WB_TAKE(&recipe->arena, wb_ship_rule, 1);
    *rule = wb_read_ship_rule(recipe->game, json, &recipe->arena);
    return rule;
}

static const void *read_placed_spawn(wb_recipe *recipe, const wb_json *json) {
    const wb_ship_recipe *layer = recipe->game;
    const json_t *from = wb_json_member(json, "from").value;
    wb_ship_placed_spawn *spawn = WB_TAKE(&recipe->arena, wb_ship_placed_spawn, 1);
    spawn->prototype = wb_read_name(json, wb_json_text(json, "spawn"), layer->prototype_names, "prototype");
    spawn->path =
        wb_read_name(json, wb_json_text_or(json, "path", WB_STRAIGHT_NAME), layer->path_names, "path");
    spawn->x = wb_number_field(json, wb_ship_placed_spawn_fields, "x");
    spawn->parent = wb_json_text_or(json, "parent", NULL);
    spawn->mirror = wb_flag_field(json, wb_ship_placed_spawn_fields, "mirror");
    spawn->movable = wb_flag_field(json, wb_ship_placed_spawn_fields, "movable");
    if (from)
        spawn->from = read_point(from);
    spawn->burst = wb_read_burst(layer, json, &recipe->arena);
    spawn->has_heading = wb_json_member(json, "heading").value != NULL;
    spawn->heading = wb_number_field(json, wb_ship_placed_spawn_fields, "heading");
    if (spawn->has_heading && !from)
        wb_json_fail(json, "a spawn with \"heading\" needs \"from\"");
    bool is_hazard = json->reader->failed || layer->prototypes[spawn->prototype].role == WB_ROLE_HAZARD;
    if (spawn->burst && (!is_hazard || spawn->path != WB_STRAIGHT))
        wb_json_fail(json, "a shot must be a hazard with no path");
    if ((from || spawn->parent) && spawn->path != WB_STRAIGHT)
        wb_json_fail(json, "a spawn with \"from\" or \"parent\" flies straight, so it cannot have a path");
    return spawn;
}

/* The ship game's patterns are its formations. */
static int read_pattern(wb_recipe *recipe, const wb_json *json) {
    const wb_ship_recipe *layer = recipe->game;
    const char *name = wb_json_text_or(json, "formation", NULL);
    return name ? wb_read_name(json, name, layer->formation_names, "formation") : WB_NOT_GIVEN;
}

const wb_dialect wb_ship_dialect = {
    .game = WB_SHIP_GAME,
    .fields.groups[WB_PART_LAYER] = wb_ship_layer_fields,
    .fields.groups[WB_PART_REGION] = wb_ship_region_fields,
    .fields.groups[WB_PART_RULE] = wb_ship_rule_fields,
    .fields.groups[WB_PART_PLACED_SPAWN] = wb_ship_placed_spawn_fields,
    .fields.groups[WB_PART_SETTINGS] = wb_ship_setting_fields,
    .read_layer = read_layer,
    .read_rule = read_rule,
    .read_placed_spawn = read_placed_spawn,
    .read_pattern = read_pattern,
};
