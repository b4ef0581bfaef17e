/* A three-way merge. A part that one person changed takes their version. One that both changed is split, and
 * its own parts are merged; if it cannot be split, it is a clash. */
#include "base/json_write.h"
#include "generator/compare/compare.h"
#include "generator/compare/parts.h"
#include "generator/compare/same_sound.h"
#include "generator/compare/spawn_groups.h"
#include "generator/edit/spawn_layer.h"

#define MIX_CLASH "mix"

typedef struct {
    json_t *take_theirs; /* has a key for each such id */
    json_t *keep_both;   /* likewise */
    json_t *clashes;
    long last_edit;
} design_merger;

static json_t *words_for(wb_design_part_kind kind, const json_t *value) {
    if (!value)
        return json_null();
    char *words = wb_describe_part(kind, value);
    json_t *text = wb_must(json_string(words));
    wb_free(words);
    return text;
}

/* Each editor numbers the spawns that it adds by itself, and uses a deleted one's number again. So an id with
 * no tag can stand for two of them. */
static bool may_be_two_spawns(wb_design_part part, wb_versions groups) {
    return part.kind == WB_TREE_SPAWN && wb_has_reusable_id(groups.mine) && wb_has_reusable_id(groups.theirs);
}

/* Takes the words, and returns the version that was chosen. */
static json_t *add_clash(design_merger *self, const char *id, wb_design_part part, wb_versions versions,
                         json_t *my_words, json_t *their_words) {
    bool may_keep_both = may_be_two_spawns(part, versions);
    json_array_append_new(self->clashes,
                          wb_json_pack("{ss ss so so sb}", "id", id, "about", part.name, "mine", my_words,
                                       "theirs", their_words, "may_keep_both", may_keep_both));
    bool is_only_one_left = json_object_get(self->keep_both, id) && !versions.mine;
    bool takes_theirs = json_object_get(self->take_theirs, id) || is_only_one_left;
    return json_incref(takes_theirs ? versions.theirs : versions.mine);
}

static wb_versions members_of(wb_versions objects, const char *key) {
    return (wb_versions){json_object_get(objects.base, key), json_object_get(objects.mine, key),
                         json_object_get(objects.theirs, key)};
}

static json_t *merge_part(design_merger *self, wb_design_part part, const char *id, wb_versions versions);

/* Theirs come first, since they are saved, and so keep their ids. */
static json_t *merge_children(design_merger *self, wb_design_part parent, const char *id,
                              wb_versions children) {
    if (parent.kind == WB_TREE_SPAWNS)
        wb_match_groups_by_sound(children.base, children.mine, children.theirs);
    json_t *all = wb_must(json_copy(children.theirs));
    json_object_update_missing(all, children.mine);
    json_t *merged = wb_must(json_object());
    json_t *my_new_spawns = wb_must(json_object());
    wb_buffer name = {0};
    const char *key;
    json_t *example;
    json_object_foreach (all, key, example) {
        wb_design_part part = wb_child_part(parent, key, example, &name);
        wb_versions versions = members_of(children, key);
        char *child_id = wb_format("%s/%s", id, key);
        bool may_be_two = may_be_two_spawns(part, versions);
        if (may_be_two && !versions.base) {
            json_object_set(my_new_spawns, child_id, versions.mine);
            versions.mine = NULL;
        }
        size_t earlier_clashes = json_array_size(self->clashes);
        json_t *value = merge_part(self, part, child_id, versions);
        bool did_clash = json_array_size(self->clashes) > earlier_clashes;
        /* If the base had that id, only the designer knows whether it was moved twice or replaced. */
        if (may_be_two && did_clash && json_object_get(self->keep_both, child_id)) {
            json_object_set(my_new_spawns, child_id, versions.mine);
            json_decref(value);
            value = json_incref(versions.theirs);
        }
        if (value)
            json_object_set_new(merged, key, value);
        wb_free(child_id);
    }
    json_object_update(merged, my_new_spawns);
    json_t *joined = wb_join_part(parent.kind, merged, &self->last_edit);
    WB_CLEAR(&name);
    json_decref(my_new_spawns);
    json_decref(merged);
    json_decref(all);
    return joined;
}

