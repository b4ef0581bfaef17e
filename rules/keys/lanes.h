/* A chart as it is judged: each lane's notes in order, in whole milliseconds. The notes of a lane are
 * numbered from 0, and in a loop the numbers and the times run on from lap to lap. */
#ifndef WB_RULES_KEYS_LANES_H
#define WB_RULES_KEYS_LANES_H

#include "rules/keys/chart.h"

/* The time of a note that does not exist. It is far later than any, and sums with it do not overflow. */
#define WB_NO_NOTE_TIME (INT64_C(1) << 52)

typedef struct {
    int64_t time;
    int64_t end; /* the same as `time` for a tap */
} wb_lane_note;

typedef struct {
    int count;
    double lap_seconds; /* 0 unless it loops */
    WB_LIST(wb_lane_note) notes[WB_MOST_LANES];
} wb_lanes;

/* The nearest, and the later of two that are as near. */
int64_t wb_milliseconds(double seconds);

wb_lanes wb_lanes_of(const wb_level *level);
void wb_lanes_free(wb_lanes *lanes);

/* Its time is WB_NO_NOTE_TIME if the lane has no note of this number. */
wb_lane_note wb_lane_note_at(const wb_lanes *lanes, int lane, int64_t number);
/* The number of the lane's first note at or after a time. */
int64_t wb_first_lane_note_from(const wb_lanes *lanes, int lane, int64_t time);

#endif
