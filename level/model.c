#include "level/model.h"

#include "base/host.h"
#include <stdlib.h>

enum { LONGEST_LOOK_NAME = 64 }; /* as schemas/level.schema.json has it */

const char *const wb_role_names[] = {"pickup", "hazard", "enemy", "decor", NULL};
const char *const wb_difficulty_names[] = {"easy", "normal", "hard", "expert", NULL};
const char *const wb_built_in_look_names[] = {"tunnel",  "canyon", "nebula", "sleeve",
                                              "foundry", "ripple", NULL};
const char *const wb_hit_names[] = {"kick", "snare", "hat", NULL};
const char *const wb_envelope_band_names[] = {"low", "mid", "high", NULL};
const char wb_no_properties[] = "{}";

wb_level *wb_level_create(void) {
    return wb_host_allocate(1, sizeof(wb_level));
}

void wb_level_free(wb_level *level) {
    if (level)
        wb_arena_free(&level->arena);
    wb_host_free(level);
}

static int compare_loop_entries(const void *a, const void *b) {
    const wb_loop_entry *first = a;
    const wb_loop_entry *second = b;
    if (first->appear != second->appear)
        return WB_COMPARE(first->appear, second->appear);
    return WB_COMPARE(first->spawn, second->spawn);
}

static bool order_loop(wb_level *level) {
    double duration = level->info.duration;
    level->route.period = duration;
    level->loop_order = wb_arena_take(&level->arena, level->spawn_count, sizeof *level->loop_order);
    if (!level->loop_order)
        return false;
    for (size_t i = 0; i < level->spawn_count; i++) {
        const wb_spawn *spawn = &level->spawns[i];
        double laps = floor(spawn->appear / duration);
        double laps_lasted = fmin(ceil((spawn->leave - spawn->appear) / duration), WB_MOST_LAPS_IN_FLIGHT);
        level->loop_order[i] = (wb_loop_entry){spawn->appear - laps * duration, i, (int)-laps};
        level->laps_in_flight = WB_MAX(level->laps_in_flight, (int)laps_lasted);
    }
    qsort(level->loop_order, level->spawn_count, sizeof *level->loop_order, compare_loop_entries);
    return true;
}

bool wb_level_summarise(wb_level *level) {
    level->info.has_pulse = wb_grid_has_pulse(&level->grid);
    level->info.meter = level->grid.meter;
    level->info.spawn_count = level->spawn_count;
    level->info.cue_count = level->cue_count;
    return !level->info.loops || order_loop(level);
}

int wb_usual_score(wb_role role) {
    bool scores = role == WB_ROLE_PICKUP || role == WB_ROLE_ENEMY;
    return scores ? WB_USUAL_SCORE : 0;
}

bool wb_is_look_name(const char *text) {
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_");
    return length > 0 && length <= LONGEST_LOOK_NAME && text[length] == '\0';
}
