/* The route: a flight that proves a level fair. The ship eases from each waypoint to the next by smoothstep,
 * and rests beyond both ends, unless the route goes round. */
#ifndef WB_LEVEL_ROUTE_H
#define WB_LEVEL_ROUTE_H

#include "base/numbers.h"

typedef struct {
    double time;
    double x;
} wb_waypoint;

typedef struct {
    const wb_waypoint *points;
    size_t count;
    double period; /* after which it repeats, or 0 */
} wb_route;

double wb_route_x(wb_route route, double time);
/* All the places that the ship visits between two times. */
wb_interval wb_route_sweep(wb_route route, double start, double end);

#endif
