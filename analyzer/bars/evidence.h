/* Gathers the evidence that steps are counted by. */
#ifndef WB_ANALYZER_BARS_EVIDENCE_H
#define WB_ANALYZER_BARS_EVIDENCE_H

#include "analyzer/bars/count.h"
#include "analyzer/beats/pulse.h"

/* What is known before the count. */
typedef struct {
    int meter;       /* of every bar, or 0 */
    int usual_meter; /* that the bars had before, or 0. It matters only where there is no spectrum. */
    bool keeps_tempo;
    bool keeps_phase; /* the marks are the beats, and never the off-beats */
    bool compound;
    size_t loop_beats; /* in one lap of a loop, or 0 */
} wb_bar_rules;

/* Each mark is an odd step, and before and after it lie even ones. There must be two marks. The caller frees
 * the problem's steps. */
wb_count_problem wb_gather_evidence(const wb_pulse *pulse, const wb_marks *marks, const wb_bar_rules *rules);

/* The mark at an odd step, or the one after an even step if there is one. */
static inline const wb_mark *wb_mark_of_step(const wb_marks *marks, size_t step) {
    return step / 2 < marks->count ? &marks->items[step / 2] : WB_LAST(marks);
}

#endif
