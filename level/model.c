#include "level/model.h"

#include "base/host.h"

const char *const wb_role_names[] = {"pickup", "hazard", "enemy", "decor", NULL};
const char *const wb_difficulty_names[] = {"easy", "normal", "hard", "expert", NULL};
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

void wb_level_summarise(wb_level *level) {
    level->info.has_pulse = wb_grid_has_pulse(&level->grid);
    level->info.meter = level->grid.meter;
    level->info.spawn_count = level->spawn_count;
    level->info.cue_count = level->cue_count;
}

int wb_usual_score(wb_role role) {
    bool scores = role == WB_ROLE_PICKUP || role == WB_ROLE_ENEMY;
    return scores ? WB_USUAL_SCORE : 0;
}
