/* Works out a track's signals at any clock, with no memory of earlier ones. So a picture is the same after a
 * seek and at any frame rate. */
#ifndef WB_VIEWER_CONTENT_TRACK_SIGNALS_H
#define WB_VIEWER_CONTENT_TRACK_SIGNALS_H

#include "analyzer/analysis.h"
#include "base/numbers.h"
#include "level/warpbeat-level.h"
#include "viewer/music/source.h"

typedef struct {
    const wb_analysis *analysis;
    const wb_level *level;
    WB_LIST(wb_music_section) sections;       /* never empty */
    wb_doubles drops;                         /* their times */
    wb_doubles drives;                        /* at WB_INTENSITY_RATE */
    wb_doubles amplitude_sums[WB_BAND_KINDS]; /* running, at WB_ENVELOPE_RATE */
    wb_interval tune_range;                   /* in MIDI notes */
} wb_track_signals;

wb_track_signals wb_prepare_track_signals(const wb_analysis *analysis, const wb_level *level);
void wb_track_signals_free(wb_track_signals *track);

/* All but the travel and the speed. */
void wb_read_track_signals(const wb_track_signals *track, double clock, wb_signals *signals);
wb_music_section wb_track_section_at(const wb_track_signals *track, double clock);
double wb_track_beat_at(const wb_track_signals *track, double clock);
double wb_track_bar_at(const wb_track_signals *track, double clock);

#endif
