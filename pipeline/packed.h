/* An analysis as the bytes that it has in memory, which load fifty times sooner than its JSON. They suit only
 * the very build that made them, so they are no format and must never be stored. */
#ifndef WB_PIPELINE_PACKED_H
#define WB_PIPELINE_PACKED_H

#include "analyzer/analysis.h"

void wb_pack_analysis(const wb_analysis *analysis, wb_buffer *bytes);
/* The caller frees `analysis`. */
void wb_unpack_analysis(const wb_buffer *bytes, wb_analysis *analysis);

#endif
