/* The keys game's rules. The outcome is a function of the chart, the start and the key events alone: it does
 * not matter how often the judge is advanced between them. Times are whole milliseconds of the track, and in
 * a loop they run on from lap to lap. */
#ifndef WB_RULES_KEYS_JUDGE_H
#define WB_RULES_KEYS_JUDGE_H

#include "rules/keys/lanes.h"
#include "rules/keys/score.h"

enum { WB_RECENT_VERDICTS = 256 }; /* several seconds of the densest chart */

typedef struct {
    int64_t time;
    int lane;
    bool is_down;
} wb_key_event;

typedef struct {
    int64_t first; /* the number of the first note that is played */
    int64_t next;  /* and of the first whose start has not been judged */
    bool is_down;
    bool is_holding;
    int64_t held; /* the number of the hold, while it is held */
} wb_lane_state;

typedef struct {
    const wb_lanes *lanes;
    int64_t start; /* notes that start before this are not played */
    int64_t time;  /* all that fell due before this has been judged */
    wb_lane_state states[WB_MOST_LANES];
    wb_keys_score score;
    wb_verdict recent[WB_RECENT_VERDICTS]; /* a ring, for showing them */
    size_t verdict_count;                  /* since the start, so it can pass the ring's size */
} wb_keys_judge;

/* Key events may come before `start`, since the first note can be hit early. */
void wb_keys_start(wb_keys_judge *judge, const wb_lanes *lanes, int64_t start);
/* Judges the notes whose last chance was before this time. An earlier time than the last does nothing. */
void wb_keys_advance(wb_keys_judge *judge, int64_t time);
/* Advances to the event, which must not be earlier than the judge, and judges it. An event that leaves its
 * key as it was does nothing more. */
void wb_keys_apply(wb_keys_judge *judge, wb_key_event event);

#endif
