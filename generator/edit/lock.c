#include "generator/edit/lock.h"

#include <assert.h>

/* The time that is locked, and how its spawns' times are written. */
typedef struct {
    wb_origin origin;
    double end;
    bool in_bars;
} locked_span;

static json_t *placed_spawn_json(const wb_game *game, const wb_level *level, const wb_spawn *spawn,
                                 const locked_span *span) {
    json_t *at = wb_write_when(spawn->time, &span->origin, span->in_bars);
    wb_buffer text = {0};
    wb_json_writer writer = wb_json_line_writer(&text);
    wb_json_open_object(&writer, NULL);
    wb_json_put_value(&writer, "at", at);
    game->write_as_placed(level, spawn, &writer);
    wb_json_close_object(&writer);
    json_t *placed = wb_must(json_loadb(text.items, text.count, 0, NULL));
    WB_CLEAR(&text);
    json_decref(at);
    return placed;
}

/* A region that holds one difficulty's generated spawns. Those that were placed are in the recipe already. */
static json_t *difficulty_region(const wb_game *game, const wb_level *level, const locked_span *span) {
    double start = wb_round_spawn(span->origin.seconds);
    double end = wb_round_spawn(span->end);
    json_t *spawns = wb_must(json_array());
    for (size_t i = 0; i < level->spawn_count; i++) {
        const wb_spawn *spawn = &level->spawns[i];
        if (!level->spawn_details[i].placed && spawn->time >= start && spawn->time < end)
            json_array_append_new(spawns, placed_spawn_json(game, level, spawn, span));
    }
    const char *difficulty = level->info.difficulty;
    return wb_json_pack("{ss ss so}", "name", difficulty, "only", difficulty, "spawns", spawns);
}

static bool has_region(const json_t *recipe, const char *name) {
    size_t index;
    json_t *region;
    json_array_foreach (json_object_get(recipe, "regions"), index, region) {
        const char *other = json_string_value(json_object_get(region, "name"));
        if (other && !strcmp(other, name))
            return true;
    }
    return false;
}

/* Writes one edge of the region, and gives the seconds that it will be read back as. */
static double set_edge(json_t *region, const char *key, wb_when when, const wb_origin *track) {
    json_object_set_new(region, key,
                        wb_write_when(wb_when_seconds(when, track), track, when.unit != WB_SECONDS));
    wb_error ignored;
    wb_json written = wb_json_root(region, &(wb_json_reader){.error = &ignored});
    return wb_when_seconds(wb_read_when(&written, key), track);
}

static void append_region(json_t *owner, json_t *region) {
    if (!json_is_array(json_object_get(owner, "regions")))
        json_object_set_new(owner, "regions", json_array());
    json_array_append_new(json_object_get(owner, "regions"), region);
}

bool wb_lock_region(json_t *recipe, const wb_lock *lock, const wb_game *game,
                    wb_level *const levels[WB_DIFFICULTIES], wb_error *error) {
    assert(lock->from.unit != WB_UNSET && lock->to.unit != WB_UNSET);
    if (has_region(recipe, lock->name))
        return wb_fail(error, "the recipe already has a region \"%s\"; give the lock another name",
                       lock->name);
    const wb_grid *grid = &levels[0]->grid;
    wb_origin track = wb_track_origin(grid);
    json_t *region = wb_json_pack("{so}", "name", wb_json_clean_string(lock->name));
    double start = set_edge(region, "from", lock->from, &track);
    double end = set_edge(region, "to", lock->to, &track);
    if (start >= fmin(end, levels[0]->info.duration)) {
        json_decref(region);
        return wb_fail(error, "there is nothing to lock from %.2f s to %.2f s", start, end);
    }
    json_object_set_new(region, "locked", json_true());

    /* The regions inside start where this one does once it is rounded, as the generator lays them out. */
    locked_span span = {
        .origin = start > 0 ? wb_origin_at(grid, wb_round_spawn(start)) : track,
        .end = end,
        .in_bars = lock->from.unit != WB_SECONDS && wb_grid_has_pulse(grid),
    };
    for (int difficulty = 0; difficulty < WB_DIFFICULTIES; difficulty++)
        append_region(region, difficulty_region(game, levels[difficulty], &span));
    append_region(recipe, region);
    return true;
}
