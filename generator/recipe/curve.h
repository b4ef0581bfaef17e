/* Numbers that change over a track, and choices weighted by them. The readers here take JSON that has passed
 * check.h. */
#ifndef WB_GENERATOR_RECIPE_CURVE_H
#define WB_GENERATOR_RECIPE_CURVE_H

#include "base/arena.h"
#include "generator/recipe/when.h"
#include "level/path.h"

enum { WB_MOST_CURVE_POINTS = 4096, WB_MOST_OPTIONS = 256 };
#define WB_HEAVIEST_OPTION 1e6

/* A level's easings, and then "step". Ends with NULL. */
extern const char *const wb_curve_ease_names[];

typedef struct {
    wb_when when;
    double value;
} wb_curve_point;

/* A number, or one that follows time, the music's intensity or its drive. */
typedef struct {
    enum {
        WB_CURVE_UNSET,
        WB_CURVE_CONSTANT,
        WB_CURVE_OVER_INTENSITY,
        WB_CURVE_OVER_DRIVE,
        WB_CURVE_OVER_TIME
    } kind;
    double value;                 /* of a constant */
    const wb_curve_point *points; /* over intensity or drive, they are evenly spread from 0 to 1 */
    size_t count;
    wb_ease ease;
    bool steps; /* each value holds until the next */
} wb_curve;

/* Where a curve is read. */
typedef struct {
    const wb_origin *origin; /* that its points' times count from */
    double time;
    double intensity;
    double drive; /* see select/arc.h */
} wb_curve_input;

static inline wb_curve wb_constant_curve(double value) {
    return (wb_curve){.kind = WB_CURVE_CONSTANT, .value = value};
}

/* Unset if the value is absent. */
wb_curve wb_read_curve(const wb_json *json, wb_arena *arena);
/* The curve must be set. */
double wb_curve_at(const wb_curve *curve, wb_curve_input input);

/* Whether a free-form property is a curve: an object with "curve" or "intensity", and at most "ease" besides.
 */
bool wb_is_curve_property(const json_t *value);
/* The same for a value of the recipe's own, which may follow "drive" too. */
bool wb_is_curve_object(const json_t *value);

typedef struct {
    int index; /* into the names that it was read against */
    wb_curve weight;
} wb_option;

/* "a", ["a", "b"] or {"a": 3, "b": 1}. */
typedef struct {
    const wb_option *items;
    size_t count;
} wb_choice;

/* Empty if the value is absent. `noun` says what the names name, for an error. */
wb_choice wb_read_choice(const wb_json *json, const char *const *names, const char *noun, wb_arena *arena);
/* `random` is from 0 to 1. Gives an option's index, or -1 if none has any weight. */
int wb_choose(const wb_choice *choice, wb_curve_input input, double random);

#endif
