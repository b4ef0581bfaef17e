/* What `check` says of a chart. */
#ifndef WB_GENERATOR_GAMES_KEYS_REPORT_H
#define WB_GENERATOR_GAMES_KEYS_REPORT_H

#include "generator/report/report.h"

void wb_report_on_chart(const wb_level *level, wb_report *report);

#endif
