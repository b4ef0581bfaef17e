#include "generator/recipe/curve.h"

#include <assert.h>

#include "base/numbers.h"
#include "base/text.h"
#include "generator/recipe/lookup.h"

enum { EASE_STEP = WB_EASE_SMOOTHERSTEP + 1 };

/* Spawn times are rounded to a millisecond, and one that stands on a step must count as past it. */
#define STEP_TOLERANCE 1e-3

const char *const wb_curve_ease_names[] = {"linear", "smoothstep", "smootherstep", "step", NULL};

static void read_points(const wb_json *list, wb_arena *arena, wb_curve *curve) {
    curve->count = json_array_size(list->value);
    wb_curve_point *points = WB_TAKE(arena, wb_curve_point, curve->count);
    for (size_t i = 0; i < curve->count; i++) {
        wb_json item = wb_json_item(list, i);
        if (curve->kind != WB_CURVE_OVER_TIME) {
            points[i].value = json_number_value(item.value);
        } else {
            wb_json time = wb_json_item(&item, 0);
            points[i].when = wb_read_when(&time, NULL);
            points[i].value = json_number_value(json_array_get(item.value, 1));
        }
    }
    curve->points = points;
}

wb_curve wb_read_curve(const wb_json *json, wb_arena *arena) {
    if (!json->value)
        return (wb_curve){.kind = WB_CURVE_UNSET};
    if (json_is_number(json->value))
        return wb_constant_curve(json_number_value(json->value));
    wb_curve curve = {.kind = WB_CURVE_OVER_TIME};
    if (json_is_array(json->value)) {
        read_points(json, arena, &curve);
        return curve;
    }
    int ease = wb_json_choice_or(json, "ease", wb_curve_ease_names, WB_EASE_LINEAR);
    curve.steps = ease == EASE_STEP;
    curve.ease = curve.steps ? WB_EASE_LINEAR : (wb_ease)ease;
    wb_json points = wb_json_member(json, "curve");
    if (!points.value) {
        curve.kind = WB_CURVE_OVER_INTENSITY;
        points = wb_json_member(json, "intensity");
    }
    if (!points.value) {
        curve.kind = WB_CURVE_OVER_DRIVE;
        points = wb_json_member(json, "drive");
    }
    read_points(&points, arena, &curve);
    return curve;
}

/* The time, the intensity or the drive at which a point stands. */
static double point_place(const wb_curve *curve, size_t index, const wb_origin *origin) {
    if (curve->kind != WB_CURVE_OVER_TIME)
        return (double)index / (double)WB_MAX(curve->count - 1, 1);
    return wb_when_seconds(curve->points[index].when, origin);
}

static size_t points_up_to(const wb_curve *curve, double place, const wb_origin *origin) {
    size_t low = 0;
    size_t high = curve->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (point_place(curve, middle, origin) <= place + STEP_TOLERANCE)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

double wb_curve_at(const wb_curve *curve, wb_curve_input input) {
    if (curve->kind == WB_CURVE_CONSTANT)
        return curve->value;
    assert(curve->count > 0);
    double place = input.time;
    if (curve->kind != WB_CURVE_OVER_TIME)
        place = curve->kind == WB_CURVE_OVER_INTENSITY ? input.intensity : input.drive;
    size_t next = points_up_to(curve, place, input.origin);
    if (next == 0)
        return curve->points[0].value;
    if (next == curve->count || curve->steps)
        return curve->points[next - 1].value;
    double from = point_place(curve, next - 1, input.origin);
    double to = point_place(curve, next, input.origin);
    double share = wb_clamp((place - from) / (to - from), 0, 1);
    return wb_mix(curve->points[next - 1].value, curve->points[next].value, wb_eased(curve->ease, share));
}

bool wb_is_curve_property(const json_t *value) {
    size_t keys = json_object_get(value, "ease") ? 2 : 1;
    bool has_points =
        json_is_array(json_object_get(value, "curve")) || json_is_array(json_object_get(value, "intensity"));
    return has_points && json_object_size(value) == keys;
}

bool wb_is_curve_object(const json_t *value) {
    size_t keys = json_object_get(value, "ease") ? 2 : 1;
    bool follows_drive = json_is_array(json_object_get(value, "drive")) && json_object_size(value) == keys;
    return follows_drive || wb_is_curve_property(value);
}

static wb_choice read_weighted_names(const wb_json *json, const char *const *names, const char *noun,
                                     wb_arena *arena) {
    wb_option *options = WB_TAKE(arena, wb_option, json_object_size(json->value));
    size_t count = 0;
    const char *name;
    json_t *value;
    json_object_foreach (json->value, name, value) {
        wb_json weight = wb_json_member(json, name);
        options[count].index = wb_read_name(&weight, name, names, noun);
        options[count].weight = weight.value ? wb_read_curve(&weight, arena) : wb_constant_curve(1);
        count++;
    }
    return (wb_choice){options, count};
}

wb_choice wb_read_choice(const wb_json *json, const char *const *names, const char *noun, wb_arena *arena) {
    if (json_is_object(json->value))
        return read_weighted_names(json, names, noun, arena);
    size_t count = wb_one_or_list_count(json);
    wb_option *options = WB_TAKE(arena, wb_option, count);
    for (size_t i = 0; i < count; i++) {
        wb_json item = wb_one_or_list_item(json, i);
        options[i].index = wb_read_name(&item, json_string_value(item.value), names, noun);
        options[i].weight = wb_constant_curve(1);
    }
    return (wb_choice){options, count};
}

int wb_choose(const wb_choice *choice, wb_curve_input input, double random) {
    assert(choice->count <= WB_MOST_OPTIONS);
    double running_totals[WB_MOST_OPTIONS];
    double total = 0;
    for (size_t i = 0; i < choice->count; i++) {
        total += wb_curve_at(&choice->items[i].weight, input);
        running_totals[i] = total;
    }
    for (size_t i = 0; i < choice->count; i++)
        if (random * total < running_totals[i])
            return choice->items[i].index;
    return -1;
}
