/* The kinds of value that a recipe is made of: times, curves and weighted choices. */
#ifndef WB_GENERATOR_RECIPE_VALUES_H
#define WB_GENERATOR_RECIPE_VALUES_H

#include "base/json_read.h"
#include "base/memory.h"
#include "level/grid.h"
#include "level/path.h"

/* 12.5 is seconds, "1/2" is beats and "33:1" is bar and beat. */
typedef struct {
    enum { WB_UNSET, WB_SECONDS, WB_BEATS, WB_BAR_BEAT } unit;
    double value; /* seconds, beats, or the beat within the bar */
    int bar;
} wb_when;

/* What a time is counted from: the track, or the start of a region. */
typedef struct {
    const wb_grid *grid;
    double seconds;
    int bar;
    double into_bar; /* beats */
} wb_origin;

wb_origin wb_track_origin(const wb_grid *grid);
wb_origin wb_origin_at(const wb_grid *grid, double seconds);

bool wb_parse_when(const char *text, wb_when *when);
/* Unset if the member is absent. */
wb_when wb_read_when(const wb_json *owner, const char *key);
/* The same for a length of time, which cannot be a bar and beat. */
wb_when wb_read_length(const wb_json *owner, const char *key);
double wb_when_seconds(wb_when when, const wb_origin *origin);
/* The seconds that a length lasts if it starts at `start`. */
double wb_length_seconds(wb_when length, const wb_grid *grid, double start);
/* The shortest way to write a time that reads back as the same millisecond. The caller releases it. */
json_t *wb_write_when(double seconds, const wb_origin *origin, bool as_bar_beat);

typedef struct {
    wb_when when;
    double value;
} wb_curve_point;

/* A number, or one that follows time or the music's intensity. */
typedef struct {
    enum { WB_CURVE_UNSET, WB_CURVE_CONSTANT, WB_CURVE_INTENSITY, WB_CURVE_POINTS } kind;
    double value;
    const wb_curve_point *points; /* for intensity, evenly spread from 0 to 1 */
    size_t count;
    int ease; /* a wb_ease, or one past them to hold each value until the next */
} wb_curve;

/* Where a curve is read. */
typedef struct {
    const wb_origin *origin;
    double time, intensity;
} wb_curve_input;

wb_curve wb_read_curve(const wb_json *owner, const char *key, double low, double high, wb_arena *arena);
double wb_curve_at(const wb_curve *curve, wb_curve_input at, double fallback);
/* Whether a free-form property is a curve: an object with "curve" or "intensity" and nothing unknown. */
bool wb_is_curve_property(const json_t *value);

/* "a", ["a", "b"] or {"a": 3, "b": 1}. */
typedef struct {
    struct wb_option {
        int index; /* into the names it was read against */
        wb_curve weight;
    } * options;
    size_t count;
} wb_choice;

wb_choice wb_read_choice(const wb_json *owner, const char *key, const char *const *names, const char *what,
                         wb_arena *arena);
/* `random` is from 0 to 1. Gives -1 if there is nothing to choose. */
int wb_choose(const wb_choice *choice, wb_curve_input at, double random);

/* The index of a name, or a report that suggests the nearest. */
int wb_read_name(const wb_json *place, const char *name, const char *const *names, const char *what);
/* Reports the first key that is not in the list, with the nearest that is. */
void wb_check_keys(const wb_json *object, const char *const *keys);
#define WB_CHECK_KEYS(object, ...) wb_check_keys(object, (const char *const[]){__VA_ARGS__, NULL})

/* A value that may be a list, or one item on its own. */
size_t wb_count_of(const wb_json *json, size_t most);
wb_json wb_one_of(const wb_json *json, size_t index);

#endif
