/* Switching the recipe that a designer's own extends. Their recipe is built up again on the new one, a part
 * at a time, and a part that does not fit is set aside under "unplaced". Each switch tries those parts again.
 */
#include "generator/edit/actions.h"
#include "generator/edit/set_aside.h"
#include "generator/game_list.h"
#include "generator/recipe/merge.h"

typedef struct {
    wb_editor *editor;
    json_t *kept;      /* the new recipe so far */
    json_t *set_aside; /* records for "unplaced" */
    wb_texts notes;
    size_t foreign_edits; /* spawns and deletions of another game, which are told of together */
    bool makes_levels;    /* a part fits only if levels can be made with it, and not just if it can be read */
    wb_error reason;      /* why the last did not fit */
} recipe_switcher;

/* The caller releases it. */
static json_t *flatten_on_base(const wb_editor *editor, json_t *own) {
    json_t *base = wb_must(json_copy(editor->new_base));
    json_t *flat = wb_extend_recipe(base, own);
    json_object_del(flat, "extends");
    json_decref(base);
    return flat;
}

static bool can_make_levels(const wb_editor *editor, json_t *flat, wb_error *error) {
    for (int difficulty = 0; difficulty < WB_DIFFICULTIES; difficulty++) {
        wb_level *level = editor->make_level(editor->context, flat, difficulty, error);
        if (!level)
            return false;
        wb_level_free(level);
    }
    return true;
}

static bool fits(recipe_switcher *self) {
    json_t *flat = flatten_on_base(self->editor, self->kept);
    const wb_game *game = wb_game_of_recipe(flat, &self->reason);
    bool is_fit = game && wb_recipe_check(flat, game->dialect, &self->reason);
    if (is_fit && self->makes_levels)
        is_fit = can_make_levels(self->editor, flat, &self->reason);
    json_decref(flat);
    return is_fit;
}

/* A change to a rule that the new recipe turns off would turn it on again, or do nothing. */
static bool changes_unused_rule(recipe_switcher *self, const json_t *rule) {
    size_t index;
    json_t *inherited;
    json_array_foreach (json_object_get(self->editor->new_base, "rules"), index, inherited) {
        bool is_namesake = json_equal(json_object_get(inherited, "name"), json_object_get(rule, "name"));
        if (is_namesake && json_is_false(json_object_get(inherited, "enabled"))) {
            wb_error_set(&self->reason, WB_ERROR_INPUT, "the new recipe does not use that rule");
            return true;
        }
    }
    return false;
}

/* It would take out whatever the new game has on that sound. A note's has a lane, and any other only an x. */
static bool deletes_in_another_game(recipe_switcher *self, const json_t *deletion) {
    const wb_game *game = wb_game_of_recipe(self->editor->new_base, &self->reason);
    const char *own_game = json_object_get(deletion, "lane") ? WB_KEYS_GAME : WB_SHIP_GAME;
    if (!game || !json_object_get(deletion, "x") || !strcmp(game->dialect->game, own_game))
        return false;
    wb_error_set(&self->reason, WB_ERROR_INPUT, "it is for another game");
    return true;
}

static bool changes_game(const recipe_switcher *self) {
    wb_error ignored;
    return wb_game_of_recipe(self->editor->new_base, &ignored) != self->editor->game;
}

static void set_aside(recipe_switcher *self, wb_part_place place, bool is_in_list, json_t *item) {
    json_array_append_new(self->set_aside, wb_set_aside_record(place, is_in_list, item));
    bool is_spawn_edit = !strcmp(place.key, "spawns") || !strcmp(place.key, "deleted");
    if (is_spawn_edit && changes_game(self)) {
        self->foreign_edits++;
        return;
    }
    const char *name = place.name ? place.name : json_string_value(json_object_get(item, "name"));
    if (!name)
        name = json_string_value(json_object_get(item, "id"));
    WB_PUSH(&self->notes, wb_format("Set aside until you switch back: %s%s%s (%s).", place.key,
                                    name ? "." : "", name ? name : "", self->reason.message));
}

/* All at once if they fit, and otherwise each half in turn. */
static void keep_items(recipe_switcher *self, wb_part_place place, const json_t *items, size_t first,
                       size_t end) {
    json_t *list = wb_list_member(wb_layer_of(self->kept, place.difficulty), place.key);
    size_t count = json_array_size(list);
    bool is_fit = true;
    for (size_t i = first; i < end; i++) {
        json_array_append(list, json_array_get(items, i));
        is_fit &= strcmp(place.key, "rules") != 0 || !changes_unused_rule(self, json_array_get(items, i));
        is_fit &=
            strcmp(place.key, "deleted") != 0 || !deletes_in_another_game(self, json_array_get(items, i));
    }
    if (first == end || (is_fit && fits(self)))
        return;
    while (json_array_size(list) > count)
        json_array_remove(list, json_array_size(list) - 1);
    if (end - first == 1) {
        set_aside(self, place, true, json_array_get(items, first));
        return;
    }
    keep_items(self, place, items, first, (first + end) / 2);
    keep_items(self, place, items, (first + end) / 2, end);
}

