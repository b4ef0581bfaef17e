/* What one version of a design changed, in words. */
#include "generator/compare/compare.h"
#include "generator/compare/parts.h"

static const char *opaque_change(const json_t *before, const json_t *after) {
    if (!before)
        return "added";
    return after ? "changed" : "removed";
}

static char *describe_change(wb_design_part part, const json_t *before, const json_t *after) {
    if (part.kind == WB_TREE_OPAQUE || (part.kind == WB_TREE_RECORD && !after))
        return wb_format("%s: %s", part.name, opaque_change(before, after));
    char *old_words = before ? wb_describe_part(part.kind, before) : NULL;
    char *new_words = after ? wb_describe_part(part.kind, after) : NULL;
    char *line;
    if (!before)
        line = wb_format("%s: %s", part.name, new_words);
    else if (!after)
        line = wb_format("%s: no longer %s", part.name, old_words);
    else if (strcmp(old_words, new_words) == 0)
        line = wb_format("%s: changed", part.name);
    else
        line = wb_format("%s: %s → %s", part.name, old_words, new_words);
    wb_free(old_words);
    wb_free(new_words);
    return line;
}

static void list_changes(wb_design_part part, json_t *before, json_t *after, wb_texts *lines);

static void list_changes_inside(wb_design_part part, json_t *old_children, json_t *new_children,
                                wb_texts *lines) {
    json_t *all = wb_must(json_copy(old_children));
    json_object_update(all, new_children);
    wb_buffer name = {0};
    const char *key;
    json_t *example;
    json_object_foreach (all, key, example)
        list_changes(wb_child_part(part, key, example, &name), json_object_get(old_children, key),
                     json_object_get(new_children, key), lines);
    WB_CLEAR(&name);
    json_decref(all);
}

static void list_changes(wb_design_part part, json_t *before, json_t *after, wb_texts *lines) {
    if (wb_same_part(before, after))
        return;
    json_t *old_children = wb_split_part(part.kind, before);
    json_t *new_children = wb_split_part(part.kind, after);
    /* A new rule is told key by key, as a change to an inherited one is. Its name is in each line already. */
    if (part.kind == WB_TREE_RECORD && !before && json_object_size(new_children) > 1)
        old_children = json_pack("{sO*}", "name", json_object_get(after, "name"));
    if (old_children && new_children)
        list_changes_inside(part, old_children, new_children, lines);
    else
        WB_PUSH(lines, describe_change(part, before, after));
    json_decref(old_children);
    json_decref(new_children);
}

void wb_list_changes(json_t *before, json_t *after, wb_texts *lines) {
    list_changes((wb_design_part){WB_TREE_DESIGN, ""}, before, after, lines);
}
