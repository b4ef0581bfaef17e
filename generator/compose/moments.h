/* What a rule hears: its sources as moments on the grid, each with a musical weight. */
#ifndef WB_GENERATOR_COMPOSE_MOMENTS_H
#define WB_GENERATOR_COMPOSE_MOMENTS_H

#include "generator/plan.h"

typedef struct {
    double time, beats;
    double weight, strength, duration;
    double frequency; /* of the tone or note that starts here, or 0 */
    int source;       /* which of the rule's */
    int note;         /* MIDI, or -1 */
    bool ghost; /* the music that this phrase repeats had it; it shapes the pattern and spawns nothing */
    bool chosen, accent, flipped;
    bool opens; /* it is the first of its phrase */
    double x;
    const wb_formation *formation;
    const wb_phrase *phrase;
    uint64_t key;
} wb_moment;

typedef WB_LIST(wb_moment) wb_moments;

/* A rule, in one occurrence of the region that holds it. */
typedef struct {
    wb_plan *plan;
    const wb_rule *rule;
    const wb_scope *scope;
} wb_voice;

static inline wb_curve_input wb_voice_at(const wb_voice *voice, double time) {
    return wb_plan_moment(voice->plan, &voice->scope->origin, time);
}

/* Replaces `moments` with those from one beat up to another, in order of time. */
void wb_gather_moments(const wb_voice *voice, double first_beat, double end_beat, wb_moments *moments);

/* Whether a moment passes the rule's filters on strength and section, and is audible. */
bool wb_moment_passes(const wb_voice *voice, const wb_moment *moment);

#endif
