/* The arc of a level: where it rests and where its climax is, which idea each phrase plays and how far that
 * has come, and how hard each phrase drives.
 *
 * Drive runs from 0 to 1. It is mostly how intense a phrase is for this track, and partly how fast the track
 * is. All of it depends on the music alone. */
#ifndef WB_GENERATOR_SELECT_ARC_H
#define WB_GENERATOR_SELECT_ARC_H

#include "generator/select/plan.h"

/* Gives each of the plan's phrases its part. The plan must have its character. */
void wb_plan_arc(wb_plan *plan);

/* Sets the plan's `drive` and `climax` from its phrases. */
void wb_trace_arc(wb_plan *plan);

#endif
