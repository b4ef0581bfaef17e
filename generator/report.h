/* What a designer wants to know of a level, from the file alone: schemas/report.schema.json. */
#ifndef WB_GENERATOR_REPORT_H
#define WB_GENERATOR_REPORT_H

#include "base/text.h"
#include "level/model.h"

/* The caller releases the result. */
json_t *wb_report(const wb_level *level);

/* The same for a terminal. */
void wb_write_report(const json_t *report, wb_buffer *text);

#endif
