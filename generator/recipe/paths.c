#include "generator/recipe/paths.h"

#include "base/json_write.h"
#include "base/numbers.h"

#define STEPS 1e4
#define EXIT_Y (-0.6) /* a path that crosses the line is carried on to here */
#define UNTIMED_SPEED 2.0
#define LEAST_EXIT_SPEED 1.0

enum { CROSSING_PROBES = 256, BISECTIONS = 40 };

typedef struct {
    wb_arena arena;
    json_t *legs;
    wb_point end;
    double depth, beat_seconds, speed; /* the speed at the end of the last leg */
    bool timed;
} layout;

static json_t *point_json(wb_point point) {
    return wb_json_pack("[ff]", wb_round(point.x, STEPS), wb_round(point.y, STEPS));
}

static double read_seconds(const layout *self, const wb_json *json, const char *key) {
    wb_when length = wb_read_length(json, key);
    return length.value * (length.unit == WB_BEATS ? self->beat_seconds : 1);
}

/* The leg's points in field units. A leg after the first may leave out its start. */
static json_t *scaled_points(layout *self, const wb_json *list) {
    size_t count = wb_json_length(list, 3 * WB_MOST_CURVES + 1);
    bool continues = json_array_size(self->legs) > 0;
    json_t *points = json_array();
    if (continues && count % 3 == 0)
        json_array_append_new(points, point_json(self->end));
    for (size_t i = 0; i < count; i++) {
        wb_json item = wb_json_item(list, i);
        wb_point point = wb_read_point(&item);
        if (fabs(point.x) > 4 || fabs(point.y) > 4)
            wb_json_fail(
                &item,
                "is far off the field; x is in widths of the field, and y runs from 1 (far) to 0 (the ship)");
        point = (wb_point){wb_round(point.x, STEPS), wb_round(point.y * self->depth, STEPS)};
        if (continues && !i && count % 3 == 1 && (point.x != self->end.x || point.y != self->end.y))
            wb_json_fail(&item, "must be where the leg before it ends; leave it out to join them");
        json_array_append_new(points, point_json(self->end = point));
    }
    return points;
}

static void add_leg(layout *self, const wb_json *json) {
    WB_CHECK_KEYS(json, "points", "speed", "acceleration", "time", "ease", "pause");
    wb_json list = wb_json_member(json, "points"), pause = wb_json_member(json, "pause");
    if (!list.value == !pause.value || (pause.value && !json_array_size(self->legs))) {
        wb_json_fail(json, "a leg has either \"points\" or a \"pause\", and the first has points");
        return;
    }
    json_t *points = scaled_points(self, &list);
    wb_leg leg;
    list.value = points;
    wb_read_leg_points(&list, &self->arena, &leg);
    double length = leg.vertices[leg.count - 1].distance,
           seconds = read_seconds(self, json, pause.value ? "pause" : "time");
    double speed = wb_json_number_or(json, "speed", 0, 100, -1),
           gain = wb_json_number_or(json, "acceleration", -1e3, 1e3, 0);
    int ease = wb_json_choice_or(json, "ease", wb_ease_names, WB_EASE_LINEAR);
    self->timed |= seconds > 0 || speed >= 0 || gain != 0;
    if ((seconds > 0 && (speed >= 0 || gain != 0)) || (gain != 0 && ease != WB_EASE_LINEAR))
        wb_json_fail(json, "give \"speed\" with \"acceleration\", or \"speed\" or \"time\" with \"ease\"");
    speed = seconds > 0                    ? length / seconds
            : speed >= 0                   ? speed
            : gain != 0 || self->speed > 0 ? self->speed
                                           : UNTIMED_SPEED;
    double squared = speed * speed + 2 * gain * length, last = sqrt(fmax(squared, 0));
    if (seconds == 0 && !pause.value && (squared < 0 || speed + last < 1e-3))
        wb_json_fail(json, "stops before the end of its %.2f units; raise \"speed\" or \"acceleration\"",
                     length);
    else if (seconds == 0 && !pause.value)
        seconds = 2 * length / (speed + last);
    if (seconds < 0.01 || seconds > 3600)
        wb_json_fail(json, "must last from 0.01 to 3600 seconds");
    json_array_append_new(self->legs,
                          wb_json_pack("{sf so ss* so*}", "seconds", wb_round(seconds, STEPS), "points",
                                       points, "ease", ease ? wb_ease_names[ease] : NULL, "ramp",
                                       gain != 0 && last > 0
                                           ? json_real(wb_round((last - speed) / (last + speed), STEPS))
                                       : gain != 0 ? json_real(-1)
                                                   : NULL));
    self->speed = pause.value ? self->speed : last;
}

