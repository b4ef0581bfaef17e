/* How wrong it would feel to play a step on certain keys. All that the charts know of taste is here. */
#ifndef WB_GENERATOR_GAMES_KEYS_COSTS_H
#define WB_GENERATOR_GAMES_KEYS_COSTS_H

#include "generator/games/keys/plan.h"
#include "generator/games/keys/sounds.h"

enum { WB_REMEMBERED_LEADS = 3 };

/* What the hands have done in a phrase so far. */
typedef struct {
    int leads[WB_REMEMBERED_LEADS]; /* the last first; WB_NOT_GIVEN before the phrase */
    int tune_lane;                  /* of the tune's last note, or WB_NOT_GIVEN */
    wb_lane_set last_keys;
    bool has_just_repeated; /* the last lead was a key of the step before it */
    double free_at[WB_MOST_LANES];
    double held_until[WB_MOST_LANES];
    int notes[WB_MOST_LANES];
    int note_count;
} wb_hands;

/* What a step asks for, whatever the hands have done. */
typedef struct {
    const wb_step *step;
    int pattern;
    int lanes;
    wb_lane_set usable;
    double same_key_seconds;
    double gap;       /* seconds since the step before; infinite for the first */
    int place_in_run; /* how many quick steps of its figure come before it */
    int interval;     /* semitones from the tune's last note, if it has a pitch and there was one */
    double height;    /* of its pitch among the phrase's, from 0 to 1 */
    int direction;    /* in which a roll goes in its bar: 1 or -1 */
    double luck[WB_MOST_LANES];
} wb_step_context;

wb_hands wb_rested_hands(void);

/* `keys` includes `lead`. */
double wb_step_cost(const wb_step_context *context, const wb_hands *hands, int lead, wb_lane_set keys);
void wb_play_step(const wb_step_context *context, int lead, wb_lane_set keys, wb_hands *hands);

#endif