/* Returns NULL if the merged design lacks the part. */
static json_t *merge_part(design_merger *self, wb_design_part part, const char *id, wb_versions versions) {
    if (wb_same_part(versions.base, versions.theirs) || wb_same_part(versions.mine, versions.theirs))
        return json_incref(versions.mine);
    if (wb_same_part(versions.base, versions.mine))
        return json_incref(versions.theirs);
    wb_versions children = {
        .base = versions.base ? wb_split_part(part.kind, versions.base) : wb_must(json_object()),
        .mine = wb_split_part(part.kind, versions.mine),
        .theirs = wb_split_part(part.kind, versions.theirs),
    };
    json_t *merged;
    if (children.base && children.mine && children.theirs)
        merged = merge_children(self, part, id, children);
    else
        merged = add_clash(self, id, part, versions, words_for(part.kind, versions.mine),
                           words_for(part.kind, versions.theirs));
    json_decref(children.base);
    json_decref(children.mine);
    json_decref(children.theirs);
    return merged;
}

/* Whether a design differs from the base in something that may hold times of its track. */
static bool changes_times(const json_t *base, const json_t *design) {
    static const char *const keys[] = {"tempo", "regions",      "spawns",  "deleted",
                                       "cues",  "difficulties", "unplaced"};
    const json_t *base_recipe = json_object_get(base, "recipe");
    const json_t *recipe = json_object_get(design, "recipe");
    for (size_t i = 0; i < WB_COUNT(keys); i++)
        if (!wb_same_part(json_object_get(base_recipe, keys[i]), json_object_get(recipe, keys[i])))
            return true;
    return false;
}

/* Edits that were timed to one mix would land on other sounds of another. */
static bool mixes_clash(wb_versions designs) {
    wb_versions tracks = members_of(designs, "track");
    if (wb_same_part(tracks.mine, tracks.theirs))
        return false;
    if (wb_same_part(tracks.base, tracks.mine))
        return changes_times(designs.base, designs.mine);
    return !wb_same_part(tracks.base, tracks.theirs) || changes_times(designs.base, designs.theirs);
}

static json_t *words_for_mix(const json_t *base, const json_t *design) {
    bool is_old = wb_same_part(json_object_get(base, "track"), json_object_get(design, "track"));
    return json_string(is_old ? "edits to the old mix" : "a new mix");
}

static json_t *set_of(const json_t *ids) {
    json_t *set = wb_must(json_object());
    size_t index;
    json_t *id;
    json_array_foreach (ids, index, id)
        if (json_is_string(id))
            json_object_set_new(set, json_string_value(id), json_true());
    return set;
}

json_t *wb_merge_designs(wb_versions designs, wb_merge_choices choices) {
    design_merger self = {.take_theirs = set_of(choices.take_theirs),
                          .keep_both = set_of(choices.keep_both),
                          .clashes = wb_must(json_array())};
    long my_last_edit = wb_last_edit_number(designs.mine);
    long their_last_edit = wb_last_edit_number(designs.theirs);
    self.last_edit = WB_MAX(my_last_edit, their_last_edit);

    json_t *merged;
    if (mixes_clash(designs))
        merged = add_clash(
            &self, MIX_CLASH, (wb_design_part){WB_TREE_DESIGN, "The mix, and with it the whole level"},
            designs, words_for_mix(designs.base, designs.mine), words_for_mix(designs.base, designs.theirs));
    else
        merged = merge_part(&self, (wb_design_part){WB_TREE_DESIGN, ""}, "", designs);
    json_decref(self.take_theirs);
    json_decref(self.keep_both);
    return wb_json_pack("{so? so}", "design", merged, "clashes", self.clashes);
}
