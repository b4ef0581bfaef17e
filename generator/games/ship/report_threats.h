/* The parts of a ship level's report that say whom its threats hit: a player who tries, and one who does not.
 */
#ifndef WB_GENERATOR_GAMES_SHIP_REPORT_THREATS_H
#define WB_GENERATOR_GAMES_SHIP_REPORT_THREATS_H

#include "generator/report/report.h"

/* In all, by window and by formation. The report must have its windows. */
void wb_report_expected_hits(const wb_level *level, wb_report *report);

/* Warns of spots at which a parked ship is safe for any 60 s. */
void wb_warn_of_parking(const wb_level *level, wb_report *report);

#endif
