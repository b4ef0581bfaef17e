/* The notes of a chart that is being made. */
#ifndef WB_GENERATOR_GAMES_KEYS_PLAN_H
#define WB_GENERATOR_GAMES_KEYS_PLAN_H

#include "generator/games/game.h"
#include "generator/games/keys/keyboard.h"
#include "generator/games/keys/recipe.h"

/* The steps in a beat. A hold ends on one. */
#define WB_SIXTEENTHS 4.0
#define WB_TRIPLETS 3.0

static inline double wb_beats_off_step(double beats, double steps) {
    return fabs(beats - wb_round(beats, steps));
}

/* Where a note came from. Of two that clash, the earlier kind here keeps its place. */
typedef enum {
    WB_NOTE_PLACED, /* by a designer or a script. It never makes way. */
    WB_NOTE_LOCKED,
    WB_NOTE_LEAD,     /* a rule's first at a moment, which carries the rhythm */
    WB_NOTE_OF_CHORD, /* a further one */
} wb_note_origin;

typedef struct {
    const char *id;
    double time;
    double duration;      /* 0 for a tap */
    double shortest_hold; /* if it must be cut to less, it becomes a tap */
    double warning;
    int lane;
    wb_lane_set lanes; /* that it may move to */
    wb_note_origin origin;
    wb_cause cause;
    const wb_properties *properties;
    const wb_scope *scope;

    bool is_settled;
    bool is_on_keyboard;
    bool is_dropped;
} wb_planned_note;

typedef struct {
    wb_plan *common;
    int lanes;
    wb_hand_limits limits;
    wb_keyboard keyboard;
    WB_LIST(wb_planned_note) notes; /* in the order in which they were added */
} wb_keys_plan;

/* The caller destroys it. */
wb_keys_plan *wb_keys_plan_create(wb_plan *common);
void wb_keys_plan_destroy(wb_keys_plan *plan);

void wb_add_note(wb_keys_plan *plan, wb_planned_note note, const char *wanted_id);
void wb_add_placed_note(wb_keys_plan *plan, const wb_placement *placement);

/* Takes a note off the keyboard, if it is on it. */
void wb_lift_note(wb_keys_plan *plan, wb_planned_note *note);
/* Removes the notes that are dropped, and counts the rest as settled. */
void wb_sweep_notes(wb_keys_plan *plan);

#endif
