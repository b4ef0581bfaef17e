#include "rules/keys/score.h"

#include <assert.h>
#include <stdlib.h>

#include "base/numbers.h"

enum {
    FULL_POINTS = 100,
    STRAY_PENALTY = FULL_POINTS, /* so that pressing a second key to be safe wins nothing */
    COMBO_PER_MULTIPLIER = 16,   /* a bar of sixteenths */
    MOST_MULTIPLIER = 4,
};

const char *const wb_judgement_names[] = {"perfect", "great", "good", "bad", "miss", NULL};

/* Near those of the well-known games at their usual settings. A finger lifts less exactly than it falls. */
const int wb_press_windows[WB_MISS] = {25, 50, 90, 135};
const int wb_release_windows[WB_MISS] = {40, 80, 135, 200};

/* Also each judgement's share of the accuracy, in percent. */
static const int points[WB_JUDGEMENTS] = {FULL_POINTS, 90, 60, 20, 0};

wb_judgement wb_judge(const int windows[WB_MISS], int64_t error) {
    for (wb_judgement judgement = WB_PERFECT; judgement < WB_MISS; judgement++)
        if (llabs(error) <= windows[judgement])
            return judgement;
    return WB_MISS;
}

int wb_keys_multiplier(const wb_keys_score *score) {
    return (int)WB_MIN(1 + score->combo / COMBO_PER_MULTIPLIER, MOST_MULTIPLIER);
}

static void add_timing(wb_keys_score *score, const wb_verdict *verdict) {
    score->hits++;
    score->error_sum += verdict->error;
    if (verdict->judgement == WB_PERFECT)
        return;
    if (verdict->error < 0)
        score->early++;
    else
        score->late++;
}

void wb_keys_score_add(wb_keys_score *score, const wb_verdict *verdict) {
    assert(verdict->judgement < WB_JUDGEMENTS);
    if (verdict->kind == WB_VERDICT_STRAY) {
        score->strays++;
        score->score = WB_MAX(score->score - STRAY_PENALTY, 0);
    } else {
        score->counts[verdict->judgement]++;
    }
    if (verdict->kind == WB_VERDICT_BREAK)
        score->broken_holds++;
    if (verdict->judgement == WB_MISS) {
        score->combo = 0;
        return;
    }

    score->score += (int64_t)points[verdict->judgement] * wb_keys_multiplier(score);
    score->combo++;
    score->best_combo = WB_MAX(score->best_combo, score->combo);
    if (verdict->kind == WB_VERDICT_PRESS)
        add_timing(score, verdict);
}

int wb_keys_accuracy(const wb_keys_score *score) {
    int64_t earned = 0;
    int64_t judged = score->strays;
    for (int judgement = 0; judgement < WB_JUDGEMENTS; judgement++) {
        earned += score->counts[judgement] * points[judgement];
        judged += score->counts[judgement];
    }
    if (judged == 0)
        return 100 * FULL_POINTS;
    return (int)(100 * earned / judged);
}
