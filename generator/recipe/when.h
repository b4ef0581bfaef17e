/* Times as a designer writes them: 12.5 and "1m30s" are seconds, "1/2" is beats, and "33:1" is bar and beat.
 */
#ifndef WB_GENERATOR_RECIPE_WHEN_H
#define WB_GENERATOR_RECIPE_WHEN_H

#include "base/json_read.h"
#include "level/grid.h"

/* Of seconds, beats or bars. It is more than a day of any. */
#define WB_LARGEST_TIME_COUNT 1e5

/* Ends a message about a time that may have been meant as minutes and seconds. */
#define WB_BAR_BEAT_REMINDER "; \"1:30\" is bar and beat, and \"1m30s\" is minutes and seconds"

/* A point in time, or a length of it. */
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
/* For a region. One that starts with the track counts its bars from bar 1, whatever comes before that. */
wb_origin wb_region_origin(const wb_grid *grid, double start);

/* Reads a clock time, beats, or bar and beat. */
bool wb_parse_when(const char *text, wb_when *when);
/* Unset if the member is absent. */
wb_when wb_read_when(const wb_json *owner, const char *key);

double wb_when_seconds(wb_when when, const wb_origin *origin);
/* A warning if the text, which may be NULL, reads as bar and beat but looks like minutes and seconds, as
 * "1:30" does. Otherwise NULL. The caller frees it. */
char *wb_doubt_about_time(const char *text, const wb_origin *origin);
/* The seconds that a length lasts if it starts at `start`. */
double wb_length_seconds(wb_when length, const wb_grid *grid, double start);

/* The shortest way to write a time that reads back as the same millisecond. The caller releases it. */
json_t *wb_write_when(double seconds, const wb_origin *origin, bool as_bar_beat);

#endif
