/* Shots: hazards that an enemy fires, so that destroying the enemy early spares the player them. */
#ifndef WB_GENERATOR_GAMES_SHIP_SHOTS_H
#define WB_GENERATOR_GAMES_SHIP_SHOTS_H

#include "generator/games/ship/plan.h"

static inline bool wb_is_enemy_in_flight(const wb_candidate *candidate, double time) {
    const wb_spawn *spawn = &candidate->spawn;
    return spawn->appear < time && spawn->leave > time && !candidate->dropped &&
           spawn->prototype->role == WB_ROLE_ENEMY;
}

/* Whether an enemy there is in sight, and far enough off for its shots to be read. */
bool wb_is_in_firing_position(const wb_ship_plan *plan, wb_point at);

/* A shot goes with a parent that the edits have dropped. After a lock, its parent may be gone or have another
 * id. The enemy at its start adopts it. If there is none, a generated shot is dropped, and a locked or moved
 * one flies alone. The candidates must be in order of time. */
void wb_find_parents(wb_ship_plan *plan);

/* Gives each new shot a parent where one is in place. One that finds none comes from the far end like any
 * hazard. The candidates must be in order of time. */
void wb_aim_shots(wb_ship_plan *plan);

#endif
