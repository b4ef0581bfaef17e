#include "level/path.h"

#include "base/numbers.h"

#define BEHIND_THE_SHIP 0.5 /* an object leaves once its edge is this far past the line */

const char *const wb_ease_names[] = {"linear", "smoothstep", "smootherstep", NULL};

double wb_eased(wb_ease ease, double share) {
    return ease == WB_EASE_SMOOTHSTEP     ? wb_smoothstep(share)
           : ease == WB_EASE_SMOOTHERSTEP ? wb_smootherstep(share)
                                          : share;
}

static double distance(wb_point a, wb_point b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

static wb_point between(wb_point a, wb_point b, double share) {
    return (wb_point){wb_mix(a.x, b.x, share), wb_mix(a.y, b.y, share)};
}

wb_point wb_read_point(const wb_json *json) {
    if (!json_is_array(json->value) || json_array_size(json->value) != 2)
        wb_json_fail(json, "must be a point, as [x, y]");
    wb_json x = wb_json_item(json, 0), y = wb_json_item(json, 1);
    wb_point point = {wb_json_number(&x, NULL, -WB_FARTHEST, WB_FARTHEST), 0};
    point.y = wb_json_number(&y, NULL, -WB_FARTHEST, WB_FARTHEST);
    return point;
}

static wb_point point_number(const wb_json *points, size_t index) {
    wb_json item = wb_json_item(points, index);
    return wb_read_point(&item);
}

void wb_read_leg_points(const wb_json *points, wb_arena *arena, wb_leg *leg) {
    static const wb_vertex nowhere;
    leg->vertices = &nowhere, leg->count = 1;
    size_t count = wb_json_length(points, 3 * WB_MOST_CURVES + 1), curves = count / 3;
    if (count % 3 != 1) {
        wb_json_fail(points, "must be a start, then two handles and an end for each curve");
        return;
    }
    wb_vertex *vertices = wb_arena_take(arena, curves * WB_CHORDS + 1, sizeof *vertices);
    if (!vertices) {
        wb_json_fail(points, "out of memory");
        return;
    }
    leg->vertices = vertices, leg->count = curves * WB_CHORDS + 1;
    vertices->point = point_number(points, 0);
    for (size_t curve = 0; curve < curves; curve++) {
        wb_point p[4];
        for (size_t i = 0; i < 4; i++)
            p[i] = point_number(points, 3 * curve + i);
        for (int chord = 1; chord <= WB_CHORDS; chord++, vertices++) {
            double t = (double)chord / WB_CHORDS;
            wb_point middle = between(p[1], p[2], t);
            wb_point point = between(between(between(p[0], p[1], t), middle, t),
                                     between(middle, between(p[2], p[3], t), t), t);
            vertices[1] = (wb_vertex){vertices->distance + distance(vertices->point, point), point};
        }
    }
}

void wb_read_path(const wb_json *json, wb_arena *arena, wb_path *path) {
    static const double steepest[] = {1, 1.5, 1.875}; /* slope of each easing */
    wb_json list = wb_json_member(json, "legs");
    size_t count = wb_json_length(&list, WB_MOST_LEGS);
    wb_leg *legs = wb_arena_take(arena, count, sizeof *legs);
    if (!count || !legs) {
        wb_json_fail(&list, legs ? "must have a leg" : "out of memory");
        return;
    }
    path->legs = legs, path->count = count;
    for (size_t i = 0; i < count; i++) {
        wb_json item = wb_json_item(&list, i), points = wb_json_member(&item, "points");
        wb_leg *leg = &legs[i];
        leg->start = path->seconds;
        leg->seconds = wb_json_number(&item, "seconds", 1e-3, WB_LATEST);
        leg->ease = (wb_ease)wb_json_choice_or(&item, "ease", wb_ease_names, WB_EASE_LINEAR);
        leg->ramp = wb_json_number_or(&item, "ramp", -1, 1, 0);
        wb_read_leg_points(&points, arena, leg);
        if (i && distance(leg->vertices->point, leg[-1].vertices[leg[-1].count - 1].point) > 1e-6)
            wb_json_fail(&points, "must start where the leg before it ends");
        double mean_speed = leg->vertices[leg->count - 1].distance / leg->seconds;
        path->top_speed = fmax(path->top_speed, mean_speed * steepest[leg->ease] * (1 + fabs(leg->ramp)));
        path->seconds += leg->seconds;
    }
    path->anchor = wb_json_number(json, "anchor", 1e-3, path->seconds + 1e-6);
}

wb_point wb_path_point(const wb_path *path, double seconds) {
    size_t next = WB_FIRST_FROM(path->legs, path->count, start, seconds);
    const wb_leg *leg = &path->legs[WB_MAX(next, 1) - 1];
    double share = wb_eased(leg->ease, wb_clamp((seconds - leg->start) / leg->seconds, 0, 1));
    double along = (share + leg->ramp * share * (share - 1)) * leg->vertices[leg->count - 1].distance;
    next = WB_FIRST_FROM(leg->vertices, leg->count, distance, along);
    if (!next || next == leg->count)
        return leg->vertices[WB_MAX(next, 1) - 1].point;
    const wb_vertex *pair = leg->vertices + next - 1;
    return between(pair[0].point, pair[1].point,
                   (along - pair[0].distance) / (pair[1].distance - pair[0].distance));
}

wb_point wb_spawn_position(const wb_spawn *spawn, double time) {
    double share = (time - spawn->appear) / (spawn->time - spawn->appear);
    if (!spawn->path)
        return between(spawn->from, (wb_point){spawn->x, 0}, share);
    wb_point point = wb_path_point(spawn->path, share * spawn->path->anchor);
    return (wb_point){spawn->x + (spawn->mirror ? -point.x : point.x), point.y};
}

double wb_spawn_top_speed(const wb_spawn *spawn) {
    double pace = spawn->path ? spawn->path->top_speed * spawn->path->anchor
                              : distance(spawn->from, (wb_point){spawn->x, 0});
    return pace / (spawn->time - spawn->appear);
}

double wb_spawn_natural_leave(const wb_spawn *spawn) {
    double share = spawn->path ? spawn->path->seconds / spawn->path->anchor - 1
                               : (BEHIND_THE_SHIP + spawn->prototype->radius) / spawn->from.y;
    return fmin(spawn->time + share * (spawn->time - spawn->appear), WB_LATEST);
}
