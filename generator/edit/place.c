/* Changing, copying and adding spawns. An enemy takes its shots along. */
#include "generator/edit/spawn_layer.h"
#include "generator/placed.h"

/* A spawn that is being changed or added. */
typedef struct {
    wb_edit_target source; /* empty for one that is added from nothing */
    json_t *changes;       /* or NULL for a shot that follows its enemy */
    json_t *entry;         /* as it will be in the layer */
    char *old_id;
} spawn_change;

typedef WB_LIST(spawn_change) change_list;

/* Its time is in seconds. A spawn that flies as its neighbours do goes on doing so. */
static json_t *entry_of(const wb_spawn_editor *self, wb_edit_target source) {
    if (source.placed) {
        json_t *entry = wb_must(json_deep_copy(source.placed));
        json_object_set_new(entry, "at", json_real(wb_item_seconds(self, entry)));
        return entry;
    }
    json_t *entry = wb_json_pack("{ss}", "id", "");
    if (source.spawn) {
        json_object_set_new(entry, "at", json_real(source.spawn->time));
        json_t *members = wb_spawn_as_placed(self->editor->game, self->level, source.spawn);
        json_object_update(entry, members);
        json_decref(members);
        json_object_del(entry, "cause");
        if (!json_object_get(entry, "from"))
            json_object_del(entry, "warning");
    }
    return entry;
}

static bool is_listed(const change_list *list, wb_edit_target source) {
    WB_EACH (other, list)
        if (source.placed ? other->source.placed == source.placed : other->source.spawn == source.spawn)
            return true;
    return false;
}

static void list_change(const wb_spawn_editor *self, wb_edit_target source, json_t *changes,
                        change_list *list) {
    json_t *entry = entry_of(self, source);
    WB_PUSH(list, (spawn_change){source, changes, entry, wb_copy_text(wb_text_member(entry, "id"))});
}

/* A shot that was given itself does not follow its enemy. */
static void list_shot(const wb_spawn_editor *self, wb_edit_target shot, change_list *list) {
    if (!is_listed(list, shot))
        list_change(self, shot, NULL, list);
}

static void apply_changes(const wb_spawn_editor *self, const wb_json *given, json_t *entry) {
    const char *key;
    json_t *value;
    json_object_foreach (given->value, key, value) {
        if (json_is_null(value))
            json_object_del(entry, key);
        else if (strcmp(key, "id") != 0 && strcmp(key, "like") != 0)
            json_object_set(entry, key, value);
    }
    if (wb_json_member(given, "at").value)
        json_object_set_new(entry, "at", json_real(wb_edit_seconds(self->editor, given, "at", 0)));
    double earliest = self->editor->loops ? 0 : WB_EARLIEST_SECONDS;
    double time = wb_item_seconds(self, entry);
    if (json_object_get(entry, "at") && (time < earliest || time > self->editor->duration))
        wb_refuse_edit(self,
                       "a spawn falls at %.2f s, but needs a time from %g s to the track's end at %.2f s",
                       time, earliest, self->editor->duration);
}

static void shift_number(json_t *number, double by) {
    json_real_set(number, wb_round_spawn(json_number_value(number) + by));
}

/* Lists the shots of one of the list's enemies, moved as it was. */
static void list_shots(wb_spawn_editor *self, size_t enemy, change_list *list) {
    spawn_change own = list->items[enemy];
    size_t first = list->count;
    size_t index;
    json_t *placed;
    json_array_foreach (json_object_get(self->layer, "spawns"), index, placed)
        if (*own.old_id && !strcmp(wb_text_member(placed, "parent"), own.old_id))
            list_shot(self, (wb_edit_target){.placed = placed}, list);
    for (size_t i = 0; !own.source.placed && own.source.spawn && i < self->level->spawn_count; i++) {
        const wb_spawn *shot = &self->level->spawns[i];
        if (shot->parent == own.source.spawn && !wb_find_deletion(self, shot))
            list_shot(self, (wb_edit_target){.spawn = shot}, list);
    }

    json_t *before = entry_of(self, own.source);
    double later = wb_item_seconds(self, own.entry) - wb_item_seconds(self, before);
    double across =
        json_number_value(json_object_get(own.entry, "x")) - json_number_value(json_object_get(before, "x"));
    json_decref(before);
    for (size_t i = first; i < list->count; i++) {
        json_t *entry = list->items[i].entry;
        json_t *start = json_object_get(entry, "from");
        shift_number(json_object_get(entry, "at"), later);
        json_array_set_new(start, 0,
                           json_real(wb_round_spawn(json_number_value(json_array_get(start, 0)) + across)));
    }
}

static const char *read_tag(const wb_json *edit) {
    enum { LONGEST_TAG = 16 };
    const char *tag = wb_json_text_or(edit, "tag", "");
    if (strlen(tag) > LONGEST_TAG || tag[strspn(tag, "abcdefghijklmnopqrstuvwxyz0123456789")])
        wb_json_fail(edit, "a \"tag\" has up to %d small letters and digits", LONGEST_TAG);
    return tag;
}

static void give_ids(wb_spawn_editor *self, const change_list *list, bool moves, const char *tag) {
    WB_EACH (change, list) {
        if (moves && change->source.placed)
            continue;
        self->last_number++;
        json_t *id = json_sprintf(WB_EDIT_ID_PREFIX "%ld%s%s", self->last_number, *tag ? "-" : "", tag);
        json_object_set_new(change->entry, "id", id);
        json_object_set_new(change->entry, "edit", json_true());
        json_object_del(change->entry, "extra");
    }
    WB_EACH (shot, list)
        WB_EACH (enemy, list)
            if (*enemy->old_id && !strcmp(wb_text_member(shot->entry, "parent"), enemy->old_id)) {
                json_object_set(shot->entry, "parent", json_object_get(enemy->entry, "id"));
                break;
            }
}

