/* Counts marks into bars. */
#ifndef WB_ANALYZER_BARS_BARS_H
#define WB_ANALYZER_BARS_BARS_H

#include "analyzer/bars/evidence.h"

/* Sets the marks' downbeats and the tempo's meter. Unless the rules forbid it, the marks may move to the
 * off-beats, or double in number for a meter such as 7/8. The tempo gains a doubt for each passage that has
 * any rival, however unlikely. */
void wb_count_bars(const wb_pulse *pulse, const wb_bar_rules *rules, wb_marks *marks, wb_tempo *tempo);

/* Makes every bar the same, with one that starts on this mark. */
void wb_count_from_mark(wb_marks *marks, size_t downbeat, int meter);

/* Longer bars of beats in three are too rare to name. */
enum { WB_LONGEST_COMPOUND_METER = 4 };

/* Whether the onsets cut the beats in three, as in 6/8. A shuffle leaves the second third out, and is not. */
bool wb_is_compound(const wb_onset_list *onsets, const wb_marks *marks);

#endif