static void keep_member(recipe_switcher *self, wb_part_place place, json_t *value) {
    json_t *owner = wb_layer_of(self->kept, place.difficulty);
    if (place.name)
        owner = wb_object_member(owner, place.key);
    const char *key = place.name ? place.name : place.key;
    json_object_set(owner, key, value);
    if (fits(self))
        return;
    json_object_del(owner, key);
    set_aside(self, place, false, value);
}

static void keep_layer(recipe_switcher *self, const char *difficulty, json_t *layer) {
    const char *key;
    json_t *value;
    /* Other parts use the names in the tables, so those go first. */
    for (size_t i = 0; wb_part_tables[i]; i++) {
        json_object_foreach (json_object_get(layer, wb_part_tables[i]), key, value)
            keep_member(self, (wb_part_place){difficulty, wb_part_tables[i], key}, value);
        wb_drop_if_empty(wb_layer_of(self->kept, difficulty), wb_part_tables[i]);
    }
    json_object_foreach (layer, key, value) {
        if (wb_word_index(key, wb_part_lists) >= 0 && json_is_array(value)) {
            keep_items(self, (wb_part_place){difficulty, key, NULL}, value, 0, json_array_size(value));
            wb_drop_if_empty(wb_layer_of(self->kept, difficulty), key);
        } else if (wb_word_index(key, wb_part_tables) < 0 && strcmp(key, "difficulties") != 0) {
            keep_member(self, (wb_part_place){difficulty, key, NULL}, value);
        }
    }
    json_object_foreach (json_object_get(layer, "difficulties"), key, value) {
        keep_layer(self, key, value);
        wb_drop_if_empty(json_object_get(self->kept, "difficulties"), key);
    }
    wb_drop_if_empty(self->kept, "difficulties");
}

/* The designer's parts, with those that were set aside before. `others` gets the rest of "unplaced". */
static json_t *gather_parts(const wb_editor *editor, json_t *others) {
    json_t *parts = wb_must(json_deep_copy(editor->own));
    size_t index;
    json_t *record;
    json_array_foreach (json_object_get(editor->own, "unplaced"), index, record)
        if (!wb_put_back(parts, record))
            json_array_append(others, record);
    json_object_del(parts, "unplaced");
    json_object_del(parts, "extends");
    json_object_del(parts, "generator");
    return parts;
}

static void start_afresh(recipe_switcher *self, const char *name) {
    json_object_clear(self->kept);
    json_array_clear(self->set_aside);
    wb_texts_free(&self->notes);
    self->foreign_edits = 0;
    json_object_set_new(self->kept, "extends", json_string(name));
}

/* The generator leaves such edits unused by itself, and a script may not be the recipe's. */
static void note_what_lies_unused(wb_editor *editor) {
    json_t *flat = flatten_on_base(editor, editor->own);
    wb_error error;
    const wb_game *game = wb_game_of_recipe(flat, &error);
    for (int difficulty = 0; game && difficulty < WB_DIFFICULTIES; difficulty++) {
        wb_recipe recipe;
        if (!wb_recipe_read(flat, game->dialect, difficulty, &recipe, &error))
            continue;
        WB_EACH (warning, &recipe.warnings) {
            bool is_new = true;
            WB_EACH (note, &editor->notes)
                is_new &= strcmp(*note, *warning) != 0;
            if (is_new)
                WB_PUSH(&editor->notes, wb_copy_text(*warning));
        }
        wb_recipe_free(&recipe);
    }
    if (editor->has_loose_script) {
        json_object_set(flat, "script", json_object_get(editor->flat, "script"));
        editor->breaks_script = !can_make_levels(editor, flat, &error);
        if (editor->breaks_script)
            WB_PUSH(&editor->notes,
                    wb_format("The script does not run with this recipe (%s).", error.message));
    }
    json_decref(flat);
}

void wb_switch_recipe(wb_editor *editor, const wb_json *edit) {
    const char *name = wb_json_text(edit, "recipe");
    if (edit->reader->failed)
        return;
    json_t *unplaced = wb_must(json_array());
    json_t *parts = gather_parts(editor, unplaced);
    recipe_switcher self = {
        .editor = editor, .kept = wb_must(json_object()), .set_aside = wb_must(json_array())};
    start_afresh(&self, name);
    keep_layer(&self, NULL, parts);

    /* Making levels is far slower than reading, so it is the test only if it has to be. If the new recipe
     * makes none even alone, no part of the designer's is to blame. */
    self.makes_levels = true;
    if (!fits(&self)) {
        start_afresh(&self, name);
        self.makes_levels = fits(&self);
        keep_layer(&self, NULL, parts);
    }
    json_object_clear(editor->own);
    json_object_update(editor->own, self.kept);
    json_array_extend(unplaced, self.set_aside);
    json_object_set_new(editor->own, "unplaced", unplaced);
    wb_drop_if_empty(editor->own, "unplaced");
    WB_EACH (note, &self.notes)
        WB_PUSH(&editor->notes, *note);
    if (self.foreign_edits)
        WB_PUSH(&editor->notes,
                wb_format("Set aside until you switch back: %zu placed or deleted spawn%s of another game.",
                          self.foreign_edits, self.foreign_edits == 1 ? "" : "s"));
    note_what_lies_unused(editor);
    WB_CLEAR(&self.notes);
    json_decref(self.set_aside);
    json_decref(self.kept);
    json_decref(parts);
}
