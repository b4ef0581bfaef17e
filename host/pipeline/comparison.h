/* Two mixes side by side: where each moment of one is in the other, and how they differ once they are equally
 * loud. */
#ifndef WB_HOST_PIPELINE_COMPARISON_H
#define WB_HOST_PIPELINE_COMPARISON_H

#include "analyzer/mix/history.h"

#define WB_COMPARISON_FORMAT "warpbeat.comparison"
enum { WB_COMPARISON_VERSION = 1 };

typedef struct {
    const wb_analysis *analysis;
    const wb_history *history;
} wb_compared_mix;

/* The JSON of schemas/comparison.schema.json. The caller releases it. */
json_t *wb_compare_mixes(const wb_compared_mix *first, const wb_compared_mix *second);

#endif
