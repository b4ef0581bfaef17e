/* What the page is told of the music and the level at one moment. The caller releases each result. */
#ifndef WB_VIEWER_INSPECT_MOMENT_H
#define WB_VIEWER_INSPECT_MOMENT_H

#include <jansson.h>

#include "level/warpbeat-level.h"
#include "viewer/look/model.h"
#include "viewer/music/source.h"

/* The time, the bar and beat, and the section. `level` may be NULL. */
json_t *wb_clock_json(const wb_music_source *music, const wb_level *level, double clock);
/* Each signal's value, by its name. */
json_t *wb_signals_json(const wb_music_source *music, double clock);
/* How many spawns are in flight, and the first of them to have appeared. */
json_t *wb_spawns_json(const wb_level *level, double clock);

/* The entry of the look's "sections" that holds at this time, or else an empty object. */
json_t *wb_section_entry_json(const wb_look *look, const wb_music_source *music, double clock);

#endif
