#include "generator/edit/summary.h"

#include "generator/edit/spawn_layer.h"

static json_t *names_of_regions(const json_t *own, bool (*is_of_kind)(const json_t *)) {
    json_t *names = wb_must(json_array());
    size_t index;
    json_t *region;
    json_array_foreach (json_object_get(own, "regions"), index, region)
        if (is_of_kind(region))
            json_array_append(names, json_object_get(region, "name"));
    return names;
}

json_t *wb_summarize_edits(const json_t *own, int difficulty) {
    json_t *layers = json_object_get(own, "difficulties");
    const json_t *layer = json_object_get(layers, wb_layer_key(layers, difficulty));
    json_int_t placed = 0;
    size_t index;
    json_t *spawn;
    json_array_foreach (json_object_get(layer, "spawns"), index, spawn)
        placed += wb_is_placed_by_edit(spawn);
    /* The first release's studio deleted with "remove". */
    size_t deleted = json_array_size(json_object_get(layer, "deleted")) +
                     json_array_size(json_object_get(layer, "remove"));
    return wb_json_pack("{sI sI so so}", "placed", placed, "deleted", (json_int_t)deleted, "locks",
                        names_of_regions(own, wb_is_lock), "rerolls", names_of_regions(own, wb_is_reroll));
}
