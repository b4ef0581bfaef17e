/* A mix's loudness and its bands' levels over time, as both speakers play them. With it, two mixes can be
 * compared in just the passages that they share. */
#ifndef WB_ANALYZER_MIX_HISTORY_H
#define WB_ANALYZER_MIX_HISTORY_H

#include "analyzer/analysis.h"
#include "analyzer/mix/long_frames.h"
#include "base/numbers.h"

/* EBU R 128 takes whatever is quieter for silence. */
#define WB_SILENT_LUFS (-70.0)

/* In decibels. Silence has the floor, and not -INFINITY. */
#define WB_HISTORY_FLOOR_DB (-140.0)
typedef struct {
    double loudness; /* LUFS */
    double bands[WB_MIX_BANDS];
} wb_mix_levels;

/* A point for each long frame. */
typedef WB_LIST(wb_mix_levels) wb_history;

/* Call it for every frame. `lufs` is the momentary loudness there. */
void wb_history_add(wb_history *history, const wb_long_frame *frame, double lufs);

/* Over some passages, in seconds. The loudness is gated as EBU R 128's is, and is -INFINITY for silence. */
wb_mix_levels wb_history_mean(const wb_history *history, const wb_interval *passages, size_t count);

/* The caller releases it. */
json_t *wb_history_to_json(const wb_history *history);
/* The caller clears `history`, whatever the result. */
bool wb_history_from_json(json_t *json, wb_history *history, wb_error *error);

#endif
