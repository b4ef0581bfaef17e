/* Flight paths: legs of cubic Bézier curves, travelled by arc length. */
#ifndef WB_LEVEL_PATH_H
#define WB_LEVEL_PATH_H

#include "base/arena.h"
#include "base/json_read.h"
#include "level/warpbeat-level.h"

/* The format defines a curve as this many chords at equal steps of its parameter, so that every engine
 * measures the same length. */
enum { WB_CHORDS = 32, WB_MOST_LEGS = 64, WB_MOST_CURVES = 64 };

#define WB_FARTHEST 1000.0 /* bounds every coordinate */
#define WB_LATEST 1e6      /* and every time */

typedef enum { WB_EASE_LINEAR, WB_EASE_SMOOTHSTEP, WB_EASE_SMOOTHERSTEP } wb_ease;
extern const char *const wb_ease_names[];

typedef struct {
    double distance; /* along the leg */
    wb_point point;
} wb_vertex;

typedef struct {
    double start, seconds;
    wb_ease ease;
    double ramp; /* steady acceleration, as (last speed - first) / (last + first) */
    const wb_vertex *vertices;
    size_t count; /* 1 for a pause */
} wb_leg;

struct wb_path {
    const char *name;
    double anchor; /* the seconds into the path that fall on a spawn's `time` */
    double seconds, top_speed;
    const wb_leg *legs;
    size_t count;
};

double wb_eased(wb_ease ease, double share);

/* Reads a leg's "points": a start, then three for each curve. */
void wb_read_leg_points(const wb_json *points, wb_arena *arena, wb_leg *leg);
/* Reads a level's path. Mistakes go to the reader. */
void wb_read_path(const wb_json *json, wb_arena *arena, wb_path *path);
wb_point wb_read_point(const wb_json *json);

wb_point wb_path_point(const wb_path *path, double seconds);

/* No part of a spawn's flight is faster than this. */
double wb_spawn_top_speed(const wb_spawn *spawn);
/* When it is out of sight behind the ship, or at the end of its path. */
double wb_spawn_natural_leave(const wb_spawn *spawn);

#endif
