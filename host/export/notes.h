/* What was heard in a track as MIDI notes. Each file has the level's tempo map as its first track, so its
 * notes fall on the audio's and on a DAW's bar lines. */
#ifndef WB_HOST_EXPORT_NOTES_H
#define WB_HOST_EXPORT_NOTES_H

#include "analyzer/analysis.h"
#include "level/warpbeat-level.h"

/* Fails for an analysis that has no melody, as those of release 1. */
bool wb_write_melody_midi(const wb_level *level, const wb_analysis *analysis, wb_buffer *bytes,
                          wb_error *error);
/* On General MIDI's drum channel and keys. */
void wb_write_drums_midi(const wb_level *level, const wb_analysis *analysis, wb_buffer *bytes);

#endif
