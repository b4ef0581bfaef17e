/* The cursor counts the spawns and the cues that it has passed. In a loop the counts run on from lap to lap,
 * starting from the earliest lap in which a spawn could have appeared and still be in flight. */
#include "base/numbers.h"
#include "level/model.h"

/* Beyond this a count of laps would lose its last digits. */
#define FARTHEST_LAP 1e12

/* A spawn or a cue in one lap. Past the last of a level that does not loop, it has neither. */
typedef struct {
    wb_due item;
    double lap_start;
} occurrence;

static double first_lap(const wb_cursor *cursor) {
    double lap = floor(cursor->since / cursor->level->info.duration);
    return fmin(fmax(lap, -FARTHEST_LAP), FARTHEST_LAP);
}

static occurrence spawn_number(const wb_cursor *cursor, size_t number) {
    const wb_level *level = cursor->level;
    if (!level->info.loops || !level->spawn_count)
        return (occurrence){.item.spawn = wb_level_spawn(level, number)};
    const wb_loop_entry *entry = &level->loop_order[number % level->spawn_count];
    size_t laps_passed = number / level->spawn_count;
    double lap = first_lap(cursor) - level->laps_in_flight + (double)laps_passed + entry->laps_early;
    return (occurrence){.item.spawn = &level->spawns[entry->spawn], .lap_start = lap * level->info.duration};
}

static occurrence cue_number(const wb_cursor *cursor, size_t number) {
    const wb_level *level = cursor->level;
    if (!level->info.loops || !level->cue_count)
        return (occurrence){.item.cue = wb_level_cue(level, number)};
    size_t laps_passed = number / level->cue_count;
    double lap = first_lap(cursor) + (double)laps_passed;
    return (occurrence){.item.cue = &level->cues[number % level->cue_count],
                        .lap_start = lap * level->info.duration};
}

/* Passes over those that had left before the cursor was made. None has that appears after the first lap. */
static occurrence next_spawn(wb_cursor *cursor) {
    size_t most_skipped = cursor->level->spawn_count * ((size_t)cursor->level->laps_in_flight + 1);
    occurrence next = spawn_number(cursor, cursor->spawn);
    while (next.item.spawn && cursor->spawn < most_skipped &&
           next.lap_start + next.item.spawn->leave < cursor->since) {
        cursor->spawn++;
        next = spawn_number(cursor, cursor->spawn);
    }
    return next;
}

wb_cursor wb_cursor_at(const wb_level *level, double time) {
    wb_cursor cursor = {.level = level, .since = time};
    cursor.cue = WB_FIRST_FROM(level->cues, level->cue_count, time, time - cue_number(&cursor, 0).lap_start);
    next_spawn(&cursor);
    return cursor;
}

bool wb_cursor_next(wb_cursor *cursor, double time, wb_due *due) {
    occurrence spawn = next_spawn(cursor);
    occurrence cue = cue_number(cursor, cursor->cue);
    double spawn_time = spawn.item.spawn ? spawn.lap_start + spawn.item.spawn->appear : INFINITY;
    double cue_time = cue.item.cue ? cue.lap_start + cue.item.cue->time : INFINITY;
    *due = (wb_due){0};
    if (spawn.item.spawn && spawn_time <= time && spawn_time <= cue_time) {
        *due = spawn.item;
        cursor->spawn++;
        return true;
    }
    if (cue.item.cue && cue_time <= time) {
        *due = cue.item;
        cursor->cue++;
        return true;
    }
    return false;
}

double wb_cursor_lap_start(const wb_cursor *cursor, const wb_due *due) {
    if (due->spawn)
        return spawn_number(cursor, cursor->spawn - 1).lap_start;
    return due->cue ? cue_number(cursor, cursor->cue - 1).lap_start : 0;
}
