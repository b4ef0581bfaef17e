/* A note of the keys game as a spawn. A file gives its lane, and the rest follows from that, so that the
 * cursor and wb_spawn_position work as they do in any level. */
#ifndef WB_LEVEL_NOTES_H
#define WB_LEVEL_NOTES_H

#include "level/model.h"

/* A note stays this long after its end, which is longer than any window in which it can still be hit. */
#define WB_NOTE_STAYS_SECONDS 0.2

/* The x of a lane's middle. */
static inline double wb_lane_middle(int lane, int lanes) {
    return (lane + 0.5) / lanes;
}

/* Gives the level its lanes, its depth and its two prototypes. Returns false if there is no memory. */
bool wb_lay_out_lanes(wb_level *level, int lanes);

/* Puts a note in a lane of such a level. Its `duration` must be set. */
void wb_put_in_lane(const wb_level *level, int lane, wb_spawn *note);

#endif
