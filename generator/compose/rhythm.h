/* Thinning a phrase's moments by musical weight, and finding its accents. */
#ifndef WB_GENERATOR_COMPOSE_RHYTHM_H
#define WB_GENERATOR_COMPOSE_RHYTHM_H

#include "generator/compose/moments.h"

/* Replaces `moments` with those that the rule plays in a phrase. If the phrase has the rhythm of the one
 * that it repeats, they are that phrase's, so some may lie outside it. */
void wb_choose_rhythm(const wb_voice *voice, const wb_phrase *phrase, const wb_formation *formation,
                      wb_moments *moments);

/* The least time from one of the rule's moments to the next. */
double wb_least_gap(const wb_voice *voice, double time);

/* Whether one of the sorted `times` is within `distance`, without being the same moment. */
bool wb_crowds(const wb_doubles *times, double time, double distance);

#endif
