/* What a ship on a route can do and what it touches: the terms in which a level is fair. */
#ifndef WB_RULES_SHIP_CONTACT_H
#define WB_RULES_SHIP_CONTACT_H

#include "level/route.h"
#include "level/warpbeat-level.h"

/* The route must be safe when flown this many seconds early or late, since no player is exact. */
#define WB_TIMING_SLACK 0.05
/* The share of the pickups that it must meet. The rest leaves a designer room to place a few as bait. */
#define WB_LEAST_PICKUP_SHARE 0.9

/* The longest move from rest to rest that a ship can fly in this time. */
double wb_ship_reach(const wb_ship *ship, double seconds);

/* Whether a ship on the route, early or late, touches the object anywhere on its flight, and when. */
bool wb_route_touches(wb_route route, const wb_ship *ship, const wb_spawn *spawn, double *when);
/* Whether a ship on the route meets the pickup at its time. */
bool wb_route_meets(wb_route route, const wb_ship *ship, const wb_spawn *spawn);

static inline bool wb_is_threat(const wb_spawn *spawn) {
    return spawn->prototype->role == WB_ROLE_HAZARD || spawn->prototype->role == WB_ROLE_ENEMY;
}

static inline bool wb_is_crossing_threat(const wb_spawn *spawn) {
    return spawn->crosses && wb_is_threat(spawn);
}

static inline bool wb_is_crossing_pickup(const wb_spawn *spawn) {
    return spawn->crosses && spawn->prototype->role == WB_ROLE_PICKUP;
}

/* Whether it reaches the ship's line and matters there. */
static inline bool wb_in_play(const wb_spawn *spawn) {
    return spawn->crosses && spawn->prototype->role != WB_ROLE_DECOR;
}

#endif
