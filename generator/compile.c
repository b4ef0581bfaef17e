#include "generator/compile.h"

#include <assert.h>

#include "generator/game_list.h"
#include "generator/recipe/merge.h"

/* Files count by their content and not by their names. The level states its own seed, difficulty and look,
 * and the rest decide nothing. */
static const char *const unhashed_keys[] = {"midi",    "script",  "seed", "difficulty", "format",
                                            "version", "$schema", "note", "look"};

static void append_keys(wb_buffer *text, const json_t *flat, const wb_recipe *recipe) {
    json_t *content = wb_must(json_copy((json_t *)flat));
    for (size_t i = 0; i < WB_COUNT(unhashed_keys); i++)
        json_object_del(content, unhashed_keys[i]);
    /* A recipe is the same whether it says these or leaves them to be understood. */
    if (recipe->generator == WB_GENERATOR_1)
        json_object_del(content, "generator");
    if (!strcmp(recipe->dialect->game, WB_SHIP_GAME))
        json_object_del(content, "game");
    wb_json_write_line(content, text);
    json_decref(content);
}

/* A checkout may add a byte order mark or carriage returns, which change nothing. */
static void append_script(wb_buffer *text, wb_bytes script) {
    for (size_t i = wb_byte_order_mark_length(script.items, script.count); i < script.count; i++)
        if (script.items[i] != '\r')
            wb_append(text, &script.items[i], 1);
}

/* Its own digest follows a NUL, so that it cannot pass for the end of a script. */
static void append_midi(wb_buffer *text, wb_bytes midi) {
    char digest[WB_HASH_SIZE];
    wb_hash_bytes(midi.items, midi.count, digest);
    wb_append(text, "", 1);
    wb_append_text(text, digest);
}

static void hash_files(const wb_recipe_files *files, wb_recipe *recipe) {
    wb_buffer text = {0};
    append_keys(&text, files->flat, recipe);
    if (files->script.items)
        append_script(&text, files->script);
    if (files->midi.items)
        append_midi(&text, files->midi);
    wb_hash_bytes(text.items, text.count, recipe->hash);
    WB_CLEAR(&text);
}

/* Moves the script's warnings to `warnings`. The caller releases the result. Returns NULL on failure. */
static json_t *with_script_layer(const wb_recipe_files *files, json_t *warnings, wb_error *error) {
    if (!files->script.items)
        return json_incref(files->flat);
    assert(files->run_script);
    json_t *layer = files->run_script(files, error);
    if (!layer)
        return NULL;
    json_object_update(warnings, json_object_get(layer, "warnings"));
    json_object_del(layer, "warnings");
    json_t *merged = wb_merge_layers(files->flat, layer);
    json_decref(layer);
    return merged;
}

const wb_game *wb_compile_recipe(const wb_recipe_files *files, wb_recipe *recipe, wb_error *error) {
    const wb_game *game = wb_game_of_recipe(files->flat, error);
    if (!game)
        return NULL;
    json_t *warnings = wb_must(json_object());
    json_t *whole = with_script_layer(files, warnings, error);
    bool is_read = whole && wb_recipe_read(whole, game->dialect, files->difficulty, recipe, error);
    const char *place;
    json_t *message;
    json_object_foreach (warnings, place, message)
        if (is_read)
            WB_PUSH(&recipe->warnings, wb_format("%s: %s", place, json_string_value(message)));
    json_decref(warnings);
    json_decref(whole);
    if (!is_read)
        return NULL;
    hash_files(files, recipe);
    return game;
}
