#include "generator/recipe/values.h"

#include <stdio.h>
#include <string.h>

#include "base/numbers.h"
#include "base/text.h"

enum { MOST_POINTS = 4096, MOST_OPTIONS = 256, EASE_STEP = WB_EASE_SMOOTHERSTEP + 1 };

#define LARGEST_COUNT 1e5 /* of seconds, beats or bars */

wb_origin wb_track_origin(const wb_grid *grid) {
    return (wb_origin){grid, 0, 1, 0};
}

wb_origin wb_origin_at(const wb_grid *grid, double seconds) {
    double beats = wb_grid_beats(grid, seconds);
    int bar = wb_grid_position(grid, beats + 1e-6).bar;
    return (wb_origin){grid, seconds, bar, beats - wb_grid_bar_start(grid, bar)};
}

/* Digits with an optional fraction, whatever the locale. */
static bool parse_decimal(const char **text, double *value) {
    const char *start = *text;
    double digits = 0, scale = 1;
    for (bool fraction = false;; (*text)++) {
        if (**text >= '0' && **text <= '9' && *text - start < 16)
            digits = 10 * digits + (**text - '0'), scale *= fraction ? 10 : 1;
        else if (**text == '.' && !fraction && *text > start)
            fraction = true;
        else
            break;
    }
    *value = digits / scale;
    return *text > start && (*text)[-1] != '.' && *value <= LARGEST_COUNT;
}

bool wb_parse_when(const char *text, wb_when *when) {
    double first, second;
    if (!parse_decimal(&text, &first) || (*text != ':' && *text != '/'))
        return false;
    char separator = *text++;
    if (!parse_decimal(&text, &second) || *text || second < 1)
        return false;
    *when = separator == '/' ? (wb_when){WB_BEATS, first / second, 0}
                             : (wb_when){WB_BAR_BEAT, second, (int)first};
    return separator == '/' || first == floor(first);
}

wb_when wb_read_when(const wb_json *owner, const char *key) {
    wb_json json = wb_json_member(owner, key);
    wb_when when = {0};
    if (json_is_number(json.value))
        return (wb_when){WB_SECONDS, wb_json_number(&json, NULL, 0, LARGEST_COUNT), 0};
    if (json.value && !(json_is_string(json.value) && wb_parse_when(json_string_value(json.value), &when)))
        wb_json_fail(&json,
                     "must be a time: seconds as 12.5, beats as \"1/2\" or \"4/1\", or bar and beat as "
                     "\"33:1\" (beats count from 1)");
    return when;
}

wb_when wb_read_length(const wb_json *owner, const char *key) {
    wb_json json = wb_json_member(owner, key);
    wb_when length = wb_read_when(&json, NULL);
    if (length.unit == WB_BAR_BEAT)
        wb_json_fail(&json, "is a length, so give seconds as 1.5 or beats as \"4/1\"");
    return length;
}

double wb_when_seconds(wb_when when, const wb_origin *origin) {
    if (when.unit <= WB_SECONDS)
        return origin->seconds + when.value;
    double beats = when.unit == WB_BEATS
                       ? wb_grid_bar_start(origin->grid, origin->bar) + when.value
                       : wb_grid_bar_start(origin->grid, origin->bar + when.bar - 1) + when.value - 1;
    return wb_grid_seconds(origin->grid, beats + origin->into_bar);
}

double wb_length_seconds(wb_when length, const wb_grid *grid, double start) {
    return length.unit == WB_BEATS ? wb_grid_seconds(grid, wb_grid_beats(grid, start) + length.value) - start
                                   : length.value;
}

json_t *wb_write_when(double seconds, const wb_origin *origin, bool as_bar_beat) {
    static const double precisions[] = {1, 4, 1e3, 1e4, 1e5};
    double beats = wb_grid_beats(origin->grid, seconds) - origin->into_bar;
    for (size_t i = 0; as_bar_beat && i < WB_COUNT(precisions); i++) {
        wb_position position = wb_grid_position(origin->grid, wb_round(beats, precisions[i]));
        char text[WB_POSITION_SIZE];
        wb_when when;
        snprintf(text, sizeof text, "%d:%.10g", position.bar - origin->bar + 1, wb_round(position.beat, 1e5));
        if (wb_parse_when(text, &when) &&
            wb_round(wb_when_seconds(when, origin), 1e3) == wb_round(seconds, 1e3))
            return wb_must(json_string(text));
    }
    return wb_must(json_real(wb_round(fmax(seconds - origin->seconds, 0), 1e6)));
}

static bool runs_backwards(wb_when first, wb_when second) {
    return first.unit == second.unit &&
           (first.bar != second.bar ? first.bar > second.bar : first.value > second.value);
}

static void read_points(const wb_json *list, double low, double high, wb_arena *arena, wb_curve *curve) {
    curve->count = wb_json_length(list, MOST_POINTS);
    wb_curve_point *points = WB_TAKE(arena, wb_curve_point, curve->count);
    curve->points = points;
    if (!curve->count)
        wb_json_fail(list, "a curve needs at least one point");
    for (size_t i = 0; i < curve->count; i++) {
        wb_json item = wb_json_item(list, i), time = wb_json_item(&item, 0), value = wb_json_item(&item, 1);
        if (curve->kind == WB_CURVE_INTENSITY) {
            points[i].value = wb_json_number(&item, NULL, low, high);
            continue;
        }
        if (json_array_size(item.value) != 2)
            wb_json_fail(&item, "must be a point of a curve, as [time, value]");
        points[i].when = wb_read_when(&time, NULL);
        points[i].value = wb_json_number(&value, NULL, low, high);
        if (i && runs_backwards(points[i - 1].when, points[i].when))
            wb_json_fail(&item, "is earlier than the point before it");
    }
}

