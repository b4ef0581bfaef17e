/* Thinning a phrase's moments by musical weight, and finding its accents. */
#ifndef WB_GENERATOR_SELECT_RHYTHM_H
#define WB_GENERATOR_SELECT_RHYTHM_H

#include "generator/select/moments.h"

/* What a game asks of a phrase's rhythm. */
typedef struct {
    wb_curve density; /* multiplies the rate */
    wb_curve accents; /* the share of the moments that are accents. If it is unset, all are. */
    bool nests;       /* a lower rate or a wider spacing only takes moments away: see nesting.h */
    bool is_literal;  /* returning music is heard anew, and does not take its original's rhythm */
} wb_rhythm_style;

/* Replaces `moments` with those that the rule plays in a phrase. If the phrase has the rhythm of the one
 * that it repeats, they are that phrase's, so some may lie outside it. */
void wb_choose_rhythm(const wb_active_rule *active, const wb_phrase *phrase, const wb_rhythm_style *style,
                      wb_moments *moments);

/* The least time from one of the rule's moments to the next. */
double wb_least_gap(const wb_active_rule *active, double time);

/* Whether one of the sorted `times` is within `distance`, without being the same moment. */
bool wb_crowds(const wb_doubles *times, double time, double distance);

#endif
