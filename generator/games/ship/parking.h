/* Parking spots: places where a ship that never moves would be hit by nothing. A level should have none that
 * last a whole minute. */
#ifndef WB_GENERATOR_GAMES_SHIP_PARKING_H
#define WB_GENERATOR_GAMES_SHIP_PARKING_H

#include "generator/games/ship/plan.h"

/* They are evenly spread over the field, a sixth of a usual ship's radius apart. */
enum { WB_PARKING_SPOTS = 201 };
#define WB_MINUTE 60.0

typedef struct {
    bool is_hit[WB_PARKING_SPOTS];
} wb_parking;

static inline double wb_parking_spot_x(int spot) {
    return spot / (WB_PARKING_SPOTS - 1.0);
}

/* Marks the spots that a threat hits by more than `margin`. */
void wb_hit_parking_spots(wb_parking *parking, const wb_ship *ship, const wb_spawn *threat, double margin);

/* In each whole minute, or in the whole of a shorter track, gives each safe spot a copy of a threat from a
 * rule that closes lanes. The candidates must be in order of time, and stay so. */
void wb_close_lanes(wb_ship_plan *plan);

#endif
