#include "generator/edit/set_aside.h"

#include "generator/edit/actions.h"

const char *const wb_part_tables[] = {"prototypes", "paths", "formations", NULL};
const char *const wb_part_lists[] = {"rules", "spawns", "cues", "regions", "deleted", NULL};

json_t *wb_layer_of(json_t *recipe, const char *difficulty) {
    return difficulty ? wb_object_member(wb_object_member(recipe, "difficulties"), difficulty) : recipe;
}

json_t *wb_set_aside_record(wb_part_place place, bool is_in_list, json_t *item) {
    return wb_json_pack("{ss ss* ss ss* sb sO}", "kind", WB_SET_ASIDE_KIND, "difficulty", place.difficulty,
                        "key", place.key, "name", place.name, "listed", is_in_list, "item", item);
}

static void set_layer_aside(json_t *layer, const char *difficulty, json_t *records) {
    const char *key;
    json_t *value;
    json_object_foreach (layer, key, value) {
        wb_part_place place = {difficulty, key, NULL};
        size_t index;
        json_t *item;
        if (!difficulty && !strcmp(key, "difficulties") && json_is_object(value)) {
            json_object_foreach (value, place.difficulty, item)
                set_layer_aside(item, place.difficulty, records);
        } else if (wb_word_index(key, wb_part_tables) >= 0 && json_is_object(value)) {
            json_object_foreach (value, place.name, item)
                json_array_append_new(records, wb_set_aside_record(place, false, item));
        } else if (wb_word_index(key, wb_part_lists) >= 0 && json_is_array(value)) {
            json_array_foreach (value, index, item)
                json_array_append_new(records, wb_set_aside_record(place, true, item));
        } else {
            json_array_append_new(records, wb_set_aside_record(place, false, value));
        }
    }
}

void wb_set_all_aside(json_t *recipe, json_t *records) {
    set_layer_aside(recipe, NULL, records);
}

bool wb_put_back(json_t *own, json_t *record) {
    const char *kind = NULL;
    wb_part_place place = {0};
    int is_in_list = 0;
    json_t *item = NULL;
    int status = json_unpack(record, "{ss s?s ss s?s sb so}", "kind", &kind, "difficulty", &place.difficulty,
                             "key", &place.key, "name", &place.name, "listed", &is_in_list, "item", &item);
    if (status != 0 || strcmp(kind, WB_SET_ASIDE_KIND) != 0)
        return false;
    json_t *owner = wb_layer_of(own, place.difficulty);
    if (is_in_list)
        return json_array_append(wb_list_member(owner, place.key), item) == 0;
    if (place.name)
        owner = wb_object_member(owner, place.key);
    const char *key = place.name ? place.name : place.key;
    return !json_object_get(owner, key) && json_object_set(owner, key, item) == 0;
}
