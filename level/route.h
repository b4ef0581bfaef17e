/* The route: the ship eases from each point to the next by smoothstep, and rests beyond both ends. */
#ifndef WB_LEVEL_ROUTE_H
#define WB_LEVEL_ROUTE_H

#include "level/warpbeat-level.h"

/* Spawns this close together are one moment. */
#define WB_SAME_MOMENT 0.03
/* The route must be safe when flown this much early or late. */
#define WB_TIMING_SLACK 0.05
/* The share of the pickups that it must meet. */
#define WB_LEAST_PICKUP_SHARE 0.9

typedef struct {
    double time, x;
} wb_waypoint;

typedef struct {
    const wb_waypoint *points;
    size_t count;
} wb_route;

typedef struct {
    double low, high;
} wb_interval;

double wb_route_x(wb_route route, double time);
/* All the places that the ship visits between two times. */
wb_interval wb_route_sweep(wb_route route, double start, double end);

/* The longest leg that a ship can fly in this time. */
double wb_ship_reach(const wb_ship *ship, double seconds);

/* Whether a ship on the route, early or late, touches the object anywhere on its flight, and when. */
bool wb_route_touches(wb_route route, const wb_ship *ship, const wb_spawn *spawn, double *when);
/* Whether a ship on the route meets the pickup at its time. */
bool wb_route_meets(wb_route route, const wb_ship *ship, const wb_spawn *spawn);

static inline bool wb_is_threat(const wb_spawn *spawn) {
    return spawn->prototype->role == WB_ROLE_HAZARD || spawn->prototype->role == WB_ROLE_ENEMY;
}

/* Whether it reaches the ship's line and matters there. */
static inline bool wb_in_play(const wb_spawn *spawn) {
    return spawn->crosses && spawn->prototype->role != WB_ROLE_DECOR;
}

#endif
