/* The keys game's judgements, their timing windows, and the score that they add up to. All are whole numbers,
 * so that another language gets the same. */
#ifndef WB_RULES_KEYS_SCORE_H
#define WB_RULES_KEYS_SCORE_H

#include <stdbool.h>
#include <stdint.h>

/* From best to worst. */
typedef enum { WB_PERFECT, WB_GREAT, WB_GOOD, WB_BAD, WB_MISS, WB_JUDGEMENTS } wb_judgement;

/* In the order of the enum. It ends with NULL. */
extern const char *const wb_judgement_names[];

/* The greatest error, either way and in milliseconds, that earns each judgement above a miss. */
extern const int wb_press_windows[WB_MISS];
extern const int wb_release_windows[WB_MISS];

/* What a verdict is on. */
typedef enum {
    WB_VERDICT_PRESS,   /* a tap, or the start of a hold */
    WB_VERDICT_RELEASE, /* the end of a hold */
    WB_VERDICT_BREAK,   /* a hold that was let go too early, so that its end is a miss */
    WB_VERDICT_STRAY,   /* a press among the notes that took none of them */
} wb_verdict_kind;

typedef struct {
    wb_verdict_kind kind;
    wb_judgement judgement; /* a miss, for a break or a stray */
    int64_t time;           /* in milliseconds */
    int error;              /* in milliseconds, and negative if early; 0 for a miss */
    int lane;
    int64_t note; /* its number in the lane; of a stray, the next note's */
} wb_verdict;

typedef struct {
    int64_t score;
    int64_t counts[WB_JUDGEMENTS]; /* a tap is judged once, and a hold twice */
    int64_t strays;
    int64_t broken_holds;
    int64_t combo;
    int64_t best_combo;

    /* These four count only presses that took a note. */
    int64_t hits;
    int64_t early; /* and worse than perfect */
    int64_t late;
    int64_t error_sum; /* in milliseconds */
} wb_keys_score;

wb_judgement wb_judge(const int windows[WB_MISS], int64_t error);
void wb_keys_score_add(wb_keys_score *score, const wb_verdict *verdict);

/* What the next judgement's points are multiplied by. */
int wb_keys_multiplier(const wb_keys_score *score);
/* In hundredths of a percent, rounded down. It is 10000 until something is judged. */
int wb_keys_accuracy(const wb_keys_score *score);

#endif
