#include "level/path.h"

#include <assert.h>

#include "base/numbers.h"

/* An object leaves once its edge is this far past the ship's line, where a camera behind the ship has lost
 * it. */
#define BEHIND_THE_SHIP 0.5

const char *const wb_ease_names[] = {"linear", "smoothstep", "smootherstep", NULL};

/* The greatest slope of each easing, which it has halfway. */
static const double steepest_slopes[] = {
    [WB_EASE_LINEAR] = 1, [WB_EASE_SMOOTHSTEP] = 1.5, [WB_EASE_SMOOTHERSTEP] = 1.875};

double wb_eased(wb_ease ease, double share) {
    if (ease == WB_EASE_SMOOTHSTEP)
        return wb_smoothstep(share);
    if (ease == WB_EASE_SMOOTHERSTEP)
        return wb_smootherstep(share);
    return share;
}

double wb_distance(wb_point a, wb_point b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

static wb_point between(wb_point a, wb_point b, double share) {
    return (wb_point){wb_mix(a.x, b.x, share), wb_mix(a.y, b.y, share)};
}

/* De Casteljau's construction. */
static wb_point bezier_point(const wb_point controls[4], double parameter) {
    wb_point first = between(controls[0], controls[1], parameter);
    wb_point middle = between(controls[1], controls[2], parameter);
    wb_point last = between(controls[2], controls[3], parameter);
    return between(between(first, middle, parameter), between(middle, last, parameter), parameter);
}

bool wb_leg_set_points(wb_leg *leg, const wb_point *points, size_t count, wb_arena *arena) {
    assert(count % 3 == 1);
    size_t vertex_count = count / 3 * WB_CHORDS + 1;
    wb_vertex *vertices = wb_arena_take(arena, vertex_count, sizeof *vertices);
    if (!vertices)
        return false;
    vertices[0].point = points[0];
    for (size_t i = 1; i < vertex_count; i++) {
        size_t curve = (i - 1) / WB_CHORDS;
        size_t chord = i - curve * WB_CHORDS;
        vertices[i].point = bezier_point(points + 3 * curve, (double)chord / WB_CHORDS);
        vertices[i].distance =
            vertices[i - 1].distance + wb_distance(vertices[i - 1].point, vertices[i].point);
    }
    leg->points = points;
    leg->point_count = count;
    leg->vertices = vertices;
    leg->vertex_count = vertex_count;
    return true;
}

void wb_path_set_legs(wb_path *path, wb_leg *legs, size_t count) {
    assert(count > 0);
    path->legs = legs;
    path->count = count;
    path->seconds = 0;
    path->top_speed = 0;
    for (size_t i = 0; i < count; i++) {
        wb_leg *leg = &legs[i];
        double mean_speed = wb_leg_length(leg) / leg->seconds;
        path->top_speed =
            fmax(path->top_speed, mean_speed * steepest_slopes[leg->ease] * (1 + fabs(leg->ramp)));
        leg->start = path->seconds;
        path->seconds += leg->seconds;
    }
}

wb_point wb_path_point(const wb_path *path, double seconds) {
    size_t next_leg = WB_FIRST_FROM(path->legs, path->count, start, seconds);
    const wb_leg *leg = &path->legs[WB_MAX(next_leg, 1) - 1];
    double share = wb_eased(leg->ease, wb_clamp((seconds - leg->start) / leg->seconds, 0, 1));
    double along = (share + leg->ramp * share * (share - 1)) * wb_leg_length(leg);
    size_t next = WB_FIRST_FROM(leg->vertices, leg->vertex_count, distance, along);
    if (next == 0)
        return leg->vertices[0].point;
    if (next == leg->vertex_count)
        return wb_leg_end(leg);
    const wb_vertex *before = &leg->vertices[next - 1];
    const wb_vertex *after = &leg->vertices[next];
    return between(before->point, after->point,
                   (along - before->distance) / (after->distance - before->distance));
}

wb_point wb_spawn_position(const wb_spawn *spawn, double time) {
    double share = (time - spawn->appear) / (spawn->time - spawn->appear);
    if (!spawn->path)
        return between(spawn->from, (wb_point){spawn->x, 0}, share);
    wb_point point = wb_path_point(spawn->path, share * spawn->path->anchor);
    double offset = spawn->mirror ? -point.x : point.x;
    return (wb_point){spawn->x + offset, point.y};
}

double wb_spawn_top_speed(const wb_spawn *spawn) {
    double flight_seconds = spawn->time - spawn->appear;
    if (spawn->path)
        return spawn->path->top_speed * spawn->path->anchor / flight_seconds;
    return wb_distance(spawn->from, (wb_point){spawn->x, 0}) / flight_seconds;
}

double wb_spawn_natural_leave(const wb_spawn *spawn) {
    double share_after; /* of the flight before its time */
    if (spawn->path)
        share_after = spawn->path->seconds / spawn->path->anchor - 1;
    else
        share_after = (BEHIND_THE_SHIP + spawn->prototype->radius) / spawn->from.y;
    return fmin(spawn->time + share_after * (spawn->time - spawn->appear), WB_LATEST);
}
