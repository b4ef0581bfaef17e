/* Deleting spawns, and forgetting edits. */
#include "generator/edit/spawn_layer.h"

void wb_delete_spawns(wb_editor *editor, const wb_json *edit) {
    wb_spawn_editor self = wb_begin_spawn_edit(editor, edit);
    wb_json ids = wb_json_member(edit, "ids");
    size_t count = wb_count_edit_items(&ids);
    /* All are found first, since a shot goes with its enemy. */
    wb_edit_target *targets = WB_NEW(wb_edit_target, count);
    for (size_t i = 0; i < count; i++) {
        wb_json id = wb_json_item(&ids, i);
        targets[i] = wb_find_target(&self, &id);
        json_incref(targets[i].placed);
        if (wb_is_deleted(&self, targets[i]))
            WB_PUSH(&editor->notes, wb_format("The spawn \"%s\" was gone already.", targets[i].spawn->id));
    }
    for (size_t i = 0; i < count; i++) {
        if (targets[i].placed)
            wb_remove_placed(&self, targets[i].placed, false);
        else if (targets[i].spawn && !wb_is_deleted(&self, targets[i]) &&
                 !wb_find_deletion(&self, targets[i].spawn)) /* as when its id is given twice */
            wb_add_deletion(&self, targets[i].spawn);
        json_decref(targets[i].placed);
    }
    wb_free(targets);
    wb_end_spawn_edit(&self);
}

static void forget_by_id(wb_spawn_editor *self, const wb_json *ids) {
    size_t count = wb_count_edit_items(ids);
    for (size_t i = 0; i < count && !self->reader->failed; i++) {
        wb_json id = wb_json_item(ids, i);
        wb_edit_target found = wb_find_target(self, &id);
        if (found.placed)
            wb_remove_placed(self, found.placed, true);
        else if (found.deletion)
            wb_remove_item(self, "deleted", found.deletion);
        else
            wb_refuse_edit(self, "the spawn \"%.128s\" has not been edited", json_string_value(id.value));
    }
}

/* The first of a list's edits that lies in the span, or NULL. A spawn that the designer wrote is no edit. */
static json_t *find_edit_in(const wb_spawn_editor *self, const char *list, wb_interval span) {
    size_t index;
    json_t *item;
    json_array_foreach (json_object_get(self->layer, list), index, item) {
        bool is_edit = strcmp(list, "deleted") == 0 || wb_is_placed_by_edit(item);
        double time = wb_item_seconds(self, item);
        if (is_edit && time >= span.low && time < span.high)
            return item;
    }
    return NULL;
}

/* A move is forgotten whole, if either end of it is in the span. */
static void forget_in_span(const wb_spawn_editor *self, wb_interval span) {
    json_t *item;
    while ((item = find_edit_in(self, "spawns", span)))
        wb_remove_placed(self, item, true);
    while ((item = find_edit_in(self, "deleted", span))) {
        json_t *placed = wb_find_item(self, "spawns", "id", wb_text_member(item, "moved_to"));
        wb_remove_item(self, "deleted", item);
        if (placed)
            wb_remove_placed(self, placed, true);
    }
}

void wb_forget_edits(wb_editor *editor, const wb_json *edit) {
    wb_spawn_editor self = wb_begin_spawn_edit(editor, edit);
    wb_json ids = wb_json_member(edit, "ids");
    bool has_span = wb_json_member(edit, "from").value || wb_json_member(edit, "to").value;
    json_t *before = wb_must(json_deep_copy(self.layer));
    if (ids.value && has_span) {
        wb_json_fail(edit, "forget takes ids or a passage, and not both");
    } else if (ids.value) {
        forget_by_id(&self, &ids);
    } else if (has_span) {
        forget_in_span(&self, wb_edit_span(editor, edit));
    } else {
        forget_in_span(&self, (wb_interval){-INFINITY, INFINITY});
        json_object_del(self.layer, "remove"); /* as the first release's studio deleted */
    }
    if (json_equal(before, self.layer))
        WB_PUSH(&editor->notes,
                wb_format("There is no edit to forget%s at %s.", has_span ? " in that passage" : "",
                          wb_difficulty_names[editor->difficulty]));
    json_decref(before);
    wb_end_spawn_edit(&self);
}
