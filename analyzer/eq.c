#include "analyzer/eq.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

/* The limits of a point. The frequencies take in all that can be heard. */
#define LOWEST_HZ 10.0
#define HIGHEST_HZ 24000.0
#define LARGEST_GAIN_DB 48.0
/* Both numbers are kept to one decimal, so that the standard text holds them exactly. */
#define STEPS_PER_UNIT 10.0

/* Reads one "Hz:dB" and the comma after it. Returns the rest of the text, or NULL if the point is wrong. */
static const char *read_point(const char *text, wb_eq_point *point) {
    char *end;
    double hz = strtod(text, &end);
    if (*end == 'k') {
        hz *= 1000;
        end++;
    }
    if (*end != ':')
        return NULL;
    const char *gain_text = end + 1;
    double decibels = strtod(gain_text, &end);
    if (end == gain_text || (*end != '\0' && *end != ','))
        return NULL;
    point->hz = wb_round(hz, STEPS_PER_UNIT);
    point->decibels = wb_round(decibels, STEPS_PER_UNIT);
    bool in_range =
        point->hz >= LOWEST_HZ && point->hz <= HIGHEST_HZ && fabs(point->decibels) <= LARGEST_GAIN_DB;
    if (!in_range)
        return NULL;
    return *end == ',' ? end + 1 : end;
}

static void append_point(wb_eq *eq, wb_eq_point point) {
    size_t used = strlen(eq->text);
    snprintf(eq->text + used, sizeof eq->text - used, "%s%g:%g", used ? "," : "", point.hz, point.decibels);
    eq->points[eq->count] = point;
    eq->count++;
}

bool wb_eq_parse(const char *text, wb_eq *eq, wb_error *error) {
    *eq = (wb_eq){0};
    const char *rest = text;
    while (*rest) {
        wb_eq_point point;
        rest = read_point(rest, &point);
        if (!rest)
            return wb_fail(error,
                           "the EQ \"%.80s\" must be points of Hz:dB, from 10 to 24k Hz and within %g dB, "
                           "such as 80:-12,300:0,4k:+3",
                           text, LARGEST_GAIN_DB);
        bool rises = eq->count == 0 || point.hz > eq->points[eq->count - 1].hz;
        if (eq->count == WB_MOST_EQ_POINTS || !rises)
            return wb_fail(error, "the EQ \"%.80s\" must have at most %d points, in rising order of Hz", text,
                           WB_MOST_EQ_POINTS);
        append_point(eq, point);
    }
    return true;
}

double wb_eq_decibels(const wb_eq *eq, double hz) {
    if (eq->count == 0)
        return 0;
    size_t next = WB_FIRST_FROM(eq->points, eq->count, hz, hz);
    if (next == 0)
        return eq->points[0].decibels;
    const wb_eq_point *below = &eq->points[next - 1];
    if (next == eq->count)
        return below->decibels;
    const wb_eq_point *above = &eq->points[next];
    double share = log(hz / below->hz) / log(above->hz / below->hz);
    return wb_mix(below->decibels, above->decibels, share);
}