/* A generated shot goes with its enemy's deletion. One of its own would, with another seed, take whatever
 * else then stood on its sound. A locked shot may outlive its enemy, and no seed changes its passage. */
static bool needs_deletion(const wb_spawn_editor *self, const spawn_change *change) {
    return change->changes || self->level->spawn_details[change->source.spawn->index].locked;
}

/* A shot that its enemy takes off the track is lost. */
static void write_change(const wb_spawn_editor *self, const spawn_change *change, bool moves) {
    double time = wb_item_seconds(self, change->entry);
    bool is_on_track = change->changes || (time >= WB_EARLIEST_SECONDS && time <= self->editor->duration);
    if (change->changes)
        WB_PUSH(&self->editor->placed_ids, wb_copy_text(wb_text_member(change->entry, "id")));
    if (moves && change->source.placed) {
        json_object_clear(change->source.placed);
        json_object_update(change->source.placed, change->entry);
        if (!is_on_track)
            wb_remove_item(self, "spawns", change->source.placed);
        return;
    }
    if (moves && needs_deletion(self, change))
        json_object_set(wb_add_deletion(self, change->source.spawn), "moved_to",
                        json_object_get(change->entry, "id"));
    if (is_on_track)
        json_array_append(wb_list_member(self->layer, "spawns"), change->entry);
}

static void check_entries(const wb_spawn_editor *self, const change_list *list) {
    wb_editor *editor = self->editor;
    wb_error *error = self->reader->error;
    wb_recipe recipe;
    if (!wb_recipe_read(editor->flat, editor->game->dialect, editor->difficulty, &recipe, error)) {
        self->reader->failed = true;
        return;
    }
    WB_EACH (change, list)
        if (change->changes && !self->reader->failed)
            self->reader->failed = !wb_recipe_check_item(&recipe, WB_ITEM_SPAWN, change->entry, error);
    wb_recipe_free(&recipe);
}

/* A second spawn just like the first could not be seen, and would come only from a repeated click or request.
 */
static bool is_added_already(const wb_spawn_editor *self, json_t *entry) {
    static const char *const keys[] = {"spawn", "path", "x", "lane"};
    size_t index;
    json_t *placed;
    json_array_foreach (json_object_get(self->layer, "spawns"), index, placed) {
        bool is_alike = wb_item_seconds(self, placed) == wb_item_seconds(self, entry);
        for (size_t i = 0; is_alike && i < WB_COUNT(keys); i++)
            is_alike = strcmp(wb_text_member(placed, keys[i]), wb_text_member(entry, keys[i])) == 0 &&
                       json_number_value(json_object_get(placed, keys[i])) ==
                           json_number_value(json_object_get(entry, keys[i]));
        if (is_alike)
            return true;
    }
    return false;
}

static void read_change(wb_spawn_editor *self, const wb_json *given, bool moves, change_list *list) {
    wb_json id = wb_json_member(given, moves ? "id" : "like");
    wb_edit_target source = moves || id.value ? wb_find_target(self, &id) : (wb_edit_target){0};
    const char *name = json_string_value(id.value);
    if (wb_is_deleted(self, source))
        wb_refuse_edit(
            self, "the spawn \"%.128s\" has been deleted, or its enemy has been edited; forget that first",
            name);
    if (moves && !self->reader->failed && is_listed(list, source))
        wb_refuse_edit(self, "the spawn \"%.128s\" is given twice", name);
    if (self->reader->failed)
        return;
    list_change(self, source, given->value, list);
    json_t *entry = WB_LAST(list)->entry;
    apply_changes(self, given, entry);
    const char *kind = json_object_get(entry, "lane") ? "note" : wb_text_member(entry, "spawn");
    if (!moves && !self->reader->failed && is_added_already(self, entry))
        wb_refuse_edit(self, "there is already a %.64s at %.2f s in that very place", kind,
                       wb_item_seconds(self, entry));
}

/* `moves` says whether the spawns that are named give way to the new ones, or are copied. */
static void place_spawns(wb_editor *editor, const wb_json *edit, bool moves) {
    wb_spawn_editor self = wb_begin_spawn_edit(editor, edit);
    wb_json spawns = wb_json_member(edit, "spawns");
    size_t count = wb_count_edit_items(&spawns);
    const char *tag = read_tag(edit);
    change_list list = {0};
    for (size_t i = 0; i < count && !self.reader->failed; i++) {
        wb_json given = wb_json_item(&spawns, i);
        read_change(&self, &given, moves, &list);
    }
    for (size_t i = 0; i < count && !self.reader->failed; i++)
        list_shots(&self, i, &list);
    if (!self.reader->failed) {
        give_ids(&self, &list, moves, tag);
        check_entries(&self, &list);
    }
    WB_EACH (change, &list) {
        if (!self.reader->failed)
            write_change(&self, change, moves);
        json_decref(change->entry);
        wb_free(change->old_id);
    }
    WB_CLEAR(&list);
    wb_end_spawn_edit(&self);
}

void wb_change_spawns(wb_editor *editor, const wb_json *edit) {
    place_spawns(editor, edit, true);
}

void wb_add_spawns(wb_editor *editor, const wb_json *edit) {
    place_spawns(editor, edit, false);
}
