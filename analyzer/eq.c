#include "analyzer/eq.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

#define LARGEST_GAIN 48.0

bool wb_eq_parse(const char *text, wb_eq *eq, wb_error *error) {
    *eq = (wb_eq){0};
    for (const char *at = text; *at; at += *at == ',') {
        char *end;
        double hz = strtod(at, &end), decibels = NAN;
        if (*end == 'k')
            hz *= 1000, end++;
        at = end + (*end == ':');
        if (*end == ':')
            decibels = strtod(at, &end);
        hz = wb_round(hz, 10), decibels = wb_round(decibels, 10);
        if (end == at || (*end && *end != ',') ||
            !(hz >= 10 && hz <= 24000 && fabs(decibels) <= LARGEST_GAIN))
            return wb_fail(error,
                           "the EQ \"%.80s\" must be points of Hz:dB, from 10 to 24k Hz and within %g dB, "
                           "such as 80:-12,300:0,4k:+3",
                           text, LARGEST_GAIN);
        if (eq->count == WB_MOST_EQ_POINTS || (eq->count && hz <= eq->points[eq->count - 1].hz))
            return wb_fail(error, "the EQ \"%.80s\" must have at most %d points, in rising order of Hz", text,
                           WB_MOST_EQ_POINTS);
        size_t used = strlen(eq->text);
        snprintf(eq->text + used, sizeof eq->text - used, "%s%g:%g", used ? "," : "", hz, decibels);
        eq->points[eq->count].hz = hz, eq->points[eq->count++].decibels = decibels;
        at = end;
    }
    return true;
}

double wb_eq_decibels(const wb_eq *eq, double hz) {
    size_t next = WB_FIRST_FROM(eq->points, eq->count, hz, hz);
    if (!next || next == eq->count)
        return eq->count ? eq->points[WB_MAX(next, 1) - 1].decibels : 0;
    double share = log(hz / eq->points[next - 1].hz) / log(eq->points[next].hz / eq->points[next - 1].hz);
    return wb_mix(eq->points[next - 1].decibels, eq->points[next].decibels, share);
}
