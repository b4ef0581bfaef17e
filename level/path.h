/* Flight paths. A path is a run of legs, and a leg a run of cubic Bézier curves, travelled by arc length. */
#ifndef WB_LEVEL_PATH_H
#define WB_LEVEL_PATH_H

#include "base/arena.h"
#include "level/bounds.h"
#include "level/warpbeat-level.h"

/* The format defines a curve as this many chords at equal steps of its parameter, so that every engine
 * measures the same length. */
enum { WB_CHORDS = 32 };

#define WB_LEG_POINTS_RULE "must be a start, then two handles and an end for each curve"

typedef enum { WB_EASE_LINEAR, WB_EASE_SMOOTHSTEP, WB_EASE_SMOOTHERSTEP } wb_ease;
extern const char *const wb_ease_names[];

/* The end of a chord. */
typedef struct {
    double distance; /* along the leg */
    wb_point point;
} wb_vertex;

typedef struct {
    double start; /* seconds into the path */
    double seconds;
    wb_ease ease;
    bool accelerates;       /* the file gives a ramp */
    double ramp;            /* steady acceleration, as (last speed - first) / (last + first) */
    const wb_point *points; /* as the file gives them; only one for a pause */
    size_t point_count;
    const wb_vertex *vertices;
    size_t vertex_count;
} wb_leg;

struct wb_path {
    const char *name;
    double anchor; /* the seconds into the path that fall on a spawn's `time` */
    double seconds;
    double top_speed;
    const wb_leg *legs;
    size_t count;
};

double wb_eased(wb_ease ease, double share);
double wb_distance(wb_point a, wb_point b);

/* Keeps the points, which follow WB_LEG_POINTS_RULE, and cuts their curves into chords. Returns false if
 * there is no memory. */
bool wb_leg_set_points(wb_leg *leg, const wb_point *points, size_t count, wb_arena *arena);
/* Keeps the legs, and works out when each starts and the path's length in time and top speed. */
void wb_path_set_legs(wb_path *path, wb_leg *legs, size_t count);

static inline double wb_leg_length(const wb_leg *leg) {
    return leg->vertices[leg->vertex_count - 1].distance;
}

static inline wb_point wb_leg_end(const wb_leg *leg) {
    return leg->vertices[leg->vertex_count - 1].point;
}

wb_point wb_path_point(const wb_path *path, double seconds);

/* No part of a spawn's flight is faster than this. */
double wb_spawn_top_speed(const wb_spawn *spawn);
/* When it is out of sight behind the ship, or at the end of its path. */
double wb_spawn_natural_leave(const wb_spawn *spawn);

#endif
