#include "generator/recipe/recipe.h"

#include <string.h>

#include "generator/recipe/merge.h"
#include "generator/recipe/paths.h"
#include "generator/recipe/regions.h"

#define LAYER_KEYS "ship", "depth", "clear", "prototypes", "paths", "formations", "remove", WB_CONTENT_KEYS

enum { MOST_NAMED = 1024, MOST_BAR_KEYS = 4096 };

/* The keys of an object, after `first` if that is given. */
static const char *const *list_names(const wb_json *json, const char *first, wb_arena *arena, size_t *count) {
    size_t size = wb_json_is_object(json) ? json_object_size(json->value) : 0;
    const char **names = WB_TAKE(arena, const char *, size + 2), *key;
    json_t *value;
    *count = 0;
    if (first)
        names[(*count)++] = first;
    if (size > MOST_NAMED)
        wb_json_fail(json, "has more than the limit of %d entries", MOST_NAMED);
    else if (first && json_object_get(json->value, first))
        wb_json_fail(json, "\"%s\" is built in; choose another name", first);
    else
        json_object_foreach (json->value, key, value)
            if (!json_is_null(value))
                names[(*count)++] = wb_checked_name(json, key);
    return names;
}

static void read_vocabulary(const wb_json *root, wb_recipe *recipe) {
    wb_arena *arena = &recipe->arena;
    wb_json table = wb_json_member(root, "prototypes"), item;
    recipe->prototype_names = list_names(&table, NULL, arena, &recipe->prototype_count);
    wb_prototype *prototypes = WB_TAKE(arena, wb_prototype, recipe->prototype_count);
    recipe->prototypes = prototypes;
    for (size_t i = 0; i < recipe->prototype_count; i++) {
        item = wb_json_member(&table, prototypes[i].name = recipe->prototype_names[i]);
        WB_CHECK_KEYS(&item, "role", "radius", "score", "health", "properties");
        wb_read_prototype(&item, &prototypes[i]);
        wb_read_properties(&item, arena);
    }
    table = wb_json_member(root, "paths");
    recipe->path_names = list_names(&table, "straight", arena, &recipe->path_count);
    for (size_t i = 1; i < recipe->path_count; i++) {
        item = wb_json_member(&table, recipe->path_names[i]);
        json_decref(wb_lay_out_path(&item, recipe->depth, 0.5).json);
    }
    table = wb_json_member(root, "formations");
    recipe->formation_names = list_names(&table, NULL, arena, &recipe->formation_count);
    wb_formation *formations = WB_TAKE(arena, wb_formation, recipe->formation_count);
    recipe->formations = formations;
    for (size_t i = 0; i < recipe->formation_count; i++) {
        item = wb_json_member(&table, formations[i].name = recipe->formation_names[i]);
        wb_read_formation(&item, recipe, &formations[i]);
    }
}

static void read_bar_keys(const wb_json *root, wb_recipe *recipe) {
    wb_json list = wb_json_member(root, "bar_keys");
    struct wb_bar_key *keys = WB_TAKE(&recipe->arena, struct wb_bar_key,
                                      recipe->bar_key_count = wb_json_length(&list, MOST_BAR_KEYS));
    for (size_t i = 0; i < recipe->bar_key_count; i++) {
        wb_json item = wb_json_item(&list, i), bar = wb_json_item(&item, 0), key = wb_json_item(&item, 1);
        keys[i].bar = (int)wb_json_whole(&bar, NULL, i ? keys[i - 1].bar : 0, 1e6);
        keys[i].key = (int)wb_json_whole(&key, NULL, -1e8, 1e8);
    }
    recipe->bar_keys = keys;
}

static void read_inputs(const wb_json *root, wb_recipe_inputs *inputs) {
    wb_json tempo = wb_json_member(root, "tempo"), offset = wb_json_member(&tempo, "offset");
    WB_CHECK_KEYS(&tempo, "bpm", "offset", "meter");
    inputs->corrections.bpm = wb_json_number_or(&tempo, "bpm", WB_LOWEST_BPM, WB_HIGHEST_BPM, 0);
    inputs->corrections.meter =
        (int)wb_json_whole_or(&tempo, "meter", WB_SHORTEST_METER, WB_LONGEST_METER, 0);
    inputs->corrections.offset = wb_json_number_or(&offset, NULL, 0, WB_LATEST, 0);
    inputs->corrections.has_offset = offset.value != NULL;
    inputs->peaks_per_second =
        wb_json_number_or(root, "peaks_per_second", WB_FEWEST_PEAKS_PER_SECOND, WB_MOST_PEAKS_PER_SECOND, 0);
    inputs->eq = wb_json_text_or(root, "eq", NULL);
    inputs->midi = wb_json_text_or(root, "midi", NULL);
    inputs->script = wb_json_text_or(root, "script", NULL);
    inputs->difficulty = wb_json_choice_or(root, "difficulty", wb_difficulty_names, 1);
    inputs->seed = wb_json_whole_or(root, "seed", 0, WB_LARGEST_SEED, 1);
}

bool wb_recipe_read_inputs(json_t *flat, wb_recipe_inputs *inputs, wb_error *error) {
    wb_json_reader reader = {.error = error};
    wb_json root = wb_json_root(flat, &reader);
    read_inputs(&root, inputs);
    return !reader.failed;
}

static void check_outline(const wb_json *root) {
    WB_CHECK_KEYS(root, "format", "version", "$schema", "extends", "seed", "difficulty", "difficulties",
                  "tempo", "peaks_per_second", "eq", "midi", "script", "bar_keys", "unplaced", LAYER_KEYS);
    wb_json tiers = wb_json_member(root, "difficulties");
    wb_check_keys(&tiers, wb_difficulty_names);
    for (int i = 0; i < WB_DIFFICULTIES; i++) {
        wb_json tier = wb_json_member(&tiers, wb_difficulty_names[i]);
        WB_CHECK_KEYS(&tier, LAYER_KEYS);
    }
}

bool wb_recipe_read(json_t *flat, int difficulty, wb_recipe *recipe, wb_error *error) {
    wb_json_reader reader = {.error = error};
    wb_json root = wb_json_root(flat, &reader);
    check_outline(&root);
    if (reader.failed)
        return false;
    *recipe = (wb_recipe){.ship = {0.03, 2.2, 36},
                          .root = {.name = "hand", .repeat = 1, .formation = -1, .seed = -1}};
    json_t *tier = json_object_get(json_object_get(flat, "difficulties"), wb_difficulty_names[difficulty]);
    root.value = recipe->json = wb_merge_layers(flat, tier);
    read_inputs(&root, &recipe->inputs);
    recipe->inputs.difficulty = difficulty;
    wb_json ship = wb_json_member(&root, "ship");
    WB_CHECK_KEYS(&ship, "radius", "max_speed", "acceleration");
    wb_read_ship(&ship, &recipe->ship);
    recipe->depth = wb_json_number_or(&root, "depth", 0.5, 100, 3);
    recipe->clear_seconds = wb_json_number_or(&root, "clear", 0, 3600, 1.5);
    recipe->removals = wb_read_texts(&root, "remove", &recipe->arena);
    read_vocabulary(&root, recipe);
    read_bar_keys(&root, recipe);
    wb_read_contents(recipe, &root, 0, &recipe->root);
    if (reader.failed)
        wb_recipe_free(recipe);
    return !reader.failed;
}

void wb_recipe_free(wb_recipe *recipe) {
    wb_arena_free(&recipe->arena);
    json_decref(recipe->json);
    *recipe = (wb_recipe){0};
}
