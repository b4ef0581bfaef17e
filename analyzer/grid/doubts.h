/* How sure a grid is. While it is being fitted, its tempo holds a doubt for every passage that has any chance
 * of being wrong. Weighing them leaves the confidence, and the doubts that are worth a designer's time. */
#ifndef WB_ANALYZER_GRID_DOUBTS_H
#define WB_ANALYZER_GRID_DOUBTS_H

#include "analyzer/beats/pulse.h"

/* Adds a doubt for each stretch, by how faint its pulse is. */
void wb_doubt_pulse(const wb_pulse *pulse, const wb_marks *marks, wb_tempo *tempo);

/* For a grid that was corrected without the audio, which tells nothing new: the doubts become the old ones.
 */
void wb_carry_doubts(const wb_tempo *old, wb_tempo *tempo);

void wb_weigh_doubts(wb_analysis *analysis);

/* Drops the doubts that a change, which lasts until `end`, has answered. The confidence rises to match. */
void wb_settle_doubts(const wb_grid_change *change, double end, wb_tempo *tempo);

/* Lowers the confidence if the music does not bear out the marks that a designer gave a passage. */
void wb_weigh_told_tempo(const wb_pulse *pulse, const wb_marks *marks, double start, double end,
                         wb_analysis *analysis);

#endif
