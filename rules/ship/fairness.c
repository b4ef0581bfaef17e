#include "rules/ship/fairness.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#define TOLERANCE 1e-6
#define CROSSING_TOLERANCE 2e-3

static void fault(wb_verdict *verdict, double time, const char *format, ...) WB_PRINTF(3);

static void fault(wb_verdict *verdict, double time, const char *format, ...) {
    if (verdict->fault_count++ >= WB_MOST_FAULTS)
        return;
    struct wb_fault *found = &verdict->faults[verdict->fault_count - 1];
    found->time = time;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(found->message, sizeof found->message, format, arguments);
    va_end(arguments);
}

static void judge_route(const wb_level *level, wb_verdict *verdict) {
    const wb_ship *ship = &level->info.ship;
    for (size_t i = 0; i < level->route.count; i++) {
        const wb_waypoint *point = &level->route.points[i];
        if (point->x < 0 || point->x > 1)
            fault(verdict, point->time, "the route leaves the field, at x %g", point->x);
        if (!i)
            continue;
        double seconds = point->time - point[-1].time, distance = fabs(point->x - point[-1].x);
        if (distance > wb_ship_reach(ship, seconds) + TOLERANCE)
            fault(verdict, point[-1].time,
                  "the route needs speed %.2f and acceleration %.1f, and the ship has %g and %g",
                  1.5 * distance / seconds, 6 * distance / (seconds * seconds), ship->max_speed,
                  ship->acceleration);
    }
}

static void judge_spawn(const wb_level *level, const wb_spawn *spawn, wb_verdict *verdict) {
    const wb_route route = level->route;
    wb_point at = wb_spawn_position(spawn, spawn->time);
    double when;
    if (!route.count || spawn->time < route.points[0].time ||
        spawn->time > route.points[route.count - 1].time)
        fault(verdict, spawn->time, "the route does not span \"%.128s\"", spawn->id);
    if (spawn->crosses && (fabs(at.x - spawn->x) > CROSSING_TOLERANCE || fabs(at.y) > CROSSING_TOLERANCE))
        fault(verdict, spawn->time, "the path of \"%.128s\" is not at its x on the ship's line at its time",
              spawn->id);
    if (wb_is_threat(spawn) && wb_route_touches(route, &level->info.ship, spawn, &when))
        fault(verdict, when, "the route touches the %.64s \"%.128s\"", spawn->prototype->name, spawn->id);
    verdict->threats += wb_is_threat(spawn);
    if (spawn->prototype->role == WB_ROLE_PICKUP && spawn->crosses)
        verdict->pickups++, verdict->pickups_met += wb_route_meets(route, &level->info.ship, spawn);
}

void wb_judge_fairness(const wb_level *level, wb_verdict *verdict) {
    *verdict = (wb_verdict){0};
    judge_route(level, verdict);
    double first_miss = INFINITY;
    for (size_t i = 0; i < level->spawn_count; i++) {
        size_t missed = verdict->pickups - verdict->pickups_met;
        judge_spawn(level, &level->spawns[i], verdict);
        if (verdict->pickups - verdict->pickups_met > missed)
            first_miss = fmin(first_miss, level->spawns[i].time);
    }
    if ((double)verdict->pickups_met < WB_LEAST_PICKUP_SHARE * (double)verdict->pickups - TOLERANCE)
        fault(verdict, first_miss, "the route meets only %zu of the %zu pickups, and must meet 90%%",
              verdict->pickups_met, verdict->pickups);
}
