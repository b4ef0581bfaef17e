/* Follows the beat wherever the players take it. */
#ifndef WB_ANALYZER_BEATS_TRACKER_H
#define WB_ANALYZER_BEATS_TRACKER_H

#include "analyzer/beats/pulse.h"

/* The likeliest run of beats, each moved onto its onset if it has one. */
void wb_track_beats(const wb_pulse *pulse, wb_marks *marks);

#endif
