#include "generator/recipe/recipe.h"

#include <assert.h>

#include "generator/recipe/merge.h"
#include "generator/recipe/regions.h"
#include "generator/recipe/rules.h"

/* It starts the ids of the spawns that are placed outside every region. */
#define ROOT_NAME "hand"

static void read_bar_keys(const wb_json *root, wb_recipe *recipe) {
    wb_json list = wb_json_member(root, "bar_keys");
    size_t count = json_array_size(list.value);
    wb_bar_key *keys = WB_TAKE(&recipe->arena, wb_bar_key, count);
    for (size_t i = 0; i < count; i++) {
        wb_json item = wb_json_item(&list, i);
        keys[i].bar = (int)json_number_value(json_array_get(item.value, 0));
        keys[i].key = (int)json_number_value(json_array_get(item.value, 1));
        if (i && keys[i].bar < keys[i - 1].bar)
            wb_json_fail(&item, "is for an earlier bar than the one before it");
    }
    recipe->bar_keys = keys;
    recipe->bar_key_count = count;
}

static wb_spawn_mark read_mark(const wb_json *json) {
    return (wb_spawn_mark){
        .at = wb_read_when(json, "at"),
        .x = wb_number_field(json, wb_deletion_fields, "x"),
        .role = (wb_role)wb_word_field(json, wb_deletion_fields, "role"),
    };
}

static wb_deletion read_deletion(const wb_json *json, wb_arena *arena) {
    wb_json list = wb_json_member(json, "except");
    size_t count = json_array_size(list.value);
    wb_spawn_mark *neighbours = WB_TAKE(arena, wb_spawn_mark, count);
    for (size_t i = 0; i < count; i++) {
        wb_json item = wb_json_item(&list, i);
        neighbours[i] = read_mark(&item);
    }
    return (wb_deletion){
        .deleted = read_mark(json),
        .neighbours = neighbours,
        .neighbour_count = count,
        .crosses = wb_flag_field(json, wb_deletion_fields, "crosses"),
        .placed = wb_flag_field(json, wb_deletion_fields, "placed"),
    };
}

static void read_deletions(const wb_json *root, wb_recipe *recipe) {
    wb_json list = wb_json_member(root, "deleted");
    recipe->deletion_count = json_array_size(list.value);
    wb_deletion *deletions = WB_TAKE(&recipe->arena, wb_deletion, recipe->deletion_count);
    for (size_t i = 0; i < recipe->deletion_count; i++) {
        wb_json item = wb_json_item(&list, i);
        deletions[i] = read_deletion(&item, &recipe->arena);
    }
    recipe->deletions = deletions;
}

bool wb_is_look_file(const char *look) {
    return look && (wb_has_suffix(look, ".json") || wb_has_suffix(look, ".glsl"));
}

static const char *read_built_in_look(const wb_json *root) {
    wb_json json = wb_json_member(root, "look");
    const char *look = json_string_value(json.value);
    if (!look || wb_is_look_file(look))
        return NULL;
    if (wb_name_index(look, wb_built_in_look_names) < 0)
        wb_json_fail(&json, "must be the name of a built-in look, or of a file that ends in .json or .glsl%s",
                     wb_hint_for(look, wb_built_in_look_names).text);
    return look;
}

bool wb_recipe_read_inputs(json_t *flat, wb_recipe_inputs *inputs, wb_error *error) {
    wb_json_reader reader = {.error = error};
    wb_json root = wb_json_root(flat, &reader);
    wb_check_group(&root, wb_input_fields, &(wb_game_fields){0});
    if (reader.failed)
        return false;
    wb_json tempo = wb_json_member(&root, "tempo");
    wb_corrections_from_json(&tempo, &inputs->corrections);
    inputs->peaks_per_second = wb_number_field(&root, wb_input_fields, "peaks_per_second");
    inputs->eq = wb_json_text_or(&root, "eq", NULL);
    inputs->midi = wb_json_text_or(&root, "midi", NULL);
    inputs->script = wb_json_text_or(&root, "script", NULL);
    inputs->look = wb_json_text_or(&root, "look", NULL);
    inputs->difficulty = wb_word_field(&root, wb_input_fields, "difficulty");
    inputs->seed = (long long)wb_number_field(&root, wb_input_fields, "seed");
    return !reader.failed;
}

