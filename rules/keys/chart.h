/* A keys level's notes in the order in which they are played. The level lists them as they appear. */
#ifndef WB_RULES_KEYS_CHART_H
#define WB_RULES_KEYS_CHART_H

#include "base/memory.h"
#include "level/model.h"

typedef struct {
    double time;
    double end; /* the same as `time` for a tap */
    int lane;
    const wb_spawn *spawn;
} wb_chart_note;

typedef WB_LIST(wb_chart_note) wb_chart;

/* By time, and then by lane. It points into the level, and the caller clears it. */
wb_chart wb_chart_of(const wb_level *level);

static inline bool wb_is_hold(const wb_chart_note *note) {
    return note->end > note->time;
}

#endif
