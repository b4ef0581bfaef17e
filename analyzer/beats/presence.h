/* Whether music has a pulse at all, and how surely beats have found it. */
#ifndef WB_ANALYZER_BEATS_PRESENCE_H
#define WB_ANALYZER_BEATS_PRESENCE_H

#include "analyzer/beats/pulse.h"

/* Of marks as the tracker leaves them. It rules out only the plainest cases, such as noise. */
bool wb_may_have_pulse(const wb_marks *marks);
/* Of marks whose stretches are known. */
bool wb_has_pulse(const wb_pulse *pulse, const wb_marks *marks);

/* The chance that one stretch's marks are its beats or its off-beats, at its tempo or half or double. */
double wb_chance_of_right_beats(const wb_pulse *pulse, const wb_mark *marks, size_t count);

#endif
