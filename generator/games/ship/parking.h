/* Parking spots: places where a ship that never moves would be hit by nothing. A level should have none that
 * last a whole minute. */
#ifndef WB_GENERATOR_GAMES_SHIP_PARKING_H
#define WB_GENERATOR_GAMES_SHIP_PARKING_H

#include "generator/games/ship/plan.h"

/* They are evenly spread over the field, a sixth of a usual ship's radius apart. */
enum { WB_PARKING_SPOTS = 201 };
#define WB_MINUTE 60.0

/* The generator counts a spot as hit only by this much, so that `check` agrees whatever the rounding. */
#define WB_HIT_MARGIN 1e-3
/* Spots are closed from left to right, so a copy stands this share of its reach to the right of its spot,
 * where it closes the next ones too. */
#define WB_COPY_OFFSET 0.8

static inline double wb_parking_spot_x(int spot) {
    return spot / (WB_PARKING_SPOTS - 1.0);
}

/* The first revision's way, which leaves spots that are safe for most of two minutes. Later ones use lanes.h.
 *
 * In each whole minute, or in the whole of a shorter track, gives each safe spot a copy of a threat from a
 * rule that closes lanes. The candidates must be in order of time, and stay so. */
void wb_close_clock_minutes(wb_ship_plan *plan);

#endif
