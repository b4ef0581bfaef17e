#include "host/pipeline/edits.h"

#include <unistd.h>

#include "analyzer/corrections.h"
#include "generator/flatten.h"
#include "generator/game_list.h"

void wb_set_tempo(json_t *own, const char *key, json_t *value) {
    if (!json_is_object(json_object_get(own, "tempo")))
        json_object_set_new(own, "tempo", json_object());
    json_object_set_new(json_object_get(own, "tempo"), key, value);
}

void wb_set_whole_grid(json_t *own, const wb_corrections *corrections) {
    if (corrections->bpm > 0)
        wb_set_tempo(own, "bpm", json_real(corrections->bpm));
    if (corrections->has_offset)
        wb_set_tempo(own, "offset", json_real(corrections->offset));
    if (corrections->meter)
        wb_set_tempo(own, "meter", json_integer(corrections->meter));
    if (corrections->loop)
        wb_set_tempo(own, "loop", json_true());
}

/* An edit rests on the level of this grid, so the recipe must give that grid from the track too. */
static void keep_saved_corrections(json_t *own, const wb_design *design, const wb_corrections *all) {
    const wb_corrections *in_recipe = &design->inputs.corrections;
    if (!wb_same_whole_grid(all, in_recipe))
        wb_set_whole_grid(own, all);
    if (all->change_count > in_recipe->change_count)
        wb_set_tempo(own, "changes", wb_grid_changes_to_json(all));
}

static json_t *read_or_extend(const char *name, wb_error *error) {
    const char *built_in = access(name, F_OK) == 0 ? wb_built_in_version(name) : wb_built_in_meant(name);
    if (!built_in)
        return wb_read_json_file(name, error);
    return wb_json_pack("{ss si ss}", "format", WB_RECIPE_FORMAT, "version", WB_RECIPE_VERSION, "extends",
                        built_in);
}

/* A recipe's list replaces that of the one it extends, so it must hold those changes as well as the flags'.
 */
static bool set_changes(json_t *own, const wb_request *request, wb_error *error) {
    wb_design design;
    bool loaded = wb_load_design(request, &design, error);
    if (loaded)
        wb_set_tempo(own, "changes", wb_grid_changes_to_json(&design.inputs.corrections));
    wb_design_free(&design);
    return loaded;
}

json_t *wb_own_recipe(const wb_request *request, wb_error *error) {
    json_t *own = read_or_extend(request->recipe ? request->recipe : WB_DEFAULT_RECIPE, error);
    if (!own)
        return NULL;
    if (request->seed != WB_NOT_GIVEN)
        json_object_set_new(own, "seed", json_integer(request->seed));
    wb_set_whole_grid(own, &request->corrections);
    if (request->corrections.change_count && !set_changes(own, request, error)) {
        json_decref(own);
        return NULL;
    }
    return own;
}

typedef struct {
    const wb_music *music;
    const wb_design *design;
} level_maker;

static wb_level *make_level(const void *context, json_t *flat, int difficulty, wb_error *error) {
    const level_maker *maker = context;
    wb_design design = *maker->design;
    design.recipe = flat;
    if (!json_object_get(flat, "script"))
        design.script = (wb_buffer){0};
    return wb_make_level(maker->music, &design, difficulty, error);
}

json_t *wb_with_design_script(const wb_design *design) {
    json_t *flat = wb_must(json_copy(design->recipe));
    if (design->inputs.script && !json_object_get(flat, "script"))
        json_object_set_new(flat, "script", wb_json_clean_string(design->inputs.script));
    return flat;
}

json_t *wb_edit_recipe(json_t *own, const wb_loaded_track *track, const wb_design *design,
                       const wb_edit_request *request, wb_error *error) {
    const wb_game *game = wb_game_of_recipe(design->recipe, error);
    wb_music music;
    if (!game || !wb_prepare_music(track, design, &music, error))
        return NULL;
    wb_arena arena = {0};
    level_maker maker = {&music, design};
    wb_editor editor = {
        .game = game,
        .own = own,
        .flat = wb_with_design_script(design),
        .new_base = request->new_base,
        .difficulty = design->inputs.difficulty,
        .grid = wb_grid_of(&music.analysis, &arena),
        .duration = music.analysis.track.duration,
        .loops = music.analysis.corrections.loop,
        .has_loose_script = design->inputs.script && !json_object_get(own, "script"),
        .make_level = make_level,
        .context = &maker,
    };
    json_t *answer = NULL;
    if (wb_apply_edit(&editor, request->edit, error) &&
        (!request->checks_level || wb_check_placed_spawns(&editor, error))) {
        wb_pin_generator(own, request->new_base ? request->new_base : design->recipe);
        keep_saved_corrections(own, design, &music.analysis.corrections);
        answer = wb_json_pack("{so so so*}", "notes", wb_json_texts(&editor.notes), "placed",
                              wb_json_texts(&editor.placed_ids), "breaks_script",
                              editor.breaks_script ? json_true() : NULL);
    }
    json_decref(editor.flat);
    wb_texts_free(&editor.notes);
    wb_texts_free(&editor.placed_ids);
    wb_arena_free(&arena);
    wb_music_free(&music);
    return answer;
}
