/* What a charter hears at each of a phrase's moments. */
#ifndef WB_GENERATOR_GAMES_KEYS_SOUNDS_H
#define WB_GENERATOR_GAMES_KEYS_SOUNDS_H

#include "generator/games/keys/recipe.h"
#include "generator/select/moments.h"

/* One moment of a phrase, from what it sounds like to the keys that play it. */
typedef struct {
    const wb_moment *moment;

    /* Where returning music has its original's rhythm, these are of the original, so that it plays alike. */
    double beat;    /* from the start of the phrase's original */
    int bar;        /* the same */
    int pitch;      /* MIDI, of the tune's note that starts here; or 0 */
    double sustain; /* the seconds for which what starts here sounds */
    double ringing; /* the seconds until the music as a whole has died down, whatever plays on */
    bool has_kick;
    bool has_snare;
    bool has_crash;
    bool is_on_eighth; /* or on a beat */
    bool is_on_beat;
    bool is_downbeat;

    /* Set by accents.h. */
    int size;    /* how many keys it should press */
    double hold; /* seconds, or 0 */

    /* Set by fingering.h. */
    int lead;         /* the lane that carries the pattern and the hold */
    wb_lane_set keys; /* with the lead */
} wb_step;

typedef WB_LIST(wb_step) wb_steps;

/* One for each moment. They point into `moments`, and the caller clears them. */
wb_steps wb_hear_steps(const wb_active_rule *active, const wb_phrase *phrase, const wb_moments *moments);

#endif
