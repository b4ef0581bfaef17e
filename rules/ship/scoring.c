#include "rules/ship/scoring.h"

#include <assert.h>

#include "base/numbers.h"

void wb_world_remove(wb_world *world, const wb_spawn *spawn) {
    assert(spawn->index < WB_MOST_SPAWNS);
    world->removed[spawn->index / 8] |= (uint8_t)(1U << (spawn->index % 8));
}

void wb_world_events_add(wb_world_events *events, wb_world_event event) {
    if (events->count == WB_MOST_STEP_EVENTS)
        return;
    events->items[events->count] = event;
    events->count++;
}

int wb_world_multiplier(const wb_world *world) {
    int tiers = world->scoreboard.combo / WB_COMBO_PER_TIER;
    return WB_MIN(1 + tiers, WB_TOP_MULTIPLIER);
}

void wb_world_award(wb_world *world, wb_world_event event, wb_world_events *events) {
    wb_scoreboard *scoreboard = &world->scoreboard;
    event.points *= wb_world_multiplier(world);
    scoreboard->score += event.points;
    scoreboard->combo++;
    scoreboard->best_combo = WB_MAX(scoreboard->best_combo, scoreboard->combo);
    wb_world_events_add(events, event);
}