static void read_checked(const wb_json *root, wb_recipe *recipe) {
    recipe->generator = (int)wb_number_field(root, wb_header_fields, "generator");
    recipe->built_in_look = read_built_in_look(root);
    recipe->clear_seconds = wb_number_field(root, wb_layer_fields, "clear");
    recipe->removals = wb_read_texts(root, "remove", &recipe->arena);
    wb_read_setting_defaults(recipe);
    if (recipe->dialect->read_layer)
        recipe->game = recipe->dialect->read_layer(recipe, root);
    read_bar_keys(root, recipe);
    read_deletions(root, recipe);
    wb_json carried = wb_json_member(root, "carried");
    recipe->carried = wb_read_carried(&carried, &recipe->arena);
    recipe->root = (wb_region){.name = ROOT_NAME, .repeat = 1, .pattern = WB_NOT_GIVEN, .seed = WB_NOT_GIVEN};
    wb_read_contents(recipe, root, 0, &recipe->root);
}

/* Merging shares what a difficulty leaves alone, so the thousands of spawns of a locked passage need checking
 * only once. The caller releases the result. */
static json_t *members_not_shared(json_t *merged, const json_t *checked) {
    json_t *members = wb_must(json_object());
    const char *key;
    json_t *value;
    json_object_foreach (merged, key, value)
        if (value != json_object_get(checked, key))
            json_object_set(members, key, value);
    return members;
}

/* `checked` is the JSON of the same recipe at a difficulty that has passed, or NULL. */
static bool read_at(json_t *flat, const wb_dialect *dialect, int difficulty, const json_t *checked,
                    wb_recipe *recipe, wb_error *error) {
    assert(difficulty >= 0 && difficulty < WB_DIFFICULTIES);
    wb_json_reader reader = {.error = error};
    wb_json root = wb_json_root(flat, &reader);
    /* A layer's keys are checked first, so that a wrong one is reported where it was written. */
    wb_json layers = wb_json_member(&root, "difficulties");
    wb_check_value(&layers, &wb_difficulties_type, &dialect->fields);
    if (reader.failed)
        return false;

    json_t *merged = wb_merge_layers(flat, json_object_get(layers.value, wb_difficulty_names[difficulty]));
    *recipe = (wb_recipe){.texts = merged, .dialect = dialect, .difficulty = difficulty};
    wb_json unchecked = wb_json_root(members_not_shared(merged, checked), &reader);
    wb_check_value(&unchecked, &wb_recipe_type, &dialect->fields);
    json_decref(unchecked.value);
    root.value = merged;
    if (!reader.failed)
        read_checked(&root, recipe);
    if (reader.failed)
        wb_recipe_free(recipe);
    return !reader.failed;
}

bool wb_recipe_read(json_t *flat, const wb_dialect *dialect, int difficulty, wb_recipe *recipe,
                    wb_error *error) {
    return read_at(flat, dialect, difficulty, NULL, recipe, error);
}

bool wb_recipe_check(json_t *flat, const wb_dialect *dialect, wb_error *error) {
    wb_recipe passed = {0};
    int failures = 0;
    int first_failure = 0;
    for (int difficulty = 0; difficulty < WB_DIFFICULTIES; difficulty++) {
        wb_recipe recipe;
        wb_error later_error;
        if (read_at(flat, dialect, difficulty, passed.texts, &recipe, failures ? &later_error : error)) {
            wb_recipe_free(&passed);
            passed = recipe;
            continue;
        }
        if (!failures)
            first_failure = difficulty;
        failures++;
    }
    wb_recipe_free(&passed);
    if (failures > 0 && failures < WB_DIFFICULTIES)
        return wb_fail_within(error, "at %s", wb_difficulty_names[first_failure]);
    return failures == 0;
}

void wb_recipe_free(wb_recipe *recipe) {
    wb_arena_free(&recipe->arena);
    wb_texts_free(&recipe->warnings);
    json_decref(recipe->texts);
    *recipe = (wb_recipe){0};
}

bool wb_recipe_check_item(wb_recipe *recipe, wb_item_kind kind, json_t *item, wb_error *error) {
    static const wb_value_type *const types[] = {[WB_ITEM_SPAWN] = &wb_placed_spawn_type,
                                                 [WB_ITEM_CUE] = &wb_cue_type,
                                                 [WB_ITEM_REGION] = &wb_region_type};
    wb_json_reader reader = {.error = error};
    wb_json json = wb_json_root(item, &reader);
    wb_check_value(&json, types[kind], &recipe->dialect->fields);
    if (reader.failed)
        return false;
    if (kind == WB_ITEM_SPAWN)
        wb_read_placed_spawn(recipe, &json);
    else if (kind == WB_ITEM_REGION)
        wb_read_region(recipe, &json, 1);
    return !reader.failed;
}
