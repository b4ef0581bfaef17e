/* What two hands can do. Each key has a finger of its own, so these limits are all that a chart must keep. */
#ifndef WB_RULES_KEYS_LIMITS_H
#define WB_RULES_KEYS_LIMITS_H

#include "level/model.h"

/* A key is free for this long after its hold, so that it can be let go and pressed again. */
#define WB_RELEASE_SECONDS 0.05
/* A key counts as down for this long after its note ends. Nobody lifts a finger faster. */
#define WB_LIFT_SECONDS 0.02

typedef struct {
    double same_key_seconds;    /* the least between two presses of one key */
    int most_down;              /* keys at once, holds included */
    double most_notes_a_second; /* that a player of this level keeps up. More is tiring, and no fault. */
} wb_hand_limits;

/* `difficulty` is an index into wb_difficulty_names. */
wb_hand_limits wb_hand_limits_at(int difficulty);
/* A level whose difficulty has another name is held to expert's. */
wb_hand_limits wb_hand_limits_of(const wb_level *level);

typedef enum { WB_LEFT_HAND, WB_RIGHT_HAND, WB_HANDS } wb_hand;

/* The middle of an odd number of lanes is the right thumb's. */
static inline wb_hand wb_hand_of(int lane, int lanes) {
    return lane < lanes / 2 ? WB_LEFT_HAND : WB_RIGHT_HAND;
}

#endif
