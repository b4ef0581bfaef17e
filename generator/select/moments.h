/* What a rule hears: its sources as moments on the grid, each with a musical weight. */
#ifndef WB_GENERATOR_SELECT_MOMENTS_H
#define WB_GENERATOR_SELECT_MOMENTS_H

#include "generator/select/scopes.h"

/* A time at which a rule could spawn something. */
typedef struct {
    double time;
    double beats;
    double weight;       /* its strength, its place in the bar and its sources' weights together */
    double weight_lost;  /* the share that its source takes off that, as for a passing note */
    double strength;     /* of its sound */
    double duration;     /* of its tone or note, or 0 */
    double frequency;    /* the same */
    int source;          /* which of the rule's */
    int note;            /* MIDI, or WB_NOT_GIVEN */
    int tune;            /* the MIDI note that the melody is on, or 0 if it rests */
    double tune_seconds; /* for which that note lasts, if it starts here; otherwise 0 */

    /* Set as the rhythm is chosen. */
    bool is_borrowed; /* from the phrase's original, which had it the phrase's shift earlier */
    bool chosen;
    bool accent;
    bool silent; /* it shapes the pattern but spawns nothing, as when only the phrase's original had a sound
                    here */

    /* Set as the passages are. */
    bool played; /* it is in its passage, and no weightier one of the next passage crowds it out */
    bool opens_phrase;
} wb_moment;

typedef WB_LIST(wb_moment) wb_moments;

/* Replaces `moments` with those from one beat up to another, in order of time. */
void wb_gather_moments(const wb_active_rule *active, double first_beat, double end_beat, wb_moments *moments);

/* Whether a moment passes the rule's filters on strength and section, and is audible. */
bool wb_moment_passes(const wb_active_rule *active, const wb_moment *moment);

/* What the level says of a spawn that the rule makes at the moment. */
wb_cause wb_moment_cause(const wb_active_rule *active, const wb_moment *moment);

#endif