wb_curve wb_read_curve(const wb_json *owner, const char *key, double low, double high, wb_arena *arena) {
    static const char *const eases[] = {"linear", "smoothstep", "smootherstep", "step", NULL};
    wb_json json = wb_json_member(owner, key);
    wb_curve curve = {.kind = json.value ? WB_CURVE_POINTS : WB_CURVE_UNSET};
    if (json_is_array(json.value)) {
        read_points(&json, low, high, arena, &curve);
    } else if (json_is_object(json.value)) {
        WB_CHECK_KEYS(&json, "curve", "intensity", "ease");
        wb_json by_time = wb_json_member(&json, "curve"), by_intensity = wb_json_member(&json, "intensity");
        if (!by_time.value == !by_intensity.value)
            wb_json_fail(&json, "must have either \"curve\" or \"intensity\"");
        curve.kind = by_time.value ? WB_CURVE_POINTS : WB_CURVE_INTENSITY;
        curve.ease = wb_json_choice_or(&json, "ease", eases, WB_EASE_LINEAR);
        read_points(by_time.value ? &by_time : &by_intensity, low, high, arena, &curve);
    } else if (json.value) {
        curve = (wb_curve){.kind = WB_CURVE_CONSTANT, .value = wb_json_number(&json, NULL, low, high)};
    }
    return curve;
}

static double point_place(const wb_curve *curve, size_t index, wb_curve_input at) {
    return curve->kind == WB_CURVE_INTENSITY ? (double)index / (double)WB_MAX(curve->count - 1, 1)
                                             : wb_when_seconds(curve->points[index].when, at.origin);
}

double wb_curve_at(const wb_curve *curve, wb_curve_input at, double fallback) {
    if (curve->kind == WB_CURVE_CONSTANT)
        return curve->value;
    if (!curve->count)
        return fallback;
    /* Spawn times are rounded to a millisecond, and one that stands on a step must be past it. */
    double place = curve->kind == WB_CURVE_INTENSITY ? at.intensity : at.time;
    size_t low = 0, high = curve->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (point_place(curve, middle, at) <= place + 1e-3)
            low = middle + 1;
        else
            high = middle;
    }
    if (!low || low == curve->count || curve->ease == EASE_STEP)
        return curve->points[WB_MAX(low, 1) - 1].value;
    double from = point_place(curve, low - 1, at),
           share = (place - from) / (point_place(curve, low, at) - from);
    return wb_mix(curve->points[low - 1].value, curve->points[low].value,
                  wb_eased((wb_ease)curve->ease, wb_clamp(share, 0, 1)));
}

bool wb_is_curve_property(const json_t *value) {
    return json_object_size(value) == 1U + (json_object_get(value, "ease") != NULL) &&
           (json_is_array(json_object_get(value, "curve")) ||
            json_is_array(json_object_get(value, "intensity")));
}

int wb_read_name(const wb_json *place, const char *name, const char *const *names, const char *what) {
    int index = wb_word_index(name, names);
    if (index >= 0 || place->reader->failed)
        return WB_MAX(index, 0);
    const char *nearest = wb_nearest_word(name, names);
    if (nearest)
        wb_json_fail(place, "there is no %s \"%.60s\"; did you mean \"%s\"?", what, name, nearest);
    else
        wb_json_fail(place, "there is no %s \"%.60s\"; define it, or extend a built-in recipe", what, name);
    return 0;
}

void wb_check_keys(const wb_json *object, const char *const *keys) {
    if (!wb_json_is_object(object))
        return;
    const char *key;
    json_t *value;
    json_object_foreach (object->value, key, value)
        if (strcmp(key, "note") != 0 && !object->reader->failed && wb_word_index(key, keys) < 0)
            wb_json_fail(object, "unknown key \"%.60s\"; did you mean \"%s\"?", key,
                         wb_nearest_word(key, keys));
}

size_t wb_count_of(const wb_json *json, size_t most) {
    return json_is_array(json->value) ? wb_json_length(json, most) : json->value != NULL;
}

wb_json wb_one_of(const wb_json *json, size_t index) {
    return json_is_array(json->value) ? wb_json_item(json, index) : *json;
}

wb_choice wb_read_choice(const wb_json *owner, const char *key, const char *const *names, const char *what,
                         wb_arena *arena) {
    wb_json json = wb_json_member(owner, key);
    wb_choice choice = {.count = json_is_object(json.value) ? json_object_size(json.value)
                                                            : wb_count_of(&json, MOST_OPTIONS)};
    if (json.value && (!choice.count || choice.count > MOST_OPTIONS)) {
        wb_json_fail(&json, "must name from 1 to %d %ss", MOST_OPTIONS, what);
        choice.count = 0;
    }
    choice.options = WB_TAKE(arena, struct wb_option, choice.count);
    void *member = json_object_iter(json.value);
    for (size_t i = 0; i < choice.count; i++) {
        wb_json item = member ? wb_json_member(&json, json_object_iter_key(member)) : wb_one_of(&json, i);
        choice.options[i].index =
            wb_read_name(&item, member ? item.key : wb_json_text(&item, NULL), names, what);
        if (member) {
            choice.options[i].weight = wb_read_curve(&item, NULL, 0, 1e6, arena);
            member = json_object_iter_next(json.value, member);
        }
    }
    return choice;
}

int wb_choose(const wb_choice *choice, wb_curve_input at, double random) {
    double weights[MOST_OPTIONS], total = 0;
    for (size_t i = 0; i < choice->count; i++)
        weights[i] = total += wb_curve_at(&choice->options[i].weight, at, 1);
    for (size_t i = 0; i < choice->count; i++)
        if (random * total < weights[i])
            return choice->options[i].index;
    return -1;
}
