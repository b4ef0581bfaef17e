/* Where and when an object bars the ship's line, as boxes that err on the safe side. */
#ifndef WB_GENERATOR_GAMES_SHIP_FOOTPRINT_H
#define WB_GENERATOR_GAMES_SHIP_FOOTPRINT_H

#include "base/memory.h"
#include "rules/ship/contact.h"

/* The ship's centre must stay out of `x` from `start` to `end`. The times include the timing slack. */
typedef struct {
    double start, end;
    wb_interval x;
} wb_box;

typedef WB_LIST(wb_box) wb_boxes;

/* Appends none for an object that never comes near. */
void wb_add_footprint(const wb_ship *ship, const wb_spawn *spawn, wb_boxes *boxes);

/* The values of the spawn's `x` at which it would meet a ship on the route; low is over high if none. */
wb_interval wb_blocked_positions(wb_route route, const wb_ship *ship, const wb_spawn *spawn);

#endif
