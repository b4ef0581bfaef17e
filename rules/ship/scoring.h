/* What the parts of a step share: removing spawns, listing events and awarding points. */
#ifndef WB_RULES_SHIP_SCORING_H
#define WB_RULES_SHIP_SCORING_H

#include "rules/ship/world.h"

/* Points that are worked out from a distance are multiples of this, so that scores are round numbers. */
enum { WB_POINTS_STEP = 10 };

/* Whether a spawn that has appeared is still on the field. */
static inline bool wb_world_is_flying(const wb_world *world, const wb_spawn *spawn) {
    return spawn->leave >= wb_world_time(world) && !wb_world_is_removed(world, spawn);
}

void wb_world_remove(wb_world *world, const wb_spawn *spawn);

/* Lists an event, or drops it if the list is full. */
void wb_world_events_add(wb_world_events *events, wb_world_event event);

/* Scores the event's points at the present multiplier, lengthens the combo, and lists the event. */
void wb_world_award(wb_world *world, wb_world_event event, wb_world_events *events);

#endif
