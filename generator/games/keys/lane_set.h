/* A set of lanes. */
#ifndef WB_GENERATOR_GAMES_KEYS_LANE_SET_H
#define WB_GENERATOR_GAMES_KEYS_LANE_SET_H

#include <assert.h>
#include <stdbool.h>

#include "level/bounds.h"

/* A bit for each lane, from the lowest for the left. */
typedef unsigned wb_lane_set;

static inline wb_lane_set wb_lane_bit(int lane) {
    assert(lane >= 0 && lane <= WB_MOST_LANES);
    return 1U << (unsigned)lane;
}

static inline bool wb_has_lane(wb_lane_set lanes, int lane) {
    return (lanes & wb_lane_bit(lane)) != 0;
}

static inline int wb_count_lanes(wb_lane_set lanes) {
    int count = 0;
    for (; lanes; lanes &= lanes - 1)
        count++;
    return count;
}

#endif
