#include "rules/ship/fairness.h"

#include <assert.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "rules/ship/contact.h"

/* Allows for rounding where a value may lie exactly on its limit. */
#define TOLERANCE 1e-6
/* How far a path may pass from its spawn's crossing, in widths of the field. A file's numbers are rounded. */
#define CROSSING_TOLERANCE 2e-3

/* The peak speed and acceleration of a smoothstep that covers a distance of 1 in one second. */
#define SMOOTHSTEP_PEAK_SPEED 1.5
#define SMOOTHSTEP_PEAK_ACCELERATION 6

static void add_fault(wb_verdict *verdict, double time, const char *format, ...) WB_PRINTF(3);

static void add_fault(wb_verdict *verdict, double time, const char *format, ...) {
    size_t index = verdict->fault_count;
    verdict->fault_count++;
    if (index >= WB_MOST_FAULTS)
        return;

    wb_fault *fault = &verdict->faults[index];
    fault->time = time;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault->message, sizeof fault->message, format, arguments);
    va_end(arguments);
}

static void judge_leg(const wb_ship *ship, wb_waypoint from, wb_waypoint to, wb_verdict *verdict) {
    double seconds = to.time - from.time;
    double distance = fabs(to.x - from.x);
    if (distance > wb_ship_reach(ship, seconds) + TOLERANCE) {
        double speed = SMOOTHSTEP_PEAK_SPEED * distance / seconds;
        double acceleration = SMOOTHSTEP_PEAK_ACCELERATION * distance / (seconds * seconds);
        add_fault(verdict, from.time,
                  "the route needs speed %.2f and acceleration %.1f, and the ship has %g and %g", speed,
                  acceleration, ship->max_speed, ship->acceleration);
    }
}

static void judge_route(const wb_level *level, wb_verdict *verdict) {
    const wb_waypoint *points = level->route.points;
    for (size_t i = 0; i < level->route.count; i++) {
        if (points[i].x < 0 || points[i].x > 1)
            add_fault(verdict, points[i].time, "the route leaves the field, at x %g", points[i].x);
        if (i > 0)
            judge_leg(&level->info.ship, points[i - 1], points[i], verdict);
    }
}

static void judge_seam(const wb_level *level, wb_verdict *verdict) {
    wb_route route = level->route;
    if (!route.count)
        return;
    wb_waypoint first = route.points[0];
    wb_waypoint last = route.points[route.count - 1];
    if (first.time < 0 || last.time > level->info.duration + TOLERANCE)
        add_fault(verdict, 0, "the route of a loop must lie within its %g s", level->info.duration);
    else if (fabs(first.x - last.x) > TOLERANCE)
        add_fault(verdict, last.time, "the route jumps at the seam, from x %g to %g", last.x, first.x);
}

static bool route_spans(wb_route route, double time) {
    return route.count > 0 && time >= route.points[0].time && time <= route.points[route.count - 1].time;
}

/* Whether the spawn's flight is on the ship's line at the time and x that it states. */
static bool crosses_as_stated(const wb_spawn *spawn) {
    wb_point position = wb_spawn_position(spawn, spawn->time);
    bool is_astray =
        fabs(position.x - spawn->x) > CROSSING_TOLERANCE || fabs(position.y) > CROSSING_TOLERANCE;
    return !is_astray;
}

static void judge_threat(const wb_level *level, const wb_spawn *threat, wb_verdict *verdict) {
    verdict->threats++;
    double contact_time;
    if (wb_route_touches(level->route, &level->info.ship, threat, &contact_time))
        add_fault(verdict, contact_time, "the route touches the %.64s \"%.128s\"", threat->prototype->name,
                  threat->id);
}

static void judge_spawn(const wb_level *level, const wb_spawn *spawn, wb_verdict *verdict) {
    if (!route_spans(level->route, spawn->time))
        add_fault(verdict, spawn->time, "the route does not span \"%.128s\"", spawn->id);
    if (spawn->crosses && !crosses_as_stated(spawn))
        add_fault(verdict, spawn->time,
                  "the path of \"%.128s\" is not at its x on the ship's line at its time", spawn->id);
    if (wb_is_threat(spawn))
        judge_threat(level, spawn, verdict);
}

static void judge_pickups(const wb_level *level, wb_verdict *verdict) {
    double first_miss = INFINITY;
    for (size_t i = 0; i < level->spawn_count; i++) {
        const wb_spawn *spawn = &level->spawns[i];
        if (spawn->prototype->role != WB_ROLE_PICKUP || !spawn->crosses)
            continue;
        verdict->pickups++;
        if (wb_route_meets(level->route, &level->info.ship, spawn))
            verdict->pickups_met++;
        else
            first_miss = fmin(first_miss, spawn->time);
    }

    double fewest_to_meet = WB_LEAST_PICKUP_SHARE * (double)verdict->pickups - TOLERANCE;
    if ((double)verdict->pickups_met < fewest_to_meet) {
        assert(isfinite(first_miss));
        add_fault(verdict, first_miss, "the route meets only %zu of the %zu pickups, and must meet 90%%",
                  verdict->pickups_met, verdict->pickups);
    }
}

void wb_judge_fairness(const wb_level *level, wb_verdict *verdict) {
    *verdict = (wb_verdict){0};
    judge_route(level, verdict);
    if (level->info.loops)
        judge_seam(level, verdict);
    for (size_t i = 0; i < level->spawn_count; i++)
        judge_spawn(level, &level->spawns[i], verdict);
    judge_pickups(level, verdict);
}
