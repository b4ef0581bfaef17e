/* How a ship level plays: whether it is fair, how dense and hard each passage is, and what would spoil it. */
#ifndef WB_GENERATOR_GAMES_SHIP_REPORT_H
#define WB_GENERATOR_GAMES_SHIP_REPORT_H

#include "generator/report/report.h"

void wb_report_on_ship_level(const wb_level *level, wb_report *report);

#endif