static void add_exit(layout *self) {
    json_t *points = json_array();
    for (int i = 0; i < 4; i++)
        json_array_append_new(points,
                              point_json((wb_point){self->end.x, wb_mix(self->end.y, EXIT_Y, i / 3.0)}));
    double seconds = fmax((self->end.y - EXIT_Y) / fmax(self->speed, LEAST_EXIT_SPEED), 0.01);
    json_array_append_new(self->legs,
                          wb_json_pack("{sf so}", "seconds", wb_round(seconds, STEPS), "points", points));
}

/* The seconds at which the path first reaches the ship's line, or 0 if it never does. */
static double find_crossing(const wb_path *path) {
    double before = 0;
    for (const wb_leg *leg = path->legs; leg < path->legs + path->count; leg++)
        for (int probe = 1; probe <= CROSSING_PROBES; probe++) {
            double after = leg->start + leg->seconds * probe / CROSSING_PROBES;
            bool crossed = wb_path_point(path, after).y <= 1e-9;
            for (int i = 0; crossed && i < BISECTIONS; i++) {
                double middle = (before + after) / 2;
                *(wb_path_point(path, middle).y <= 1e-9 ? &after : &before) = middle;
            }
            if (crossed)
                return after;
            before = after;
        }
    return 0;
}

static void shift(json_t *legs, double by) {
    size_t i, j;
    json_t *leg, *point;
    json_array_foreach (legs, i, leg)
        json_array_foreach (json_object_get(leg, "points"), j, point) {
            json_t *x = json_array_get(point, 0);
            json_real_set(x, wb_round(json_real_value(x) + by, STEPS));
        }
}

wb_laid_path wb_lay_out_path(const wb_json *json, double depth, double beat_seconds) {
    layout self = {.legs = json_array(), .depth = depth, .beat_seconds = beat_seconds};
    for (size_t i = 0, count = wb_count_of(json, WB_MOST_LEGS - 1); i < count && !json->reader->failed; i++) {
        wb_json leg = wb_one_of(json, i);
        add_leg(&self, &leg);
    }
    if (self.end.y <= 0 && self.end.y > EXIT_Y && json_array_size(self.legs))
        add_exit(&self);
    wb_laid_path laid = {wb_json_pack("{sf so}", "anchor", 1e-3, "legs", self.legs), false, self.timed};
    wb_json result = *json;
    wb_path path = {0};
    result.value = laid.json;
    wb_read_path(&result, &self.arena, &path);
    if (!json->reader->failed) {
        double crossing = find_crossing(&path),
               anchor = wb_round(crossing > 0 ? crossing : path.legs->seconds, 1e6);
        if (anchor < 0.01)
            wb_json_fail(json, "must start in front of the ship, with y above 0");
        laid.crosses = crossing > 0;
        json_real_set(json_object_get(laid.json, "anchor"), anchor);
        shift(self.legs, -wb_round(wb_path_point(&path, anchor).x, STEPS));
    }
    if (json->reader->failed) {
        json_decref(laid.json);
        laid.json = NULL;
    }
    wb_arena_free(&self.arena);
    return laid;
}
