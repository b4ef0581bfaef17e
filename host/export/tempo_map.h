/* A level's grid as a Standard MIDI File, so that a DAW's bar lines fall on the track's when both start
 * at 0. */
#ifndef WB_HOST_EXPORT_TEMPO_MAP_H
#define WB_HOST_EXPORT_TEMPO_MAP_H

#include "host/export/midi_file.h"
#include "level/warpbeat-level.h"

typedef struct {
    double time; /* in the level, at which it starts */
    size_t tick;
    double quarter_seconds;
} wb_map_tempo;

typedef struct {
    wb_midi_track track; /* tempos, meters, and a marker for each section */
    WB_LIST(wb_map_tempo) tempos;
} wb_tempo_map;

/* With no pulse it has only one tempo, of 120 BPM. The caller frees it. */
wb_tempo_map wb_make_tempo_map(const wb_level *level);
void wb_tempo_map_free(wb_tempo_map *map);
/* The tick that a player reaches at a time of the level. */
size_t wb_tick_at(const wb_tempo_map *map, double time);

/* A file with the map alone. Fails if there is no pulse. */
bool wb_write_tempo_map(const wb_level *level, wb_buffer *bytes, wb_error *error);

#endif
