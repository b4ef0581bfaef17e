/* A level's grid as a Standard MIDI File, so that a DAW's bar lines fall on the track's when both start
 * at 0. */
#ifndef WB_HOST_EXPORT_TEMPO_MAP_H
#define WB_HOST_EXPORT_TEMPO_MAP_H

#include "base/text.h"
#include "level/warpbeat-level.h"

/* Tempos, meters, and a marker for each section. Fails if there is no pulse. */
bool wb_write_tempo_map(const wb_level *level, wb_buffer *bytes, wb_error *error);

#endif
