#include "generator/edit/lock.h"

#include "generator/edit/actions.h"

/* A region that holds one difficulty's spawns. Those that were placed by hand are in the recipe already. */
static json_t *difficulty_region(const wb_game *game, const wb_level *level, wb_interval span) {
    json_t *spawns = wb_must(json_array());
    for (size_t i = 0; i < level->spawn_count; i++) {
        const wb_spawn *spawn = &level->spawns[i];
        const wb_spawn_detail *detail = &level->spawn_details[i];
        if ((detail->placed && !detail->locked) || spawn->time < span.low || spawn->time >= span.high)
            continue;
        json_t *placed = wb_json_pack("{sf}", "at", wb_round_spawn(spawn->time - span.low));
        json_t *members = wb_spawn_as_placed(game, level, spawn);
        json_object_update(placed, members);
        json_decref(members);
        json_array_append_new(spawns, placed);
    }
    const char *difficulty = level->info.difficulty;
    return wb_json_pack("{ss ss so}", "name", difficulty, "only", difficulty, "spawns", spawns);
}

/* It holds the passage without the edits to single spawns, which go on being laid over it. */
json_t *wb_make_lock(const wb_editor *editor, const char *name, wb_interval span, wb_json_reader *reader) {
    json_t *lock = wb_json_pack("{ss sf sf sb sb}", "name", name, "from", span.low, "to", span.high, "locked",
                                true, "edit", true);
    for (int difficulty = 0; difficulty < WB_DIFFICULTIES; difficulty++) {
        wb_level *level = wb_unedited_level(editor, editor->flat, difficulty, reader);
        if (!level) {
            json_decref(lock);
            return NULL;
        }
        json_array_append_new(wb_list_member(lock, "regions"), difficulty_region(editor->game, level, span));
        wb_level_free(level);
    }
    return lock;
}

static double number_of(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

/* Makes a lock that of a part of its passage. */
static void narrow_lock(json_t *lock, wb_interval span) {
    double old_start = number_of(lock, "from");
    json_object_set_new(lock, "from", json_real(span.low));
    json_object_set_new(lock, "to", json_real(span.high));
    size_t index;
    json_t *region;
    json_array_foreach (json_object_get(lock, "regions"), index, region) {
        json_t *spawns = json_object_get(region, "spawns");
        for (size_t i = json_array_size(spawns); i > 0; i--) {
            json_t *spawn = json_array_get(spawns, i - 1);
            double time = wb_round_spawn(old_start + number_of(spawn, "at"));
            if (time < span.low || time >= span.high)
                json_array_remove(spawns, i - 1);
            else if (!isnan(time))
                json_object_set_new(spawn, "at", json_real(wb_round_spawn(time - span.low)));
        }
    }
}

void wb_split_locks(json_t *recipe, wb_interval gap) {
    gap = (wb_interval){wb_round_spawn(gap.low), wb_round_spawn(gap.high)};
    json_t *regions = json_object_get(recipe, "regions");
    for (size_t i = 0; i < json_array_size(regions); i++) {
        json_t *lock = json_array_get(regions, i);
        wb_interval span = {number_of(lock, "from"), number_of(lock, "to")};
        bool is_lock =
            json_is_true(json_object_get(lock, "locked")) && json_is_true(json_object_get(lock, "edit"));
        if (!is_lock || !(span.low < gap.low && span.high > gap.high))
            continue;
        /* The cut is a hair early, so that a spawn on the first beat after the gap is not lost to rounding.
         */
        double cut = gap.high - WB_SAME_MOMENT;
        json_t *rest = wb_must(json_deep_copy(lock));
        json_object_set_new(rest, "name", json_sprintf("lock %.3f s", gap.high));
        narrow_lock(lock, (wb_interval){span.low, gap.low});
        narrow_lock(rest, (wb_interval){wb_round_spawn(cut), span.high});
        json_array_insert_new(regions, i + 1, rest);
    }
}
