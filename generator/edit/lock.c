#include "generator/edit/lock.h"

#include <string.h>

#include "base/json_write.h"
#include "base/numbers.h"
#include "generator/music.h"

static json_t *hand_spawn(json_t *spawn, const wb_origin *origin, bool in_bars) {
    double time = json_number_value(json_object_get(spawn, "time")),
           appear = json_number_value(json_object_get(spawn, "appear"));
    json_t *hand = wb_json_pack("{so sO sO sf}", "at", wb_write_when(time, origin, in_bars), "spawn",
                                json_object_get(spawn, "prototype"), "x", json_object_get(spawn, "x"),
                                "warning", wb_round(time - appear, 1e3));
    for (const char *const *key = (const char *[]){"id", "path", "mirror", "from", "parent", "duration",
                                                   "properties", "cause", NULL};
         *key; key++)
        if (json_object_get(spawn, *key))
            json_object_set(hand, *key, json_object_get(spawn, *key));
    return hand;
}

static json_t *tier_region(json_t *level, const wb_origin *origin, double end, bool in_bars) {
    json_t *spawns = json_array(), *spawn, *difficulty = json_object_get(level, "difficulty");
    size_t index;
    json_array_foreach (json_object_get(level, "spawns"), index, spawn) {
        double time = json_number_value(json_object_get(spawn, "time"));
        if (!json_object_get(spawn, "placed") && time >= wb_round(origin->seconds, 1e3) &&
            time < wb_round(end, 1e3))
            json_array_append_new(spawns, hand_spawn(spawn, origin, in_bars));
    }
    return wb_json_pack("{sO sO so}", "name", difficulty, "only", difficulty, "spawns", spawns);
}

static json_t *when_json(wb_when when, const wb_origin *origin) {
    return wb_write_when(wb_when_seconds(when, origin), origin, when.unit != WB_SECONDS);
}

bool wb_lock_region(json_t *recipe, const wb_lock *lock, const wb_analysis *analysis,
                    json_t *const levels[WB_DIFFICULTIES], wb_error *error) {
    json_t *regions = json_object_get(recipe, "regions"), *other;
    size_t index;
    json_array_foreach (regions, index, other)
        if (json_is_string(json_object_get(other, "name")) &&
            !strcmp(json_string_value(json_object_get(other, "name")), lock->name))
            return wb_fail(error, "the recipe already has a region \"%s\"; give the lock another name",
                           lock->name);
    wb_arena arena = {0};
    wb_grid grid = wb_grid_of(analysis, &arena);
    wb_origin track = wb_track_origin(&grid);
    json_t *region = wb_json_pack("{so so so sb s[]}", "name", wb_json_clean_string(lock->name), "from",
                                  when_json(lock->from, &track), "to", when_json(lock->to, &track), "locked",
                                  true, "regions");
    wb_json written = wb_json_root(region, &(wb_json_reader){.error = error});
    double start = wb_when_seconds(wb_read_when(&written, "from"), &track),
           end = wb_when_seconds(wb_read_when(&written, "to"), &track);
    bool ok = start < fmin(end, analysis->track.duration) ||
              wb_fail(error, "there is nothing to lock from %.2f s to %.2f s", start, end);
    /* The regions inside start where this one does once it is rounded, as the generator lays them out. */
    wb_origin origin = start > 0 ? wb_origin_at(&grid, wb_round(start, 1e3)) : track;
    for (int difficulty = 0; ok && difficulty < WB_DIFFICULTIES; difficulty++)
        json_array_append_new(json_object_get(region, "regions"),
                              tier_region(levels[difficulty], &origin, end,
                                          lock->from.unit != WB_SECONDS && wb_grid_has_pulse(&grid)));
    if (ok && !regions)
        json_object_set_new(recipe, "regions", regions = json_array());
    if (ok)
        json_array_append(regions, region);
    json_decref(region);
    wb_arena_free(&arena);
    return ok;
}
